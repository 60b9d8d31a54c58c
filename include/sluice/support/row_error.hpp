#pragma once

#include <exception>
#include <string>
#include <string_view>

#include <sluice/support/error.hpp>

namespace sluice {

/// The error of one worker's current record, if it has one. Operators set it instead of throwing,
/// and the source, which knows the record's location, handles it after pushing the record.
class row_error {
 public:
  /// Whether there is an error or a stop request to handle.
  [[nodiscard]] bool any() const { return any_; }

  /// Sets a `parse_error`. Only the first error of a record is kept. `field` outlives the run.
  [[gnu::cold]] void set_reason(std::string reason, std::string_view field = {});

  /// The same for an `assertion_error`.
  [[gnu::cold]] void set_assertion_reason(std::string reason, std::string_view field);

  /// Sets the exception being handled as the error. One that no record has caused is rethrown.
  [[gnu::cold]] void set_from_exception(std::string_view field = {});

  /// Sets an error that no trap may take.
  [[gnu::cold]] void set_fatal_reason(std::string reason);

  /// Makes the error one that no trap may take.
  void set_fatal() { is_fatal_ = true; }

  /// Sets `failure`, which is being handled, as a fatal error that `raise` rethrows unchanged.
  [[gnu::cold]] void set_failure(error const& failure);

  /// Makes the source leave its morsel after the current record.
  void request_stop() { any_ = is_stop_requested_ = true; }

  /// Returns the error, and leaves none.
  [[gnu::cold]] row_error take();

  /// Replaces the error with `earlier`, which was taken from here. A stop request stays.
  [[gnu::cold]] void restore(row_error& earlier);

  [[nodiscard]] bool has_error() const { return has_error_; }
  [[nodiscard]] bool is_fatal() const { return is_fatal_; }
  [[nodiscard]] bool is_stop_requested() const { return is_stop_requested_; }
  [[nodiscard]] std::string const& get_reason() const { return reason_; }
  [[nodiscard]] std::string_view get_field() const { return field_; }

  /// Throws the original exception, or else an `error` with the reason.
  [[noreturn, gnu::cold]] void raise() const;

 private:
  bool any_ = false;
  bool has_error_ = false;
  bool is_fatal_ = false;
  bool is_stop_requested_ = false;
  bool is_assertion_ = false;
  std::string reason_;
  std::string_view field_;
  std::exception_ptr cause_;
};

namespace detail {

/// Runs a user's code that emits rows, and stores what it throws in `error_slot`. `body` wraps each
/// push in the function that it is given, so that a downstream exception is not taken for its own.
template <class Body>
[[gnu::always_inline]] inline void guard_emitting(row_error& error_slot, Body body) {
  bool has_failed_downstream = false;
  try {
    body([&](auto push) __attribute__((always_inline)) {
      try {
        push();
      } catch (...) {
        has_failed_downstream = true;
        throw;
      }
    });
  } catch (...) {
    if (has_failed_downstream) throw;
    error_slot.set_from_exception();
  }
}

}  // namespace detail
}  // namespace sluice
