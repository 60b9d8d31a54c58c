#pragma once

#include <fstream>
#include <string>
#include <unordered_map>

#include <range/v3/action/sort.hpp>
#include <range/v3/algorithm/for_each.hpp>
#include <range/v3/range/conversion.hpp>
#include <range/v3/view/chunk_by.hpp>
#include <range/v3/view/filter.hpp>
#include <range/v3/view/getlines.hpp>
#include <range/v3/view/istream.hpp>
#include <range/v3/view/transform.hpp>

#include <sluice/support/fmt.hpp>

#include "plain.hpp"

// The same as range-v3 pipelines. It has no grouping by hash, so `fold_by_key` supplies one.

namespace with_ranges {

namespace views = ranges::views;

template <class Value>
auto fold_by_key(auto pairs, auto add) {
  std::unordered_map<std::string, Value> table;
  ranges::for_each(pairs, [&](auto const& pair) { add(table[pair.first], pair.second); });
  return plain::sorted(table);
}

inline auto pairs_in(std::istream& in, char separator, auto parse) {
  return ranges::getlines(in) | views::transform([=](std::string const& line) {
           auto [key, value] = plain::cut_at(line, separator);
           return std::pair(std::move(key), parse(value));
         });
}

inline void write(std::string const& to, auto&& lines, char const* header = "") {
  std::ofstream out(to);
  out << header;
  for (auto const& line : lines) out << line;
}

inline void sum(std::string const& from, std::string const& to) {
  std::ifstream in(from);
  auto const totals = fold_by_key<std::pair<std::int64_t, std::int64_t>>(
      pairs_in(in, ',', plain::number_in<>),
      [](auto& total, auto data) { total = {total.first + 1, total.second + data}; });
  write(to, totals | views::transform([](auto const& each) {
              return fmt::format("{}\t{}\t{}\n", each.first, each.second.first, each.second.second);
            }));
}

inline void stations(std::string const& from, std::string const& to) {
  std::ifstream in(from);
  auto const totals = fold_by_key<benchmarks::readings>(
      pairs_in(in, ';', plain::number_in<double>),
      [](auto& seen, double degrees) { seen.add(static_cast<int>(std::lround(10 * degrees))); });
  write(to,
        totals | views::transform([](auto const& each) { return each.second.line(each.first); }));
}

inline void time_delta(std::string const& from, std::string const& to) {
  std::ifstream in(from);
  auto const events =
      pairs_in(in, ',', plain::milliseconds_in) | ranges::to_vector | ranges::actions::sort;
  write(to, events | views::chunk_by([](auto const& a, auto const& b) {
              return a.first == b.first;
            }) | views::transform([](auto group) {
              std::string lines;
              for (auto previous = group.front().second; auto const& [key, time] : group)
                lines += plain::gap_line(key, time, time - std::exchange(previous, time));
              return lines;
            }));
}

inline void word_count(std::string const& from, std::string const& to) {
  std::ifstream in(from);
  auto const counts = fold_by_key<std::int64_t>(
      ranges::istream<std::string>(in) |
          views::transform([](std::string const& word) { return std::pair(word, 1); }),
      [](auto& count, int one) { count += one; });
  write(to, counts | views::transform([](auto const& each) {
              return fmt::format("{}\t{}\n", each.first, each.second);
            }));
}

inline void reviews(std::string const& from, std::string const& to) {
  std::ifstream in(from);
  in.ignore(100, '\n');
  write(to, ranges::istream<plain::review>(in) | views::filter([](auto const& each) {
              return each.stars <= 2;
            }) | views::transform(&plain::review::line),
        "id,day,text\n");
}

}  // namespace with_ranges
