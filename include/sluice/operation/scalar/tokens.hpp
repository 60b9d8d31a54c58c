#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/schema/field.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/utf8.hpp>

namespace sluice {

/// A function that gives a row for each run of text between separators, as `token`. Empty ones are
/// dropped.
template <literal Field>
class Tokens {
 public:
  using arguments = fields<Field>;
  using results = schema<"token">;

  /// Each character of `separators` is one.
  explicit Tokens(std::string_view separators = " \t\r\n") {
    if (separators.empty()) detail::fail("separators must not be empty");
    for (char const c : separators) {
      if ((c & 0x80) == 0) {
        narrow_ += c;
      } else if (!detail::is_continuation_byte(c) || wide_.empty()) {
        wide_.emplace_back(1, c);
      } else {
        wide_.back() += c;
      }
    }
  }

  [[nodiscard]] auto get_state() const { return std::tie(narrow_, wide_); }

  /// It works on a bit for each byte, 64 at a time: a token starts or ends wherever the bits
  /// change.
  [[gnu::always_inline]] void operate(std::string_view text, auto emit) const {
    std::size_t start = 0;
    std::uint64_t was_inside = 0;
    std::uint64_t carried = 0;
    for (std::size_t at = 0; at <= text.size(); at += 64) {
      std::uint64_t const inside =
          ~separators_in(text, at, carried) & detail::get_low_bits(text.size() - at);
      std::uint64_t edges = inside ^ (inside << 1 | was_inside);
      auto const next_edge = [at](std::uint64_t& left) __attribute__((always_inline)) {
        return at +
               static_cast<std::size_t>(std::countr_zero(std::exchange(left, left & (left - 1))));
      };
      if (was_inside == 0) start = next_edge(edges);
      while (edges != 0) {
        emit(detail::argument_substring{{text.data() + start, next_edge(edges) - start}});
        start = next_edge(edges);
      }
      was_inside = inside >> 63;
    }
  }

 private:
  /// `carried` holds the bytes of a separator that began in the 64 before.
  [[gnu::always_inline]] std::uint64_t separators_in(std::string_view text, std::size_t at,
                                                     std::uint64_t& carried) const {
    using bytes = detail::inline_bytes;
    std::uint64_t found = std::exchange(carried, 0);
    for (char const c : narrow_) found |= bytes::equal(text.data() + at, c);
    for (std::string const& character : wide_) {
      std::uint64_t starts = ~std::uint64_t{0};
      for (std::size_t i = 0; i < character.size(); ++i)
        starts &= bytes::equal(text.data() + at + i, character[i]);
      found |= starts;
      for (std::size_t i = 1; i < character.size(); ++i) {
        found |= starts << i;
        carried |= starts >> (64 - i);
      }
    }
    return found;
  }

  std::string narrow_;
  std::vector<std::string> wide_;
};

}  // namespace sluice
