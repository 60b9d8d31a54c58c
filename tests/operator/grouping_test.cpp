#include <numeric>
#include <tuple>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

struct event {
  std::string key;
  optional<int> kind;
  int64_t value;
};

/// Keys are short and long, share prefixes, and hold the bytes that the key encoding escapes.
std::vector<event> random_events(random_generator& random, std::size_t count,
                                 std::size_t distinct) {
  std::vector<std::string> keys(distinct);
  for (auto& key : keys) {
    key = random.text({"a", "b", "é", "\1", "\2", "a-long-common-prefix"}, distinct < 99 ? 3 : 9);
  }
  std::vector<event> events(count);
  for (auto& each : events) {
    auto const kind = static_cast<int>(random.between(-1, 2));
    each = {keys[random.below(keys.size())], kind == 2 ? std::nullopt : optional(kind),
            random.between(-9, 9) * (random.below(4) == 0 ? 1'000'000'007 : 1)};
  }
  return events;
}

std::string to_text(optional<int> kind) { return kind ? std::to_string(*kind) : ""; }

std::string format_events(std::vector<event> const& events, char separator) {
  std::string text;
  for (auto const& [key, kind, value] : events) {
    text += fmt::format("{1}{0}{2}{0}{3}\n", separator, key, to_text(kind), value);
  }
  return text;
}

auto parse() { return split<"key", field<"kind", optional<int>>, field<"value", int64_t>>(','); }

/// Has no `merge`, and depends on the order of its rows.
struct Checksum {
  using arguments = fields<"value">;
  using results = schema<field<"checksum", std::uint64_t>>;
  using context = std::uint64_t;

  static context start() { return 1; }
  static void aggregate(context& sum, int64_t value) {
    sum = sum * 31 + static_cast<context>(value);
  }
  static void complete(context sum, auto emit) { emit(sum); }
};

struct Numbered {
  using arguments = fields<>;
  using results = schema<field<"number", int>>;

  static void operate(auto group, auto emit) {
    for (int number = 0; auto row : group) emit(row, number++);
  }
};

std::map<std::string, std::vector<event>> by_key(std::vector<event> const& events) {
  std::map<std::string, std::vector<event>> groups;
  for (auto const& each : events) groups[each.key].push_back(each);
  return groups;
}

int64_t compute_total(std::vector<event> const& events) {
  return std::accumulate(events.begin(), events.end(), int64_t{0},
                         [](int64_t sum, event const& each) { return sum + each.value; });
}

/// Whether the largest input must spill under a small memory budget.
enum class spilling : std::uint8_t { required, optional };

constexpr std::size_t morsel_size_step = is_sanitized ? 19 : 1;

/// Compares a pipe with its naive version: on small inputs at every morsel boundary and with 1, 2
/// and 7 threads, and then on inputs large enough for every size of table and sort, with and
/// without spilling.
void check_against(auto const& pipe, std::function<std::string(std::vector<event>)> const& naive,
                   spilling expected_spilling = spilling::required) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    random_generator random(seed);
    auto const events = random_events(random, 1 + 12 * seed, 5);
    auto const text = format_events(events, ',');
    auto const expected = naive(events);
    for (std::size_t bytes = 1; bytes <= text.size(); bytes += morsel_size_step) {
      for (unsigned const threads : {1U, 2U, 7U}) {
        run_options const options{.threads = threads, .piece_bytes = bytes};
        if (run_through(parse() | pipe, text, options) != expected)
          FAIL(bytes << " bytes\n" << text);
      }
    }
  }
  for (std::size_t const distinct : {3U, 300U, 30'000U}) {
    random_generator random(distinct);
    auto const events = random_events(random, is_sanitized ? 12'000 : 40'000, distinct);
    auto const expected = naive(events);
    for (unsigned const threads : is_sanitized ? std::vector{7U} : std::vector{1U, 2U, 7U}) {
      run_options const options{.threads = threads, .piece_bytes = 30'000};
      CHECK(find_difference(run_through(parse() | pipe, format_events(events, ','), options),
                            expected) == no_difference);
    }
    for (std::size_t const memory : {20'000U, 300'000U}) {
      std::string actual;
      auto const report = run(
          source(text_tap{format_events(events, ',')}) | parse() | pipe | sink(string_tap{&actual}),
          {.threads = 3, .memory = memory, .piece_bytes = 1000});
      CHECK(find_difference(actual, expected) == no_difference);
      if (distinct == 30'000 && expected_spilling == spilling::required)
        CHECK(report.bytes_spilled > 0);
    }
  }
}

}  // namespace

TEST_CASE("hashing by one key equals a std::map") {
  check_against(
      group_by<"key"> |
          every<Count, Sum<"value">, Min<"kind">, as<First<"value">, "a">, as<Last<"kind">, "z">>,
      [](std::vector<event> const& events) {
        std::string text;
        for (auto const& [key, rows] : by_key(events)) {
          optional<int> min_value;
          for (auto const& row : rows) {
            if (row.kind && (!min_value || row.kind < min_value)) min_value = row.kind;
          }
          text += fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", key, rows.size(), compute_total(rows),
                              to_text(min_value), rows.front().value, to_text(rows.back().kind));
        }
        return text;
      });
}

TEST_CASE("hashing by several keys in both directions equals a std::map") {
  check_against(group_by<desc<"key">, "kind"> | every<Sum<"value">>, [](std::vector<event> events) {
    std::map<std::string, std::map<optional<int>, int64_t>, std::greater<>> sums;
    for (auto const& each : events) sums[each.key][each.kind] += each.value;
    events.clear();
    for (auto const& [key, kinds] : sums) {
      for (auto const& [kind, sum] : kinds) events.push_back({key, kind, sum});
    }
    return format_events(events, '\t');
  });
}

TEST_CASE("an aggregator without merge gets rows in sort order, then input order") {
  check_against(group_by<"key", sort_by<desc<"kind">>> | every<Checksum> | every<Last<"value">>,
                [](std::vector<event> events) {
                  std::ranges::stable_sort(events, std::greater<>(), &event::kind);
                  std::string text;
                  for (auto const& [key, rows] : by_key(events)) {
                    auto sum = Checksum::start();
                    for (auto const& row : rows) Checksum::aggregate(sum, row.value);
                    text += fmt::format("{}\t{}\t{}\n", key, sum, rows.back().value);
                  }
                  return text;
                });
}

TEST_CASE("a buffer gets rows sorted by text, with ties in input order") {
  check_against(group_by<"kind", sort_by<"key">> | every<Numbered>, [](std::vector<event> events) {
    std::ranges::stable_sort(events, {}, [](event const& e) { return std::tie(e.kind, e.key); });
    std::map<optional<int>, int> numbers;
    std::string text;
    for (auto const& [key, kind, value] : events) {
      text += fmt::format("{}\t{}\t{}\t{}\n", key, to_text(kind), value, numbers[kind]++);
    }
    return text;
  });
}

TEST_CASE("sort_by alone equals a stable sort") {
  check_against(sort_by<"key", desc<"value">>, [](std::vector<event> events) {
    std::ranges::stable_sort(events, {}, [](event const& e) { return std::pair(e.key, -e.value); });
    return format_events(events, '\t');
  });
}

TEST_CASE("a grouping can follow another, and can have no key") {
  check_against(
      group_by<"value", "kind"> | every<Count> | group_by<> | every<Checksum>,
      [](std::vector<event> const& events) {
        std::map<std::pair<int64_t, optional<int>>, int> distinct;
        for (auto const& each : events) ++distinct[{each.value, each.kind}];
        auto sum = Checksum::start();
        for (auto const& [key, count] : distinct) Checksum::aggregate(sum, key.first);
        return fmt::format("{}\n", sum);
      },
      spilling::optional);
}

TEST_CASE("floats order with null first, the zeros equal and NaN last") {
  auto const numbers = split<field<"x", optional<double>>>(',');
  std::string const text = "nan\n0\n-inf\n\n1.5\n-0.0\n-nan\ninf\n0\n-2\n";
  CHECK(run_through(numbers | sort_by<"x">, text) == "\n-inf\n-2\n0\n-0\n0\n1.5\ninf\nnan\nnan\n");
  CHECK(run_through(numbers | group_by<desc<"x">> | every<Count>, text) ==
        "nan\t2\ninf\t1\n1.5\t1\n0\t3\n-2\t1\n-inf\t1\n\t1\n");
}

TEST_CASE("the radix sort is stable on even, clustered and skewed words") {
  random_generator random(10);
  for (int round = 0; round < 200; ++round) {
    std::vector<std::pair<std::uint64_t, std::size_t>> items(
        random.below(round < 190 ? 300 : 9000));
    for (std::size_t index = 0; auto& item : items) {
      auto const shift = round % 2 == 0 ? random.below(64) : static_cast<std::size_t>(round % 64);
      item = {random.bits() >> shift, index++};
    }
    auto expected = items;
    auto spare = items;
    std::ranges::sort(expected);
    detail::radix_sort(items.data(), spare.data(), items.size(),
                       [](auto item) { return item.first; });
    REQUIRE(items == expected);
  }
}

TEST_CASE("keys that hold NUL keep their order") {
  std::vector const keys{"a\1"s, "a\0b"s, "a"s, "a\0"s, "\0"s, "a\0"s};
  CHECK(get_output(rows(keys) | unique<"line">) == "\0\na\na\0\na\0b\na\1\n"s);
}
