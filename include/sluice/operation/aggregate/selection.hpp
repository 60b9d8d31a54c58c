#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include <sluice/execution/morsel.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/traits.hpp>

// Aggregators that pick values out of a group.
namespace sluice {

namespace detail {

template <bool Greatest, literal Value, literal By>
struct value_at_extreme {
  using arguments = fields<Value, By>;
  static constexpr bool takes_nulls = true;

  template <class V, class B>
    requires ordered_value<plain_t<B>>
  struct typed {
    using results = columns<column<Value, nullable_t<V, is_nullable<B>>>>;
    static constexpr bool takes_position = true;
    static constexpr bool null_when_empty = true;
    static constexpr bool keeps_no_text = true;
    static constexpr bool context_is_bytes = true;
    struct context {
      bool is_set = false;
      input_position position;
      owned_t<key_type<plain_t<B>>> key{};
      owned_t<V> value{};
    };

    static context start() { return {}; }
    static void aggregate(context& c, input_position position, V const& value, B const& by) {
      if (!is_null(by)) offer(c, position, value_traits<plain_t<B>>::to_key(plain(by)), value);
    }
    static void merge(context& c, context const& other) {
      if (other.is_set) offer(c, other.position, other.key, other.value);
    }
    static void complete(context const& c, auto emit) {
      if constexpr (is_nullable<B>) {
        if (!c.is_set) return emit(std::nullopt);
      }
      emit(c.value);
    }

    static void offer(context& c, input_position position, auto const& key, auto const& value) {
      if (c.is_set && (key == c.key ? position > c.position : Greatest == (key < c.key))) return;
      c.is_set = true;
      c.position = position;
      c.key = key;
      c.value = value;
    }
  };
};

template <bool Greatest, std::size_t Count, literal Field>
  requires(Count > 0 && Count <= 1000)
struct best_values {
  using arguments = fields<Field>;

  template <ordered_value T>
  struct typed {
    using results = columns<column<Field, T>>;
    static constexpr bool null_when_empty = true;
    static constexpr bool keeps_no_text = true;
    static constexpr bool context_is_bytes = true;
    struct context {
      std::array<owned_t<key_type<T>>, Count> keys{};  ///< The best first.
      std::size_t size = 0;
    };

    static context start() { return {}; }
    static void aggregate(context& c, T const& value) { offer(c, value_traits<T>::to_key(value)); }
    static void merge(context& c, context const& other) {
      for (std::size_t i = 0; i < other.size; ++i) offer(c, other.keys[i]);
    }
    static void complete(context const& c, auto emit) {
      for (std::size_t i = 0; i < c.size; ++i) emit(value_traits<T>::from_key(c.keys[i]));
    }

    static void offer(context& c, auto const& key) {
      std::size_t at = c.size;
      for (; at > 0 && (Greatest ? c.keys[at - 1] < key : key < c.keys[at - 1]); --at) {
        if (at < Count) c.keys[at] = std::move(c.keys[at - 1]);
      }
      if (at < Count) c.keys[at] = key;
      c.size = std::min(c.size + 1, Count);
    }
  };
};

}  // namespace detail

/// The field `Value` of the row in which `By` is smallest, under its own name. Of several, the
/// first.
template <literal Value, literal By>
struct ValueAtMin : detail::value_at_extreme<false, Value, By> {};

/// The same, where `By` is greatest.
template <literal Value, literal By>
struct ValueAtMax : detail::value_at_extreme<true, Value, By> {};

/// A row for each of a field's `Count` greatest values, the greatest first. For whole rows, or more
/// than 1,000, sort the group and use `FirstRows`.
template <std::size_t Count, literal Field>
struct Top : detail::best_values<true, Count, Field> {};

/// The same for the smallest values.
template <std::size_t Count, literal Field>
struct Bottom : detail::best_values<false, Count, Field> {};

/// A field's values in the group's order, with a separator between them, as `concatenation`.
template <literal Field>
struct Concatenate {
  using arguments = fields<Field>;
  std::string separator = ",";

  [[nodiscard]] auto get_state() const { return std::tie(separator); }

  template <printable_value T>
  struct typed {
    using results = schema<"concatenation">;
    static constexpr bool null_when_empty = true;
    struct context {};

    explicit typed(Concatenate const& settings) : separator(settings.separator) {}

    context start() {
      text.clear();
      return {};
    }
    void aggregate(context& /*none*/, T const& value) {
      value_traits<T>::print(value, text);
      text.append(separator);
    }
    void complete(context /*none*/, auto emit) const {
      emit(text.view().substr(0, text.size() - separator.size()));
    }

    std::string separator;
    detail::scratch_text text;
  };
};

}  // namespace sluice
