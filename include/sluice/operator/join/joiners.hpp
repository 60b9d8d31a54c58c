#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/exchange/key_codec.hpp>
#include <sluice/execution/spill_vector.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operation/prepared.hpp>
#include <sluice/operator/aggregate/group_view.hpp>
#include <sluice/operator/join/pair_test.hpp>
#include <sluice/pipe/co_group.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/results.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/value/key.hpp>

namespace sluice::detail {

/// One worker's way to make rows of `Live` from a key and each side's records of it. `reads<Index,
/// Side>` are the fields that it needs of a side.
template <class Joiner, class In, class Live, class... Sides>
class joining;

template <class In, class Live, class... Sides>
class joining<all_pairs, In, Live, Sides...> {
 public:
  template <std::size_t Index, class Side>
  using reads = only<typename Side::template values<In>, Live>;

  joining(all_pairs /*settings*/, worker_context& /*context*/) {}

  void operator()(auto const& keys, auto& push, auto... records) const {
    pair_up<Sides...>(push, keys, records...);
  }
  void finish() {}

 private:
  template <class Side, class... Later>
  [[gnu::always_inline]] static void pair_up(auto& push, auto const& so_far, auto records,
                                             auto... later) {
    using own = reads<0, Side>;
    using longer = concat<typename std::remove_cvref_t<decltype(so_far)>::schema_type, own>;
    // An optional side with no records gives one row of nulls.
    for (std::size_t i = 0; i < std::max<std::size_t>(records.size(), 1); ++i) {
      auto const joined = project(
          longer{}, so_far, records.empty() ? row_of<own>{} : project(own{}, records[i].values));
      if constexpr (sizeof...(Later) == 0) {
        push(project(Live{}, joined));
      } else {
        pair_up<Later...>(push, joined, later...);
      }
    }
  }
};

/// Tests the records of two sides with their keys.
template <class Condition, class In, class Left, class Right>
struct side_test {
  using left_row = only<left_operands<In, Left, Right>, typename Condition::arguments>;
  using right_row =
      only<without<typename Right::template rows<In>, left_row>, typename Condition::arguments>;

  /// A failure of the condition is a row error of the left row.
  pair_result operator()(auto const& keys, auto const& left, auto const& right, auto const& emit) {
    emit.context.poll_cancellation();
    auto const operands = project(left_row{}, keys, left.values);
    pair_result const result =
        test(operands, project(right_row{}, right.values), emit.context.error_slot);
    if (result == pair_result::failure)
      emit.handle_error(project(concat<left_row, right_row>{}, operands, right.values));
    return result;
  }

  pair_test<Condition, left_row, right_row> test;
};

/// Each left row gives its matches or, failing those, nulls. Unmatched right rows come last.
template <class Condition, class In, class Live, class Left, class Right>
class joining<conditional_joiner<all_pairs, Condition>, In, Live, Left, Right> {
  using tester = side_test<Condition, In, Left, Right>;
  using from_left = only<typename Left::template values<In>, Live>;
  using from_right = only<typename Right::template values<In>, Live>;

 public:
  template <std::size_t Index, class Side>
  using reads =
      only<typename Side::template rows<In>, std::conditional_t<Index == 0, from_left, from_right>,
           typename Condition::arguments>;

  joining(conditional_joiner<all_pairs, Condition> const& settings, worker_context& context)
      : matches_{decltype(tester::test)(settings.condition)},
        intervals_(context),
        is_matched_(context) {}

  void operator()(auto const& keys, auto& push, auto lefts, auto rights) {
    intervals_.resize(matches_.test.is_range && !lefts.empty() && rights.size() >= min_indexed_rows
                          ? rights.size()
                          : 0);
    if (intervals_.size() != 0) {
      build_interval_index({intervals_.begin(), intervals_.size()}, [&](std::size_t index) {
        return matches_.test.get_interval(
            project(typename tester::right_row{}, rights[index].values));
      });
    }
    is_matched_.resize(rights.size());
    std::fill(is_matched_.begin(), is_matched_.end(), false);
    for (auto const& left : lefts) join_left_row(keys, push, left, rights);
    if constexpr (Left::is_optional) {
      for (std::size_t index = 0; index < rights.size(); ++index) {
        if (!is_matched_[index])
          push(project(Live{}, keys, row_of<from_left>{}, rights[index].values));
      }
    }
  }

  void finish() {}

 private:
  void join_left_row(auto const& keys, auto& push, auto const& left, auto rights) {
    bool is_unmatched = true;
    auto const left_values = project(from_left{}, left.values);
    search_.for_each_candidate(
        {intervals_.begin(), intervals_.size()}, rights.size(), true,
        [&] {
          return matches_.test.get_query(project(typename tester::left_row{}, keys, left.values));
        },
        [&](std::size_t index) {
          pair_result const result = matches_(keys, left, rights[index], push);
          is_unmatched = is_unmatched && result == pair_result::mismatch;
          if (result != pair_result::match) return result == pair_result::mismatch;
          is_matched_[index] = true;
          push(project(Live{}, keys, left_values, rights[index].values));
          return true;
        });
    if constexpr (Right::is_optional) {
      if (is_unmatched) push(project(Live{}, keys, left_values, row_of<from_right>{}));
    }
  }

  tester matches_;
  spill_vector<interval_entry> intervals_;
  spill_vector<bool> is_matched_;
  interval_search search_;
};

/// A condition is tested on the latest row alone.
template <class Condition, class In, class Live, class Left, class Right>
class as_of_joining {
  using from_right = only<latest_match::right_values<In, Left, Right>, Live>;
  using times = shared_keys<latest_match::times_of<In, Left>, latest_match::times_of<In, Right>>;
  using time_type = plain_t<typename column_at<times, 0>::type>;

 public:
  template <std::size_t Index, class Side>
  using reads = only<
      typename Side::template rows<In>,
      std::conditional_t<Index == 0, only<typename Left::template values<In>, Live>, from_right>,
      typename Condition::arguments>;

  explicit as_of_joining(Condition const& condition)
      : matches_{decltype(matches_.test)(condition)} {}

  void operator()(auto const& keys, auto& push, auto lefts, auto rights) {
    std::size_t passed = 0;
    for (auto const& left : lefts) {
      auto const& time = time_of(typename Left::order::names{}, left);
      auto const other = [&](std::size_t i) -> auto const& {
        return time_of(typename Right::order::names{}, rights[i]);
      };
      while (!is_null(time) && passed < rights.size() &&
             (is_null(other(passed)) ||
              std::is_lteq(compare_values(widen_key<time_type>(plain(other(passed))),
                                          widen_key<time_type>(plain(time)))))) {
        ++passed;
      }
      pair_result result =
          passed > 0 && !is_null(other(passed - 1)) ? pair_result::match : pair_result::mismatch;
      if constexpr (!std::is_same_v<Condition, no_condition>) {
        if (result == pair_result::match) result = matches_(keys, left, rights[passed - 1], push);
      }
      if (result == pair_result::failure) continue;
      push(project(Live{}, keys,
                   result == pair_result::match ? project(from_right{}, rights[passed - 1].values)
                                                : row_of<from_right>{},
                   left.values));
    }
  }

  void finish() {}

 private:
  side_test<Condition, In, Left, Right> matches_;
  template <literal Time>
  static auto const& time_of(fields<Time> /*order*/, auto const& record) {
    return value_of<Time>(record.values);
  }
};

template <class In, class Live, class Left, class Right>
class joining<latest_match, In, Live, Left, Right>
    : public as_of_joining<no_condition, In, Live, Left, Right> {
 public:
  joining(latest_match /*settings*/, worker_context& /*context*/)
      : joining::as_of_joining(no_condition{}) {}
};

template <class Condition, class In, class Live, class Left, class Right>
class joining<conditional_joiner<latest_match, Condition>, In, Live, Left, Right>
    : public as_of_joining<Condition, In, Live, Left, Right> {
 public:
  joining(conditional_joiner<latest_match, Condition> const& settings, worker_context& /*context*/)
      : joining::as_of_joining(settings.condition) {}
};

template <class Op, class In, class Live, class... Sides>
class joining<buffer_over_sides<Op>, In, Live, Sides...> {
  template <std::size_t Index, class... Fields>
  static std::tuple_element_t<Index, std::tuple<Fields...>> names_at(sides<Fields...>);

 public:
  template <std::size_t Index, class Side>
  using reads =
      pick<typename Side::template rows<In>, decltype(names_at<Index>(typename Op::arguments{}))>;

  joining(buffer_over_sides<Op> const& settings, worker_context& context)
      : op_(settings.op, context) {}

  void operator()(auto const& keys, auto& push, auto... records) {
    operate(
        std::index_sequence_for<Sides...>{},
        [&](auto const&... values) {
          text_.clear();
          push(project(Live{}, make_emitted_row<Op>(typename Op::results{}, text_, keys, values...),
                       keys));
        },
        records...);
  }

  void finish() { op_.finish(); }

 private:
  template <std::size_t... I, class... Records>
  void operate(std::index_sequence<I...> /*all*/, auto emit, std::span<Records const>... records) {
    static constexpr row<> no_keys{std::in_place};
    op_->operate(
        group_view<
            group_layout<Records, row<>, reads<I, Sides>, typename reads<I, Sides>::field_names,
                         key_codec<typename Sides::template rows<In>, typename Sides::order>>>(
            records, no_keys)...,
        emit);
  }

  prepared<Op> op_;
  arena text_;
};

}  // namespace sluice::detail
