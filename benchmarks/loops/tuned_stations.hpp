#pragma once

#include <map>
#include <mutex>
#include <span>

#include "readings.hpp"
#include "tuned.hpp"

namespace hand_written {

/// `[-]d.d` or `[-]dd.d`, in tenths.
[[gnu::always_inline]] inline std::int32_t parse_tenths(std::string_view text) {
  std::uint32_t const negative = text[0] == '-' ? 1 : 0;
  std::size_t const size = text.size() - negative;
  require(size - 3 < 2, "not a reading");
  auto const word = static_cast<std::uint32_t>(word_at(text.data() + negative)) << (32 - 8 * size) ^
                    (size == 3 ? 0x302E3000U : 0x302E3030U);
  require((((word + 0x767F7676) | word) & 0x80808080) == 0, "not a reading");
  std::uint32_t const tenths = (word & 0xFF) * 100 + (word >> 8 & 0xFF) * 10 + (word >> 24);
  return static_cast<std::int32_t>((tenths ^ (0 - negative)) + negative);
}

/// Only sequences of two bytes, which is all that this input has.
inline void require_utf8(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto const byte = static_cast<unsigned char>(text[i]);
    if (byte < 0x80) continue;
    ++i;
    require(byte >= 0xC2 && byte < 0xE0 && i < text.size() && (text[i] & 0xC0) == 0x80,
            "not UTF-8");
  }
}

inline void stations(std::string const& from, std::string const& to) {
  constexpr int bits = 14;
  struct alignas(64) entry {
    std::array<std::uint64_t, 4> name;
    std::size_t size;
    benchmarks::readings seen;
  };
  static constexpr std::array<std::uint64_t, 8> ones{~0ULL, ~0ULL, ~0ULL, ~0ULL};
  input_file input(from);
  std::mutex mutex;
  std::map<std::string, benchmarks::readings> totals;
  on_each_thread([&](unsigned /*thread*/) {
    pages<entry> const memory(1 << bits);
    entry* const table = memory.data();
    std::size_t keys = 0;
    for (auto lines = input.next_lines(); !lines.empty(); lines = input.next_lines()) {
      for_each_pair<false>(lines, ';', [&](std::string_view name, std::string_view number) {
        require(name.size() - 1 < 32, "a name is empty or too long");
        auto const word = [&](std::size_t at) {
          return word_at(name.data() + at) &
                 word_at(reinterpret_cast<char const*>(ones.data()) + 32 - name.size() + at);
        };
        std::array const key{word(0), word(8), word(16), word(24)};
        std::size_t at = (key[0] + std::rotl(key[1], 27)) * 0x9E3779B97F4A7C15 >> (64 - bits);
        auto const differs = [&](entry const& e) {
          return (e.name[0] ^ key[0]) | (e.name[1] ^ key[1]) | (e.name[2] ^ key[2]) |
                 (e.name[3] ^ key[3]) | (e.size ^ name.size());
        };
        while (differs(table[at]) != 0) [[unlikely]] {
          if (table[at].size != 0) {
            at = (at + 1) % (1 << bits);
            continue;
          }
          require_utf8(name);
          require(++keys < 1 << (bits - 1), "too many names");
          table[at] = {key, name.size(), {}};
        }
        table[at].seen.add(parse_tenths(number));
      });
    }
    std::scoped_lock const lock(mutex);
    for (entry const& each : std::span(table, 1 << bits)) {
      if (each.size != 0)
        totals[{reinterpret_cast<char const*>(each.name.data()), each.size}].merge(each.seen);
    }
  });
  std::string text;
  for (auto const& [name, seen] : totals) text += seen.line(name);
  output_file output(to);
  output.write(0, text);
  output.sync();
}

}  // namespace hand_written
