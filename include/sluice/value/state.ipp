#pragma once

#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/state.hpp>

namespace sluice::detail {

SLUICE_INLINE void state_writer::add(std::vector<std::string> const& values) {
  add_number(values.size());
  for (std::string const& value : values) add_text(value);
}

SLUICE_INLINE std::optional<std::string> state_writer::take_text() {
  return is_opaque_ ? std::nullopt : std::optional(std::move(text_));
}

SLUICE_INLINE void state_writer::add_text(std::string_view text) {
  text_ += format_message("{}:{}", text.size(), text);
}

SLUICE_INLINE void state_writer::add_number(std::uint64_t number) {
  text_ += format_message("{};", number);
}

}  // namespace sluice::detail
