#pragma once

#include <chrono>

#include "tuned.hpp"

namespace hand_written {

inline void require_day(std::string_view text) {
  require(text.size() == 10 && text[4] == '-' && text[7] == '-', "not a day");
  auto const number = [&](std::size_t at, std::size_t size) {
    return static_cast<unsigned>(parse_integer(text.substr(at, size)));
  };
  unsigned const month = number(5, 2);
  unsigned const day = number(8, 2);
  std::chrono::year const year(static_cast<int>(number(0, 4)));
  require(month - 1 < 12 &&
              (day - 1 < 28 ||
               (day < 32 && (year / std::chrono::month(month) / std::chrono::day(day)).ok())),
          "not a day");
}

/// Marks the commas and line ends outside quotes, and checks that each quote opens or closes a
/// cell.
inline std::size_t mark_quoted_block(std::string_view text, block_marks& marks) {
  std::size_t const size = std::min(block_bytes, text.size());
  std::size_t count = 0;
  std::uint64_t faults = 0;
  for (std::uint64_t at = 0, was_inside = 0, was_bound = 1, was_close = 0; at < size; at += 64) {
    auto const [cuts, high] = marks_of(text.data() + at, ',', '\n');
    std::uint64_t const quotes = marks_of(text.data() + at, '"', '"').wanted;
    std::uint64_t inside = quotes;
#pragma GCC unroll 6
    for (int shift = 1; shift < 64; shift *= 2) inside ^= inside << shift;
    inside ^= was_inside;
    std::uint64_t const closes = quotes & ~inside;
    faults |= high | (quotes & inside & ~((cuts | closes) << 1 | was_bound)) |
              ((closes << 1 | was_close) & ~(cuts | quotes));
    was_inside = 0 - (inside >> 63);
    was_bound = (cuts | closes) >> 63;
    was_close = closes >> 63;
    count += append_marks(&marks[count], cuts & ~inside, at);
  }
  while (count > 0 && marks[count - 1] >= size) --count;
  require(faults == 0 && count >= 5, "a record is too long, wrongly quoted or not ASCII");
  return count;
}

/// Copies the cells of poor reviews as they stand, since this input quotes just what it must.
/// Returns their end.
inline char* pick_reviews(std::string_view records, char* out) {
  block_marks marks;  // NOLINT(*-member-init)
  for (std::size_t begin = 0; !records.empty(); records.remove_prefix(std::exchange(begin, 0))) {
    char const* const text = records.data();
    std::size_t const count = mark_quoted_block(records, marks);
    for (std::uint16_t const* cut = marks.data(); cut + 5 <= marks.data() + count;
         begin = cut[4] + 1U, cut += 5) {
      __builtin_prefetch(text + block_bytes + begin);
      require(text[cut[0]] == ',' && text[cut[1]] == ',' && text[cut[2]] == ',' &&
                  text[cut[3]] == ',' && text[cut[4]] == '\n',
              "a record does not have five cells");
      parse_integer({text + begin, text + cut[0]});
      require_day({text + cut[2] + 1, text + cut[3]});
      if (parse_integer({text + cut[1] + 1, text + cut[2]}) > 2) continue;
      std::memcpy(out, text + begin, 16);
      out = std::copy(text + cut[2], text + cut[4] + 1, out + (cut[0] - begin));
    }
  }
  return out;
}

/// Each stretch's count of quotes says whether the next starts inside a cell.
inline void reviews(std::string const& from, std::string const& to) {
  constexpr std::size_t step = 512 << 10;
  input_file const input(from);
  std::string_view const text = input.text();
  require(text.starts_with("id,product,stars,day,text\n"), "another header");
  output_file output(to);
  output.write(0, "id,day,text\n");
  std::atomic<std::size_t> taken = 0;
  std::atomic<std::size_t> chained =
      0;  // Twice the number of stretches counted, plus their parity.
  auto const record_after = [text](std::size_t at, bool is_inside) {
    for (; at < text.size() && (is_inside || text[at] != '\n'); ++at) is_inside ^= text[at] == '"';
    return std::min(at + 1, text.size());
  };
  on_each_thread([&](unsigned /*thread*/) {
    pages<char> const picked(2 * step);
    for (std::size_t part = taken++; part * step < text.size(); part = taken++) {
      std::uint64_t quotes = 0;
      for (std::size_t at = part * step; at < std::min((part + 1) * step, text.size()); at += 64)
        quotes ^= marks_of(&text[at], '"', '"').wanted;
      while (chained / 2 != part) std::this_thread::yield();
      bool const starts_inside = chained % 2 != 0;
      bool const ends_inside = starts_inside != (std::popcount(quotes) % 2 != 0);
      chained = 2 * (part + 1) + (ends_inside ? 1 : 0);
      std::size_t const begin = record_after(part * step, starts_inside);
      output.write(
          part + 1,
          {picked.data(),
           pick_reviews(text.substr(begin, record_after((part + 1) * step, ends_inside) - begin),
                        picked.data())});
    }
  });
  output.sync();
}

}  // namespace hand_written
