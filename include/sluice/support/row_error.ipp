#pragma once

#include <utility>

#include <sluice/support/linkage.hpp>
#include <sluice/support/row_error.hpp>

namespace sluice {

SLUICE_INLINE void row_error::set_reason(std::string reason, std::string_view field) {
  any_ = true;
  if (std::exchange(has_error_, true)) return;
  reason_ = std::move(reason);
  field_ = field;
}

SLUICE_INLINE void row_error::set_assertion_reason(std::string reason, std::string_view field) {
  if (!has_error_) is_assertion_ = true;
  set_reason(std::move(reason), field);
}

SLUICE_INLINE void row_error::set_from_exception(std::string_view field) {
  std::string reason = detail::describe_current_exception();
  if (!has_error_) cause_ = std::current_exception();
  set_reason(std::move(reason), field);
}

SLUICE_INLINE void row_error::set_fatal_reason(std::string reason) {
  set_reason(std::move(reason));
  is_fatal_ = true;
}

SLUICE_INLINE void row_error::set_failure(error const& failure) {
  set_fatal_reason(failure.what());
  cause_ = std::current_exception();
}

SLUICE_INLINE row_error row_error::take() { return std::exchange(*this, {}); }

SLUICE_INLINE void row_error::restore(row_error& earlier) {
  if (is_stop_requested_) earlier.request_stop();
  *this = earlier.take();
}

SLUICE_INLINE void row_error::raise() const {
  if (cause_) std::rethrow_exception(cause_);
  if (is_assertion_) throw assertion_error(reason_, {.field = std::string(field_)});
  throw parse_error(reason_, {.field = std::string(field_)});
}

}  // namespace sluice
