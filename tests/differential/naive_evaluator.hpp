#pragma once

// Stages over rows of `key` and `value`, each as a pipe and as the obvious code that it must equal.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "support.hpp"

namespace naive {

using number = std::optional<std::int64_t>;

/// A row or, if `error` is not empty, the row error at that position in the list.
struct event {
  number key{};
  number value{};
  std::string error{};

  [[nodiscard]] bool is_row() const { return error.empty(); }
};
using row_list = std::vector<event>;

struct parameters {
  std::vector<std::pair<number, std::int64_t>> right_rows;
  std::size_t row_limit;
  std::int64_t rejected_divisor;
};

/// Replaces each row with `get_events(row)`.
row_list map_rows(row_list const& input, auto get_events) {
  row_list output;
  for (event const& each : input)
    output.append_range(each.is_row() ? get_events(each) : row_list{each});
  return output;
}

/// Replaces each key's rows with `get_events(rows)`. All errors of the input come first.
row_list map_groups(row_list const& input, auto get_events) {
  row_list output;
  std::map<number, row_list> groups;
  for (event const& each : input) (each.is_row() ? groups[each.key] : output).push_back(each);
  for (auto const& [key, group] : groups) output.append_range(get_events(group));
  return output;
}

struct keep_odd {
  static auto get_pipe(parameters const& /*given*/) {
    return sluice::filter<"value">([](std::int64_t value) { return value % 2 != 0; });
  }
  static row_list evaluate(row_list const& input, parameters const& /*given*/) {
    return map_rows(input, [](event const& row) {
      return row.value && *row.value % 2 != 0 ? row_list{row} : row_list{};
    });
  }
};

/// Throws for some values, and increments the others.
struct reject_some {
  static auto get_pipe(parameters const& given) {
    return sluice::derive<"value">([divisor = given.rejected_divisor](std::int64_t value) {
      if (value % divisor == 0) throw std::range_error(fmt::format("badvalue{}", value));
      return value + 1;
    });
  }
  static row_list evaluate(row_list const& input, parameters const& given) {
    return map_rows(input, [&](event const& row) {
      if (!row.value) return row_list{row};
      if (*row.value % given.rejected_divisor == 0)
        return row_list{{.error = fmt::format("badvalue{}", *row.value)}};
      return row_list{{row.key, *row.value + 1}};
    });
  }
};

struct first_rows {
  static auto get_pipe(parameters const& given) { return sluice::limit(given.row_limit); }
  static row_list evaluate(row_list const& input, parameters const& given) {
    row_list output;
    for (std::size_t row_count = 0; event const& each : input) {
      output.push_back(each);
      if (each.is_row() && ++row_count == given.row_limit) break;
    }
    return output;
  }
};

/// Adds each matching right row's number to the value.
template <bool KeepsUnmatched>
row_list join_rows(row_list const& input, parameters const& given) {
  std::multimap const right(given.right_rows.begin(), given.right_rows.end());
  return map_rows(input, [&](event const& row) {
    row_list matches;
    for (auto [match, end] = right.equal_range(row.key); row.key && match != end; ++match)
      matches.push_back({row.key, row.value ? number(*row.value + match->second) : std::nullopt});
    if (KeepsUnmatched && matches.empty()) matches.push_back({row.key, std::nullopt});
    return matches;
  });
}

inline auto get_right_side(parameters const& given) {
  return sluice::rows<"key", "extra">(given.right_rows);
}

inline auto add_extra() {
  return sluice::derive<"value", sluice::from<"value", "extra">>(
             [](std::int64_t value, std::int64_t extra) { return value + extra; }) |
         sluice::retain<"key", "value">;
}

struct inner_hash_join {
  static auto get_pipe(parameters const& given) {
    return sluice::hash_join<"key">(get_right_side(given)) | add_extra();
  }
  static row_list evaluate(row_list const& input, parameters const& given) {
    return join_rows<false>(input, given);
  }
};

struct left_sort_join {
  static auto get_pipe(parameters const& given) {
    return sluice::co_group<"key">.left(sluice::same_rows, get_right_side(given)) | add_extra();
  }
  static row_list evaluate(row_list const& input, parameters const& given) {
    return map_groups(input, [&](row_list const& group) { return join_rows<true>(group, given); });
  }
};

struct sum_by_key {
  static auto get_pipe(parameters const& /*given*/) {
    return sluice::group_by<"key"> | sluice::every<sluice::as<sluice::Sum<"value">, "value">>;
  }
  static row_list evaluate(row_list const& input, parameters const& /*given*/) {
    return map_groups(input, [](row_list const& group) {
      number sum;
      for (event const& row : group) {
        if (row.value) sum = sum.value_or(0) + *row.value;
      }
      return row_list{{group[0].key, sum}};
    });
  }
};

/// Replaces each value with the next lower one of its key.
struct lag_by_key {
  static auto get_pipe(parameters const& /*given*/) {
    using namespace sluice;
    return group_by<"key", sort_by<"value">> | every<Lag<"value">> | retain<"key", "lag"> |
           rename_field<"lag", "value">;
  }
  static row_list evaluate(row_list const& input, parameters const& /*given*/) {
    return map_groups(input, [](row_list group) {
      std::ranges::sort(group, {}, &event::value);
      for (number previous; event& row : group) std::swap(previous, row.value);
      return group;
    });
  }
};

/// Keeps the rows whose `Field` is below `Bound`, with an expression that the planner may move.
template <sluice::literal Field, std::int64_t Bound>
struct keep_below {
  static auto get_pipe(parameters const& /*given*/) {
    return sluice::filter(sluice::field_tag<Field>{} < Bound);
  }
  static row_list evaluate(row_list const& input, parameters const& /*given*/) {
    return map_rows(input, [](event const& row) {
      return (Field.view() == "key" ? row.key : row.value).value_or(Bound) < Bound ? row_list{row}
                                                                                   : row_list{};
    });
  }
};

/// A right side from text that is much longer than the input, so that the left is read first.
inline auto read_large_right_side(parameters const& given) {
  using namespace sluice;
  std::string text;
  for (auto const& [key, extra] : given.right_rows)
    text += fmt::format("{},{},{:40}\n", key ? std::to_string(*key) : "", extra, 0);
  return source(testing::text_tap{text}) |
         split<field<"key", number>, field<"extra", std::int64_t>, "padding">(',');
}

struct large_hash_join : inner_hash_join {
  static auto get_pipe(parameters const& given) {
    return sluice::hash_join<"key">(read_large_right_side(given)) | add_extra();
  }
};

struct large_semi_join {
  static auto get_pipe(parameters const& given) {
    return sluice::hash_join<"key">.semi(read_large_right_side(given));
  }
  static row_list evaluate(row_list const& input, parameters const& given) {
    std::map const right(given.right_rows.begin(), given.right_rows.end());
    return map_rows(input, [&](event const& row) {
      return row.key && right.contains(row.key) ? row_list{row} : row_list{};
    });
  }
};

struct sort_by_key {
  static auto get_pipe(parameters const& /*given*/) { return sluice::sort_by<"key">; }
  static row_list evaluate(row_list const& input, parameters const& /*given*/) {
    return map_groups(input, std::identity{});
  }
};

template <class... Stages>
struct chain {
  static auto get_pipe(parameters const& given) { return (... | Stages::get_pipe(given)); }
  static row_list evaluate(row_list events, parameters const& given) {
    ((events = Stages::evaluate(events, given)), ...);
    return events;
  }
};

/// A lambda that keeps every row. No rewrite rule looks past it.
struct rule_barrier {
  static auto get_pipe(parameters const& /*given*/) {
    return sluice::filter<>([] { return true; });
  }
  static row_list evaluate(row_list const& input, parameters const& /*given*/) { return input; }
};

/// The same as `chain`, but run as it is written.
template <class... Stages>
using chain_without_rules = chain<chain<rule_barrier, Stages>...>;

}  // namespace naive
