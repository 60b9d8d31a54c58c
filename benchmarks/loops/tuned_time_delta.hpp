#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <sluice/support/fmt.hpp>

#include "tuned.hpp"

namespace hand_written {

/// Days since 1970 of each month's first day, up to 2100. Tables beat calendar arithmetic.
struct calendar {
  static constexpr unsigned years = 130;

  calendar() {
    using namespace std::chrono;
    for (unsigned i = 0; i <= 12 * years; ++i) {
      auto const first = sys_days((1970y / 1 + months(i)) / 1);
      month_starts[i] = static_cast<unsigned>(first.time_since_epoch().count());
      for (unsigned day = i > 0 ? month_starts[i - 1] : 0; day < month_starts[i]; ++day) {
        fmt::format_to(day_texts.emplace_back().data(), FMT_COMPILE("{}/{:02}/{:02} "),
                       1970 + (i - 1) / 12, (i - 1) % 12 + 1, day - month_starts[i - 1] + 1);
      }
    }
  }

  std::array<unsigned, 12 * years + 1> month_starts{};
  std::vector<std::array<char, 16>> day_texts;
};

[[gnu::always_inline]] inline std::uint64_t parse_time(std::string_view text,
                                                       calendar const& days) {
  auto const faults = [&](std::size_t at, char const* model, char const* excess) {
    std::uint64_t const bytes = word_at(text.data() + at) ^ word_at(model);
    return ((bytes + word_at(excess)) | bytes) & 0x8080808080808080;
  };
  require(text.size() == 23 &&
              (faults(0, "0000/00/", "vvvv\x7Fvv\x7F") | faults(8, "00 00:00", "vv\x7Fvv\x7Fvv") |
               faults(15, "0:00.000", "v\x7Fvv\x7Fvvv")) == 0,
          "not a time");
  auto const two = [&](std::size_t at) {
    return static_cast<unsigned>(text[at] * 10 + text[at + 1] - 11 * '0');
  };
  unsigned const year = two(0) * 100 + two(2) - 1970;
  require(year < calendar::years && two(5) - 1 < 12, "no such month");
  unsigned const* const month = &days.month_starts[year * 12 + two(5) - 1];
  require(two(8) - 1 < month[1] - month[0] && two(11) < 24 && two(14) < 60 && two(17) < 60,
          "no such time");
  return std::uint64_t{month[0] + two(8) - 1} * 86'400'000 +
         ((two(11) * 60 + two(14)) * 60 + two(17)) * 1000 + two(20) * 10 +
         static_cast<unsigned>(text[22] - '0');
}

inline char* print_time(char* to, std::uint64_t time, calendar const& days) {
  std::memcpy(to, days.day_texts[time / 86'400'000].data(), 16);
  auto const clock = static_cast<unsigned>(time % 86'400'000);
  auto const two = [to](std::size_t at, unsigned value) {
    std::memcpy(to + at, fmt::detail::digits2(value), 2);
  };
  std::memcpy(to + 11, "00:00:00.000\t", 14);
  two(11, clock / 3'600'000);
  two(14, clock / 60'000 % 60);
  two(17, clock / 1000 % 60);
  two(20, clock % 1000 / 10);
  to[22] = static_cast<char>('0' + clock % 10);
  return to + 24;
}

/// One thread's rows, each a time over its key's slot in the table.
struct keyed_times {
  static constexpr int bits = 18;
  static constexpr std::size_t slots = std::size_t{1} << bits;
  struct entry {
    short_key key;
    std::uint32_t count;
  };

  explicit keyed_times(std::size_t most_rows) : rows(most_rows) {}

  void read(input_file& input, calendar const& days) {
    std::array<short_key, 32> waiting;
    std::size_t keys = 0;
    std::size_t size = 0;
    auto const settle = [&](std::size_t row) {
      entry& found = find<bits>(table.data(), waiting[row % waiting.size()]);
      if (found.count++ == 0) {
        found.key = waiting[row % waiting.size()];
        require(++keys < slots / 2, "too many keys");
      }
      rows[row] |= static_cast<std::uint64_t>(&found - table.data());
    };
    for (auto lines = input.next_lines(); !lines.empty(); lines = input.next_lines()) {
      for_each_pair(lines, ',', [&](std::string_view name, std::string_view time) {
        if (size >= waiting.size()) settle(size - waiting.size());
        auto const key = short_key::of(name);
        __builtin_prefetch(&table[key.hash() >> (64 - bits)]);
        waiting[size % waiting.size()] = key;
        rows[size++] = parse_time(time, days) << bits;
      });
    }
    for (std::size_t row = size - std::min(size, waiting.size()); row < size; ++row) settle(row);
    row_count = size;
  }

  void scatter(std::uint64_t* times) const {
    for (std::size_t i = 0; i < row_count; ++i) {
      __builtin_prefetch(times + places[rows[i + 16] % slots], 1);
      times[places[rows[i] % slots]++] = rows[i] >> bits;
    }
  }

  pages<entry> table{slots};
  pages<std::uint32_t> places{slots};
  pages<std::uint64_t> rows;
  std::size_t row_count = 0;
};

struct time_group {
  short_key key;
  std::uint32_t first;
  std::uint32_t end;
};

/// Puts the keys of all threads in order, and tells each thread where its rows go.
inline std::vector<time_group> lay_out(std::deque<keyed_times>& threads) {
  struct part {
    std::uint64_t prefix;
    keyed_times::entry const* entry;
    std::uint32_t* place;
  };
  std::vector<part> parts;
  for (auto& thread : threads) {
    for (std::size_t slot = 0; slot < keyed_times::slots; ++slot) {
      auto const& entry = thread.table[slot];
      if (entry.count == 0) continue;
      parts.push_back({__builtin_bswap64(entry.key.a), &entry, &thread.places[slot]});
    }
  }
  boost::sort::pdqsort(parts.begin(), parts.end(), [](part const& a, part const& b) {
    return a.prefix != b.prefix ? a.prefix < b.prefix : a.entry->key.text() < b.entry->key.text();
  });
  std::vector<time_group> groups;
  for (std::uint32_t next = 0; part const& each : parts) {
    if (groups.empty() || groups.back().key != each.entry->key) {
      groups.push_back({each.entry->key, next, next});
    }
    *each.place = next;
    groups.back().end = next += each.entry->count;
  }
  return groups;
}

inline void time_delta(std::string const& from, std::string const& to) {
  constexpr std::size_t groups_in_part = 256;
  calendar const days;
  input_file input(from);
  std::size_t const most_rows = input.text().size() / 26;
  std::deque<keyed_times> threads;
  for (unsigned i = 0; i < thread_count(); ++i) threads.emplace_back(most_rows);
  on_each_thread([&](unsigned thread) { threads[thread].read(input, days); });

  auto const groups = lay_out(threads);
  pages<std::uint64_t> const times(most_rows);
  on_each_thread([&](unsigned thread) { threads[thread].scatter(times.data()); });

  output_file output(to);
  std::atomic<std::size_t> next_part = 0;
  on_each_thread([&](unsigned /*thread*/) {
    pages<char> const text(most_rows * 64);
    for (std::size_t part = 0; (part = next_part++) * groups_in_part < groups.size();) {
      auto const rest = std::span(groups).subspan(part * groups_in_part);
      char* end = text.data();
      for (time_group const& group : rest.first(std::min(groups_in_part, rest.size()))) {
        std::span const sorted(times.data() + group.first, times.data() + group.end);
        boost::sort::pdqsort_branchless(sorted.begin(), sorted.end());
        for (std::uint64_t previous = sorted[0]; std::uint64_t const time : sorted) {
          std::memcpy(end, &group.key, sizeof group.key);
          end += group.key.text().size();
          *end++ = '\t';
          end = fmt::format_to(print_time(end, time, days), FMT_COMPILE("{}"), time - previous);
          *end++ = '\n';
          previous = time;
        }
      }
      output.write(part, {text.data(), end});
    }
  });
  output.sync();
}

}  // namespace hand_written
