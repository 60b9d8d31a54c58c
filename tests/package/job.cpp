#include <sluice/sluice.hpp>

void write_input();

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  write_input();
  return sluice::job_main(argc, argv, sluice::retain<"line">);
}
