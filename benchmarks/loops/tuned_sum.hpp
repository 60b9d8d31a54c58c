#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "tuned.hpp"

namespace hand_written {

inline void sum(std::string const& from, std::string const& to) {
  constexpr int bits = 14;
  struct alignas(64) entry {
    short_key key;
    std::int64_t count;
    std::int64_t sum;  // Eight digits cannot overflow it in under 2^36 rows.
  };
  input_file input(from);
  std::mutex mutex;
  std::map<std::string, std::pair<std::int64_t, std::int64_t>> totals;

  on_each_thread([&](unsigned /*thread*/) {
    pages<entry> const memory(1 << bits);
    entry* const table = memory.data();
    std::size_t keys = 0;
    for (auto lines = input.next_lines(); !lines.empty(); lines = input.next_lines()) {
      for_each_pair(lines, ',', [&](std::string_view name, std::string_view number) {
        auto const key = short_key::of(name);
        entry& found = find<bits>(table, key);
        if (found.count++ == 0) [[unlikely]] {
          found.key = key;
          require(++keys < 1 << (bits - 1), "too many keys");
        }
        found.sum += parse_integer(number);
      });
    }
    std::scoped_lock const lock(mutex);
    for (entry const& each : std::span(table, 1 << bits)) {
      if (each.count == 0) continue;
      auto& [count, total] = totals[std::string(each.key.text())];
      count += each.count;
      total += each.sum;
    }
  });

  std::string text;
  for (auto const& [key, total] : totals) {
    text += key + '\t' + std::to_string(total.first) + '\t' + std::to_string(total.second) + '\n';
  }
  output_file output(to);
  output.write(0, text);
  output.sync();
}

}  // namespace hand_written
