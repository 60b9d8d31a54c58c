#pragma once

#include <compare>
#include <cstddef>
#include <span>
#include <tuple>

#include <range/v3/view/facade.hpp>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {

/// A row as a buffer sees it. It shows the buffer's `arguments`, under the buffer's own names, and
/// stands for the whole input row in `emit`.
template <class Layout>
class group_row {
  using shown = typename Layout::shown;

 public:
  group_row() = default;
  group_row(typename Layout::record const* record, typename Layout::keys const* keys)
      : record_(record), keys_(keys) {}

  template <std::size_t Index>
  [[nodiscard, gnu::always_inline]] auto const& get() const {
    return detail::value_of<detail::column_at<typename Layout::arguments, Index>::name>(
        record_->values, *keys_);
  }

  template <literal Name>
  [[gnu::always_inline]] auto const& operator[](field_tag<Name> /*name*/) const {
    if constexpr (!detail::has<shown, Name>) {
      detail::untraced_report<
          detail::diagnostic::unknown_argument<Name, typename shown::field_names>>{};
      return get<0>();
    } else {
      return get<detail::field_index<shown, Name>>();
    }
  }

  /// Whether the two are equal in every field of the `sort_by`.
  [[nodiscard]] bool ties_with(group_row const& other) const {
    return std::is_eq(Layout::order::compare(record_->values, other.record_->values));
  }

 private:
  friend Layout;

  typename Layout::record const* record_ = nullptr;
  typename Layout::keys const* keys_ = nullptr;
};

/// The rows of one group, in order: a sized, random-access view. Only in a join can it be empty. It
/// and its rows are valid until `operate` returns.
template <class Layout>
class group_view : public ranges::view_facade<group_view<Layout>, ranges::finite> {
 public:
  group_view() = default;
  group_view(std::span<typename Layout::record const> records, typename Layout::keys const& keys)
      : records_(records), keys_(&keys) {}

 private:
  friend ranges::range_access;

  struct cursor {
    typename Layout::record const* at = nullptr;
    typename Layout::keys const* keys = nullptr;

    [[nodiscard]] group_row<Layout> read() const { return {at, keys}; }
    [[nodiscard]] bool equal(cursor const& other) const { return at == other.at; }
    [[nodiscard]] std::ptrdiff_t distance_to(cursor const& other) const { return other.at - at; }
    void next() { ++at; }
    void prev() { --at; }
    void advance(std::ptrdiff_t steps) { at += steps; }
  };

  [[nodiscard]] cursor begin_cursor() const { return {records_.data(), keys_}; }
  [[nodiscard]] cursor end_cursor() const { return {records_.data() + records_.size(), keys_}; }

  std::span<typename Layout::record const> records_;
  typename Layout::keys const* keys_ = nullptr;
};

namespace detail {

/// Where the fields of a group are: some in each record, and the rest in the group's keys.
template <class Record, class Keys, class Arguments, class ShownNames, class Order>
struct group_layout {
  using order = Order;
  using record = Record;
  using keys = Keys;
  using arguments = Arguments;
  using shown = renamed<Arguments, ShownNames>;

  static auto const& stored(group_row<group_layout> const& row) { return row.record_->values; }
};

}  // namespace detail
}  // namespace sluice

template <class Layout>
inline constexpr bool ranges::enable_borrowed_range<sluice::group_view<Layout>> = true;

template <class Layout>
struct std::tuple_size<sluice::group_row<Layout>>
    : std::tuple_size<sluice::row_of<typename Layout::shown>> {};

template <std::size_t Index, class Layout>
struct std::tuple_element<Index, sluice::group_row<Layout>>
    : std::tuple_element<Index, sluice::row_of<typename Layout::shown>> {};
