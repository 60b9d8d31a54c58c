#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <sluice/schema/field.hpp>
#include <sluice/value/datetime/date_pattern.hpp>

namespace sluice::detail {

/// Where each character stands when every number of a pattern has its full width.
struct date_layout {
  constexpr explicit date_layout(date_pattern const& pattern) {
    for (std::size_t i = 0; i < pattern.size() && is_fixed; ++i) {
      date_token const token = pattern[i];
      std::size_t const width = get_width(token);
      is_fixed = width != 0 && size + width <= 8 * model.size();
      start[i] = size;
      for (std::size_t end = size + width; is_fixed && size < end; ++size) {
        // The name of a month and the sign of an offset are checked as they are read.
        if (token.is_month_name() || (token.is_offset() && size == start[i])) continue;
        auto const byte = static_cast<unsigned char>(token.is_literal() ? token.letter : '0');
        model[size / 8] |= std::uint64_t{byte} << (size % 8 * 8);
        excess[size / 8] |= std::uint64_t{token.is_literal() ? 0x7FU : 0x76U} << (size % 8 * 8);
        used[size / 8] |= std::uint64_t{0x80} << (size % 8 * 8);
      }
    }
    is_fixed = is_fixed && pattern.uses("y") == 1;
  }

  /// 0 for a token that has no fixed width.
  static constexpr std::size_t get_width(date_token token) {
    if (token.is_literal()) return 1;
    if (token.letter == 'y') return token.count == 2 ? 2 : 4;
    if (token.letter == 'S') return token.count;
    if (token.letter == 'M' && token.count == 3) return 3;
    if (token.is_offset()) return 5;
    bool const is_plain = std::string_view("MdHms").find(token.letter) != std::string_view::npos;
    return is_plain && token.is_number() ? 2 : 0;
  }

  bool is_fixed = true;
  std::size_t size = 0;
  std::array<std::size_t, 64> start{};
  // Text XOR `model` leaves a digit's value, or 0 for a matching literal. Adding `excess` then sets
  // the top bit of any byte that is too large, and `used` selects the top bits that matter.
  std::array<std::uint64_t, 6> model{};
  std::array<std::uint64_t, 6> excess{};
  std::array<std::uint64_t, 6> used{};
};

template <literal Pattern>
inline constexpr date_layout layout_of{compiled_pattern<Pattern>};

}  // namespace sluice::detail
