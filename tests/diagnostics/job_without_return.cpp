// expects: must return its flow
#include <sluice/sluice.hpp>

using namespace sluice;

namespace job_without_return {

int main_of_job(int argc, char** argv) {
#ifdef INVALID
  return job_main(argc, argv, [](job const& files) { run(files.source() | files.sink()); });
#else
  return job_main(argc, argv, [](job const& files) { return files.source() | files.sink(); });
#endif
}

}  // namespace job_without_return
