// The One Billion Row Challenge: the least, mean and greatest reading of each station, from lines
// of `name;-12.3`.
#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  // clang-format off
  auto const readings = split<"name", field<"degrees", decimal<1>>>(';')
                      | group_by<"name">
                      | every<Min<"degrees">, Average<"degrees">, Max<"degrees">>;
  // clang-format on
  return job_main(argc, argv, readings);
}
