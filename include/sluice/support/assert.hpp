#pragma once

#include <source_location>

// Checks an invariant of the engine, in builds without NDEBUG that do not optimize.
#if defined(NDEBUG) || defined(__OPTIMIZE__)
#define SLUICE_ASSERT(condition) static_cast<void>(sizeof(condition))
#else
#define SLUICE_ASSERT(condition) \
  ((condition) ? static_cast<void>(0) : ::sluice::detail::fail_assertion(#condition))
#endif

namespace sluice::detail {

[[noreturn]] void fail_assertion(char const* condition,
                                 std::source_location location = std::source_location::current());

}  // namespace sluice::detail
