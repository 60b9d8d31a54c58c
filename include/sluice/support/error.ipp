#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <new>
#include <system_error>

#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/utf8.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string vformat_message(std::string_view format, std::format_args arguments) {
  return std::vformat(format, arguments);
}

SLUICE_INLINE void append_hex(std::string_view prefix, char byte, std::string& output) {
  output += format_message("{}{:02X}", prefix, static_cast<unsigned char>(byte));
}

SLUICE_INLINE std::string escape_controls(std::string_view text, std::string_view allowed) {
  // Most text has nothing to escape, and this loop has no branch.
  std::uint8_t has_candidate = 0;
  for (char const letter : text) {
    auto const byte = static_cast<std::uint8_t>(letter);
    has_candidate |= static_cast<std::uint8_t>((byte < 0x20) | (byte == 0x7F) | (byte == 0xC2));
  }
  if (has_candidate == 0) return std::string(text);

  std::string escaped;
  escaped.reserve(text.size());
  for (std::size_t index = 0; index < text.size(); ++index) {
    auto const byte = static_cast<unsigned char>(text[index]);
    if (byte == 0xC2 && index + 1 < text.size() && (text[index + 1] & 0xE0) == 0x80) {
      append_hex("\\x", text[index++], escaped);
      append_hex("\\x", text[index], escaped);
    } else if ((byte < 0x20 || byte == 0x7F) && !allowed.contains(text[index])) {
      append_hex("\\x", text[index], escaped);
    } else {
      escaped += text[index];
    }
  }
  return escaped;
}

SLUICE_INLINE void fail_system(std::string_view action, std::string_view path, int code) {
  fail_with<io_error>({.file = std::string(path), .code = {code, std::generic_category()}},
                      "cannot {} {}: {}", action, path, std::generic_category().message(code));
}

SLUICE_INLINE void fail_division_by_zero() {
  fail_with<overflow_error>({.code = std::make_error_code(std::errc::argument_out_of_domain)},
                            "division by zero");
}

SLUICE_INLINE std::string describe_current_exception() {
  try {
    throw;
  } catch (error const& cause) {
    if (cause.get_details().is_final) throw;
    return cause.what();
  } catch (pipeline_stopped const&) {
    throw;
  } catch (std::bad_alloc const&) {
    throw;
  } catch (std::exception const& cause) {
    return cause.what();
  } catch (...) {
    return "an operation threw an exception";
  }
}

SLUICE_INLINE void rethrow_with_context(std::string const& location, error_details details) {
  std::string const message = format_message("{}: {}", location, describe_current_exception());
  auto const merge_details = [&](error const& cause) {
    if (!cause.field().empty()) details.field = cause.field();
    details.code = cause.code();
    return details;
  };
  try {
    throw;
  } catch (parse_error const& cause) {
    std::throw_with_nested(parse_error(message, merge_details(cause)));
  } catch (assertion_error const& cause) {
    std::throw_with_nested(assertion_error(message, merge_details(cause)));
  } catch (overflow_error const& cause) {
    std::throw_with_nested(overflow_error(message, merge_details(cause)));
  } catch (...) {
    std::throw_with_nested(error(message, details));
  }
}

SLUICE_INLINE void rethrow_at(std::string const& location, error_details details) {
  details.is_final = true;
  rethrow_with_context(location, std::move(details));
}

SLUICE_INLINE std::string excerpt(std::string_view text, std::size_t max_bytes) {
  std::size_t const shown = find_code_point_start(text, std::min(text.size(), max_bytes));
  std::string quoted = '"' + escape_controls(text.substr(0, shown), "\t");
  for (std::size_t tab = quoted.find('\t'); tab != std::string::npos; tab = quoted.find('\t', tab))
    quoted.replace(tab, 1, "\\t");
  quoted += shown < text.size() ? "\"..." : "\"";
  return quoted;
}

inline error_details with_default_code(error_details details, std::errc code) {
  if (!details.code) details.code = std::make_error_code(code);
  return details;
}

SLUICE_INLINE final_error::final_error(std::string_view reason, error_details details)
    : error(reason,
            {std::move(details.file), details.line, std::move(details.field), details.code, true}) {
}

}  // namespace sluice::detail

namespace sluice {

SLUICE_INLINE error::error(std::string_view reason, detail::error_details details)
    : std::runtime_error(detail::escape_controls(reason)),
      details_(std::make_shared<detail::error_details const>(std::move(details))) {}

SLUICE_INLINE overflow_error::overflow_error(std::string_view reason, detail::error_details details)
    : error(reason, detail::with_default_code(std::move(details), std::errc::result_out_of_range)) {
}

SLUICE_INLINE io_error::io_error(std::string_view reason, detail::error_details details)
    : final_error(reason, detail::with_default_code(std::move(details), std::errc::io_error)) {}

}  // namespace sluice
