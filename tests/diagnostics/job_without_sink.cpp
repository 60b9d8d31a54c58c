// expects: needs a flow from a source to a sink
#include <sluice/sluice.hpp>

using namespace sluice;

namespace job_without_sink {

int main_of_job(int argc, char** argv) {
  auto const cut = split<"key", field<"data", std::int64_t>>(',');
#ifdef INVALID
  return job_main(argc, argv, [&](job const& files) { return files.source() | cut; });
#else
  return job_main(argc, argv,
                  [&](job const& files) { return files.source() | cut | files.sink(); });
#endif
}

}  // namespace job_without_sink
