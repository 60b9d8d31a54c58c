#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/sluice.hpp>
#include <sluice/support/fmt.hpp>

#include "column_guess.hpp"
#include "declaration.hpp"

namespace declare {

/// The words of `created_at`, `user.createdAt` or `CREATED AT`, in lower case.
inline std::vector<std::string> split_words(std::string_view name) {
  auto const is_upper = [](char c) { return detail::lower(c) != c; };
  std::vector<std::string> words;
  for (char previous = ' '; char const c : name) {
    if (detail::is_letter(c)) {
      if (!detail::is_letter(previous) || (is_upper(c) && !is_upper(previous)))
        words.emplace_back();
      words.back() += detail::lower(c);
    }
    previous = c;
  }
  return words;
}

inline bool is_time_name(std::string_view name) {
  static constexpr auto time_words = std::to_array<std::string_view>(
      {"t", "ts", "time", "timestamp", "date", "datetime", "epoch", "unix", "unixtime", "utc", "at",
       "created", "updated", "modified", "expires", "atime", "ctime", "mtime"});
  return std::ranges::any_of(split_words(name), [](std::string_view word) {
    return std::ranges::contains(time_words, word);
  });
}

/// The epoch type in which all integers among `values` are times from 1990 to 2099. Zeros are
/// ignored, since they often stand for no time.
inline std::optional<std::string_view> find_epoch_type(value_list const& values) {
  std::vector<std::int64_t> counts;
  for (std::string const& value : values) {
    if (auto const count = sluice::value_traits<std::int64_t>::parse(value).value_or(0); count != 0)
      counts.push_back(count);
  }
  if (counts.empty() || all_match_pattern(values, "yyyyMMddHH")) return std::nullopt;
  auto const [min_count, max_count] = std::ranges::minmax(counts);
  constexpr std::int64_t start_of_1990 = 631'152'000;
  constexpr std::int64_t start_of_2100 = 4'102'444'800;
  for (std::int64_t units_per_second = 1;
       std::string_view const type :
       {"epoch_seconds", "epoch_milliseconds", "epoch_microseconds", "epoch_nanoseconds"}) {
    if (min_count / units_per_second >= start_of_1990 &&
        max_count / units_per_second < start_of_2100)
      return type;
    units_per_second *= 1000;
  }
  return std::nullopt;
}

/// Names an epoch type in the note of an integer `field` whose name and `values` both suggest one.
inline void add_epoch_hint(declared_field& field, value_list const& values) {
  if (field.type != "std::int64_t" || !is_time_name(field.name)) return;
  if (auto const type = find_epoch_type(values))
    field.note = fmt::format("{}, if it is a time since 1970", *type);
}

}  // namespace declare
