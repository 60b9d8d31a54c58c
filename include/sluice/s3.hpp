#pragma once

// Include this, in any one file of a program, to read and write `s3://` and `s3a://` URIs. It needs
// libcurl 7.87 or later and aws-c-auth: link `sluice::s3` in CMake.

#include <sluice/sluice.hpp>
#include <sluice/tap/remote/store_taps.hpp>
#include <sluice/tap/s3/s3_store.hpp>

namespace sluice::detail {

inline bool const is_s3_installed = install_store<s3_store>(installed_stores.open_s3);

}  // namespace sluice::detail
