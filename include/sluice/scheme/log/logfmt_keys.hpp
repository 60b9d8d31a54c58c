#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <sluice/support/bytes.hpp>
#include <sluice/support/instruction_sets.hpp>

namespace sluice::detail {

/// Finds the keys of a padded logfmt line, 64 bytes at a time. It handles *regular* lines: each key
/// has a value, each quote opens or closes a whole value, and there is no backslash or tab.
class logfmt_key_scanner {
 public:
  explicit logfmt_key_scanner(std::string_view line) : line_(line) {}

  /// A bit for each key that starts in the 64 bytes from `offset`, which follow those of the last
  /// call.
  [[gnu::always_inline]] std::uint64_t find_key_starts(std::size_t offset) {
    char const* const bytes = line_.data() + offset;
    std::uint64_t const in_line = get_low_bits(line_.size() - offset);
    std::uint64_t const quotes = inline_bytes::equal(bytes, '"') & in_line;
    std::uint64_t const equals = inline_bytes::equal(bytes, '=') & in_line;
    // From an opening quote up to the closing one.
    std::uint64_t const quoted = inline_bytes::prefix_parity(quotes) ^ (0 - (quoted_ >> 63));
    std::uint64_t const gaps = (inline_bytes::equal(bytes, ' ') & ~quoted) | ~in_line;
    std::uint64_t const starts = shift_in(gaps, gaps_) & ~gaps;

    // Adding a key's first bit to its bits carries into the byte after it.
    std::uint64_t const key_bytes = ~(gaps | equals | quotes);
    uint128 const sum = uint128{key_bytes} + (starts & key_bytes) + key_carry_;
    std::uint64_t const key_ends = static_cast<std::uint64_t>(sum) & ~key_bytes;
    key_carry_ = static_cast<std::uint64_t>(sum >> 64);

    irregular_ |= (starts & ~key_bytes) | (key_ends & ~equals);
    irregular_ |= quotes & quoted & ~shift_in(key_ends, key_ends_);
    irregular_ |= shift_in(quotes & ~quoted, closing_quotes_) & ~gaps;
    irregular_ |= (inline_bytes::equal(bytes, '\\') | inline_bytes::equal(bytes, '\t')) & in_line;
    all_starts_ |= starts;
    quoted_ = quoted;
    return starts;
  }

  /// It is valid after the call whose bytes hold the offset `line.size()`.
  [[nodiscard]] bool is_regular() const {
    return irregular_ == 0 && quoted_ >> 63 == 0 && all_starts_ != 0;
  }

 private:
  /// Moves each bit to the next byte. `previous` has the bits of the last call, and gets these.
  [[gnu::always_inline]] static std::uint64_t shift_in(std::uint64_t bits,
                                                       std::uint64_t& previous) {
    return bits << 1 | std::exchange(previous, bits) >> 63;
  }

  std::string_view line_;
  std::uint64_t irregular_ = 0;
  std::uint64_t all_starts_ = 0;
  std::uint64_t key_carry_ = 0;
  // Of the previous 64 bytes:
  std::uint64_t quoted_ = 0;
  std::uint64_t gaps_ = UINT64_MAX;
  std::uint64_t key_ends_ = 0;
  std::uint64_t closing_quotes_ = 0;
};

}  // namespace sluice::detail
