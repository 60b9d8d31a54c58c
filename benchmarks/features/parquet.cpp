// A grouping over Parquet: parquet_totals EVENTS OUTPUT
#include <sluice/parquet.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  return job_main(argc, argv, [](job const& files) {
    return files.source(parquet<"key", field<"n", std::int64_t>, field<"x", double>>) |
           group_by<"key"> | every<Count, Sum<"n">, Average<"x">> | files.sink();
  });
}
