// Everyday jobs, each written the obvious way: everyday NAME INPUT... OUTPUT
#include <cstdint>

#include <sluice/gzip.hpp>
#include <sluice/json_lines.hpp>
#include <sluice/zstd.hpp>

using namespace sluice;

namespace {

constexpr auto customer_id = field<"customer_id", std::int64_t>;
constexpr auto order_table =
    csv<field<"order_id", std::int64_t>, customer_id, field<"cents", std::int64_t>>;
constexpr auto customer_table = csv<customer_id, "name", "country">;
constexpr auto measurement_table = csv<"id1", field<"v1", int>, field<"v3", double>>;

constexpr auto review_table =
    csv<field<"id", std::int64_t>, field<"stars", int>, field<"day", date>, "text">;
constexpr auto id_table = csv<"id1", field<"id4", int>, field<"id5", int>, field<"id6", int>>;

auto make_job(char const* name, auto const& scheme, auto const& pipe) {
  return named_job(name,
                   [=](job const& files) { return files.source(scheme) | pipe | files.sink(); });
}

auto join_large_right(job const& files) {
  auto const& inputs = files.inputs(2, "ORDERS and CUSTOMERS");
  return source(inputs[1], customer_table) | filter("name"_f < "c") |
         hash_join<"customer_id">(source(inputs[0], order_table)) | group_by<"country"> |
         every<Count, Sum<"cents">> | files.sink();
}

auto filter_after_join(job const& files) {
  auto const& inputs = files.inputs(2, "ORDERS and CUSTOMERS");
  return co_group<"customer_id">(source(inputs[0], order_table),
                                 source(inputs[1], customer_table)) |
         filter("cents"_f > 9990) | discard<"country"> | files.sink();
}

auto count_small_customers(job const& files) {
  auto const& inputs = files.inputs(2, "ORDERS and CUSTOMERS");
  return source(inputs[1], customer_table) |
         hash_join<"customer_id">.anti(source(inputs[0], order_table) | filter("cents"_f > 9000)) |
         group_by<"country"> | every<Count> | files.sink();
}

}  // namespace

int main(int argc, char** argv) {
  // clang-format off
  return job_main(argc, argv,
      make_job("top_n", order_table, sort_by<desc<"cents">, "order_id"> | limit(10)),
      make_job("late_limit", order_table, filter("cents"_f == 7777) | limit(1'000'000)),
      make_job("global_distinct", order_table, group_by<> | every<CountDistinct<"customer_id">>),
      make_job("global_median", measurement_table, group_by<> | every<Median<"v3">>),
      make_job("global_window", order_table,
               group_by<sort_by<"order_id">> | every<RunningSum<"cents">> | retain<"order_id", "running_sum">),
      named_job("large_right", join_large_right),
      named_job("late_filter", filter_after_join),
      make_job("compressed", measurement_table, group_by<"id1"> | every<Sum<"v1">>),
      make_job("json", json_lines<"product", field<"stars", int>>, group_by<"product"> | every<Count, Sum<"stars">>),
      make_job("latest_order", order_table, group_by<"customer_id", sort_by<desc<"order_id">>> | every<FirstRows>(1)),
      make_job("above_average", order_table,
               cross_join(group_by<> | every<Average<"cents">>) | filter("cents"_f > "average"_f) | group_by<> | every<Count, Sum<"cents">>),
      named_job("small_customers", count_small_customers),
      make_job("monthly_rating", review_table,
               derive<"month">(cut_to<calendar::month>("day"_f)) | group_by<"month"> | every<Count, Average<"stars">>),
      make_job("text_search", review_table, filter(contains("text"_f, "qas") && "stars"_f == 5) | group_by<"day"> | every<Count>),
      make_job("histogram", order_table, derive<"bucket">(quotient("cents"_f, 100)) | group_by<"bucket"> | every<Count>),
      make_job("best_customers", order_table,
               group_by<"customer_id"> | every<Sum<"cents">> | sort_by<desc<"sum">, "customer_id"> | limit(100)),
      make_job("distinct_rows", id_table, retain<"id1", "id4", "id5"> | unique<>),
      make_job("sort_by_name", customer_table, sort_by<"name", "customer_id">),
      make_job("distinct_per_group", id_table, group_by<"id1"> | every<CountDistinct<"id6">>));
  // clang-format on
}
