#pragma once

// Stops a build on an unsupported toolchain with one message. The message is the name of a missing
// header, because that error is fatal: after `#error`, the compiler would report hundreds more.
#if defined(__clang__) ? __clang_major__ < 22 : __GNUC__ < 16
#include "Sluice requires GCC 16 or Clang 22, and this compiler is older"
#elif __cplusplus < 202302L
#include "Sluice requires C++23: compile with -std=c++23"
#endif

#include <version>

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE < 16
#include "Sluice requires the libstdc++ of GCC 16: pass its directory to --gcc-install-dir"
#endif
