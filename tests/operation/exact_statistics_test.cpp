#include <cmath>

#include <boost/multiprecision/cpp_int.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

using big_integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                                  boost::multiprecision::et_off>;
using points = std::vector<std::pair<double, double>>;

/// Every double of these tests is a multiple of 2^-`scale`.
constexpr int scale = 400;

big_integer to_scaled(double value) { return big_integer(std::ldexp(value, scale)); }

auto compute_statistics(points const& values, run_options const& options = {}) {
  return collect(rows<"x", "y">(values) | group_by<> |
                     every<Sum<"x">, Average<"x">, Variance<"x">, Correlation<"x", "y">>,
                 options)
      .at(0);
}

points to_diagonal(std::vector<double> const& values) {
  points result;
  for (double const value : values) result.emplace_back(value, value);
  return result;
}

}  // namespace

TEST_CASE("a sum keeps small addends beside large ones") {
  CHECK(compute_statistics(to_diagonal({5e12, -5e12, 0.1}))["sum"_f] == 0.1);
  stable_sum sum;
  for (int index = 0; index < 1'000'000; ++index) sum.add(0.01);
  sum.add(5e12);
  CHECK(sum.value() == 5'000'000'010'000);
}

TEST_CASE("variance and correlation neither overflow nor underflow") {
  CHECK(compute_statistics(to_diagonal({1e160, 1e160, 1e160}))["variance"_f] == 0);
  CHECK(compute_statistics(to_diagonal({1e-170, 2e-170, 3e-170}))["correlation"_f] == 1);
  CHECK(compute_statistics(to_diagonal({1e300, -1e300}))["correlation"_f] == 1);
}

TEST_CASE("statistics of mixed magnitudes are within their bounds, and the same on any threads") {
  random_generator random(31);
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    int const exponent_range = std::array{3, 50, 250}[random.below(3)];
    auto const draw = [&] {
      return std::ldexp(static_cast<double>(random.between(-(1LL << 52), 1LL << 52)),
                        static_cast<int>(random.between(-exponent_range, exponent_range)) - 52);
    };
    points values(2 + random.below(200));
    for (auto& [x, y] : values) std::tie(x, y) = std::pair{draw(), draw()};
    // The large addends cancel, so the small ones are the sum.
    for (std::size_t index = values.size(); round % 2 == 0 && index-- > 0;) {
      if (std::fabs(values[index].first) > 1) values.emplace_back(-values[index].first, draw());
    }
    big_integer xs, ys, xx, yy, xy, largest;  // NOLINT(*-isolate-declaration)
    for (auto const& point : values) {
      big_integer const x = to_scaled(point.first);
      big_integer const y = to_scaled(point.second);
      xs += x, ys += y, xx += x * x, yy += y * y, xy += x * y;
      largest = std::max(largest, abs(x));
    }
    auto const actual = compute_statistics(values, {.threads = 1});
    REQUIRE(compute_statistics(values, {.threads = 5, .piece_bytes = 64}) == actual);

    std::size_t const count = values.size();
    big_integer const sum = to_scaled(actual["sum"_f].value_or(0));
    REQUIRE(bool(abs(sum - xs) <= (abs(sum) >> 53) + (count * largest >> 160)));
    auto const get_co_moment = [&](big_integer const& products, big_integer const& both_sums) {
      return std::ldexp(big_integer(count * products - both_sums).convert_to<long double>(),
                        -2 * scale);
    };
    long double const spread = get_co_moment(xx, xs * xs);
    long double const variance = spread / static_cast<long double>(count * (count - 1));
    REQUIRE(std::fabs(actual["variance"_f].value_or(0) - variance) <= variance * 0x1p-52L);
    long double const correlation =
        get_co_moment(xy, xs * ys) / std::sqrt(spread * get_co_moment(yy, ys * ys));
    REQUIRE(std::fabs(actual["correlation"_f].value_or(9) - correlation) <= 0x1p-53L);
  }
}
