// The cases of Cascading's own tests, on its files, and the TF-IDF job of "Cascading for the
// Impatient".
#include <sluice/regex.hpp>

#include "support.hpp"
#include "up_to.hpp"

using namespace sluice;
using namespace testing;

namespace {

std::ptrdiff_t count_output_rows(auto const& pipe) {
  auto const text = get_output(pipe);
  return std::count(text.begin(), text.end(), '\n');
}

/// A file of `num char`, whose `num` may be null.
template <literal Letter = "char">
auto table(fs::path const& root, std::string const& name) {
  return source(root / (name + ".txt")) | split<field<"num", optional<int>>, Letter>(' ');
}

struct Framed {
  using arguments = fields<"char">;
  using results = schema<"text">;
  static constexpr bool keys_and_results_only = true;

  static void operate(auto group, auto emit) {
    emit("before");
    for (auto [letter] : group) emit(letter);
    emit("after");
  }
};

}  // namespace

TEST_CASE("Cascading's cases on an Apache log") {
  auto const root = find_external_data("cascading");
  if (!root) return;
  auto const log = source(*root / "apache.10.txt", text_line<"line">);
  auto const by_address = log | regex_parse<"ip">("^[^ ]*") | group_by<"ip">;
  CHECK(count_output_rows(by_address | every<Count>) == 8);
  CHECK(count_output_rows(by_address | every<UpTo>(2) | every<as<UpTo, "m">>(3)) == 48);
  CHECK(get_output(log | regex_parse<"method">("\"(\\S+)") | regex_filter<"method">("^POST") |
                   group_by<"method"> | every<Count>) == "POST\t7\n");

  std::string left;
  std::string right;
  run(log | regex_filter<>("^68.*") |
      branch(regex_filter<>(".*46.*") | sink(string_tap{&left}),
             regex_filter<>(".*102.*") | sink(string_tap{&right})));
  CHECK(std::count(left.begin(), left.end(), '\n') == 1);
  CHECK(std::count(right.begin(), right.end(), '\n') == 2);

  temporary_directory const directory;
  auto const report = run(log | filter<>([]() -> bool { throw error("always"); }) |
                          sink(string_tap{&left}) | trap(directory / "trap"));
  CHECK(std::pair(report.rows_written, report.records_trapped) == std::pair(0UL, 10UL));
  CHECK(run(source(*root / "delimited-problematic.txt", delimited<"a", "b">({.separator = ','})) |
            sink(string_tap{&left}) | trap(directory / "other"))
            .records_trapped == 1);
}

TEST_CASE("Cascading's cases of grouping") {
  auto const root = find_external_data("cascading");
  if (!root) return;
  auto const lhs = table(*root, "lhs");
  CHECK(count_output_rows(merge(table(*root, "lower"), table(*root, "upper")) | group_by<"num">) ==
        10);
  CHECK(count_output_rows(source(*root / "lower+upper.txt", delimited<"num", "lower", "upper">) |
                          unpivot<"case", "char", "lower", "upper">) == 10);
  CHECK(count_output_rows(lhs | group_by<"num"> | every<Framed>) == 23);
  CHECK(get_output(lhs | group_by<"num", sort_by<"char">> | every<First<"char">>) ==
        "1\ta\n2\tb\n3\tc\n4\tb\n5\ta\n");
  CHECK(get_output(lhs | group_by<"num", sort_by<desc<"char">>> | every<First<"char">>) ==
        "1\tc\n2\td\n3\tc\n4\td\n5\te\n");
  auto const without_five =
      derive<"part", from<"num">>([](int num) { return num == 5 ? std::nullopt : optional(num); });
  CHECK(get_output(lhs | without_five | group_by<"char"> |
                   every<Count, Sum<"num">, Average<"num">, Min<"num">, Max<"num">,
                         as<Sum<"part">, "part">>) ==
        "a\t2\t6\t3\t1\t5\t1\nb\t4\t12\t3\t1\t5\t7\nc\t4\t10\t2."
        "5\t1\t4\t10\nd\t2\t6\t3\t2\t4\t6\ne\t1\t5\t5\t5\t5\t\n");
  CHECK(get_output(lhs | group_by<> | every<Count>) == "13\n");
  CHECK(get_output(table(*root, "upper") | format_fields<"{} and {}">) ==
        "1 and A\n2 and B\n3 and C\n4 and D\n5 and E\n");
}

TEST_CASE("Cascading's cases of joining") {
  auto const root = find_external_data("cascading");
  if (!root) return;
  CHECK(count_output_rows(co_group<"num">(table(*root, "lhs"), table<"other">(*root, "rhs"))) ==
        37);

  auto const left = table(*root, "lhs-sparse");
  auto const right = table<"other">(*root, "rhs-sparse");
  auto const both_ways = [](auto const& join) {
    return std::pair<std::ptrdiff_t, std::ptrdiff_t>(count_output_rows(join),
                                                     count_output_rows(join.matching_nulls()));
  };
  CHECK(both_ways(co_group<"num">(left, right)) == std::pair(15L, 16L));
  CHECK(both_ways(co_group<"num">.left(left, right)) == std::pair(25L, 25L));
  CHECK(both_ways(co_group<"num">.right(left, right)) == std::pair(18L, 18L));
  CHECK(both_ways(co_group<"num">.outer(left, right)) == std::pair(28L, 27L));

  auto const lower = table(*root, "lower");
  auto const upper = table<"other">(*root, "upper");
  CHECK(get_output(co_group<"num">(or_null(table<"first">(*root, "lower-offset")), upper,
                                   or_null(lower))) ==
        "1\ta\tA\ta\n2\t\tB\tb\n3\t\tC\tc\n4\t\tD\td\n5\tb\tE\te\n5\te\tE\te\n");
  CHECK(count_output_rows(lower | cross_join(upper | rename_field<"num", "number">)) == 25);
  CHECK(count_output_rows(lower | hash_join<"num">(upper)) == 5);
}

TEST_CASE("TF-IDF gives its expected weights") {
  auto const root = find_external_data("impatient");
  if (!root) return;
  temporary_directory const directory;
  auto const job =
      run_shell(directory, fmt::format("tf_idf --trap bad '{0}/rain.txt' '{0}/en.stop' out",
                                       fs::absolute(*root).string()));
  REQUIRE(job.status == 0);
  CHECK_THAT(
      job.err,
      contains("1 record trapped in bad") &&
          contains("line 7: the assertion \"is doc and digits\" fails for doc_id=\"zoink\""));

  auto const weights = directory.read("out");
  CHECK(std::count(weights.begin(), weights.end(), '\n') == 46);
  CHECK_THAT(weights, contains("doc01\tarea\t0.446287\n") && contains("doc02\tair\t0.916291\n"));
  std::map<std::string, int> documents;
  for (auto const& row : collect(source(directory / "out", delimited<"doc", "token", "weight">)))
    ++documents[row["token"_f]];
  CHECK(documents.size() == 31);
  std::erase_if(documents, [](auto const& entry) { return entry.second == 1; });
  CHECK(documents == std::map<std::string, int>{{"rain", 4},
                                                {"shadow", 4},
                                                {"area", 3},
                                                {"dry", 3},
                                                {"mountain", 3},
                                                {"land", 2},
                                                {"lee", 2},
                                                {"leeward", 2}});
  CHECK_THAT(directory.read("out.counts"), contains("rain\t5\n"));
}
