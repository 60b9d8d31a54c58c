#include <sluice/parquet.hpp>

#include "support.hpp"

namespace parquet_test {
namespace {

using namespace sluice;
using namespace testing;

using nanosecond_time = timestamp<"yyyy-MM-dd HH:mm:ss.SSSSSSSSS">;

struct record {
  int64_t id;
  std::uint64_t large;
  optional<double> ratio;
  decimal<2> price;
  optional<std::string> word;
  bool flag;
  nanosecond_time time;
  time_of_day clock;

  bool operator==(record const&) const = default;
};

constexpr auto record_scheme =
    parquet<field<"id", int64_t>, field<"large", std::uint64_t>, field<"ratio", optional<double>>,
            field<"price", decimal<2>>, field<"word", optional<std::string>>, field<"flag", bool>,
            field<"time", nanosecond_time>, field<"clock", time_of_day>>;

/// Each column but `flag` ascends. `large` crosses 2^63, and `price` crosses 0.
std::vector<record> make_records(int64_t count) {
  std::vector<record> records;
  records.reserve(static_cast<std::size_t>(count));
  for (int64_t i = 0; i < count; ++i) {
    records.push_back(
        {i, (1ULL << 63) + static_cast<std::uint64_t>(i - 1000),
         i % 9 == 0 ? std::nullopt : optional(static_cast<double>(i)),
         decimal<2>::from_units(i - 1000),
         i % 7 == 0 ? std::nullopt : optional(fmt::format("{:03}{:é>20}", i / 100, i % 3)),
         i % 3 == 0, nanosecond_time() + 1us * i, time_of_day(1001ns * i)});
  }
  return records;
}

/// A row group holds about a sixteenth of `options.memory`.
std::string write_records(std::vector<record> const& records, run_options const& options,
                          parquet_options const& format = {}) {
  std::string bytes;
  run(rows<"id", "large", "ratio", "price", "word", "flag", "time", "clock">(records) |
          sink(string_tap{&bytes}, parquet<>(format)),
      options);
  return bytes;
}

std::vector<record> read_records(std::string const& bytes, run_options const& options = {}) {
  return collect<record>(source(text_tap{bytes}, record_scheme), options);
}

run_options const small_row_groups{.threads = 1, .memory = 1 << 20, .piece_bytes = 4096};

TEST_CASE("random rows round-trip through Parquet, whatever the codec, threads and morsels") {
  random_generator random(1);
  for (std::size_t trial = 0; trial < 12; ++trial) {
    std::vector<record> records =
        make_records(trial == 7 ? 12'000 : random.between(0, 40) * int64_t(trial * trial / 2));
    std::size_t const null_interval = 1 + random.below(4);
    for (record& each : records) {
      each.id = static_cast<int64_t>(random.bits()) >> (trial % 2 == 0 ? 60 : 0);
      each.price = decimal<2>::from_units(each.id);
      if (random.below(null_interval) == 0) each.ratio.reset();
      if (trial % 3 == 0) each.word = random.text({"", "a", "語", "\0"s}, 9);
    }
    parquet_options const format{std::array{"snappy", "zstd", "gzip", "uncompressed"}[trial % 4],
                                 trial % 5 == 0};
    std::string const bytes = write_records(
        records, trial % 3 == 2 ? small_row_groups : run_options{.threads = 3}, format);
    INFO("trial " << trial);
    CHECK((read_records(bytes, {.threads = 3, .piece_bytes = 64UL << trial}) == records));
  }
}

TEST_CASE("a Parquet sink never rounds a timestamp, and its error names the option that keeps it") {
  std::vector<record> records = make_records(3);
  records[1].time = nanosecond_time() + 1ns;
  CHECK_THAT(get_error([&] { write_records(records, {}); }),
             contains("field \"time\" is not a whole number of microseconds") &&
                 contains(".nanosecond_types = true"));
  CHECK((read_records(write_records(records, {}, {.nanosecond_types = true})) == records));
}

TEST_CASE("a Parquet value that is finer than its field's pattern is a row error") {
  using time = timestamp<"yyyy-MM-dd HH:mm">;
  using month = date_as<"yyyy-MM">;
  auto const round_trip = [](std::string const& line) {
    std::string bytes;
    run(source(text_tap{line}) |
        split<field<"t", std::chrono::sys_seconds>, field<"d", date>>(',') |
        sink(string_tap{&bytes}, parquet<>));
    return get_output(source(text_tap{bytes}, parquet<field<"t", time>, field<"d", month>>));
  };
  CHECK(round_trip("1969-01-01 10:05:00,1969-02-01") == "1969-01-01 10:05\t1969-02\n");
  CHECK_THAT(get_error([&] { round_trip("1969-01-01 10:05:30,1969-02-01"); }),
             contains("changed as a timestamp in the pattern yyyy-MM-dd HH:mm"));
  CHECK_THAT(get_error([&] { round_trip("1969-01-01 10:05:00,1969-02-02"); }),
             contains("changed as a date in the pattern yyyy-MM"));
}

TEST_CASE("statistics skip row groups and pages, and change no result") {
  struct bounds {
    int64_t min_id = 0;
    std::uint64_t max_large = UINT64_MAX;
    double min_ratio = -1;
    decimal<2> max_price = decimal<2>::from_units(INT64_MAX);
    std::string min_word{};
    nanosecond_time min_time{};
  };
  constexpr int64_t row_count = 45'000;  // Arrow ends a page after 20,000 rows.
  std::vector<record> records = make_records(row_count);
  records[1].ratio = std::numeric_limits<double>::quiet_NaN();
  for (auto const& writing : {small_row_groups, run_options{.threads = 1, .piece_bytes = 4096}}) {
    std::string const bytes = write_records(records, writing);
    for (int index = 0; bounds const& tested : {bounds{.min_id = 44'000},
                                                {.max_large = (1ULL << 63) + 5},
                                                {.max_price = decimal<2>::from_units(3)},
                                                {.min_word = records[44'001].word.value_or("")},
                                                {.min_time = records[44'500].time},
                                                {.min_ratio = 44'990},
                                                {}}) {
      INFO("bounds " << index << " with memory " << writing.memory);
      std::map<std::pair<optional<std::string>, bool>, int64_t> sums;
      for (record const& each : records) {
        if (each.id >= tested.min_id && each.large <= tested.max_large && each.ratio &&
            !std::isless(*each.ratio, tested.min_ratio) && each.price <= tested.max_price &&
            each.word >= tested.min_word && each.time >= tested.min_time)
          sums[{each.word, each.flag}] += each.id;
      }
      std::string expected;
      for (auto const& [key, sum] : sums)
        expected += fmt::format("{}\t{}\t{}\n", key.first.value_or(""), key.second, sum);
      std::string actual;
      auto const report =
          run(source(text_tap{bytes}, record_scheme) |
                  filter("id"_f >= tested.min_id && "large"_f <= tested.max_large &&
                         !("ratio"_f < tested.min_ratio)) |
                  filter(tested.max_price >= "price"_f && "word"_f >= tested.min_word &&
                         "time"_f >= tested.min_time) |
                  group_by<"word", "flag"> | every<Sum<"id">> | sink(string_tap{&actual}),
              {.threads = 2, .piece_bytes = 20'000});
      CHECK(find_difference(actual, expected) == no_difference);
      CHECK(report.records_read == row_count);
      // A NaN may be in any row group, so a lower bound on a double skips nothing.
      CHECK((report.get_skipped_count(skip_reason::statistics) > row_count / 2) == (index++ < 5));
    }
  }
}

TEST_CASE("a zone is ruled out only if none of its rows passes") {
  using live = schema<field<"x", optional<double>>>;
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  std::array<optional<double>, 7> const domain{std::nullopt, nan, -1, -0.0, 0, 1, 2};
  std::size_t ruled_out_count = 0;
  auto const check_condition = [&](auto const& tree) {
    for (std::size_t subset = 1; subset < 1U << domain.size(); ++subset) {
      detail::column_zone zone{.may_have_nulls = subset % 2 != 0, .may_have_values = subset > 1};
      bool has_match = false;
      for (std::size_t index = 0; index < domain.size(); ++index) {
        if ((subset >> index & 1) == 0) continue;
        has_match |= detail::make_predicate(tree)(row_of<live>{std::in_place, domain[index]});
        if (index < 2) continue;
        if (!std::exchange(zone.has_bounds, true))
          detail::store(zone.min.data(), domain[index].value_or(0));
        detail::store(zone.max.data(), domain[index].value_or(0));
      }
      std::array<detail::column_zone const*, 1> const zones{&zone};
      if (detail::zone_evaluator<live>{zones}(tree).can_be_true) continue;
      CHECK_FALSE(has_match);
      ++ruled_out_count;
    }
  };
  for (double const c : {-2.0, -1.0, 0.0, 0.5, 2.0, nan}) {
    check_condition("x"_f == c);
    check_condition("x"_f != c);
    check_condition(c < "x"_f);
    check_condition(!("x"_f <= c) || is_null("x"_f));
    check_condition(!is_in("x"_f, c, 1) && !is_null("x"_f));
    check_condition(!("x"_f >= c && "x"_f < 2));
  }
  CHECK(ruled_out_count > 0);
}

TEST_CASE("a grouping on dictionary codes keeps the order of its rows, and can spill") {
  std::vector<record> const records = make_records(9000);
  std::string const bytes = write_records(records, {.threads = 1, .piece_bytes = 4096});
  std::map<optional<std::string>, std::pair<int64_t, int64_t>> groups;
  for (record const& each : records) {
    if (each.id > 8191 || each.flag) continue;
    ++groups.try_emplace(each.word, 0, each.id).first->second.first;
  }
  std::string expected;
  for (auto const& [word, group] : groups)
    expected += fmt::format("{}\t{}\t{}\n", word.value_or(""), group.first, group.second);
  for (std::size_t const memory : {0UL, 16UL << 10}) {
    std::string actual;
    auto const report =
        run(source(text_tap{bytes}, parquet<field<"word", optional<std::string>>, field<"id", int>,
                                            field<"flag", bool>, field<"price", decimal<4>>>) |
                filter(!"flag"_f && "price"_f < 71.92_dec) | group_by<"word"> |
                every<Count, First<"id">> | sink(string_tap{&actual}),
            {.threads = 2, .memory = memory, .piece_bytes = 4096});
    CHECK(find_difference(actual, expected) == no_difference);
    CHECK((report.bytes_spilled != 0) == (memory != 0));
  }
}

TEST_CASE("a grouping on integers is exact when they outgrow their use as codes") {
  for (int64_t const outlier : {7L, -1L, 1L << 18, (1L << 32) + 7}) {
    // So many distinct keys fill the dictionary, and then the pages are plain.
    std::vector<record> records = make_records(50'000);
    records[45'000].id = outlier;
    std::map<int64_t, int64_t> counts;
    for (record const& each : records) ++counts[each.id];
    std::string expected;
    for (auto const& [id, count] : counts) expected += fmt::format("{}\t{}\n", id, count);
    std::string actual;
    run(source(text_tap{write_records(records, {.threads = 2})}, parquet<field<"id", int64_t>>) |
        group_by<"id"> | every<Count> | sink(string_tap{&actual}));
    CHECK(find_difference(actual, expected) == no_difference);
  }
}

TEST_CASE("a null in a field that is not optional is a row error, even where bounds exclude it") {
  temporary_directory const directory;
  std::string const bytes = write_records(make_records(20), {});
  std::string actual;
  for (double const max_ratio : {-1.0, 11.0}) {
    actual.clear();
    auto const report =
        run(source(text_tap{bytes}, parquet<field<"ratio", double>, "word">) |
            filter("ratio"_f < max_ratio) | trap(directory / "trap", sink_mode::replace) |
            derive<"word">(substring("word"_f, 0, 1)) | retain<"ratio", "word"> |
            sink(string_tap{&actual}));
    // Rows 0, 9 and 18 have no ratio. Row 7 has no word, which matters only if it passes.
    CHECK(report.records_trapped == (max_ratio < 0 ? 3 : 4));
  }
  CHECK(actual == "1\t0\n2\t0\n3\t0\n4\t0\n5\t0\n6\t0\n8\t0\n10\t0\n");
  CHECK_THAT(directory.read("trap"), contains("input\t8\t") && contains("input\t19\t"));
}

}  // namespace
}  // namespace parquet_test
