// A job for each built-in aggregator: aggregators NAME EVENTS OUTPUT
#include "events.hpp"

using namespace sluice;

namespace {

auto by_key(char const* name, auto const& stage) {
  return benchmarks::on_events(name, group_by<"key"> | stage);
}

}  // namespace

int main(int argc, char** argv) {
  // clang-format off
  return job_main(argc, argv,
      by_key("count", every<Count>),
      by_key("count_values", every<CountValues<"word">>),
      by_key("float_sum", every<Sum<"x">>),
      by_key("average", every<Average<"n">>),
      by_key("min_max", every<Min<"x">, Max<"word">>),
      by_key("first_last", every<First<"n">, Last<"word">>),
      by_key("count_distinct", every<CountDistinct<"word">>),
      by_key("variance", every<Variance<"x">>),
      by_key("correlation", every<Correlation<"n", "x">>),
      by_key("quantile", every<Quantile<"x", 0.95>>),
      by_key("value_at_max", every<ValueAtMax<"word", "time">>),
      by_key("top", every<Top<3, "n">>),
      by_key("concatenate", every<Concatenate<"word">>),
      by_key("distinct_pairs", every<CountDistinct<"kind", "word">>),
      benchmarks::on_events("approximate_distinct", group_by<"kind"> | every<ApproximateCountDistinct<"key">>),
      benchmarks::on_events("approximate_quantile", group_by<"kind"> | every<ApproximateQuantile<"x", 0.95>>),
      benchmarks::on_events("no_key", group_by<> | every<Sum<"n">, Median<"x">, CountDistinct<"key">>));
  // clang-format on
}
