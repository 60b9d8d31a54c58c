// expects: no field "dta" in the arguments of the buffer that reads it. Did you mean "data"?
// in a body
#include <sluice/sluice.hpp>

using namespace sluice;

namespace unknown_argument {

struct Doubled {
  using arguments = fields<"data">;
  using results = schema<field<"twice", std::int64_t>>;
  static void operate(auto group, auto emit) {
#ifdef INVALID
    for (auto row : group) emit(row, 2 * row["dta"_f]);
#else
    for (auto row : group) emit(row, 2 * row["data"_f]);
#endif
  }
};

void job() {
  run(source("in") | split<"key", field<"data", std::int64_t>>(',') | group_by<"key"> |
      every<Doubled> | sink("out"));
}

}  // namespace unknown_argument
