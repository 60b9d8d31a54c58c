#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("the built-in aggregators skip nulls, and give null if all are null") {
  auto const pipe =
      split<"key", field<"x", optional<int>>>(',') | group_by<"key"> |
      every<Count, Sum<"x">, Average<"x">, Min<"x">, Max<"x">, First<"x">, as<Last<"x">, "last">>;
  CHECK(run_through(pipe, "a,\na,4\nb,\na,-1\n") ==
        "a\t3\t3\t1.5\t-1\t4\t\t-1\nb\t1\t\t\t\t\t\t\n");
}

TEST_CASE("a group of all rows exists even when there are none") {
  auto const pipe = split<field<"x", decimal<2>>, "name">(',') | group_by<> |
                    every<Count, Sum<"x">, Average<"x">, Min<"name">, Max<"name">>;
  CHECK(run_through(pipe, "") == "0\t\t\t\t\n");
  CHECK(run_through(pipe, "0.1,pear\n0.2,zoo\n0.45,apple\n", {.piece_bytes = 1}) ==
        "3\t0.75\t0.25\tapple\tzoo\n");
}

TEST_CASE("result types follow the arguments, and are optional only if they can be null") {
  auto const result = collect(rows<"key", "n", "x">({std::tuple{"a", std::int8_t{100}, 1.5F},
                                                     std::tuple{"a", std::int8_t{100}, 2.0F}}) |
                              group_by<"key"> | every<Sum<"n">, Max<"x">>);
  REQUIRE(result.size() == 1);
  auto const [key, sum, max] = result[0];
  STATIC_REQUIRE(std::is_same_v<decltype(sum), int64_t const>);
  STATIC_REQUIRE(std::is_same_v<decltype(max), float const>);
  CHECK(std::tuple(key, sum, max) == std::tuple("a"s, 200, 2.0F));
}

TEST_CASE("an integer sum is exact, and an error only if the total does not fit") {
  auto const pipe = split<"key", field<"x", int64_t>>(',') | group_by<"key"> | every<Sum<"x">>;
  std::string const huge = "a,9223372036854775807\n";
  CHECK(run_through(pipe, huge + huge + "a,-9223372036854775807\n") == "a\t9223372036854775807\n");
  CHECK(get_error([&] { run_through(pipe, huge + "a,1\n"); }) ==
        "in the group key=\"a\": the sum of field \"x\" does not fit in 64 bits");
}

TEST_CASE("floating-point results do not depend on threads or morsels") {
  random_generator random(11);
  std::string text;
  for (int i = 0; i < 5000; ++i) {
    text +=
        fmt::format("{},{}e{}\n", i % 3, random.between(-99999, 99999), random.between(-12, 12));
  }
  auto const pipe =
      split<"key", field<"x", double>>(',') | group_by<"key"> | every<Sum<"x">, Average<"x">>;
  auto const serial = run_through(pipe, text, {.threads = 1});
  for (std::size_t const bytes : {50U, 999U, 20'000U}) {
    CHECK(run_through(pipe, text, {.threads = 7, .memory = 400 * bytes, .piece_bytes = bytes}) ==
          serial);
  }
}

TEST_CASE("Bottom, PopulationVariance and when give their values") {
  auto const grouped = source(text_tap{"a,4,y\na,,y\na,1,n\nb,3,n\na,7,y\na,4,n\n"}) |
                       split<"key", field<"x", optional<int>>, field<"flag", bool>>(',') |
                       group_by<"key">;
  CHECK(get_output(grouped | every<Bottom<3, "x">>) == "a\t1\na\t4\na\t4\nb\t3\n");
  CHECK(get_output(grouped |
                   every<PopulationVariance<"x">, when<Sum<"x">, "flag">, when<Count, "flag">>) ==
        "a\t4.5\t11\t3\nb\t0\t\t0\n");
}
