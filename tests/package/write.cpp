// A second file with the same headers, which also gives the first its codec.
#include <sluice/gzip.hpp>
#include <sluice/sluice.hpp>

void write_input() {
  run(sluice::rows({"it works"}) | sluice::sink("in.gz", sluice::sink_mode::replace));
}
