#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include <sluice/support/bytes.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice {

/// Growing, padded text that values and schemes print into.
class text_buffer {
 public:
  using value_type = char;  ///< With `push_back`, this suits `std::back_inserter`.

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::string_view view() const { return {bytes_.data(), size()}; }

  /// Returns where the next `bytes` may be written. They count once their end is given to
  /// `extend_to`.
  [[gnu::always_inline]] char* prepare(std::size_t bytes) { return bytes_.prepare(bytes); }
  void extend_to(char* end) { bytes_.set_end(end); }

  [[gnu::always_inline]] void push_back(char c) {
    char* const output = prepare(1);
    *output = c;
    extend_to(output + 1);
  }

  void append(std::string_view text) {
    extend_to(std::copy(text.begin(), text.end(), prepare(text.size())));
  }

  /// Faster for short text, which must be padded.
  [[gnu::always_inline]] void append_padded(std::string_view text) {
    char* const output = prepare(text.size());
    detail::copy_padded(text, output);
    extend_to(output + text.size());
  }

  void truncate(std::size_t size) { extend_to(bytes_.data() + size); }
  void clear() { truncate(0); }

 private:
  detail::padded_vector<char> bytes_;
};

namespace detail {

/// Holds text that a function produces. A copy starts empty.
struct scratch_text : text_buffer {
  scratch_text() = default;
  scratch_text(scratch_text const& /*other*/) : scratch_text() {}
};

}  // namespace detail
}  // namespace sluice
