#include <numeric>
#include <set>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

struct reading {
  int key;
  optional<std::chrono::sys_seconds> time;
  optional<int> n;
};

/// The sum and the number of distinct values in the window of `current`.
std::string summarize_window(std::vector<reading> const& readings, reading const& current) {
  std::multiset<int> values;
  for (reading const& each : readings) {
    bool const is_recent = each.time && current.time && *each.time <= *current.time &&
                           *current.time - *each.time < 9500ms;
    if (each.key == current.key && each.n && (is_recent || each.time == current.time))
      values.insert(*each.n);
  }
  return fmt::format(
      "{}\t{}\n",
      values.empty() ? "" : std::to_string(std::accumulate(values.begin(), values.end(), 0)),
      std::set(values.begin(), values.end()).size());
}

TEST_CASE("Sessions accepts null times at the end of a group") {
  auto const pipe = split<field<"time", optional<epoch_seconds>>>(',', {.null_values = {"-"}}) |
                    group_by<sort_by<nulls_last<"time">>> | every<Sessions<"time">>(10s);
  CHECK(run_through(pipe, "-\n1\n60\n") == "1\t1\n60\t2\n\t2\n");
}

}  // namespace

TEST_CASE("Rolling equals an aggregation of each window") {
  random_generator random(5);
  std::vector<reading> readings(600);
  for (auto& [key, time, n] : readings) {
    key = static_cast<int>(random.below(3));
    if (random.below(30) != 0)
      time = std::chrono::sys_seconds(std::chrono::seconds(random.between(-200, 200) * (key + 1)));
    if (random.below(4) != 0) n = static_cast<int>(random.between(-9, 9));
  }
  std::ranges::stable_sort(readings, {},
                           [](reading const& each) { return std::pair(each.key, each.time); });
  std::string expected;
  for (reading const& each : readings) expected += summarize_window(readings, each);
  auto const flow = rows<"key", "time", "n">(readings) | group_by<"key", sort_by<"time">> |
                    every<Rolling<Sum<"n">, "time">>(9500ms) |
                    every<Rolling<CountDistinct<"n">, "time">>(9500ms) | retain<"sum", "distinct">;
  CHECK(find_difference(get_output(flow), expected) == no_difference);
}

TEST_CASE("over gives each row the results of its group") {
  auto const pipe = split<"region", field<"n", int>>(',') | group_by<"region"> |
                    every<over<Sum<"n">>, over<as<where<Max<"region">, ("n"_f > 2)>, "large">>> |
                    every<over<Quantile<"n">>>(0.25) | derive<"share">("n"_f / "sum"_f);
  CHECK(run_through(pipe, "b,1\na,3\na,1\n") ==
        "a\t3\t4\ta\t1.5\t0.75\na\t1\t4\ta\t1.5\t0.25\nb\t1\t1\t\t1\t1\n");
}

TEST_CASE("a quantile and distinct counts of several fields stand beside other aggregators") {
  auto const pipe = split<"a", "b", field<"n", optional<int>>>(',') | group_by<> |
                    every<Count, Quantile<"n", 0.75>, CountDistinct<"a", "b">,
                          as<CountDistinct<"a", "n">, "with_n">>;
  CHECK(run_through(pipe, "ab,c,1\na,bc,2\nab,c,\nab,c,1\n") == "4\t1.5\t2\t2\n");
}

TEST_CASE("a sum of decimals has 128 bits, and is a field like any other") {
  auto const sums = split<"key", field<"n", decimal<2>>>(',') | group_by<"key"> | every<Sum<"n">>;
  std::string const input =
      "a,90000000000000000.01\na,90000000000000000\nb,-90000000000000000\nb,-90000000000000000\nc,"
      "0.5\n";
  CHECK(run_through(sums | sort_by<"sum">, input) ==
        "b\t-180000000000000000.00\nc\t0.50\na\t180000000000000000.01\n");
  CHECK(run_through(
            sums | group_by<> |
                every<as<Sum<"sum">, "total">, Max<"sum">, Median<"sum">, CountDistinct<"sum">>,
            input) == "0.51\t180000000000000000.01\t0.5\t3\n");
  CHECK_THAT(get_error([&] {
               run_through(sums | derive<"sum">([](decimal<2> sum) { return sum; }), input);
             }),
             contains("does not fit in decimal<2>"));
  CHECK(value_traits<wide_decimal<2>>::parse(std::string(36, '9') + ".99").has_value());
  CHECK(!value_traits<wide_decimal<2>>::parse("1" + std::string(36, '0')).has_value());
}

TEST_CASE("approximate aggregators are close, and the same for any order, threads and budget") {
  random_generator random(11);
  std::vector<std::pair<int, double>> values;
  values.reserve(30'000);
  for (int i = 0; i < 30'000; ++i)
    values.emplace_back(
        i % 300 == 0 ? 0 : 1 + i % 2,
        (i % 2 == 0 ? 1e9 : -300) + static_cast<double>(random.below(1'000'000)) / 1000);
  auto const estimate = [&](run_options const& options) {
    return collect(rows<"key", "x">(values) | group_by<"key"> |
                       every<ApproximateCountDistinct<"x">, ApproximateQuantile<"x", 0.9>>,
                   options);
  };
  auto const estimates = estimate({.threads = 1});
  std::ranges::reverse(values);
  CHECK(estimate({.threads = 3, .memory = 300'000, .piece_bytes = 5000}) == estimates);
  for (auto const& [key, distinct, quantile] : estimates) {
    std::vector<double> sorted;
    for (auto const& each : values)
      if (each.first == key) sorted.push_back(each.second);
    std::ranges::sort(sorted);
    double const exact = detail::interpolate_quantile(
        0.9, sorted.size(), [&](std::size_t rank) { return sorted[rank]; });
    CHECK(std::abs(quantile - exact) <= (key == 0 ? 0 : 4));
    auto const count =
        static_cast<double>(std::unique(sorted.begin(), sorted.end()) - sorted.begin());
    CHECK(std::abs(static_cast<double>(distinct) - count) < 0.025 * count);
  }
  CHECK(estimates.size() == 3);
}
