#include <simdjson.h>

#include "support.hpp"

namespace report_test {
namespace {

using namespace sluice;
using namespace testing;

TEST_CASE("a report prints each operator once, above its inputs") {
  run_report report;
  report.steps = {{.name = "source a", .rows = 5, .elapsed = 2ms},
                  {.name = "filter", .rows = 5, .inputs = {0}},
                  {.name = "hash_join",
                   .rows = 3,
                   .peak_memory = 9999,
                   .bytes_spilled = 30 << 20,
                   .inputs = {1, 0}},
                  {.name = "sink", .rows = 2, .inputs = {2}}};
  CHECK(describe(report).ends_with(R"(
        rows       time    memory   spilled  operator
           2                                 4. sink
           3               9999 B    30 MiB  3. hash_join
           5                                 ├─ 2. filter
           5       2 ms                      │  1. source a
                                             └─ 1, as above
)"));
}

TEST_CASE("the JSON report gives a grouping its memory and its spilled bytes") {
  temporary_directory const directory;
  std::string text;
  for (int key = 0; key < 200'000; ++key) text += fmt::format("{},1\n", key);
  std::string const name = "in \"\xFF";
  directory.write(name, text);
  for (bool const spills : {false, true}) {
    auto const job = run_shell(
        directory,
        fmt::format("sum --stats-json --threads 1 --memory {} '{}' -", spills ? "8M" : "1G", name));
    simdjson::dom::parser parser;
    simdjson::dom::element const report = parser.parse(job.err);
    auto const get_count = [&](char const* path) { return std::uint64_t{report.at_pointer(path)}; };
    CHECK(std::string_view{report.at_pointer("/steps/0/name")} == "source in \"?");
    CHECK(get_count("/steps/1/inputs/0") == 0);
    CHECK(get_count("/steps/1/rows") == 200'000);
    CHECK(get_count("/steps/0/peak_memory") == 0);
    CHECK(get_count("/steps/1/bytes_spilled") == get_count("/bytes_spilled"));
    CHECK((get_count("/bytes_spilled") != 0) == spills);
    // Each group has a key, a count and a sum.
    CHECK(get_count("/steps/1/peak_memory") > (spills ? 1 << 20 : 200'000 * 24));
    CHECK(get_count("/steps/1/peak_memory") < (spills ? 8 << 20 : 200'000 * 200));
  }
}

}  // namespace
}  // namespace report_test
