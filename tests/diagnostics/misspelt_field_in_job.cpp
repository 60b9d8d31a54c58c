// expects: no field "dta" in every. Did you mean "data"? Fields: key, data
#include <sluice/sluice.hpp>

using namespace sluice;

namespace misspelt_field_in_job {

int main_of_job(int argc, char** argv) {
  auto const cut = split<"key", field<"data", std::int64_t>>(',');
#ifdef INVALID
  return job_main(argc, argv, cut | group_by<"key"> | every<Sum<"dta">>);
#else
  return job_main(argc, argv, cut | group_by<"key"> | every<Sum<"data">>);
#endif
}

}  // namespace misspelt_field_in_job
