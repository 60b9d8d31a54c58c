#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <sluice/expression/cast.hpp>
#include <sluice/expression/comparison.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/text_search.hpp>

// Functions of UTF-8 text. Offsets and lengths count code points.
namespace sluice {

namespace detail {

template <class T>
concept text_value = std::same_as<T, std::string_view>;

/// Up to `count` code points from `offset`, which counts from the end if it is negative.
std::string_view slice_code_points(std::string_view text, std::int64_t offset, std::uint64_t count);
std::size_t count_code_points(std::string_view text);

/// Applies Unicode's simple case mapping to each code point.
std::string_view change_unicode_case(std::string_view text, bool is_upper, arena& storage);

enum class text_match : std::uint8_t { contains, starts_with, ends_with, like };

template <text_match Match>
struct text_test : scalar_function {
  static constexpr bool may_fail = false;
  static constexpr std::string_view name() {
    return std::array{"contains", "starts_with", "ends_with", "like"}[std::to_underlying(Match)];
  }

  [[gnu::always_inline]] bool operator()(text_value auto text, text_value auto part) const {
    if constexpr (Match == text_match::like) {
      return matches_like(text, part, like_shape(part));
    } else if constexpr (Match == text_match::contains) {
      return find_text(text, part) != std::string_view::npos;
    } else {
      if (text.size() < part.size()) return false;
      std::size_t const offset = Match == text_match::starts_with ? 0 : text.size() - part.size();
      return is_same_text({text.data() + offset, part.size()}, part);
    }
  }
};

/// `like` with a constant pattern.
struct constant_like : text_test<text_match::like> {
  [[nodiscard]] auto get_state() const { return name(); }

  [[gnu::always_inline]] bool operator()(text_value auto text, text_value auto pattern) const {
    return matches_like(text, pattern, shape);
  }

  like_shape shape;
};

struct text_slice : scalar_function {
  static constexpr std::string_view name() { return "substring"; }

  template <integer Count = std::uint64_t>
  [[gnu::always_inline]] std::string_view operator()(text_value auto text, integer auto offset,
                                                     Count count = UINT64_MAX) const {
    if (std::cmp_less(count, 0)) fail("substring: count must not be negative, but is {}", count);
    auto const start =
        std::in_range<std::int64_t>(offset) ? static_cast<std::int64_t>(offset) : INT64_MAX;
    if (start < 0 || !is_ascii(text))
      return slice_code_points(text, start, static_cast<std::uint64_t>(count));
    return text.substr(std::min(static_cast<std::size_t>(start), text.size()),
                       static_cast<std::size_t>(count));
  }
};

struct code_point_count : scalar_function {
  static constexpr bool may_fail = false;
  static constexpr std::string_view name() { return "text_length"; }

  [[gnu::always_inline]] std::int64_t operator()(text_value auto text) const {
    return static_cast<std::int64_t>(is_ascii(text) ? text.size() : count_code_points(text));
  }
};

template <bool TrimsStart, bool TrimsEnd>
struct trimming : scalar_function {
  static constexpr bool may_fail = false;
  static constexpr std::string_view name() {
    return !TrimsStart ? "trim_end" : TrimsEnd ? "trim" : "trim_start";
  }

  [[gnu::always_inline]] std::string_view operator()(text_value auto text) const {
    std::string_view const inner = trimmed(text);
    if (inner.empty()) return inner;
    return {(TrimsStart ? inner : text).begin(), (TrimsEnd ? inner : text).end()};
  }
};

template <bool IsUpper>
struct case_mapping : scalar_function {
  static constexpr bool uses_scratch = true;
  static constexpr std::string_view name() { return IsUpper ? "to_upper" : "to_lower"; }

  [[gnu::always_inline]] std::string_view operator()(expression_scratch& scratch,
                                                     text_value auto text) const {
    char* const output = scratch.results.allocate(text.size());
    bool const has_other_bytes = any_vector(text, [output](byte_vector bytes, std::size_t offset) {
      byte_vector const letter_index = bytes - (IsUpper ? 'a' : 'A');
      store(output + offset, bytes ^ (std::bit_cast<byte_vector>(letter_index < 26) & 0x20));
      return bytes > 0x7F;
    });
    return has_other_bytes ? change_unicode_case(text, IsUpper, scratch.results)
                           : std::string_view(output, text.size());
  }
};

struct text_concatenation : scalar_function {
  static constexpr bool uses_scratch = true;
  static constexpr std::string_view name() { return "concatenate"; }

  template <printable_value... Ts>
  [[gnu::always_inline]] std::string_view operator()(expression_scratch& scratch,
                                                     Ts const&... values) const {
    std::array const parts{conversion<std::string_view>{}(scratch, values)...};
    std::size_t size = 0;
    for (std::string_view const part : parts) size += part.size();
    char* const output = scratch.results.allocate(size);
    for (char* cursor = output; std::string_view const part : parts)
      copy_padded(part, std::exchange(cursor, cursor + part.size()));
    return {output, size};
  }
};

}  // namespace detail

/// SQL's `LIKE`: `%` matches any text and `_` any one character, unless a backslash precedes them.
template <class Text, class Pattern>
  requires expression_operands<Text, Pattern>
constexpr auto like(Text const& text, Pattern const& pattern) {
  if constexpr (std::convertible_to<Pattern const&, std::string_view>) {
    return detail::make_expression(detail::constant_like{{}, detail::like_shape(pattern)}, text,
                                   pattern);
  } else {
    return detail::make_expression(detail::text_test<detail::text_match::like>{}, text, pattern);
  }
}

template <class Text, class Part>
  requires expression_operands<Text, Part>
constexpr auto contains(Text const& text, Part const& part) {
  return detail::make_expression(detail::text_test<detail::text_match::contains>{}, text, part);
}
template <class Text, class Prefix>
  requires expression_operands<Text, Prefix>
constexpr auto starts_with(Text const& text, Prefix const& prefix) {
  return detail::make_expression(detail::text_test<detail::text_match::starts_with>{}, text,
                                 prefix);
}
template <class Text, class Suffix>
  requires expression_operands<Text, Suffix>
constexpr auto ends_with(Text const& text, Suffix const& suffix) {
  return detail::make_expression(detail::text_test<detail::text_match::ends_with>{}, text, suffix);
}

/// Up to `count` characters from `offset`. The first has the offset 0, and the last -1.
template <class Text, class Offset, class Count>
  requires expression_operands<Text, Offset, Count>
constexpr auto substring(Text const& text, Offset const& offset, Count const& count) {
  return detail::make_expression(detail::text_slice{}, text, offset, count);
}
template <class Text, class Offset>
  requires expression_operands<Text, Offset>
constexpr auto substring(Text const& text, Offset const& offset) {
  return detail::make_expression(detail::text_slice{}, text, offset);
}

template <field_expression Text>
constexpr auto text_length(Text const& text) {
  return detail::make_expression(detail::code_point_count{}, text);
}

/// Without the spaces, tabs and no-break spaces at both ends, or at one.
template <field_expression Text>
constexpr auto trim(Text const& text) {
  return detail::make_expression(detail::trimming<true, true>{}, text);
}
template <field_expression Text>
constexpr auto trim_start(Text const& text) {
  return detail::make_expression(detail::trimming<true, false>{}, text);
}
template <field_expression Text>
constexpr auto trim_end(Text const& text) {
  return detail::make_expression(detail::trimming<false, true>{}, text);
}

/// Unicode's simple case mappings, which no locale changes.
template <field_expression Text>
constexpr auto to_lower(Text const& text) {
  return detail::make_expression(detail::case_mapping<false>{}, text);
}
template <field_expression Text>
constexpr auto to_upper(Text const& text) {
  return detail::make_expression(detail::case_mapping<true>{}, text);
}

/// Joins values of any types, each as a sink prints it.
template <class... Parts>
  requires expression_operands<Parts...>
constexpr auto concatenate(Parts const&... parts) {
  return detail::make_expression(detail::text_concatenation{}, parts...);
}

}  // namespace sluice
