#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

auto parse_ratios() { return split<"key", field<"n", optional<int>>, field<"d", int>>(','); }

}  // namespace

TEST_CASE(
    "a filter keeps the rows for which an expression is true, and its errors can be trapped") {
  temporary_directory const directory;
  std::string const excluded = "x";
  auto const pipe = parse_ratios() | filter("key"_f != excluded) | derive<"share">("n"_f / "d"_f) |
                    filter(!("share"_f > 1)) |
                    derive<"key">(if_else("share"_f < 0.5, concatenate("key"_f, "-low"), "high")) |
                    retain<"key", "share">;
  std::string const input = "a,1,4\nx,1,0\nb,,4\nc,1,0\nd,8,4\ne,3,4\n";
  CHECK(run_through(pipe | trap(directory / "trap"), input) == "a-low\t0.25\nhigh\t0.75\n");
  CHECK_THAT(directory.read("trap"), contains("\t4\tin n / d: division by zero\tc,1,0\n"));
  std::string const plan = explain(source(text_tap{input}) | pipe | sink(string_tap{nullptr}));
  CHECK_THAT(plan, contains("filter key != \"x\"") && contains("derive share = n / d"));
}

TEST_CASE("an aggregator's condition is a template argument or a run-time value") {
  temporary_directory const directory;
  int const limit = 2;
  auto const pipe = parse_ratios() | group_by<"key"> |
                    every<as<where<Count, "n"_f >= 1.5_dec && "key"_f != "b">, "large">,
                          where<Sum<"d">, ("n"_f / "d"_f > 1)>> |
                    every<Max<"n">>.where("d"_f < limit) | trap(directory / "trap");
  CHECK(run_through(pipe, "a,2,1\na,9,3\na,,1\nb,5,0\nb,2,2\n") == "a\t2\t4\t2\nb\t0\t\t\n");
  CHECK_THAT(directory.read("trap"), contains("division by zero"));
}

TEST_CASE("enabled_if runs its stages or none") {
  for (bool const is_enabled : {false, true}) {
    auto const pipe =
        parse_ratios() | enabled_if(is_enabled, drop_nulls<"n"> | unique<"key">) | limit(3);
    CHECK(run_through(pipe, "b,,1\nb,1,2\na,2,3\nb,3,4\n") ==
          (is_enabled ? "a\t2\t3\nb\t1\t2\n" : "b\t\t1\nb\t1\t2\na\t2\t3\n"));
  }
}

TEST_CASE("nulls can come last or first in either direction") {
  auto const pipe = split<field<"s", optional<std::string>>, field<"n", optional<int>>>(',') |
                    group_by<nulls_last<"s">, sort_by<nulls_first<desc<"n">>>>;
  CHECK(run_through(pipe, ",1\nb,1\nb,\na,3\nb,2\n") == "a\t3\nb\t\nb\t2\nb\t1\n\t1\n");
  using codec = detail::key_codec<schema<field<"s", optional<std::string>>>,
                                  decltype(sort_by<nulls_last<"s">>)::order>;
  using key_row = row_of<codec::schema>;
  CHECK(std::is_lt(codec::compare(key_row{std::in_place, "z"}, key_row{})));
}

TEST_CASE("a grouping lasts through row stages between its buffers") {
  temporary_directory const directory;
  auto const later = derive<"rate">(("n"_f - "lag"_f) / "d"_f) | filter("rate"_f > 0) |
                     derive<"label">(concatenate("key"_f, "d"_f)) | every<RunningSum<"rate">>;
  auto const flow = source(text_tap{"a,1,1\nb,1,1\na,5,2\na,3,0\na,9,4\nb,1,1\n"}) |
                    parse_ratios() | group_by<"key", sort_by<"n">> | every<Lag<"n">> | later |
                    retain<"label", "running_sum">;
  CHECK(get_output(flow | trap(directory / "trap")) == "a2\t1\na4\t2\n");
  CHECK_THAT(directory.read("trap"),
             contains("within a grouping\t\tin (n - lag) / d: division by zero"));
  CHECK_THAT(explain(flow | sink(string_tap{nullptr})),
             contains("pipeline 2") && !contains("pipeline 3"));
}
