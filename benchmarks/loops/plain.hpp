#pragma once

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "plain_parsers.hpp"
#include "readings.hpp"

// The loops that one would write first: one thread, streams and standard containers. They do not
// sync their output.

namespace plain {

template <class Value>
std::map<std::string, Value> sorted(std::unordered_map<std::string, Value>& table) {
  return {std::move_iterator(table.begin()), std::move_iterator(table.end())};
}

inline void sum(std::string const& from, std::string const& to) {
  std::unordered_map<std::string, std::pair<std::int64_t, std::int64_t>> totals;
  std::ifstream in(from);
  for (std::string line; std::getline(in, line);) {
    auto const [key, data] = cut_at(line, ',');
    auto& [count, total] = totals[key];
    ++count;
    total += number_in(data);
  }
  std::ofstream out(to);
  for (auto const& [key, total] : sorted(totals))
    out << key << '\t' << total.first << '\t' << total.second << '\n';
}

inline void stations(std::string const& from, std::string const& to) {
  std::unordered_map<std::string, benchmarks::readings> totals;
  std::ifstream in(from);
  for (std::string line; std::getline(in, line);) {
    auto const [name, degrees] = cut_at(line, ';');
    totals[name].add(static_cast<int>(std::lround(10 * number_in<double>(degrees))));
  }
  std::ofstream out(to);
  for (auto const& [name, seen] : sorted(totals)) out << seen.line(name);
}

inline void time_delta(std::string const& from, std::string const& to) {
  std::unordered_map<std::string, std::vector<std::int64_t>> times;
  std::ifstream in(from);
  for (std::string line; std::getline(in, line);) {
    auto const [key, time] = cut_at(line, ',');
    times[key].push_back(milliseconds_in(time));
  }
  std::ofstream out(to);
  for (auto& [key, own] : sorted(times)) {
    std::sort(own.begin(), own.end());
    for (std::int64_t previous = own[0]; std::int64_t const time : own)
      out << gap_line(key, time, time - std::exchange(previous, time));
  }
}

inline void word_count(std::string const& from, std::string const& to) {
  std::unordered_map<std::string, std::int64_t> counts;
  std::ifstream in(from);
  for (std::string word; in >> word;) ++counts[word];
  std::ofstream out(to);
  for (auto const& [word, count] : sorted(counts)) out << word << '\t' << count << '\n';
}

inline void reviews(std::string const& from, std::string const& to) {
  std::ifstream in(from);
  std::ofstream out(to);
  in.ignore(100, '\n');
  out << "id,day,text\n";
  for (review next; in >> next;) {
    if (next.stars <= 2) out << next.line();
  }
}

}  // namespace plain
