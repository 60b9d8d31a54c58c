// Hits and bytes for each path and status, from Apache's common or combined log format.
#include <cstdint>
#include <optional>

#include <sluice/regex.hpp>
#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  return job_main(argc, argv, [](job const& files) {
    // clang-format off
    return files.source()
         | regex_parse<"path", field<"status", int>, field<"bytes", std::optional<std::int64_t>>>(
               R"(^\S+ \S+ \S+ \[[^]]+\] "\S+ (\S+)[^"]*" (\d{3}) (\S+))", {.null_values = {"-"}})
         | group_by<"path", "status">
         | every<Count, Sum<"bytes">>
         | files.sink();
    // clang-format on
  });
}
