#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include <sluice/expression/cast.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/types.hpp>

namespace sluice {
// Its header needs simdjson, which the Parquet reader does not link.
class raw_json;
}  // namespace sluice

namespace sluice::detail {

/// Writes padded text as a JSON string (RFC 8259).
inline void write_json_string(std::string_view text, text_buffer& out) {
  char* to = out.prepare(text.size() + 2);
  *to = '"';
  if (!copy_and_test(text, to + 1, [](byte_vector bytes) {
        return (bytes < 0x20) | (bytes == '"') | (bytes == '\\');
      })) {
    to += text.size() + 1;
  } else {
    to = out.prepare(6 * text.size() + 2);
    *to++ = '"';
    for (char const c : text) {
      auto const byte = static_cast<unsigned char>(c);
      if (byte >= 0x20 && c != '"' && c != '\\') {
        *to++ = c;
      } else if (std::size_t const known = std::string_view("\"\\\n\r\t").find(c);
                 known != std::string_view::npos) {
        to = std::copy_n(std::array{'\\', "\"\\nrt"[known]}.begin(), 2, to);
      } else {
        to += format_message("\\u{:04x}", byte).copy(to, 6);
      }
    }
  }
  *to++ = '"';
  out.extend_to(to);
}

/// Writes a value of any type as JSON.
class json_value_writer {
 public:
  template <class T>
  void write(T const& value, text_buffer& out) {
    if constexpr (is_nullable<T>) {
      value ? write(*value, out) : out.append("null");
    } else if constexpr (is_text<T>) {
      write_json_string(value, out);
    } else if constexpr (std::is_floating_point_v<T>) {
      write_float(value, out);
    } else if constexpr (std::is_integral_v<T> || std::is_same_v<T, raw_json> || is_decimal<T> ||
                         is_duration<T> || (instant<T> && number_value<T>)) {
      value_traits<T>::print(value, out);
    } else {
      write_json_string(print_value(value, printed_), out);
    }
  }

 private:
  /// JSON has no numbers that are not finite. Whole ones get a point, so that readers infer one
  /// type.
  template <class T>
  static void write_float(T value, text_buffer& out) {
    if (!std::isfinite(value))
      return out.append(std::isnan(value) ? R"("NaN")"
                        : value > 0       ? R"("Infinity")"
                                          : R"("-Infinity")");
    std::size_t const start = out.size();
    value_traits<T>::print(value, out);
    if (out.view().find_first_of(".e", start) == std::string_view::npos) out.append(".0");
  }

  scratch_text printed_;
};

}  // namespace sluice::detail
