// Picks the poor reviews out of Parquet files.
#include <cstdint>

#include <sluice/parquet.hpp>
#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  return job_main(argc, argv, [](job const& files) {
    // clang-format off
    return files.source(parquet<field<"id", std::int64_t>, field<"stars", int>, field<"day", date>, "text">)
         | filter("stars"_f <= 2)
         | files.sink(parquet<"id", "day", "text">);
    // clang-format on
  });
}
