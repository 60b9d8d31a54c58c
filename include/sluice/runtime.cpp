// The `.ipp` files, compiled once for programs that link `sluice::runtime`. See
// support/linkage.hpp.
#undef SLUICE_LINKS_RUNTIME
#define SLUICE_BUILDS_RUNTIME
#include <sluice/sluice.hpp>
