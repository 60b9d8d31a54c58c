// expects: a flag's variable must be
#include <sluice/sluice.hpp>

using namespace sluice;

namespace flag_of_unknown_type {

int main_of_job(int argc, char** argv) {
#ifdef INVALID
  std::vector<std::string> names;
  job_usage const usage{.flags = {{"name", names, "some names"}}};
  return job_main(argc, argv, usage, retain<"line">);
#else
  std::string name;
  job_usage const usage{.flags = {{"name", name, "a name"}}};
  return job_main(argc, argv, usage, retain<"line">);
#endif
}

}  // namespace flag_of_unknown_type
