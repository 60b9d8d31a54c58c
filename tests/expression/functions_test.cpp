#include <cmath>
#include <numbers>

#include "expression/evaluating.hpp"
#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

constexpr auto arg = "x"_f;
using second_time = timestamp<"yyyy-MM-dd HH:mm:ss">;

second_time make_time(std::chrono::year_month_day day, std::chrono::seconds time) {
  return std::chrono::sys_days(day) + time;
}

bool matches_like_naively(std::u32string_view text, std::u32string_view pattern) {
  if (pattern.empty()) return text.empty();
  if (pattern[0] == '%')
    return matches_like_naively(text, pattern.substr(1)) ||
           (!text.empty() && matches_like_naively(text.substr(1), pattern));
  std::size_t const size = pattern[0] == '\\' && pattern.size() > 1 ? 2 : 1;
  return !text.empty() && (pattern[0] == '_' || pattern[size - 1] == text[0]) &&
         matches_like_naively(text.substr(1), pattern.substr(size));
}

}  // namespace

TEST_CASE("arithmetic widens, divides exactly, and checks its result") {
  CHECK(evaluate_at(arg * arg, 100'000) == "10000000000");
  CHECK(evaluate_at(arg / 4, 1) == "0.25");
  CHECK(evaluate_at(arg - 3U, 1U) == "-2");
  CHECK(evaluate_at(arg + 0U, UINT64_MAX) == "18446744073709551615");
  CHECK(evaluate_at(arg % 10, UINT64_MAX) == "5");
  CHECK(evaluate_at(arg % -1, INT64_MIN) == "0");
  CHECK(evaluate_at(quotient(arg, -1), INT64_MIN) == "overflow");
  CHECK(evaluate_at(abs(arg), INT64_MIN) == "overflow");
  CHECK(evaluate_at(arg * 10, 1e308) == "overflow");
  CHECK(evaluate_at(1 / arg, 0.0) == "division by zero");
  CHECK(evaluate_at(1 / arg, 0.00_dec) == "division by zero");
  CHECK(evaluate_at(arg * (1 - 0.05_dec), 10.10_dec) == "9.5950");
  CHECK(evaluate_at(arg * arg, wide_decimal<1>(INT64_MAX / 10)) ==
        "850705917302346157182696992682656400.00");
  CHECK(evaluate_at(arg * arg * arg, wide_decimal<0>(INT64_MAX)) == "overflow");
}

TEST_CASE("a reciprocal equals a division") {
  random_generator random(3);
  for (int i = 0; i < 20'000; ++i) {
    std::uint64_t const divisor = std::max<std::uint64_t>(random.bits() >> random.below(64), 1);
    std::uint64_t const dividend = i % 2 == 0 ? random.bits() >> random.below(64)
                                              : UINT64_MAX / divisor * divisor - random.below(2);
    if (detail::reciprocal(divisor).divide(dividend) != dividend / divisor)
      FAIL(dividend << " / " << divisor);
  }
}

TEST_CASE("comparisons are exact across types") {
  CHECK(evaluate_at(arg < 1U, -1) == "true");
  CHECK(evaluate_at(arg > -1, UINT64_MAX) == "true");
  CHECK(evaluate_at(arg > 0x1p53, (int64_t{1} << 53) + 1) == "true");
  CHECK(evaluate_at(arg <= 0.1, 0.1F) == "true");
  CHECK(evaluate_at(arg == 1e-40, 1e-40F) == "true");
  CHECK(evaluate_at(arg < 0.1000001, 0.1F) == "true");
  CHECK(evaluate_at(arg > 0.000000000000000001_dec, wide_decimal<0>(INT64_MAX) * INT64_MAX) ==
        "true");
  CHECK(evaluate_at(arg > std::chrono::sys_time<std::chrono::nanoseconds>(), date(9999y / 1 / 1)) ==
        "true");
  CHECK(evaluate_at(arg == 2024y / 2 / 29, make_time(2024y / 2 / 29, 0s)) == "true");
  CHECK(evaluate_at(arg < 1min, 59s) == "true");
  std::array<char, 8> const buffer{"ab"};
  CHECK(evaluate_at(arg == buffer.data(), "ab") == "true");
  CHECK(evaluate_at(arg == optional<std::string>(), "") == "null");
}

TEST_CASE("is_in takes a list or a range") {
  CHECK(evaluate_at(is_in(arg, "AIR", "RAIL"), "RAIL") == "true");
  CHECK(evaluate_at(is_in(arg, 1, optional<int>()), 2) == "null");
  CHECK(evaluate_at(is_in(arg, std::vector{"a"s, "b"s}), "b") == "true");
  CHECK(evaluate_at(is_in(arg, {-1, 7}), UINT64_MAX) == "false");
  CHECK(evaluate_at(is_in(arg, {-1, 7}), int64_t{7}) == "true");
  CHECK(evaluate_at(is_in(arg, std::vector<wide_decimal<1>>{1, 2}), wide_decimal<1>(2)) == "true");
}

TEST_CASE("a choice evaluates one operand, and has a type for both") {
  CHECK(evaluate_at(if_else(arg != 0, 1 / arg, 0), 0) == "0");
  CHECK(evaluate_at(arg == 0 || 1 / arg > 1, 0) == "true");
  CHECK(evaluate_at(case_when(arg < 0, "low", arg < 10, "middle", "high"), 5) == "middle");
  CHECK(evaluate_at(case_when(arg < 0, 1.5_dec, arg < 10, 2), 10) == "null");
  CHECK(evaluate_at(coalesce(arg, 0), optional<decimal<2>>()) == "0.00");
  CHECK(evaluate_at(coalesce(arg, -1), optional<std::uint64_t>()) == "overflow");
  CHECK(evaluate_at(1 / null_if(arg, 0), 0) == "null");
}

TEST_CASE("greatest and least ignore nulls, and compare exactly") {
  CHECK(evaluate_at(greatest(arg, 3), optional(5)) == "5");
  CHECK(evaluate_at(greatest(arg, 3), optional<int>()) == "3");
  CHECK(evaluate_at(least(3, arg), optional<int>()) == "3");
  CHECK(evaluate_at(least(arg, arg), optional<int>()) == "null");
  CHECK(evaluate_at(least(std::nullopt, 4, arg, std::nullopt), 7) == "4");
  CHECK(evaluate_at(greatest(arg, -1), UINT64_MAX) == "18446744073709551615");
  CHECK(evaluate_at(greatest(arg, 2, 1.125_dec), 1.5_dec) == "2.000");
  CHECK(evaluate_at(greatest(arg, 1), std::nan("")) == "nan");
  CHECK(evaluate_at(least(arg, 1), std::nan("")) == "1");
  CHECK(evaluate_at(least(arg, "pear"), "plum") == "pear");
  CHECK(evaluate_at(greatest(arg, 2024y / 3 / 1), make_time(2024y / 2 / 29, 1s)) ==
        "2024-03-01 00:00:00");
}

TEST_CASE("roots, powers and logarithms check their domain and their result") {
  CHECK(evaluate_at(sqrt(arg), 2.25) == "1.5");
  CHECK(evaluate_at(sqrt(arg), std::nan("")) == "nan");
  CHECK(evaluate_at(sqrt(arg), -1.0) == "in sqrt(x): sqrt(-1) is undefined");
  CHECK(evaluate_at(pow(arg, 3), optional(-2)) == "-8");
  CHECK(evaluate_at(pow(arg, 0), optional<int>()) == "null");
  CHECK(evaluate_at(pow(arg, -1), optional(0)) == "in pow(x, -1): pow(0, -1) is undefined");
  CHECK(evaluate_at(pow(-8, arg), 0.5) == "in pow(-8, x): pow(-8, 0.5) is undefined");
  CHECK(evaluate_at(pow(10, arg), 400.0) == "overflow");
  CHECK(evaluate_at(exp(arg), 1000.0) == "overflow");
  CHECK(evaluate_at(exp(arg), -1000.0) == "0");
  CHECK(evaluate_at(log(arg), std::numbers::e) == "1");
  CHECK(evaluate_at(log(arg), HUGE_VAL) == "inf");
  CHECK(evaluate_at(log(arg), 0.0) == "in log(x): log(0) is undefined");
  CHECK(evaluate_at(log10(arg), 1000) == "3");
  CHECK(evaluate_at(log10(arg), -1) == "in log10(x): log10(-1) is undefined");
  // Those of plain numbers are still the C library's.
  CHECK(sqrt(4.0) + pow(3.0, 2) + exp(0) + log(1.0) + log10(100) == 14);
}

TEST_CASE("casts and rounding follow the stages' rules") {
  CHECK(evaluate_at(cast<int>(arg), " 12 ") == "12");
  CHECK_THAT(evaluate_at(cast<int>(arg), "1.5"),
             contains("in cast<int>(x): \"1.5\" is not a whole number"));
  CHECK(evaluate_at(cast<optional<int>>(arg), "") == "null");
  CHECK(evaluate_at(cast<std::int8_t>(arg), 128) == "overflow");
  CHECK(evaluate_at(cast<double>(arg) * 0.5, 0.10_dec) == "0.05");
  CHECK(evaluate_at(cast<decimal<2>>(round<2>(arg)), 1.005) == "1.01");
  CHECK(evaluate_at(cast<std::string>(arg) == "2024-02-29", date(2024y / 2 / 29)) == "true");
  CHECK(evaluate_at(concatenate(round(arg), " ", floor(arg), " ", ceil(arg), " ", abs(arg)),
                    -2.50_dec) == "-3 -3 -2 2.50");
  CHECK(evaluate_at(concatenate(floor(arg), " ", ceil(arg)), -0.5) == "-1 0");
}

TEST_CASE("text functions count and map code points") {
  CHECK(evaluate_at(substring(arg, 1, 2), "añob") == "ño");
  CHECK(evaluate_at(substring(arg, -2), "año") == "ño");
  CHECK(evaluate_at(substring(arg, 9, 2), "abc").empty());
  CHECK(evaluate_at(like(arg, "a%c") && like("abc", arg) && !like(arg, "%b"s), "a%c") == "true");
  CHECK(evaluate_at(text_length(arg), "日本a") == "3");
  CHECK(evaluate_at(to_upper(arg), "école ɐ @[`{ of some length") == "ÉCOLE Ɐ @[`{ OF SOME LENGTH");
  CHECK(evaluate_at(to_lower(arg), "A@[Z") == "a@[z");
  CHECK(evaluate_at(concatenate(trim(arg), "|", trim_start(arg), "|", trim_end(arg)), " a\t") ==
        "a|a\t| a");
  CHECK(evaluate_at(starts_with(arg, "ab") && ends_with(arg, "bc") && !ends_with(arg, "xabc"),
                    "abc") == "true");
}

TEST_CASE("like and contains equal a naive search") {
  random_generator random(19);
  auto const widen = [](std::string const& text) {
    return fs::path(std::u8string(text.begin(), text.end())).u32string();
  };
  for (int i = 0; i < 4000; ++i) {
    std::string const text =
        random.text({"a", "b", "é", "%", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"}, 6);
    std::string const pattern = i % 2 == 0 ? random.text({"a", "b", "é", "%", "%", "aaab"}, 5)
                                           : random.text({"a", "é", "%", "_", "\\"}, 5);
    std::string const part = text.substr(random.below(text.size() + 1)) + random.text({"a"}, 1);
    INFO(text << " " << pattern << " " << part);
    REQUIRE(detail::matches_like(padded(text, 'a'), padded(pattern, '%'),
                                 detail::like_shape(pattern)) ==
            matches_like_naively(widen(text), widen(pattern)));
    REQUIRE(detail::find_text(padded(text, 'a'), padded(part)) == text.find(part));
  }
}

TEST_CASE("a sum keeps the parts that its pattern lacks, and a cast truncates to its pattern") {
  using minute_time = timestamp<"yyyy-MM-dd HH:mm">;
  minute_time const time = std::chrono::sys_days(2025y / 1 / 1);
  CHECK(evaluate_at(arg + 1h, time) == "2025-01-01 01:00");
  CHECK(evaluate_at(arg + 30s, time) == "2025-01-01T00:00:30.000Z");
  CHECK(evaluate_at(time_bucket(arg, 90s), time + 2min) == "2025-01-01T00:01:30.000Z");
  timestamp<"yyyy-MM-dd HH:mm:ss"> const later = time + 30s;
  CHECK(evaluate_at(greatest(arg, later), time) == "2025-01-01 00:00:30");
  auto const before_epoch = make_time(1969y / 12 / 31, 23h + 59min + 30s);
  CHECK(evaluate_at(cast<minute_time>(arg), before_epoch) == "1969-12-31 23:59");
  CHECK(evaluate_at(cast<date_as<"MM/yyyy">>(arg), date(2024y / 2 / 29)) == "02/2024");
  CHECK(evaluate_at(cast<date_as<"yyyy">>(arg), date(2024y / 2 / 29)) == "2024");
}

TEST_CASE("date functions follow the calendar") {
  using std::chrono::days;
  using std::chrono::months;
  auto const time = make_time(2024y / 8 / 31, 13h + 47min + 9s);
  CHECK(
      evaluate_at(concatenate(part_of<calendar::quarter>(arg), " ", part_of<calendar::second>(arg),
                              " ", cut_to<calendar::quarter>(arg)),
                  time) == "3 9 2024-07-01");
  CHECK(evaluate_at(add_months(arg, 6), time) == "2025-02-28 13:47:09");
  CHECK(evaluate_at(arg - days(90), date(1998y / 12 / 1)) == "1998-09-02");
  CHECK(evaluate_at(arg + 90min - arg, time) == "5400000");
  CHECK(evaluate_at(arg + days(200'000), std::chrono::sys_time<std::chrono::nanoseconds>()) ==
        "overflow");
  CHECK(evaluate_at(date_difference<days>(arg, 2024y / 8 / 30), time) == "-1");
  CHECK(evaluate_at(date_difference<months>(2024y / 1 / 31, arg), date(2024y / 2 / 29)) == "1");
  CHECK(evaluate_at(date_difference<std::chrono::years>(arg, 2000y / 9 / 1), time) == "-23");
  CHECK(evaluate_at(time_bucket(arg, 15min), time) == "2024-08-31 13:45:00");
  CHECK(evaluate_at(time_bucket(arg, 7h), make_time(1969y / 12 / 31, 23h)) ==
        "1969-12-31 17:00:00");
  CHECK(evaluate_at(time_bucket(arg, 20min), make_time(1969y / 12 / 31, 23h + 59min + 59s)) ==
        "1969-12-31 23:40:00");
  CHECK(evaluate_at(time_bucket(arg, std::chrono::weeks(1)), date(2024y / 9 / 1)) == "2024-08-26");
  CHECK(evaluate_at(time_bucket(arg, std::chrono::years(10)), date(1969y / 9 / 1)) == "1960-01-01");
  CHECK(evaluate_at(time_bucket(arg, days(7)), time) == "2024-08-26 00:00:00");
  CHECK(evaluate_at(time_bucket(arg, months(6)), date(1969y / 12 / 31)) == "1969-07-01");
  CHECK_THAT(get_error([] { time_bucket(arg, 0s); }), contains("width must be positive"));
}

TEST_CASE("an expression prints with the parentheses that it needs") {
  CHECK(detail::describe_node(!(arg - (arg - 1) * 2 > -arg || is_in("s"_f, "a\n")) &&
                              "t"_f + 5min < 2024y / 1 / 2)
            .text == R"(!(x - (x - 1) * 2 > -x || is_in(s, "a\x0A")) && t + 5min < 2024-01-02)");
}
