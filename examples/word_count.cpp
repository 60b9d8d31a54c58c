// Counts each word of a text.
#include <sluice/sluice.hpp>

using namespace sluice;

int main(int argc, char** argv) {
  // clang-format off
  auto const counts = split_into_rows<"line", "word">(" ")
                    | group_by<"word">
                    | every<Count>;
  // clang-format on
  return job_main(argc, argv, counts);
}
