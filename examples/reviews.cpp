// Picks the poor reviews out of a CSV export whose text has commas, quotes and line ends.
#include <cstdint>

#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  return job_main(argc, argv, [](job const& files) {
    // clang-format off
    return files.source(csv<field<"id", std::int64_t>, field<"stars", int>, field<"day", date>, "text">)
         | filter("stars"_f <= 2)
         | files.sink(csv<"id", "day", "text">);
    // clang-format on
  });
}
