// Jobs on other shapes of input and output: inputs NAME INPUT OUTPUT
#include <optional>

#include <sluice/gzip.hpp>
#include <sluice/zstd.hpp>

#include "events.hpp"

using namespace sluice;
using benchmarks::events;

namespace {

auto totals() { return group_by<"kind"> | every<Count, Sum<"n">>; }

auto wide(job const& files) {
  return files.source(csv<"c0", field<"c33", int>, field<"c66", int>, field<"c99", int>>) |
         group_by<"c0"> | every<as<Sum<"c33">, "a">, as<Sum<"c66">, "b">, as<Sum<"c99">, "c">> |
         files.sink();
}

auto nulls(job const& files) {
  return files.source(csv<field<"key", std::optional<std::string_view>>,
                          field<"n", std::optional<int>>, field<"x", std::optional<double>>>) |
         group_by<"key"> | every<Sum<"n">, Average<"x">> | files.sink();
}

auto partitioned(job const& files) {
  return files.source(events) | retain<"kind", "id", "key", "n"> |
         files.sink().partitioned_by<"kind">();
}

auto in_memory(job const& files) {
  return collect(files.source(events) | retain<"key", "kind", "n", "x">);
}

}  // namespace

int main(int argc, char** argv) {
  // clang-format off
  return job_main(argc, argv,
      benchmarks::on_events("totals", totals()),
      benchmarks::on_events("copy", retain<"id", "key", "n", "word">),
      named_job("wide", wide),
      named_job("other_columns", [](job const& files) { return files.source(csv<field<"n", int>, other_columns>) | filter("n"_f > 2500) | files.sink(csv<>); }),
      named_job("nulls", nulls),
      named_job("partitioned", partitioned),
      named_job("collect", [](job const& files) { return rows<"size">({in_memory(files).size()}) | files.sink(); }),
      named_job("rows", [](job const& files) { return rows(in_memory(files)) | totals() | files.sink(); }));
  // clang-format on
}
