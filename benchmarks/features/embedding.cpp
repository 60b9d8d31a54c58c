// Jobs whose rows pass through the application's memory: embedding NAME EVENTS OUTPUT
#include <cstdint>
#include <string>

#include <sluice/arrow_stream.hpp>

#include "events.hpp"

using namespace sluice;

namespace {

struct held_event {
  std::string key;
  int kind = 0;
  int n = 0;
  double x = 0;
};

auto read_events(job const& files) {
  return files.source(benchmarks::events) | retain<"key", "kind", "n", "x">;
}

auto write_totals(job const& files) {
  return group_by<"kind"> | every<Count, Sum<"n">> | files.sink();
}

auto sum_in_callback(job const& files) {
  std::int64_t sum = 0;
  for_each_row(read_events(files), [&](auto const& event) { sum += event["n"_f]; });
  return rows<"sum">({sum}) | files.sink();
}

auto sum_in_loop(job const& files) {
  std::int64_t sum = 0;
  for (auto const& event : stream(read_events(files))) sum += event["n"_f];
  return rows<"sum">({sum}) | files.sink();
}

auto total_structs(job const& files) {
  return rows<"key", "kind", "n", "x">(collect<held_event>(read_events(files))) |
         write_totals(files);
}

auto total_arrow_batches(job const& files) {
  ArrowArrayStream batches = to_arrow(read_events(files));
  return from_arrow<field<"kind", int>, field<"n", int>>(&batches) | write_totals(files);
}

}  // namespace

int main(int argc, char** argv) {
  return job_main(argc, argv, named_job("for_each_row", sum_in_callback),
                  named_job("stream", sum_in_loop), named_job("structs", total_structs),
                  named_job("arrow", total_arrow_batches));
}
