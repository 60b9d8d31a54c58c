#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace sluice {

namespace detail {
/// Whether `T` is `"name"_f` or an expression. expression.hpp specializes it.
template <class T>
inline constexpr bool is_expression = false;

template <class T>
concept misplaced_expression = is_expression<T>;

// diagnostics.hpp defines these.
template <class Result>
constexpr void report_error();
namespace diagnostic {
template <class Expression>
struct expression_as_name;
}  // namespace diagnostic

/// The name that stands for a misplaced expression, once that has been reported.
inline constexpr char invalid_name = '\1';
}  // namespace detail

/// A string literal as a template argument: a field's name, or a date pattern.
template <std::size_t Size>
struct literal {
  // NOLINTBEGIN(*-avoid-c-arrays): compilers print this one as a string in diagnostics.
  constexpr literal(char const (&text)[Size]) {
    for (std::size_t i = 0; i < Size; ++i) chars[i] = text[i];
  }
  char chars[Size]{};
  // NOLINTEND(*-avoid-c-arrays)

  /// It only says what to write instead.
  template <detail::misplaced_expression Expression>
  constexpr literal(Expression const& /*expression*/) : chars{detail::invalid_name} {
    static_cast<void>(&detail::report_error<detail::diagnostic::expression_as_name<Expression>>);
  }

  [[nodiscard]] constexpr std::string_view view() const { return {chars, Size - 1}; }
};

literal(detail::misplaced_expression auto) -> literal<2>;

/// A list of field names, such as an operation's `arguments`.
template <literal... Names>
struct fields {
  static constexpr std::size_t size = sizeof...(Names);
  static constexpr std::array<std::string_view, size> names{Names.view()...};
};

/// The type of `"name"_f`.
template <literal Name>
struct field_tag {};

inline namespace literals {
/// Names a field of a row: `row["time"_f]`.
template <literal Name>
constexpr field_tag<Name> operator""_f() {
  return {};
}
}  // namespace literals

namespace detail {

template <class T>
inline constexpr bool is_nullable = false;
template <class T>
inline constexpr bool is_nullable<std::optional<T>> = true;

template <class T>
struct without_null {
  using type = T;
};
template <class T>
struct without_null<std::optional<T>> : without_null<T> {};

/// `T` without its `std::optional`.
template <class T>
using plain_t = typename without_null<T>::type;

template <class T, bool Nullable = true>
using nullable_t = std::conditional_t<Nullable, std::optional<plain_t<T>>, T>;

template <class T>
inline constexpr bool is_text =
    std::is_same_v<plain_t<T>, std::string_view> || std::is_same_v<plain_t<T>, std::string> ||
    std::is_same_v<plain_t<T>, char const*> || std::is_same_v<plain_t<T>, char*>;

template <class T, class Text>
using with_text_as = std::conditional_t<is_text<T>, nullable_t<Text, is_nullable<T>>, T>;

/// How a value of type `T` travels in a flow: every kind of string is a view.
template <class T>
using viewed_t = with_text_as<std::decay_t<T>, std::string_view>;

/// How a value of type `T` is kept outside a flow.
template <class T>
using owned_t = with_text_as<T, std::string>;

/// `First` and then `Second`.
template <literal First, literal Second>
inline constexpr auto joined_literal = [] {
  char text[sizeof First.chars + sizeof Second.chars - 1]{};  // NOLINT(*-avoid-c-arrays)
  Second.view().copy(text + First.view().copy(text, sizeof text), sizeof Second.chars);
  return literal(text);
}();

/// An item in a list of fields: `"name"` or `field<"name", T>`. `T` is void for a bare name.
template <std::size_t Size, class T>
struct field_spec {
  using declared = T;
  using type = std::conditional_t<std::is_void_v<T>, std::string_view, viewed_t<T>>;

  constexpr field_spec(literal<Size> text) : name(text) {}
  constexpr field_spec(char const (&text)[Size]) : name(text) {}  // NOLINT(*-avoid-c-arrays)

  literal<Size> name;
};

template <std::size_t Size>
field_spec(char const (&)[Size]) -> field_spec<Size, void>;  // NOLINT(*-avoid-c-arrays)
template <std::size_t Size>
field_spec(literal<Size>) -> field_spec<Size, void>;

/// Gives the diagnostic of a type whose template arguments are wrong. The type reports that itself,
/// but `field` does so nearer to the user's line.
template <class T>
struct type_check : std::type_identity<void> {};

}  // namespace detail

/// A field of type `T`. A bare `"name"` in the same list is a text field.
template <literal Name, class T = std::string_view,
          auto = detail::report_error<typename detail::type_check<detail::plain_t<T>>::type>>
  requires std::is_object_v<T>
inline constexpr detail::field_spec<sizeof Name.chars, T> field{Name};

}  // namespace sluice
