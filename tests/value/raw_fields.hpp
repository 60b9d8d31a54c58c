#pragma once

#include "support.hpp"

namespace testing {

template <class T>
T raw_field(std::string const& text, sluice::cell_format const& format = {}) {
  return sluice::cell_reader("x", format).read<T>(padded(text));
}

template <class T>
std::string refusal(std::string const& text, sluice::cell_format const& format = {}) {
  return get_error([&] { return raw_field<T>(text, format); });
}

template <class T>
std::string printed(T const& value) {
  sluice::text_buffer out;
  sluice::value_traits<T>::print(value, out);
  return std::string(out.view());
}

}  // namespace testing
