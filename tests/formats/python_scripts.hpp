#pragma once

#include "support.hpp"

namespace testing {

/// Runs a script of tests/formats, which must succeed, and returns its standard output.
/// `interpreter` names the environment variable that holds the path of Python.
inline std::string run_python(temporary_directory const& directory, std::string const& interpreter,
                              std::string const& arguments) {
  auto const outcome = run_shell(directory, fmt::format("TZ=UTC \"${}\" {}/tests/formats/{}",
                                                        interpreter, SLUICE_SOURCE_DIR, arguments));
  INFO(arguments << '\n' << outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

}  // namespace testing
