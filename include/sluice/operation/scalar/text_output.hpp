#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <format>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/types.hpp>

// The functions behind `join_fields` and `format_fields`.
namespace sluice::detail {

/// A field's value, widened so that fmt is compiled once for all rows.
struct format_argument {
  enum class kind : std::uint8_t {
    null,
    boolean,
    character,
    int64,
    uint64,
    float32,
    float64,
    text
  };

  kind type = kind::null;
  std::uint64_t integer = 0;
  double floating = 0;
  std::string_view text{};
};

/// Appends `arguments` to `output`, as fmt formats them. Null prints nothing.
void format_arguments(std::string_view format, std::span<format_argument const> arguments,
                      text_buffer& output);

template <class T>
inline constexpr bool is_format_number =
    std::is_arithmetic_v<plain_t<T>> && sizeof(plain_t<T>) <= 8;

/// Numbers take their own format specifications, and any other type takes those of text.
template <class T>
using format_type = std::conditional_t<is_format_number<T>, plain_t<T>, std::string_view>;

/// A value that is neither a number nor text is printed into `storage`, as a sink prints it.
template <class T>
format_argument make_format_argument(T const& field, [[maybe_unused]] text_buffer& storage) {
  using type = plain_t<T>;
  using kind = format_argument::kind;
  if constexpr (!is_format_number<T> && !is_text<T>) {
    storage.clear();
    print_unless_null(field, storage);
    return {.type = kind::text, .text = storage.view()};
  } else if (is_null(field)) {
    return {};
  } else if constexpr (is_text<T>) {
    return {.type = kind::text, .text = plain(field)};
  } else if constexpr (std::is_floating_point_v<type>) {
    return {.type = std::same_as<type, float> ? kind::float32 : kind::float64,
            .floating = static_cast<double>(plain(field))};
  } else {
    return {.type = std::same_as<type, bool>   ? kind::boolean
                    : std::same_as<type, char> ? kind::character
                    : std::is_signed_v<type>   ? kind::int64
                                               : kind::uint64,
            .integer = static_cast<std::uint64_t>(plain(field))};
  }
}

template <class Arguments>
struct JoinFields {
  using arguments = Arguments;
  static constexpr bool takes_nulls = true;
  std::string separator;

  [[nodiscard]] auto get_state() const { return std::tie(separator); }

  template <class... Ts>
    requires(printable_value<plain_t<Ts>> && ...)
  struct typed {
    using results = schema<"joined">;
    explicit typed(JoinFields const& settings) : separator(settings.separator) {}

    void operate(Ts const&... values, auto emit) {
      text.clear();
      ((print_unless_null(values, text), text.append(separator)), ...);
      emit(text.view().substr(0, text.size() - separator.size()));
    }

    std::string separator;
    scratch_text text;
  };
};

template <literal Format, class Arguments>
struct FormatFields {
  using arguments = Arguments;
  static constexpr bool takes_nulls = true;

  template <class... Ts>
    requires(printable_value<plain_t<Ts>> && ...)
  struct typed {
    using results = schema<"formatted">;

    void operate(Ts const&... values, auto emit) {
      text.clear();
      // The standard library's syntax is fmt's, and its header is parsed anyway.
      std::format_string<format_type<Ts>...> const format(Format.chars);
      auto storage = printed_values.begin();
      std::array<format_argument, sizeof...(Ts)> const widened{
          make_format_argument(values, *storage++)...};
      format_arguments(format.get(), widened, text);
      emit(text.view());
    }

    std::array<scratch_text, sizeof...(Ts)> printed_values;
    scratch_text text;
  };
};

}  // namespace sluice::detail
