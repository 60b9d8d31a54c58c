#pragma once

// Code that does not depend on a row type is declared in a `.hpp` file and defined in the `.ipp`
// file beside it. A job compiles the `.ipp` files as inline code, through definitions.hpp, unless
// it defines SLUICE_LINKS_RUNTIME and links `runtime.cpp`, which compiles them once.
// Inlining them would only lengthen the build. GCC warns of `noinline` on a defaulted function.
#ifdef SLUICE_BUILDS_RUNTIME
#define SLUICE_INLINE
#define SLUICE_DEFAULTED
#else
#define SLUICE_INLINE [[gnu::noinline]] inline
#define SLUICE_DEFAULTED inline
#endif

// The runtime also holds the template instances that are listed after SLUICE_INSTANCE.
#if defined(SLUICE_BUILDS_RUNTIME)
#define SLUICE_INSTANCE template
#elif defined(SLUICE_LINKS_RUNTIME)
#define SLUICE_INSTANCE extern template
#endif
