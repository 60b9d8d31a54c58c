// Counts and totals the integers of each key, from lines of `key,integer`.
#include <cstdint>

#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  // clang-format off
  auto const totals = split<"key", field<"data", std::int64_t>>(',')
                    | group_by<"key">
                    | every<Count, Sum<"data">>;
  // clang-format on
  return job_main(argc, argv, totals);
}
