#pragma once

// Include this, in any one file of a program, to read and write `hdfs://`, `webhdfs://` and
// `swebhdfs://` URIs. It needs libcurl 7.87 or later: link `-lcurl`, or `sluice::hdfs` in CMake.

#include <sluice/sluice.hpp>
#include <sluice/tap/hdfs/hdfs_store.hpp>
#include <sluice/tap/remote/store_taps.hpp>

namespace sluice::detail {

inline bool const is_hdfs_installed = install_store<hdfs_store>(installed_stores.open_hdfs);

}  // namespace sluice::detail
