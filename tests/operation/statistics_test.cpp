#include <cmath>
#include <set>
#include <tuple>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

using sample_row = std::tuple<int, optional<double>, int, std::string>;

bool is_close(optional<double> found, optional<long double> expected) {
  if (!found || !expected) return found.has_value() == expected.has_value();
  return std::fabs(*found - *expected) <= 1e-11L * std::max(std::fabs(*expected), 1e-3L);
}

long double centred_products(std::vector<double> const& xs, std::vector<double> const& ys) {
  // From the first value, so that this reference is accurate for a large mean too.
  auto const mean = [](std::vector<double> const& values) {
    long double sum = 0;
    for (double const value : values) sum += value - values[0];
    return sum / static_cast<long double>(values.size());
  };
  long double sum = 0;
  long double const mean_x = mean(xs);
  long double const mean_y = mean(ys);
  for (std::size_t i = 0; i < xs.size(); ++i)
    sum += (xs[i] - xs[0] - mean_x) * (ys[i] - ys[0] - mean_y);
  return sum;
}

optional<long double> quantile(std::vector<double> values, double fraction) {
  if (values.empty()) return std::nullopt;
  std::ranges::sort(values);
  double const place = fraction * static_cast<double>(values.size() - 1);
  auto const low = static_cast<std::size_t>(place);
  return values[low] + (values[std::min(low + 1, values.size() - 1)] - values[low]) *
                           (place - static_cast<double>(low));
}

/// One key has most rows, some have one or only nulls, and one has a mean a billion times its
/// spread.
std::vector<sample_row> random_rows() {
  random_generator random(21);
  std::vector<sample_row> values(6000);
  for (auto& [key, x, y, name] : values) {
    key = random.below(10) != 0 ? 0 : static_cast<int>(random.below(300));
    double const value = static_cast<double>(random.between(-50, 50)) / 8 + (key == 0 ? 1e10 : 0);
    x = random.below(4) == 0 ? std::nullopt : optional(value);
    y = static_cast<int>(random.below(5));
    name = random.text({"a", "b", "long enough to need memory"}, 4);
  }
  return values;
}

std::vector<run_options> const& ways_to_run() {
  static std::vector<run_options> const all{{.threads = 1},
                                            {.threads = 7, .piece_bytes = 640},
                                            {.threads = 2, .memory = 40'000, .piece_bytes = 320}};
  return all;
}

}  // namespace

TEST_CASE("statistics equal their definitions, and do not depend on how they are run") {
  auto const values = random_rows();
  auto const grouped = rows<"key", "x", "y", "name">(values) | group_by<"key">;
  auto const merged = grouped | every<CountValues<"x">, Variance<"x">,
                                      PopulationStandardDeviation<"x">, Correlation<"x", "y">>;
  auto const sorted = grouped |
                      every<Median<"x">, CountDistinct<"x">, as<CountDistinct<"name">, "names">> |
                      every<Quantile<"x">>(0.9);
  auto const moments = collect(merged);
  auto const ranks = collect(sorted);
  for (auto const& options : ways_to_run()) {
    CHECK(collect(merged, options) == moments);
    CHECK(collect(sorted, options) == ranks);
  }
  REQUIRE(moments.size() == ranks.size());
  for (std::size_t i = 0; i < moments.size(); ++i) {
    auto const [group, count, variance, deviation, correlation] = moments[i];
    std::vector<double> xs;
    std::vector<double> ys;
    std::set<std::string> names;
    for (auto const& [key, x, y, name] : values) {
      if (key == group) names.insert(name);
      if (key != group || !x) continue;
      xs.push_back(*x);
      ys.push_back(y);
    }
    auto const size = static_cast<long double>(xs.size());
    auto const spreads = centred_products(xs, xs) * centred_products(ys, ys);
    REQUIRE(count == std::ssize(xs));
    REQUIRE(is_close(variance,
                     size < 2 ? std::nullopt : optional(centred_products(xs, xs) / (size - 1))));
    REQUIRE(is_close(
        deviation, size < 1 ? std::nullopt : optional(std::sqrt(centred_products(xs, xs) / size))));
    REQUIRE(is_close(correlation, spreads == 0
                                      ? std::nullopt
                                      : optional(centred_products(xs, ys) / std::sqrt(spreads))));
    REQUIRE(is_close(ranks[i]["median"_f], quantile(xs, 0.5)));
    REQUIRE(is_close(ranks[i]["quantile"_f], quantile(xs, 0.9)));
    REQUIRE(ranks[i]["distinct"_f] == std::ssize(std::set(xs.begin(), xs.end())));
    REQUIRE(ranks[i]["names"_f] == std::ssize(names));
  }
}

TEST_CASE("aggregators that pick values equal a stable sort") {
  auto const values = random_rows();
  std::map<int, std::vector<sample_row>> groups;
  for (auto const& row : values) groups[std::get<0>(row)].push_back(row);
  std::string expected;
  for (auto& [key, group] : groups) {
    auto const by_y = [](sample_row const& row) { return std::get<2>(row); };
    auto const min_value = std::get<3>(*std::ranges::min_element(group, {}, by_y));
    auto const greatest = std::get<3>(*std::ranges::max_element(group, {}, by_y));
    auto const zeros = std::ranges::count(group, 0, by_y);
    std::ranges::stable_sort(group, std::greater<>(), by_y);
    for (std::size_t i = 0; i < std::min<std::size_t>(3, group.size()); ++i) {
      expected +=
          fmt::format("{}\t{}\t{}\t{}\t{}\n", key, min_value, greatest, zeros, by_y(group[i]));
    }
  }
  using Zeros = where<Count, [](int y) { return y == 0; }, "y">;
  auto const pipe =
      rows<"key", "x", "y", "name">(values) | group_by<"key"> |
      every<ValueAtMin<"name", "y">, as<ValueAtMax<"name", "y">, "last">, Zeros, Top<3, "y">>;
  for (auto const& options : ways_to_run())
    CHECK(find_difference(get_output(pipe, options), expected) == no_difference);
  CHECK(find_difference(get_spilled_output(pipe, ways_to_run().back()), expected) == no_difference);
}

TEST_CASE("Concatenate follows the sort order, and pivot makes a column of each value") {
  auto const sales = source(text_tap{"a,2,5\na,1,7\nb,3,1\na,2,\na,2,1\n"}) |
                     split<"shop", field<"month", int>, field<"n", optional<int>>>(',');
  CHECK(get_output(sales | group_by<"shop", sort_by<"month">> | every<Concatenate<"n">>("; ")) ==
        "a\t7; 5; 1\nb\t1\n");
  CHECK(get_output(sales | group_by<"shop"> | pivot<Sum<"n">, "month", "1", "2", "3"> |
                   retain<"shop", "2", "1">) == "a\t6\t7\nb\t\t\n");
}

TEST_CASE("a value that pivot has no column for is a row error") {
  auto const by_month = split<"shop", "month", field<"n", int>>(',') | group_by<"shop"> |
                        pivot<Sum<"n">, "month", "jan", "feb">;
  for (std::string const month : {"Jan", "mar"}) {
    CHECK_THAT(get_error([&] { run_through(by_month, "a,jan,1\na," + month + ",2\n"); }),
               contains("line 2: pivot has no column for") && contains(month));
  }
}

TEST_CASE("buffers that give one row for each can be chained") {
  auto const sorted = source(text_tap{"a,3,\na,1,10\nb,1,5\na,2,4\na,2,1\na,9,7\n"}) |
                      split<"key", field<"at", int>, field<"x", optional<int>>>(',') |
                      group_by<"key", sort_by<"at">>;
  CHECK(get_output(sorted | every<RowNumber, Rank, as<DenseRank, "dense">, Lag<"x">> |
                   every<Lead<"x">>(2) | discard<"key", "at">) ==
        "10\t1\t1\t1\t\t1\n4\t2\t2\t2\t10\t\n1\t3\t2\t2\t4\t7\n\t4\t4\t3\t1\t\n7\t5\t5\t4\t\t\n5\t1"
        "\t1\t1\t\t\n");
  CHECK(get_output(sorted | every<Difference<"x">, RunningSum<"difference">> |
                   every<MovingAverage<"x">>(2) | every<FirstRows>(4) | discard<"key", "at">) ==
        "10\t\t0\t10\n4\t-6\t-6\t7\n1\t-3\t-9\t2.5\n\t\t-9\t1\n5\t\t0\t5\n");
}

TEST_CASE("a moving average forgets a huge value once it has left the window") {
  auto const numbers = rows<"at", "x">(
      {std::pair{1, 1e300}, {2, 1.0}, {3, 2.0}, {4, 6.0}, {5, 1.0}, {6, 2.0}, {7, 3.0}});
  auto const means = collect(numbers | group_by<sort_by<"at">> | every<MovingAverage<"x">>(3));
  CHECK(std::vector{means[3]["moving_average"_f], means[4]["moving_average"_f],
                    means[5]["moving_average"_f],
                    means[6]["moving_average"_f]} == std::vector{3.0, 3.0, 3.0, 2.0});
}

TEST_CASE("selection among several parts finds a rank and the next, as sorting does") {
  random_generator random(3);
  for (int round = 0; round < 300; ++round) {
    std::vector<std::vector<std::uint64_t>> lists(1 + random.below(4));
    std::vector<std::span<std::uint64_t>> parts;
    std::vector<std::uint64_t> sorted{UINT64_MAX};
    std::size_t const value_count = 1 + random.below(round % 2 == 0 ? 5 : 1000);
    for (auto& list : lists) {
      list.resize(parts.empty() ? 1 + random.below(300) : random.below(300));
      for (std::uint64_t& value : list) sorted.push_back(value = random.below(value_count));
      parts.emplace_back(list);
    }
    std::ranges::sort(sorted);
    std::size_t const rank = random.below(sorted.size() - 1);
    REQUIRE(detail::select_rank(parts, rank, 1) == std::pair(sorted[rank], sorted[rank + 1]));
  }
}
