#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <sluice/operator/join/range_bounds.hpp>
#include <sluice/pipe/join_condition.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/value/serialization.hpp>

// A join's residual condition, as one worker evaluates it.
namespace sluice::detail {

enum class pair_result : std::uint8_t { mismatch, match, failure };

/// Tests a row of `Probe` with a row of `Build`. A field that both have is the probe side's.
template <class Condition, class Probe, class Build>
class pair_test {
  using operands = only<concat<Probe, without<Build, Probe>>, typename Condition::arguments>;

  template <bool IsMin>
  using bound =
      decltype(find_bound<IsMin, Probe, without<Build, Probe>>(std::declval<Condition>().tree));

  static constexpr bool has_min = !std::is_same_v<bound<true>, no_bound>;
  static constexpr bool has_max = !std::is_same_v<bound<false>, no_bound>;

 public:
  static constexpr bool is_range = has_min || has_max;

  explicit pair_test(Condition const& condition)
      : condition_(condition),
        min_(find_bound<true, Probe, without<Build, Probe>>(condition.tree)),
        max_(find_bound<false, Probe, without<Build, Probe>>(condition.tree)) {}

  /// After a failure, `error_slot` has its error.
  [[gnu::always_inline]] pair_result operator()(row_of<Probe> const& probe,
                                                row_of<Build> const& build, row_error& error_slot) {
    try {
      return condition_(project(operands{}, probe, build)) ? pair_result::match
                                                           : pair_result::mismatch;
    } catch (...) {
      error_slot.set_from_exception();
      return pair_result::failure;
    }
  }

  /// A pair can match only if the interval of its build row overlaps the query of its probe row.
  interval get_interval([[maybe_unused]] row_of<Build> const& build) {
    interval result;
    if constexpr (has_min) result.min = get_bound<-1>(min_.build, build);
    if constexpr (has_max) result.max = get_bound<1>(max_.build, build);
    return result;
  }

  interval get_query([[maybe_unused]] row_of<Probe> const& probe) {
    interval result;
    if constexpr (has_min) result.max = get_bound<1>(min_.probe, probe);
    if constexpr (has_max) result.min = get_bound<-1>(max_.probe, probe);
    return result;
  }

 private:
  Condition condition_;
  [[no_unique_address]] bound<true> min_;
  [[no_unique_address]] bound<false> max_;
};

template <class Probe, class Build>
class pair_test<no_condition, Probe, Build> {
 public:
  explicit pair_test(no_condition /*none*/) {}
};

/// A `pair_test` of serialized rows.
class any_pair_test {
 public:
  any_pair_test() = default;
  any_pair_test(any_pair_test const&) = default;
  any_pair_test& operator=(any_pair_test const&) = delete;
  virtual ~any_pair_test() = default;

  [[nodiscard]] virtual std::unique_ptr<any_pair_test> copy() const = 0;
  [[nodiscard]] virtual bool is_range() const = 0;
  virtual pair_result test(char const* probe, char const* build) = 0;
  virtual interval get_interval(char const* build) = 0;
  virtual interval get_query(char const* probe) = 0;
};

template <class Condition, class Probe, class Build>
class serialized_pair_test final : public any_pair_test {
 public:
  explicit serialized_pair_test(Condition const& condition) : test_(condition) {}

  [[nodiscard]] std::unique_ptr<any_pair_test> copy() const override {
    return make_as<any_pair_test, serialized_pair_test>(*this);
  }
  [[nodiscard]] bool is_range() const override { return test_.is_range; }

  pair_result test(char const* probe, char const* build) override {
    return test_(read_row(Probe{}, probe), read_row(Build{}, build), ignored_error_);
  }
  interval get_interval(char const* build) override {
    return test_.get_interval(read_row(Build{}, build));
  }
  interval get_query(char const* probe) override {
    return test_.get_query(read_row(Probe{}, probe));
  }

 private:
  pair_test<Condition, Probe, Build> test_;
  row_error ignored_error_;
};

}  // namespace sluice::detail
