#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/value/types.hpp>

// A scheme turns bytes into rows, rows into bytes, or both. See docs/reference/extending.md.
namespace sluice {

/// `read_schema()` gives the fields of its rows. `feed<Live>(inputs, run)` gives a source operator
/// for rows that hold the `Live` ones.
template <class Scheme>
concept source_scheme = std::copy_constructible<Scheme> && requires { Scheme::read_schema(); };

/// `write_schema(In{})` gives the fields that it writes, out of a pipe's. Each worker calls its own
/// `writer<Schema>()` with a row and a `text_buffer`, and `format<Schema>()` says how to make
/// files of that text.
template <class Scheme>
concept sink_scheme =
    std::copy_constructible<Scheme> && requires { Scheme::write_schema(schema<"line">{}); };

namespace detail {

/// A name such as `csv<…>` builds its scheme when it is called, here with no options.
template <class Scheme>
auto built(Scheme const& scheme) {
  if constexpr (std::invocable<Scheme const&>) {
    return scheme();
  } else {
    return scheme;
  }
}

template <class Scheme>
using scheme_in = decltype(built(std::declval<Scheme const&>()));

}  // namespace detail

/// A scheme, or a name such as `csv<…>` without its options.
template <class T>
concept scheme_for_source = source_scheme<detail::scheme_in<T>>;
template <class T>
concept scheme_for_sink = sink_scheme<detail::scheme_in<T>>;

struct text_format {
  std::string header{};    ///< What each file starts with, line end included.
  std::string encoding{};  ///< UTF-8 if empty.
  bool has_byte_order_mark = false;
  /// For a format that is more than its records end to end: starts each file.
  std::function<std::unique_ptr<file_builder>()> builder{};
  bool may_hold_invalid_text = false;  ///< As a trap does.
};

namespace detail {

namespace diagnostic {
template <class Scheme>
struct no_fields : check_error {
  static constexpr std::string get_message() {
    return "this scheme has no fields. A source must declare some, as in csv<\"a\", \"b\">, and a "
           "sink must be given some.";
  }
};
}  // namespace diagnostic

/// The fields that a source declares.
template <class Scheme, class Declared>
constexpr auto check_declared(Declared declared) {
  if constexpr (Declared::size == 0) {
    return diagnostic::no_fields<Scheme>{};
  } else {
    return check_readable(declared);
  }
}

/// The fields that a sink writes: the chosen ones or, if none are, all of them.
template <class In, class Chosen>
constexpr auto check_written() {
  if constexpr (constexpr auto known = check_known<In>(Chosen{}); is_error(known)) {
    return known;
  } else if constexpr (In::size == 0) {
    return diagnostic::no_fields<In>{};
  } else {
    using written = std::conditional_t<Chosen::size == 0, In, pick<In, Chosen>>;
    return unless_error(check_distinct(written{}), check_types<use::print>(written{}));
  }
}

}  // namespace detail
}  // namespace sluice
