#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

#include <sluice/support/assert.ipp>
#include <sluice/support/error.ipp>
#include <sluice/support/memory_block.ipp>
#include <sluice/support/row_error.ipp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/cell_format.ipp>
#include <sluice/value/cell_reader.ipp>
#include <sluice/value/datetime/date_reader.ipp>
#include <sluice/value/datetime/time_of_day.ipp>
#include <sluice/value/number/decimal_text.ipp>
#include <sluice/value/number/floating.ipp>
#include <sluice/value/types.hpp>

namespace fuzzing {

inline void require(bool condition, std::string const& what) {
  if (condition) return;
  static_cast<void>(std::fputs((what + "\n").c_str(), stderr));
  std::abort();
}

/// A field as a scheme reads it, through the quick parser and then the general one.
template <class T>
std::optional<T> read_field(std::string const& text) {
  std::string const padded = text + std::string(sluice::detail::padding, '7');
  sluice::row_error errors;
  T const value = sluice::cell_reader("x", {}).read<T>({padded.data(), text.size()}, errors);
  return errors.any() ? std::nullopt : std::optional(value);
}

template <class T>
std::string printed(T const& value) {
  sluice::text_buffer out;
  sluice::value_traits<T>::print(value, out);
  return std::string(out.view());
}

}  // namespace fuzzing
