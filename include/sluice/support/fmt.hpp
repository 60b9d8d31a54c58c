#pragma once

// The core links no library, so fmt is header-only unless the program has already chosen.
#if !defined(FMT_VERSION) && !defined(FMT_HEADER_ONLY) && !defined(FMT_SHARED)
#define FMT_HEADER_ONLY
#endif

// At -O2, GCC takes a branch of fmt 12 that tests an output pointer for null as a write to null.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#include <fmt/compile.h>
#include <fmt/format.h>
#pragma GCC diagnostic pop
