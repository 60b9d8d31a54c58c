#include <ranges>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

auto read_sales(std::string text) {
  return source(text_tap{std::move(text)},
                delimited<"name", field<"n", optional<int>>, field<"id", int>>);
}

struct version_number {
  int major;
  auto operator<=>(version_number const&) const = default;
};

/// The operators of a flow, in order.
std::string list_operators(auto const& pipe) {
  std::string names;
  std::istringstream lines(explain(pipe | sink(string_tap{nullptr})));
  for (std::string line; std::getline(lines, line);) {
    if (detail::is_digit(line[0]))
      names += line.substr(line.find(' ') + 1, line.find("  [") - line.find(' ') - 1) + "; ";
  }
  return names;
}

}  // namespace

template <>
struct sluice::value_traits<version_number> {
  static void print(version_number value, text_buffer& out) {
    value_traits<int>::print(value.major, out);
  }
};

TEST_CASE("a top-N selection equals a sort and a limit, in memory that follows the result") {
  random_generator random(20);
  std::string text;
  for (int id = 0; id < 6000; ++id)  // Each row beats most before it.
    text += fmt::format("{}\t{}\t{}\n", random.text({"a", "a-long-common-prefix"}, 2),
                        random.below(50) == 0 ? "" : std::to_string(id / 40), id);
  auto const sorted = read_sales(text) | sort_by<desc<"n">, "name">;
  std::string const all = get_output(sorted);
  for (std::uint64_t const count :
       {std::uint64_t{0}, std::uint64_t{1}, std::uint64_t{77}, std::uint64_t{3000}, UINT64_MAX}) {
    std::string expected;
    std::istringstream lines(all);
    std::string line;
    for (std::uint64_t i = 0; i < count && std::getline(lines, line); ++i) expected += line + '\n';
    std::string actual;
    auto const report =
        run(sorted | retain<"name", "n", "id"> | limit(count) | sink(string_tap{&actual}),
            {.threads = 3, .memory = 600'000, .piece_bytes = 1000});
    CHECK(find_difference(actual, expected) == no_difference);
    CHECK((report.bytes_spilled == 0) == (count < 100));
  }
  CHECK_THAT(list_operators(sorted | limit(5)), contains("top 5 by n, name; sort_by"));
}

TEST_CASE("a filter that cannot fail moves before sorts and joins, and gives the same rows") {
  auto const left = read_sales("a\t1\t1\nb\t\t2\nc\t3\t2\nd\t4\t3\ne\t5\t4\n");
  auto const right = left | with_prefix<"r_">;
  auto const test = filter("n"_f > 1 && ("r_name"_f != "c" && "name"_f != "r_name"_f));
  auto const inner = left | hash_join<"id">(right) | sort_by<desc<"name">>;
  CHECK(get_output(inner | test) == "c\t3\t2\tb\t\n");
  CHECK_THAT(
      list_operators(inner | test),
      contains("filter n > 1 in the scan; source") &&
          contains(
              "filter r_name != \"c\"; hash_join (inner) on id; filter name != r_name; sort_by"));

  // A null from a missing match must still reach the filter.
  auto const outer = co_group<"id">.left(left, right | limit(2));
  auto const unmatched = filter(is_null("r_name"_f) && "n"_f < 5);
  CHECK(get_output(outer | unmatched) == "3\td\t4\t\t\n");
  CHECK_THAT(list_operators(outer | unmatched),
             contains("filter n < 5 in the scan; source") &&
                 contains("co_group on id; filter is_null(r_name)"));
}

TEST_CASE("a filter stays where moving it would change errors or another side's rows") {
  auto const sales = read_sales("");
  CHECK_THAT(list_operators(sales | sort_by<"n"> | filter("n"_f / "id"_f > 1)),
             contains("sort_by n; filter"));
  CHECK_THAT(list_operators(sales | hash_join<"id">.semi(same_rows) | filter("n"_f > 1)),
             contains("on id; filter"));
  auto const versions =
      sales | derive<"version", from<"id">>([](int id) { return version_number{id}; });
  CHECK_THAT(list_operators(versions | hash_join<"id">.semi(sales) |
                            filter("version"_f > "version"_f) | retain<"id">),
             contains("on id; filter"));
}

TEST_CASE("a distinct count of all rows is a grouping, and skips nulls") {
  auto const count = group_by<> | every<as<CountDistinct<"name", "n">, "pairs">> | retain<"pairs">;
  CHECK(get_output(read_sales("a\t1\t1\nb\t\t2\na\t1\t3\nb\t1\t4\n") | count) == "2\n");
  CHECK(get_output(read_sales("") | count) == "0\n");
  CHECK_THAT(list_operators(read_sales("") | count), contains("unique name, n; group_by nothing"));
}

TEST_CASE("a filter in the scan converts other fields only for the rows that pass") {
  // Few or many rows are dropped, so that a batch marks them or is compacted.
  int const min_n = GENERATE(2, 50);
  random_generator random(7);
  std::string text = "name,n,id,note\n";
  std::string expected;
  std::vector<std::string> bad_lines;
  for (int line = 2; line < 1500; ++line) {
    int const n = static_cast<int>(random.below(100));
    bool const has_bad_n = random.below(200) == 0;
    bool const has_bad_id = random.below(20) == 0;
    std::string const name = random.below(3) == 0 ? "b" : R"("a,""a")";
    std::string const record =
        fmt::format("{},{},{},x{}\n", name, has_bad_n ? "?" : std::to_string(n),
                    has_bad_id ? "?" : std::to_string(line), line);
    text += record;
    bool const passes = n >= min_n && name != "b";
    if (has_bad_n || (passes && has_bad_id)) {
      bad_lines.push_back(std::to_string(line));
    } else if (passes) {
      expected += record;
    }
  }
  auto const kept =
      source(text_tap{text},
             csv<"name", field<"n", optional<int>>, field<"id", int>, other_columns>) |
      filter("n"_f >= min_n) | filter("name"_f != "b");
  temporary_directory const directory;
  std::string actual;
  run(kept | sink(string_tap{&actual}, csv<>) | trap(directory / "trap"),
      {.threads = 2, .piece_bytes = 9000});
  CHECK(find_difference(actual, "name,n,id,note\n" + expected) == no_difference);
  std::vector<std::string> trapped_lines;
  std::istringstream table(directory.read("trap"));
  for (std::string entry; std::getline(table, entry);)
    trapped_lines.emplace_back(detail::split_at_separators(entry, "\t").at(1));
  CHECK(std::vector(trapped_lines.begin() + 1, trapped_lines.end()) == bad_lines);
}

TEST_CASE("a filter on a grouping's keys moves before it, and one on its results stays") {
  auto const totals = read_sales("a\t1\t1\nb\t2\t2\na\t3\t3\nc\t1\t4\n") | group_by<"name"> |
                      every<Sum<"n">> | retain<"sum", "name"> |
                      filter("sum"_f > 1 && "name"_f != "b");
  CHECK(get_output(totals) == "4\ta\n");
  CHECK_THAT(list_operators(totals), contains("filter name != \"b\" in the scan; group_by") &&
                                         contains("filter sum > 1; retain"));
}

TEST_CASE("FirstRows keeps few rows of each group as they come") {
  // With many keys, dropping rows does not help, and they spill.
  std::size_t const key_count = GENERATE(20UZ, 4000UZ);
  random_generator random(key_count);
  std::string text;
  std::map<std::string, std::multimap<int64_t, int, std::greater<>>> groups;
  for (int id = 0; id < 9000; ++id) {
    std::string const name =
        fmt::format("a key that is too long to be packed {}", random.below(key_count));
    int64_t const n = random.between(0, 99);
    text += fmt::format("{}\t{}\t{}\n", name, n, id);
    groups[name].emplace(n, id);
  }
  std::string expected;
  for (auto const& [name, group] : groups) {
    for (auto const& [n, id] : group | std::views::take(3))
      expected += fmt::format("{}\t{}\t{}\n", name, n, id);
  }
  auto const first = read_sales(text) | group_by<"name", sort_by<desc<"n">>> | every<FirstRows>(3);
  std::string actual;
  auto const report = run(first | sink(string_tap{&actual}),
                          {.threads = 2, .memory = 400'000, .piece_bytes = 1000});
  CHECK(find_difference(actual, expected) == no_difference);
  CHECK((report.bytes_spilled == 0) == (key_count == 20));
  CHECK_THAT(list_operators(first), contains("of the top 3 in each group"));
}
