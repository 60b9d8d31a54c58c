// The strategies that joins and groupings choose as they run, and what those hold and spill.
#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// `row_count` rows of `key` and `n`, where `n` counts from 0 and `key` is `n % key_count`.
auto read_cyclic_keys(int row_count, int key_count) {
  std::string text;
  for (int n = 0; n < row_count; ++n) text += fmt::format("{}\t{}\n", n % key_count, n);
  return source(text_tap{text}, delimited<field<"key", int>, field<"n", int64_t>>);
}

/// The output of a join's row count and sum, and the bytes that it spills under a small budget.
std::pair<std::string, std::uint64_t> join_cyclic_keys(int left_count, int right_count,
                                                       int key_count) {
  std::string output;
  auto const report =
      run(read_cyclic_keys(left_count, key_count) |
              hash_join<"key">(read_cyclic_keys(right_count, key_count) | with_prefix<"r_">) |
              group_by<> | every<Count, Sum<"r_n">> | sink(string_tap{&output}),
          {.threads = 2, .memory = 200'000, .piece_bytes = 1000});
  return {output, report.bytes_spilled};
}

}  // namespace

TEST_CASE("a join's table follows its left side where that is the smaller") {
  CHECK(join_cyclic_keys(10, 30'000, 10'000) == std::pair("30\t300135\n"s, std::uint64_t{0}));
}

TEST_CASE("a many-to-many join that spills does not spill its output") {
  auto const [output, bytes_spilled] = join_cyclic_keys(200, 8000, 2);
  CHECK(output == "800000\t3199600000\n");
  CHECK(bytes_spilled > 0);
  CHECK(bytes_spilled < 2'000'000);  // Each output row would take more than 20 bytes.
}

TEST_CASE("a join that spills restores no order that an aggregate would ignore") {
  auto const [output, bytes_spilled] = join_cyclic_keys(10'000, 10'000, 500);
  CHECK(output == "200000\t999900000\n");
  CHECK(bytes_spilled > 0);
  CHECK(bytes_spilled < 1'000'000);  // Each output row would take more than 20 bytes.
}

TEST_CASE("workers share a quantile and a distinct count of all rows, which may spill") {
  auto const [row_count, key_count] =
      GENERATE(table<int, int>({{0, 1}, {70'002, 2}, {70'002, 70'002}, {3002, 1501}}));
  auto const ranks = read_cyclic_keys(row_count, key_count) | group_by<> |
                     every<Median<"key">, CountDistinct<"key">>;
  std::string const expected = row_count == 0
                                   ? "\t0\n"
                                   : fmt::format("{}{}\t{}\n", (key_count - 1) / 2,
                                                 key_count % 2 == 0 ? ".5" : "", key_count);
  CHECK(get_output(ranks, {.threads = 3, .piece_bytes = 2000}) == expected);
  if (row_count == 70'002)
    CHECK(get_spilled_output(ranks, {.threads = 2, .memory = 200'000, .piece_bytes = 1000}) ==
          expected);
}

TEST_CASE("a join with a small result of its own rows holds those rows, and sorts nothing") {
  auto const with_total = read_cyclic_keys(5000, 7) | cross_join(group_by<> | every<Sum<"n">>);
  std::string expected;
  for (int n = 0; n < 5000; ++n) expected += fmt::format("{}\t{}\t12497500\n", n % 7, n);
  // The rows take 60 kB, where a sort-merge join would take over a megabyte.
  std::string actual;
  CHECK(run(with_total | sink(string_tap{&actual}),
            {.threads = 2, .memory = 1'000'000, .piece_bytes = 4000})
            .bytes_spilled == 0);
  CHECK(find_difference(actual, expected) == no_difference);
  CHECK(find_difference(
            get_spilled_output(with_total, {.threads = 2, .memory = 30'000, .piece_bytes = 256}),
            expected) == no_difference);
}

TEST_CASE("a running sum of all rows is the same in slices as in one piece") {
  auto const sums = read_cyclic_keys(5000, 7) | group_by<sort_by<desc<"key">>> |
                    every<RunningSum<"n">> | retain<"running_sum">;
  std::string expected;
  for (int64_t sum = 0, key = 6; key >= 0; --key) {
    for (int64_t n = key; n < 5000; n += 7) expected += fmt::format("{}\n", sum += n);
  }
  CHECK(find_difference(get_output(sums, {.threads = 4, .piece_bytes = 640}), expected) ==
        no_difference);
  CHECK(find_difference(
            get_spilled_output(sums, {.threads = 2, .memory = 30'000, .piece_bytes = 256}),
            expected) == no_difference);
}

TEST_CASE("workers that share many keys aggregate them in partitions, which may spill") {
  std::size_t const memory = GENERATE(0UZ, 2'000'000UZ);
  random_generator random(9);
  std::string text;
  std::map<std::string, int64_t> sums;
  for (int n = 0; n < 50'000; ++n) {
    std::size_t const number = random.below(20'000);
    std::string const key =
        fmt::format("{}{}", number % 9 == 0 ? "a key that is too long to be packed" : "", number);
    text += fmt::format("{}\t{}\n", key, n);
    sums[key] += n;
  }
  std::string expected;
  for (auto const& [key, sum] : sums) expected += fmt::format("{}\t{}\n", key, sum);
  auto const totals =
      source(text_tap{text}, delimited<"key", field<"n", int>>) | group_by<"key"> | every<Sum<"n">>;
  run_options const options{.threads = 3, .memory = memory, .piece_bytes = 1500};
  CHECK(find_difference(
            memory == 0 ? get_output(totals, options) : get_spilled_output(totals, options),
            expected) == no_difference);
}
