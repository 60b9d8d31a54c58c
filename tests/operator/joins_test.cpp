#include <tuple>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// A key, which may be null, and a value.
using side = std::vector<std::pair<optional<int>, std::string>>;

/// Sides that are empty, small, skewed to one key, or large enough to spill.
side random_side(random_generator& random, char tag, std::size_t size) {
  side rows(size);
  auto const keys = static_cast<int64_t>(size < 50 ? 4 : size);
  for (std::size_t i = 0; auto& [key, value] : rows) {
    auto const draw = random.below(size < 50 ? 5 : 60);
    key = draw == 0 ? std::nullopt
                    : optional(draw == 1 ? 1 : static_cast<int>(random.between(0, keys)));
    value = tag + std::to_string(i++);
  }
  return rows;
}

std::string key_text(optional<int> key) { return key ? std::to_string(*key) : ""; }

run_options small_budget() { return {.threads = 2, .memory = 30'000, .piece_bytes = 256}; }

/// Like `get_output`, and checks that a large `right` side spills under the small budget.
std::string get_join_output(auto const& join, side const& right, run_options const& options) {
  return options.memory != 0 && right.size() > 500 ? get_spilled_output(join, options)
                                                   : get_output(join, options);
}

void for_random_sides(
    std::function<void(side const&, side const&, run_options const&)> const& check) {
  random_generator random(20);
  for (std::size_t const left : {0U, 1U, 12U, 700U}) {
    for (std::size_t const right : {0U, 9U, 900U}) {
      auto const a = random_side(random, 'a', left);
      auto const b = random_side(random, 'b', right);
      check(a, b, {.threads = 1});
      check(a, b, {.threads = 7, .piece_bytes = 256});
      check(a, b, small_budget());
    }
  }
}

/// What the left rows give in their own order: `how` is i, l, s or a.
std::string nested_loops(side const& left, side const& right, char how, bool nulls_match = false) {
  std::string text;
  for (auto const& [key, value] : left) {
    bool found = false;
    for (auto const& [other, extra] : right) {
      if (key != other || (!key && !nulls_match)) continue;
      found = true;
      if (how == 'i' || how == 'l')
        text += fmt::format("{}\t{}\t{}\n", key_text(key), value, extra);
    }
    if (how == 'l' && !found) text += fmt::format("{}\t{}\t\n", key_text(key), value);
    if (how == (found ? 's' : 'a')) text += fmt::format("{}\t{}\n", key_text(key), value);
  }
  return text;
}

std::string full_join(side const& left, side const& right, bool keeps_left, bool keeps_right,
                      bool nulls_match) {
  std::map<optional<int>, std::pair<side, side>> groups;
  for (auto const& row : left) groups[row.first].first.push_back(row);
  for (auto const& row : right) groups[row.first].second.push_back(row);
  std::string text;
  for (auto const& [key, both] : groups) {
    text += nested_loops(both.first, both.second, keeps_left ? 'l' : 'i', nulls_match);
    if (!keeps_right || (!both.first.empty() && (key || nulls_match))) continue;
    for (auto const& row : both.second)
      text += fmt::format("{}\t\t{}\n", key_text(key), row.second);
  }
  return text;
}

struct BothEnds {
  using arguments = sides<fields<"a">, fields<"b">>;
  using results = schema<"first", field<"rights", std::size_t>>;

  static void operate(auto left, auto right, auto emit) {
    emit(left.empty() ? "none" : left.front()["a"_f], right.size());
  }
};

template <class Expected, class... Ts>
constexpr bool has_key_type =
    std::is_same_v<decltype(detail::deduce_key_type<Ts...>()), std::type_identity<Expected>>;

static_assert(has_key_type<int, int, int>);
static_assert(has_key_type<int64_t, int, unsigned>);
static_assert(has_key_type<std::uint64_t, std::uint8_t, std::uint64_t>);
static_assert(has_key_type<wide_decimal<4>, int, decimal<2>, wide_decimal<4>>);
static_assert(has_key_type<void, wide_decimal<2>, decimal<4>>);
static_assert(has_key_type<void, int, double>);
static_assert(has_key_type<void, bool, int>);
static_assert(has_key_type<void, date, timestamp<"yyyy-MM-dd">>);

}  // namespace

TEST_CASE("co_group equals nested loops") {
  for_random_sides([](side const& a, side const& b, run_options const& options) {
    auto const left = rows<"key", "a">(a);
    auto const right = rows<"id", "b">(b) | keyed_by<"id">;
    auto const outer = co_group<"key">.outer(left, right);
    REQUIRE(find_difference(get_join_output(co_group<"key">.right(left, right), b, options),
                            full_join(a, b, false, true, false)) == no_difference);
    REQUIRE(find_difference(get_join_output(co_group<"key">(left, or_null(right)), b, options),
                            full_join(a, b, true, false, false)) == no_difference);
    REQUIRE(find_difference(get_join_output(co_group<"key">(left, right), b, options),
                            full_join(a, b, false, false, false)) == no_difference);
    REQUIRE(find_difference(get_join_output(co_group<"key">.left(left, right), b, options),
                            full_join(a, b, true, false, false)) == no_difference);
    REQUIRE(find_difference(get_join_output(outer, b, options),
                            full_join(a, b, true, true, false)) == no_difference);
    REQUIRE(find_difference(get_join_output(outer.matching_nulls(), b, options),
                            full_join(a, b, true, true, true)) == no_difference);
  });
}

TEST_CASE("hash_join equals nested loops, in memory and spilled") {
  for_random_sides([](side const& a, side const& b, run_options const& options) {
    auto const left = rows<"key", "a">(a);
    auto const right = rows<"key", "b">(b);
    REQUIRE(find_difference(get_join_output(left | hash_join<"key">(right), b, options),
                            nested_loops(a, b, 'i')) == no_difference);
    REQUIRE(find_difference(
                get_join_output(left | hash_join<"key">(right).matching_nulls(), b, options),
                nested_loops(a, b, 'i', true)) == no_difference);
    REQUIRE(find_difference(get_join_output(left | hash_join<"key">.left(right), b, options),
                            nested_loops(a, b, 'l')) == no_difference);
    REQUIRE(find_difference(get_join_output(left | hash_join<"key">.semi(right), b, options),
                            nested_loops(a, b, 's')) == no_difference);
    REQUIRE(find_difference(get_join_output(left | hash_join<"key">.anti(right), b, options),
                            nested_loops(a, b, 'a')) == no_difference);
  });
}

TEST_CASE("keys of different types are neither narrowed nor wrapped, in memory and spilled") {
  date const day = 2024y / 2 / 29;
  std::vector<std::tuple<optional<int>, decimal<1>, date>> const left_rows{
      {-1, 1.5_dec, day},
      {7, 1.5_dec, day},
      {7, 922337203685477580.7_dec, day},
      {std::nullopt, 1.5_dec, day}};
  std::vector<std::tuple<std::uint64_t, decimal<3>, date_as<"dd/MM/yyyy">, std::string>> right_rows{
      {UINT64_MAX, 1.5_dec, day, "wrapped"},
      {(1ULL << 32) + 7, 1.5_dec, day, "narrowed"},
      {7, 1.501_dec, day, "rounded"}};
  for (std::uint64_t i = 0; i < 900; ++i)
    right_rows.emplace_back(i, 1.5_dec, day, fmt::format("b{}", i));

  auto const left = rows<"n", "x", "day">(left_rows);
  auto const right = rows<"n", "x", "day", "b">(right_rows);
  auto const check_output = [](auto const& join, std::string_view expected) {
    CHECK(get_output(join) == expected);
    CHECK(get_spilled_output(join, small_budget()) == expected);
  };
  check_output(left | hash_join<"n", "x", "day">.left(right),
               "-1\t1.5\t2024-02-29\t\n7\t1.5\t2024-02-29\tb7\n"
               "7\t922337203685477580.7\t2024-02-29\t\n\t1.5\t2024-02-29\t\n");
  check_output(co_group<"n", "x", "day">.left(left, right),
               "\t1.500\t2024-02-29\t\n-1\t1.500\t2024-02-29\t\n7\t1.500\t2024-02-29\tb7\n"
               "7\t922337203685477580.700\t2024-02-29\t\n");
}

TEST_CASE("an as-of join compares timestamps of different patterns") {
  timestamp<"yyyy-MM-dd HH:mm"> const noon = std::chrono::sys_days(2024y / 5 / 1) + 12h;
  timestamp<"dd.MM.yyyy HH:mm:ss"> const before = noon - 1s;
  CHECK(get_output(as_of_join<"t">(rows<"t">({noon}),
                                   rows<"u">({before, before + 2s}) | keyed_by<sort_by<"u">>)) ==
        "2024-05-01 12:00\t01.05.2024 11:59:59\n");
  CHECK(get_output(co_group<"t">.outer(rows<"t">({noon}), rows<"t">({before}))) ==
        "01.05.2024 11:59:59\n01.05.2024 12:00:00\n");
}

TEST_CASE("an as-of join equals a search for the latest row") {
  for_random_sides([](side const& a, side const& b, run_options const& options) {
    side sorted = a;
    std::ranges::stable_sort(sorted, {}, &side::value_type::first);
    std::string expected;
    for (auto const& [time, value] : sorted) {
      side::value_type best;
      for (auto const& row : b) {
        if (row.first && row.first <= time && row.first >= best.first) best = row;
      }
      expected += fmt::format("{}\t{}\t{}\n", key_text(time), value, best.second);
    }
    REQUIRE(find_difference(
                get_join_output(as_of_join<"time">(rows<"time", "a">(a), rows<"time", "b">(b)), b,
                                options),
                expected) == no_difference);
  });
}

TEST_CASE("an as-of join with a key searches only that key's rows") {
  auto const trades =
      rows<"symbol", "time">({std::pair{"b", 5}, {"a", 5}, {"a", 1}, {"c", 9}, {"a", 7}});
  auto const quotes = rows<"symbol", "time", "price">({std::tuple{"a", 2, 10},
                                                       {"b", 4, 20},
                                                       {"a", 7, 11},
                                                       {"b", 6, 21},
                                                       {"a", 7, 12},
                                                       {"d", 1, 30}});
  CHECK(get_output(as_of_join<"time", "symbol">(trades, quotes) |
                   retain<"symbol", "time", "price">) ==
        "a\t1\t\na\t5\t10\na\t7\t12\nb\t5\t20\nc\t9\t\n");
}

TEST_CASE("cross_join gives every pair, in the order of the left rows and then the right") {
  auto const numbers = rows<"n">({2, 1});
  CHECK(get_output(numbers | cross_join(rows({"y", "x"}))) == "2\ty\n2\tx\n1\ty\n1\tx\n");
  CHECK(get_output(numbers | cross_join(rows(std::vector<std::string>{}))).empty());
}

TEST_CASE("a buffer over a co_group sees each side's sorted rows") {
  auto const left = rows<"key", "a">({std::pair{1, "x"}, {1, "z"}, {2, "y"}}) |
                    keyed_by<"key", sort_by<desc<"a">>>;
  auto const right = rows<"key", "b">({std::pair{1, 7}, {3, 8}, {3, 9}});
  CHECK(get_output(co_group<"key">.outer(left, right) | every<BothEnds>) ==
        "1\tz\t1\n2\ty\t0\n3\tnone\t2\n");
}

TEST_CASE("branches part and rejoin, and what they share runs once") {
  std::string all;
  std::string shares;
  auto const pairs = source(text_tap{"b,1\na,2\nb,3\n"}) | split<"key", field<"n", int>>(',') |
                     count_if<>("read", [] { return true; });
  auto const twice =
      merge(same_rows, filter<"n">([](int n) { return n > 1; }) | retain<"n", "key">);
  auto const with_total = hash_join<"key">(group_by<"key"> | every<Sum<"n">>);
  auto const report =
      run(pairs | branch(twice | sink(string_tap{&all}), with_total | sink(string_tap{&shares})),
          {.threads = 3, .piece_bytes = 4});
  CHECK(all == "b\t1\na\t2\nb\t3\na\t2\nb\t3\n");
  CHECK(shares == "b\t1\t4\na\t2\t2\nb\t3\t4\n");
  CHECK(report.counters.at("read") == 3);
  CHECK(report.rows_written == 8);
}

TEST_CASE("no sink of a flow is committed if any branch fails") {
  temporary_directory const directory;
  auto const flow = [&](char const* second) {
    return rows({"a"}) |
           branch(sink(directory / "good"),
                  group_by<> | every<AssertGroupSize>(2) | every<Count> | sink(directory / second));
  };
  CHECK(get_error([&] { run(flow("other")); }) ==
        "in the group of all rows: there are 1 rows, and there must be at least 2");
  CHECK_THAT(get_error([&] { run(flow("good")); }), contains("two sinks of the flow write to"));
  CHECK(directory.files().empty());
}
