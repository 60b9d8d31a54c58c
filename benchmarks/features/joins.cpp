// The five joins of db-benchmark, and the stages that sort: joins NAME INPUT... OUTPUT
#include <cstdint>

#include "events.hpp"

using namespace sluice;

namespace {

constexpr auto id1 = field<"id1", int>;
constexpr auto id2 = field<"id2", int>;
constexpr auto id3 = field<"id3", int>;
constexpr auto v2 = field<"v2", double>;

/// `join` makes the stage, given the right side.
auto question(char const* name, auto const& right, auto join) {
  return named_job(name, [=](job const& files) {
    auto const& inputs = files.inputs(2, "LEFT and RIGHT");
    return source(inputs[0], csv<id1, id2, id3, "id4", "id5", "id6", field<"v1", double>>) |
           join(source(inputs[1], right)) | files.sink();
  });
}

auto orders_with_customers(job const& files) {
  constexpr auto id = field<"customer_id", std::int64_t>;
  auto const& inputs = files.inputs(2, "ORDERS and CUSTOMERS");
  return co_group<"customer_id">(source(inputs[0], csv<id, field<"cents", int>>),
                                 source(inputs[1], csv<id, "name">)) |
         files.sink();
}

auto grade_events(job const& files) {
  auto const& inputs = files.inputs(2, "EVENTS and BANDS");
  auto const bands =
      source(inputs[1], csv<field<"low", double>, field<"high", double>, field<"grade", int>>);
  return source(inputs[0], benchmarks::events) |
         cross_join(bands).where("x"_f >= "low"_f && "x"_f < "high"_f) | group_by<"grade"> |
         every<Count> | files.sink();
}

auto count_smaller_values(job const& files) {
  auto const& inputs = files.inputs(2, "LEFT and RIGHT");
  return source(inputs[0], csv<id1, id2, field<"v1", double>>) |
         hash_join<"id2">(source(inputs[1], csv<id2, v2>) | with_prefix<"r_">)
             .where("v1"_f < "r_v2"_f) |
         group_by<"id1"> | every<Count> | files.sink();
}

}  // namespace

int main(int argc, char** argv) {
  // clang-format off
  return job_main(argc, argv,
      question("j1", csv<id1, v2>, hash_join<"id1">),
      question("j2", csv<id2, v2>, hash_join<"id2">),
      question("j3", csv<id2, v2>, [](auto const& right) { return hash_join<"id2">.left(right); }),
      question("j4", csv<"id5", v2>, hash_join<"id5">),
      question("j5", csv<id3, v2>, hash_join<"id3">),
      named_job("co_group", orders_with_customers),
      named_job("residual_join", count_smaller_values),
      named_job("range_join", grade_events),
      benchmarks::on_events("unique", retain<"key", "kind", "id"> | unique<"key", "kind">),
      benchmarks::on_events("sort", sort_by<"x", "id">));
  // clang-format on
}
