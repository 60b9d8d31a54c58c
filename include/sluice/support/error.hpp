#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <format>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include <sluice/support/format_instances.hpp>

namespace sluice {
namespace detail {

/// Formats with `std::vformat`, which is thereby compiled in one place.
std::string vformat_message(std::string_view format, std::format_args arguments);

/// Arguments of messages are widened to a few types, since each list of types is compiled anew.
template <class T>
using message_argument_t = std::conditional_t<
    !std::is_arithmetic_v<T>, std::string_view,
    std::conditional_t<std::is_floating_point_v<T>, double,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>>;

template <class... Args>
using message_format = std::format_string<message_argument_t<Args>...>;

template <class... Args>
[[gnu::noinline]] std::string format_widened(std::string_view format, Args... arguments) {
  return vformat_message(format, std::make_format_args(arguments...));
}

/// `std::format` for text and numbers.
template <class... Args>
[[gnu::always_inline]] inline std::string format_message(message_format<Args...> format,
                                                         Args const&... arguments) {
  return format_widened<message_argument_t<Args>...>(format.get(), arguments...);
}

/// Appends `prefix`, and then `byte` as two hexadecimal digits.
void append_hex(std::string_view prefix, char byte, std::string& output);

/// `text` with `\xNN` for each byte of a C0 or C1 control character, except those in `allowed`.
std::string escape_controls(std::string_view text, std::string_view allowed = "\t\n");

/// What an `error` holds beside its message.
struct error_details {
  std::string file{};
  std::uint64_t line = 0;
  std::string field{};
  std::error_code code{};
  /// The message is complete: no record context is added to it, and no trap takes it.
  bool is_final = false;
};

}  // namespace detail

/// Why a flow failed. An exception from a user's operation is nested inside one. Its message has no
/// control character that a terminal would act on. A member that does not apply is empty or 0.
class error : public std::runtime_error {
 public:
  explicit error(std::string_view reason, detail::error_details details = {});

  [[nodiscard]] std::string const& file() const { return details_->file; }
  /// From 1. In a source without lines, it is the row's number.
  [[nodiscard]] std::uint64_t line() const { return details_->line; }
  [[nodiscard]] std::string const& field() const { return details_->field; }
  [[nodiscard]] std::error_code code() const { return details_->code; }

  [[nodiscard]] detail::error_details const& get_details() const { return *details_; }

 private:
  std::shared_ptr<detail::error_details const> details_;  ///< So that a copy cannot throw.
};

/// A record or a field does not have the declared form.
class parse_error : public error {
 public:
  using error::error;
};

/// A row fails an `assert_that`, or a group an `AssertGroupSize`.
class assertion_error : public error {
 public:
  using error::error;
};

/// A result does not fit its type (`std::errc::result_out_of_range`), or is undefined, as for a
/// divisor of zero (`std::errc::argument_out_of_domain`).
class overflow_error : public error {
 public:
  explicit overflow_error(std::string_view reason, detail::error_details details = {});
};

namespace detail {

/// An error that always `is_final`.
class final_error : public error {
 public:
  explicit final_error(std::string_view reason, error_details details = {});
};

/// Unwinds the current morsel of a pipeline that terminates early. It is not a failure.
struct pipeline_stopped {};

}  // namespace detail

/// An input's columns do not suit the declared fields.
class schema_error : public detail::final_error {
 public:
  using final_error::final_error;
};

/// A failure to read or write. Its code is the system's, or else `std::errc::io_error`.
class io_error : public detail::final_error {
 public:
  explicit io_error(std::string_view reason, detail::error_details details = {});
};

/// The sink `file()` exists, and its mode is `sink_mode::keep`.
class sink_exists_error : public io_error {
 public:
  using io_error::io_error;
};

/// The flow was asked to stop.
class cancelled : public detail::final_error {
 public:
  cancelled() : final_error("the flow was cancelled") {}
};

namespace detail {

/// Prints `text` with control characters escaped. A failure to write it is ignored.
inline void print_escaped(std::FILE* stream, std::string_view text) {
  static_cast<void>(std::fputs(escape_controls(text).c_str(), stream));
}

template <class... Args>
void print_message(std::FILE* stream, message_format<Args...> format, Args const&... arguments) {
  print_escaped(stream, format_widened<message_argument_t<Args>...>(format.get(), arguments...));
}

template <class Error, class... Args>
[[noreturn, gnu::cold, gnu::noinline]] void throw_widened(std::string_view format,
                                                          Args... arguments) {
  throw Error(vformat_message(format, std::make_format_args(arguments...)));
}

/// Throws an `Error` with a formatted message.
template <class Error = error, class... Args>
[[noreturn, gnu::always_inline]] inline void fail(message_format<Args...> format,
                                                  Args const&... arguments) {
  throw_widened<Error, message_argument_t<Args>...>(format.get(), arguments...);
}

/// The same, for an error that has `details`.
template <class Error, class... Args>
[[noreturn]] void fail_with(error_details details, message_format<Args...> format,
                            Args const&... arguments) {
  throw Error(format_widened<message_argument_t<Args>...>(format.get(), arguments...),
              std::move(details));
}

[[noreturn]] void fail_division_by_zero();

/// Fails with "cannot <action> <path>", and the text of the system error `code`.
[[noreturn]] void fail_system(std::string_view action, std::string_view path, int code = errno);

/// The message of the exception being handled. One that no record or group has caused is rethrown.
std::string describe_current_exception();

/// Rethrows the exception being handled if no record or group has caused it.
inline void rethrow_if_interruption() { describe_current_exception(); }

/// Rethrows the exception being handled, nested in an `error` of the same kind that starts with
/// `location`. The members of `details` fill those that the exception lacks.
[[noreturn]] void rethrow_with_context(std::string const& location, error_details details);

/// The same, with a result that is final.
[[noreturn]] void rethrow_at(std::string const& location, error_details details = {});

/// Input text as a message shows it: quoted, truncated to `max_bytes`, and with controls escaped.
std::string excerpt(std::string_view text, std::size_t max_bytes = 120);

}  // namespace detail
}  // namespace sluice
