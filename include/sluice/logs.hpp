#pragma once

// Schemes for the logs of web servers, syslog and logfmt. They need no library.

#include <sluice/scheme/log/access_log.hpp>
#include <sluice/scheme/log/logfmt.hpp>
#include <sluice/scheme/log/syslog.hpp>
#include <sluice/sluice.hpp>
#include <sluice/support/toolchain.hpp>

namespace sluice {

/// The common and combined formats of Apache and nginx. Its fields are `detail::access_log_fields`.
inline constexpr detail::log_builder<detail::access_log_fields, detail::access_log_tokenizer>
    access_log{};

/// Messages of RFC 5424 or RFC 3164, one on each line. Its fields are `detail::syslog_fields`.
inline constexpr detail::log_builder<detail::syslog_fields, detail::syslog_tokenizer>
    syslog_lines{};

/// Lines of `key=value`, in which it finds these fields. An optional one that is missing is null.
template <detail::field_spec... Fields>
inline constexpr detail::log_builder<schema<Fields...>, detail::logfmt_tokenizer> logfmt{};

}  // namespace sluice
