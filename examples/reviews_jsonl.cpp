// Picks the poor reviews out of JSON Lines.
#include <cstdint>

#include <sluice/json_lines.hpp>
#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  return job_main(argc, argv, [](job const& files) {
    // clang-format off
    return files.source(json_lines<field<"id", std::int64_t>, field<"stars", int>, field<"day", date>, "text">)
         | filter("stars"_f <= 2)
         | files.sink(json_lines<"id", "day", "text">);
    // clang-format on
  });
}
