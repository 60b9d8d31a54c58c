#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

template <class Error>
std::string describe_error(auto action) {
  try {
    action();
  } catch (Error const& failure) {
    return fmt::format("{}:{} {} {}", fs::path(failure.file()).filename().string(), failure.line(),
                       failure.field(), failure.code().value());
  }
  return "no error";
}

}  // namespace

TEST_CASE("each kind of error has its type, file, line, field and code") {
  temporary_directory const directory;
  auto const run_on = [&](optional<std::string> const& text, char const* output = "out") {
    return [&directory, text, output] {
      run(source(text ? directory.write("in", *text) : directory / "missing",
                 csv<field<"n", int64_t>>) |
          assert_that("is not 7", "n"_f != 7) | derive<"half">("n"_f * 2 / ("n"_f - 1)) |
          sink(directory / output));
    };
  };
  CHECK(describe_error<parse_error>(run_on("n\n2\nx\n")) == "in:3 n 0");
  CHECK(describe_error<parse_error>(run_on("n\n2\n\"3\n")) == "in:3  0");
  CHECK(describe_error<parse_error>(run_on("n,m\n2\n")) == "in:2  0");
  CHECK(describe_error<schema_error>(run_on("m\n2\n")) == "in:0 n 0");
  CHECK(describe_error<assertion_error>(run_on("n\n7\n")) == "in:2 n 0");
  CHECK(describe_error<overflow_error>(run_on("n\n1\n")) == fmt::format("in:2 half {}", EDOM));
  CHECK(describe_error<overflow_error>(run_on("n\n9223372036854775807\n")) ==
        fmt::format("in:2 half {}", ERANGE));
  CHECK(describe_error<io_error>(run_on({})) == fmt::format("missing:0  {}", ENOENT));
  directory.write("old", "");
  CHECK(describe_error<sink_exists_error>(run_on("n\n2\n", "old")) ==
        fmt::format("old:0  {}", EEXIST));
  CHECK(describe_error<overflow_error>([] {
          get_output(rows<"n">({INT64_MAX, INT64_MAX}) | group_by<> | every<Sum<"n">>);
        }) == fmt::format(":0 n {}", ERANGE));
}
