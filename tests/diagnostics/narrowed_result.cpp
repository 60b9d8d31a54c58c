// expects: a value of type double does not fit the field "twice" (std::int64_t) in Doubled
// in a body
#include <sluice/sluice.hpp>

using namespace sluice;

namespace narrowed_result {

struct Doubled {
  using arguments = fields<"data">;
  using results = schema<field<"twice", std::int64_t>>;
  static void operate(auto group, auto emit) {
    for (auto row : group) emit(row, 2 * row["data"_f]);
  }
};

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | group_by<"key"> | every<on<Doubled, "ratio">> | sink("out"));
#else
  run(input | group_by<"key"> | every<Doubled> | sink("out"));
#endif
}

}  // namespace narrowed_result
