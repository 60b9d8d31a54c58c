// expects: job_main adds the source and the sink
#include <sluice/sluice.hpp>

using namespace sluice;

namespace job_pipe_with_taps {

int main_of_job(int argc, char** argv) {
  auto const cut = split<"key", field<"data", std::int64_t>>(',');
#ifdef INVALID
  return job_main(argc, argv, source("in") | cut | sink("out"));
#else
  return job_main(argc, argv, cut);
#endif
}

}  // namespace job_pipe_with_taps
