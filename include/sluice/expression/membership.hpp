#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/expression/comparison.hpp>
#include <sluice/expression/evaluation.hpp>
#include <sluice/value/key.hpp>

namespace sluice {

namespace detail {

/// Compares a value with each of the other operands.
struct list_membership : scalar_function {
  static constexpr bool may_fail = false;
  static constexpr bool is_lazy = true;
  static constexpr std::string_view name() { return "is_in"; }

  template <class T, class... Items>
  static constexpr auto deduce() {
    if constexpr ((comparable_values<plain_t<T>, plain_t<Items>> && ...)) {
      return std::type_identity<nullable_t<bool, (is_nullable<T> || ... || is_nullable<Items>)>>{};
    } else {
      return diagnose_operands<list_membership, T, Items...>();
    }
  }

  template <class Result>
  [[gnu::always_inline]] static Result evaluate(auto const& get_value, auto const& operand,
                                                auto const&... items) {
    return compare<Result>(get_value.evaluate_in_order(operand, items...));
  }

 private:
  template <class Result, std::size_t... I, class... Ts>
  [[gnu::always_inline]] static Result compare(
      indexed_tuple<std::index_sequence<I...>, Ts...> const& values) {
    return compare_items<Result>(get_at<I>(values)...);
  }

  template <class Result>
  [[gnu::always_inline]] static Result compare_items(auto const& value, auto const&... items) {
    if (!detail::is_null(value) &&
        ((!detail::is_null(items) && is_equal(plain(value), plain(items))) || ...))
      return true;
    if constexpr (is_nullable<Result>) {
      if ((detail::is_null(value) || ... || detail::is_null(items))) return std::nullopt;
    }
    return false;
  }
};

/// A hash set of words or of texts. Copies share it, and nothing is inserted after the first copy.
class key_set {
 public:
  key_set();

  void insert(std::uint64_t word);
  void insert(std::string_view text);
  [[nodiscard]] bool contains(std::uint64_t word) const;
  [[nodiscard]] bool contains(std::string_view text) const;

  [[nodiscard]] std::string describe() const;
  [[nodiscard]] std::string get_state() const;

 private:
  struct tables;
  std::shared_ptr<tables> tables_;
};

/// Looks a value up among run-time values of the type `Item`.
template <ordered_value Item>
struct set_membership : scalar_function {
  static constexpr bool may_fail = false;
  static constexpr bool uses_scratch = !fits_one_word<Item> && !is_text<Item>;
  static constexpr std::string_view keyword = "is_in";
  [[nodiscard]] std::string name() const { return items.describe(); }
  [[nodiscard]] auto get_state() const { return std::tie(items); }

  static auto encode(Item const& item, [[maybe_unused]] text_buffer& scratch) {
    if constexpr (fits_one_word<Item>) {
      return pack_word(item);
    } else {
      return encode_values(scratch, item);
    }
  }

  template <class T>
    requires(!uses_scratch && (std::same_as<T, Item> || (integer<T> && integer<Item>)))
  [[gnu::always_inline]] bool operator()(T const& value) const {
    if constexpr (is_text<T>) {
      return items.contains(value);
    } else if constexpr (integer<T>) {
      return std::in_range<Item>(value) && items.contains(pack_word(static_cast<Item>(value)));
    } else {
      return items.contains(pack_word(value));
    }
  }

  bool operator()(expression_scratch& scratch, std::same_as<Item> auto const& value) const {
    return items.contains(encode(value, scratch.buffer));
  }

  key_set items{};
};

template <class Range>
concept value_list = !is_text<std::decay_t<Range const>> && requires(Range const& range) {
  requires ordered_value<viewed_t<decltype(*std::begin(range))>>;
};

}  // namespace detail

/// Whether `value` equals one of the items: `is_in("mode"_f, "AIR", "RAIL")`.
template <field_expression Value, class First, class... Rest>
  requires(!detail::value_list<First>)
constexpr auto is_in(Value const& value, First const& first, Rest const&... rest) {
  return detail::make_expression(detail::list_membership{}, value, first, rest...);
}

/// The same for a range, which is copied into a hash set. Its elements have the type of `value`, or
/// both are integers.
template <field_expression Value, detail::value_list Range>
auto is_in(Value const& value, Range const& items) {
  detail::set_membership<detail::viewed_t<decltype(*std::begin(items))>> membership;
  text_buffer scratch;
  for (auto const& item : items) membership.items.insert(membership.encode(item, scratch));
  return detail::make_expression(membership, value);
}

template <field_expression Value, std::copy_constructible Item>
auto is_in(Value const& value, std::initializer_list<Item> items) {
  return is_in(value, std::span(items));
}

}  // namespace sluice
