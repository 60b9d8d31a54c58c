#pragma once

#include <optional>

#include <boost/hana/basic_tuple.hpp>

#include <sluice/execution/morsel.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {

namespace detail {

template <bool Last, literal... Fields>
struct end_of_group {
  using arguments = fields<Fields...>;
  static constexpr bool takes_nulls = true;

  template <class... Ts>
  struct typed {
    using results = columns<column<Fields, Ts>...>;
    static constexpr bool takes_position = true;
    static constexpr bool null_when_empty = true;
    static constexpr bool context_is_bytes = true;
    static constexpr bool keeps_no_text = true;
    struct context {
      std::optional<input_position> position;
      boost::hana::basic_tuple<owned_t<Ts>...> values;
    };

    static context start() { return {}; }
    static void aggregate(context& c, input_position position, Ts const&... values) {
      if (!beats(position, c)) return;
      c.position = position;
      boost::hana::unpack(c.values, [&](auto&... kept) { ((kept = values), ...); });
    }
    static void merge(context& c, context const& other) {
      if (other.position && beats(*other.position, c)) c = other;
    }
    static void complete(context const& c, auto emit) { boost::hana::unpack(c.values, emit); }

    static bool beats(input_position position, context const& c) {
      return !c.position || (Last ? position > *c.position : position < *c.position);
    }
  };
};

}  // namespace detail

/// These fields of a group's first row, in sort order and then input order, null or not.
template <literal... Fields>
struct First : detail::end_of_group<false, Fields...> {};

/// These fields of a group's last row.
template <literal... Fields>
struct Last : detail::end_of_group<true, Fields...> {};

}  // namespace sluice
