#include <chrono>
#include <ctime>

#include "value/raw_fields.hpp"

using namespace sluice;
using namespace testing;
using namespace std::chrono;

namespace {

using seed_time = timestamp<"yyyy/MM/dd HH:mm:ss.SSS">;

template <literal Pattern>
std::string in_iso(std::string const& text, cell_format const& format = {}) {
  return printed(
      timestamp<"yyyy-MM-dd'T'HH:mm:ss.SSSX">(raw_field<timestamp<Pattern>>(text, format)));
}

template <literal Pattern>
void check_round_trip() {
  random_generator random(5);
  for (int i = 0; i < 2000; ++i) {
    timestamp<Pattern> const time(sys_seconds(seconds(random.between(0, 3'000'000'000))));
    if (raw_field<timestamp<Pattern>>(printed(time)) != time) FAIL(printed(time));
  }
}

}  // namespace

TEST_CASE("timestamps read and print as the C library's calendar has them") {
  random_generator random(6);
  for (int i = 0; i < 20'000; ++i) {
    std::time_t const whole = random.between(-30'000'000'000, 250'000'000'000);
    auto const millis = random.between(0, 999);
    std::tm parts{};
    std::array<char, 32> start{};
    REQUIRE(std::strftime(start.data(), start.size(), "%Y/%m/%d %T", ::gmtime_r(&whole, &parts)) >
            0);
    std::string const text = fmt::format("{}.{:03}", start.data(), millis);
    auto const time = raw_field<seed_time>(text);
    if (time.time_since_epoch().count() != whole * 1000 + millis || printed(time) != text)
      FAIL(text);
  }
}

TEST_CASE("the quick timestamp parser agrees with the general one") {
  random_generator random(7);
  for (int i = 0; i < 30'000; ++i) {
    std::string text = "2024/02/29 23:59:59.999";
    for (int edit = 0; edit < 2; ++edit) {
      text[random.below(text.size())] = "0123456789/: .\x80z"[random.below(16)];
    }
    seed_time time;
    bool const quick = value_traits<seed_time>::parse_quickly(padded(text), time);
    if (quick && value_traits<seed_time>::parse(text) != time) FAIL(text);
  }
}

TEST_CASE("every pattern letter reads back what it prints") {
  check_round_trip<"EEE, dd MMM yyyy HH:mm:ss Z">();
  check_round_trip<"EEEE MMMM d, yy h:m:s a z">();
  check_round_trip<"yyyyDDDkkmmss">();
  check_round_trip<"yyyyMd K 'o''clock' a mm ss.SSSSSSXXX">();
}

TEST_CASE("timestamps take unpadded numbers, offsets and short fractions") {
  CHECK(printed(raw_field<seed_time>(" 2010/4/5 1:2:3.5 ")) == "2010/04/05 01:02:03.500");
  CHECK(printed(raw_field<seed_time>("2010/04/05 01:02:03.120000")) == "2010/04/05 01:02:03.120");
  CHECK(in_iso<"dd/MMM/yyyy:HH:mm:ss Z">("01/jan/2024:08:30:00 +0900") ==
        "2023-12-31T23:30:00.000Z");
  CHECK(in_iso<"yyyy-MM-dd HH:mmXXX">("2024-01-01 00:00-03:30") == "2024-01-01T03:30:00.000Z");
  CHECK(in_iso<"yyyy-MM-dd h a">("2024-01-01 12 AM") == "2024-01-01T00:00:00.000Z");
  CHECK(in_iso<"yy-MM-dd">("69-01-01") == "1969-01-01T00:00:00.000Z");
  CHECK(in_iso<"yy-MM-dd">("68-01-01") == "2068-01-01T00:00:00.000Z");
}

TEST_CASE("a time that does not exist or does not fit is an error") {
  for (char const* bad :
       {"2010/02/30 00:00:00.000", "2023/02/29 00:00:00.000", "1900/02/29 00:00:00.000",
        "2010/13/01 00:00:00.000", "2010/01/00 00:00:00.000", "2010/01/01 24:00:00.000",
        "2010/01/01 00:00:00.0001", "10/01/01 00:00:00.000", "2010/01/01"}) {
    CHECK_THAT(refusal<seed_time>(bad), contains("as yyyy/MM/dd HH:mm:ss.SSS"));
  }
  CHECK(refusal<timestamp<"EEE yyyy-MM-dd">>("Tue 2024-01-01") != "no error");
  CHECK(refusal<timestamp<"yyyy-MM-dd HH:mm z">>("2024-01-01 10:00 CST") != "no error");
  CHECK(refusal<timestamp<"yyyy-MM-dd HH:mm z">>("9999-12-31 23:00 -0200") != "no error");
  CHECK(refusal<timestamp<"yyyy-DDD">>("2023-366") != "no error");
  CHECK(refusal<timestamp<"yyyyMMddHHmmss.SSSSSSSSS">>("23000101000000.000000000") != "no error");
  CHECK_THAT(get_error([] { return printed(date(sys_days(year(10000) / 1 / 1))); }),
             contains("9999"));
}

TEST_CASE("a pattern with no year needs one supplied") {
  CHECK(in_iso<"MMM d HH:mm:ss">("Feb  9 10:00:00", {.year = 2024}) == "2024-02-09T10:00:00.000Z");
  CHECK_THAT(refusal<timestamp<"MMM d HH:mm:ss">>("Feb  9 10:00:00"), contains(".year"));
}

TEST_CASE("a reference date gives each time the latest year that is not after it") {
  cell_format const format{.reference_date = 2023y / 1 / 1};
  CHECK(in_iso<"MMM d HH:mm:ss">("Dec 31 23:59:58", format) == "2022-12-31T23:59:58.000Z");
  CHECK(in_iso<"MMM d HH:mm:ss">("Jan  1 00:00:03", format) == "2023-01-01T00:00:03.000Z");
  CHECK(in_iso<"MMM d HH:mm:ss">("Feb 29 00:00:00", format) == "2020-02-29T00:00:00.000Z");
  CHECK_THAT(refusal<timestamp<"MMM d HH:mm:ss">>("Feb 30 00:00:00", format),
             contains("is not a date"));
  CHECK_THAT(refusal<date>("2024-01-01", {.year = 2024, .reference_date = 2023y / 1 / 1}),
             contains("together with .year"));
}

TEST_CASE("a pattern with a fraction takes whole seconds") {
  CHECK(in_iso<"yyyy-MM-dd HH:mm:ss.SSSX">("2024-05-01 10:00:01+02") == "2024-05-01T08:00:01.000Z");
  CHECK(printed(raw_field<seed_time>("2024/05/01 10:00:01")) == "2024/05/01 10:00:01.000");
  CHECK(refusal<seed_time>("2024/05/01 10:00:01.") != "no error");
}

TEST_CASE("a plain time point reads the times of PostgreSQL and Python") {
  using time = sys_time<milliseconds>;
  auto const [text, expected] = GENERATE(
      table<std::string, std::string>({{"2024-05-01 10:00:00.25+02", "2024-05-01T08:00:00.250Z"},
                                       {"2024-05-01 10:00:01+02", "2024-05-01T08:00:01.000Z"},
                                       {"2024-05-01 10:00:00.250000", "2024-05-01T10:00:00.250Z"},
                                       {"2024-05-01T10:00:01", "2024-05-01T10:00:01.000Z"},
                                       {"2024-05-01 10:00:00,5 -0330", "2024-05-01T13:30:00.500Z"},
                                       {"2024-05-01 10:00:00 UTC", "2024-05-01T10:00:00.000Z"},
                                       {"2024-05-01T10:30Z", "2024-05-01T10:30:00.000Z"},
                                       {"2024-05-01", "2024-05-01T00:00:00.000Z"}}));
  CHECK(printed(raw_field<time>(text)) == expected);
  CHECK(value_traits<time>::parse(text) == raw_field<time>(text));
}

TEST_CASE("a plain time point rounds nothing") {
  CHECK(printed(raw_field<sys_seconds>("2024-05-01 10:00:00.000")) == "2024-05-01T10:00:00Z");
  for (char const* bad : {"2024-05-01 10:00:00.25", "2024-05-01 10:00.0", "2024-05-01 10:00:00 CET",
                          "9999-12-31 23:00:00-02"})
    CHECK_THAT(refusal<sys_seconds>(bad), contains("at most 0 decimals"));
}

TEST_CASE("an epoch time is exact, and prints in its unit") {
  auto const time = sys_days(2024y / 5 / 1) + 10h + 250ms;
  CHECK(raw_field<epoch_seconds>("1714557600.25") == time);
  CHECK(raw_field<epoch_milliseconds>("1714557600250") == time);
  CHECK(raw_field<epoch_microseconds>("1714557600250000.5") == time + 500ns);
  CHECK(raw_field<epoch_nanoseconds>("1714557600250000001") == time + 1ns);
  CHECK(printed(raw_field<epoch_seconds>("-1.50") + 2s) == "0.5");
  CHECK(printed(epoch_milliseconds(time)) == "1714557600250");
  CHECK(printed(raw_field<epoch_time<seconds, seconds>>("253402300800")) == "253402300800");
  CHECK_THAT(refusal<epoch_seconds>("1714557600250"),
             contains("a number of seconds") && contains("Check the unit"));
  CHECK_THAT(refusal<epoch_seconds>("1.0000000001"), contains("at most 9 decimals"));

  random_generator random(8);
  for (int round = 0; round < 2000; ++round) {
    epoch_seconds const drawn(sys_time<nanoseconds>(
        nanoseconds(static_cast<int64_t>(random.bits()) >> random.below(64))));
    if (raw_field<epoch_seconds>(printed(drawn)) != drawn) FAIL(printed(drawn));
  }
}

TEST_CASE("the difference of timestamps is in milliseconds, or finer if the pattern is") {
  using coarse = timestamp<"yyyy-MM-dd">;
  using fine = timestamp<"yyyy-MM-dd HH:mm:ss.SSSSSS">;
  CHECK((raw_field<coarse>("2024-01-02") - raw_field<coarse>("2024-01-01")).count() == 86'400'000);
  CHECK((raw_field<fine>("2024-01-01 00:00:00.000007") - raw_field<coarse>("2024-01-01")).count() ==
        7);
  CHECK(printed(raw_field<coarse>("2024-01-01") + days(1)) == "2024-01-02");
  CHECK(printed(raw_field<date>("2024-03-01") - days(1)) == "2024-02-29");
}

TEST_CASE("a sum that the pattern may not show is a plain time point") {
  sys_days const day = 2024y / 5 / 1;
  timestamp<"yyyy-MM-dd HH:mm"> const time = day;
  CHECK(printed(time + minutes(90)) == "2024-05-01 01:30");
  CHECK(printed(time + seconds(30)) == "2024-05-01T00:00:30.000Z");
  CHECK(printed(time - milliseconds(750)) == "2024-04-30T23:59:59.250Z");
  CHECK(printed(timestamp<"dd/MM/yyyy">(day) + hours(9)) == "2024-05-01T09:00:00.000Z");
  CHECK(printed(date_as<"dd/MM/yyyy">(day) + days(1)) == "02/05/2024");
  CHECK(printed(date_as<"MM/yyyy">(day) + days(1)) == "2024-05-02");
  CHECK(printed(date_as<"MM/yyyy">(day + days(1))) == "05/2024");
}

TEST_CASE("a date reads only the spellings that can mean one day") {
  for (char const* text :
       {"2010-04-05", "2010/4/5", "2010.04.05", "20100405", "5 April 2010", "05-APR-2010",
        "Apr 5, 2010", "Monday, April 5, 2010", "2010年4月5日", "2010-04-05 00:00:00"}) {
    CHECK(printed(raw_field<date>(text)) == "2010-04-05");
  }
  for (char const* bad : {"04/05/2010", "13/05/2010", "10-04-05", "2010-04-05 00:00:01"}) {
    CHECK_THAT(refusal<date>(bad), contains("date_as"));
  }
  CHECK(printed(raw_field<date_as<"dd/MM/yyyy">>("4/5/2010")) == "04/05/2010");
  CHECK(raw_field<date_as<"dd/MM/yyyy">>("04/05/2010") == sys_days(2010y / May / 4));
}

TEST_CASE("a time of day reads both clocks") {
  CHECK(printed(raw_field<time_of_day>("9:05")) == "09:05:00");
  CHECK(printed(raw_field<time_of_day>("12:00:10.250")) == "12:00:10.25");
  CHECK(printed(raw_field<time_of_day>("12:30 am")) == "00:30:00");
  CHECK(raw_field<time_of_day>("1:00 PM") - raw_field<time_of_day>("12:00") == hours(1));
  CHECK_THAT(refusal<time_of_day>("24:00"), contains("a time of day"));
}

TEST_CASE("a plain time point reads ISO 8601 with a fraction of any length that it can hold") {
  using time = std::chrono::sys_time<std::chrono::microseconds>;
  CHECK(printed(raw_field<time>("2024-01-02T03:04:05+01:00")) == "2024-01-02T02:04:05.000000Z");
  CHECK(printed(raw_field<time>("2024-01-02T03:04:05.25Z")) == "2024-01-02T03:04:05.250000Z");
  CHECK_THAT(refusal<time>("2024-01-02T03:04:05.1234567Z"), contains("is not a date"));
}

TEST_CASE("add_months keeps the day and the time, or ends at the month's last day") {
  CHECK(add_months(date(1993y / 7 / 1), 3) == date(1993y / 10 / 1));
  CHECK(add_months(date(2024y / 3 / 31), -1) == date(2024y / 2 / 29));
  CHECK(add_months(date(1969y / 12 / 31) + 23h, 14) == date(1971y / 2 / 28) + 23h);
  CHECK_THAT(get_error([] { return add_months(date(), INT64_MAX); }), contains("month_count"));
}

namespace {

/// Days near the end of February, and round years, are frequent.
template <class T>
T draw_time(random_generator& random) {
  using namespace std::chrono;
  bool const has_short_range = std::is_same_v<typename T::duration, nanoseconds>;
  int64_t const number = has_short_range ? random.between(1680, 2260) : random.between(0, 9998);
  year const drawn(static_cast<int>(random.below(4) == 0 ? number / 20 * 20 : number));
  sys_days const day =
      sys_days(drawn / 2 / 28) + days(random.below(random.below(2) == 0 ? 3 : 365));
  return T(day +
           duration_cast<typename T::duration>(nanoseconds(random.below(86'400'000'000'000))));
}

/// Compares the vector reader with the one that takes a token at a time, on printed times and on
/// damaged ones.
template <class T>
void check_lanes(std::uint64_t seed) {
  constexpr std::size_t lane_count = 4;
  random_generator random(seed);
  std::size_t accepted_count = 0;
  for (int round = 0; round < 3000; ++round) {
    std::array<std::string, lane_count> texts;
    std::array<char const*, lane_count> starts{};
    std::array<std::uint64_t, lane_count> sizes{};
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      texts[lane] = printed(draw_time<T>(random));
      sizes[lane] = texts[lane].size();
      if (random.below(2) == 0)
        texts[lane][random.below(sizes[lane])] = "01234599/-\x80"[random.below(11)];
      starts[lane] = texts[lane].append(detail::padding, '7').data();
    }
    typename value_traits<T>::template lanes<lane_count> const read(starts.data(), sizes.data());
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      if (read.invalid[lane] != 0) continue;
      ++accepted_count;
      auto const expected = value_traits<T>::parse({starts[lane], sizes[lane]});
      if (!expected ||
          expected->time_since_epoch().count() != static_cast<int64_t>(read.ticks[lane]))
        FAIL(texts[lane]);
    }
  }
  CHECK(accepted_count > 6000);
}

}  // namespace

TEST_CASE("dates in vector lanes are those that the pattern's reader gives") {
  check_lanes<date>(1);
  check_lanes<timestamp<"dd/MMM/yyyy:HH:mm:ss Z">>(5);
  check_lanes<date_as<"dd.MM.yy">>(2);
  check_lanes<timestamp<"yyyy/MM/dd HH:mm:ss.SSS">>(3);
  check_lanes<timestamp<"dd-MM-yyyy HHmmss,SSSSSSSSS">>(4);
}
