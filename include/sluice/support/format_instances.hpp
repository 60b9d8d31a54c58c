#pragma once

#include <format>
#include <string_view>

#include <sluice/support/linkage.hpp>

// Including <format> or <chrono> instantiates all of `std::vformat`, for `char` and for `wchar_t`,
// even if nothing calls it. That is a fifth of a small job's build, and a precompiled header does
// not hold it. libstdc++ declares these two instances `extern` itself, but only for C++20, so the
// runtime holds them for C++23. Their signatures are part of its ABI.
#if defined(SLUICE_INSTANCE) && _GLIBCXX_RELEASE == 16 && __cplusplus == 202302L
namespace std::__format {  // NOLINT(bugprone-reserved-identifier)
SLUICE_INSTANCE _Sink_iter<char> __do_vformat_to<char, 1>(_Sink_iter<char>, string_view,
                                                          format_context&);
SLUICE_INSTANCE _Sink_iter<wchar_t> __do_vformat_to<wchar_t, 1>(_Sink_iter<wchar_t>, wstring_view,
                                                                wformat_context&);
}  // namespace std::__format
#endif
