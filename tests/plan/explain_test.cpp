#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("the plan gives each operator's line, as text and as DOT") {
  // clang-format off
  int const line = __LINE__;
  auto const flow = source("a\"b\\", csv<"key", "unused">)
                  | filter<"key">([](auto key) { return key.empty(); })
                  | retain<"key">
                  | sink("out");
  // clang-format on
  CHECK_THAT(explain(flow),
             contains("   converts key\n") &&
                 contains(fmt::format(
                     "2. filter key  [explain_test.cpp:{}]\n   uses key; after 1\n", line + 2)) &&
                 contains(fmt::format("4. sink out  [explain_test.cpp:{}]", line + 4)));
  CHECK_THAT(explain_as_dot(flow),
             contains(R"(1 [label="source a\"b\\\nconverts key)") && contains("  3 -> 4;\n"));
}

TEST_CASE("the plan names each stage as the job spells it") {
  auto const plan = explain(
      source("in", csv<"a", field<"b", std::optional<int>>, field<"c", std::optional<int>>>) |
      convert<field<"a", double>> | round_to<1, "a"> | fill_null<"b">(0) | drop_nulls<"c"> |
      insert<"d">(1) | derive<"e", from<"a", "b">>([](double a, int b) { return a + b; }) |
      sink("out"));
  for (std::string const name : {"convert a", "round_to a", "fill_null b", "drop_nulls c",
                                 "insert d", "derive e from a, b"}) {
    CHECK_THAT(plan, contains(". " + name + "  ["));
  }
}
