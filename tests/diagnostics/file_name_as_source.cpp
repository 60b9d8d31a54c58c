// expects: a file's name inside source(...)
#include <sluice/sluice.hpp>

using namespace sluice;

namespace file_name_as_source {

void job() {
  auto const cut = split<"key", field<"data", std::int64_t>>(',');
#ifdef INVALID
  run("in" | cut | sink("out"));
#else
  run(source("in") | cut | sink("out"));
#endif
}

}  // namespace file_name_as_source
