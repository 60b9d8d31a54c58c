// Jobs over JSON Lines: json_lines_totals NAME INPUT OUTPUT
#include <sluice/json_lines.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  auto const total_events = [](job const& files) {
    return files.source(json_lines<"key", field<"n", std::int64_t>, field<"x", double>>) |
           group_by<"key"> | every<Count, Sum<"n">, Average<"x">> | files.sink();
  };
  auto const total_items = [](job const& files) {
    return files.source(json_lines<"items">) | unnest<"items", "sku", field<"quantity", int>> |
           group_by<"sku"> | every<Sum<"quantity">> | files.sink();
  };
  auto const copy_baskets = [](job const& files) {
    return files.source(json_lines<field<"user.id", int>, "user.name", field<"items", raw_json>>) |
           filter("user.id"_f % 2 == 0) | files.sink(json_lines<>({.nested = true}));
  };
  return job_main(argc, argv, named_job("totals", total_events), named_job("unnest", total_items),
                  named_job("round_trip", copy_baskets));
}
