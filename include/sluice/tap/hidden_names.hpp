#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <unistd.h>
#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/tap/path.hpp>

// The names that a source skips: markers, and work in progress.
//
// `value_depth` is the number of directories above each file whose names are bare partition values.
// It is 0 unless the source is `partitioned_by_position`.
namespace sluice::detail {

inline constexpr std::string_view staging_prefix = ".sluice-";
inline constexpr std::string_view copying_suffix = "._COPYING_";

/// Decimal digits that make a name unique among those of other jobs.
inline std::string generate_unique_id() {
  std::uint64_t random = 0;
  if (::getentropy(&random, sizeof random) != 0) fail_system("generate", "a unique file name");
  return format_message("{}", random);
}

/// A new hidden name in `directory`, for work in progress.
inline std::string make_staging_name(std::string const& directory) {
  return format_message("{}{}{}", directory, staging_prefix, generate_unique_id());
}

/// Spark's rule.
inline bool is_hidden(std::string_view name) {
  return (name.starts_with('_') && !name.contains('=')) || name.starts_with('.') ||
         name.ends_with(copying_suffix);
}

/// The fixed names that Hadoop, table formats, file systems and tools give their own directories.
inline bool is_reserved_directory(std::string_view name) {
  constexpr std::array<std::string_view, 11> names{
      "_temporary", "_logs", "_spark_metadata",    "_delta_log", "_impala_insert_staging",
      "__MACOSX",   ".git",  ".ipynb_checkpoints", ".snapshot",  ".Trash",
      ".zfs"};
  return std::ranges::contains(names, name);
}

/// Whether a source skips a directory of this name. A bare value may look hidden.
inline bool is_skipped_directory(std::string_view name, std::size_t value_depth) {
  if (value_depth == 0) return is_hidden(name);
  constexpr std::array<std::string_view, 5> generated_prefixes{
      staging_prefix, ".spark-staging-", ".hive-staging", "__magic", ".Trash-"};
  return is_reserved_directory(name) || name.ends_with(copying_suffix) ||
         std::ranges::any_of(generated_prefixes,
                             [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// Throws if the skipped `directory` may be a partition whose value is a reserved name, as its file
/// at `relative_path` shows. Hadoop keeps uncommitted parts in directories named after their tasks.
inline void require_no_partition_file(std::string const& directory,
                                      std::string const& relative_path, std::size_t value_depth) {
  if (is_reserved_directory(get_file_name(directory)) &&
      std::cmp_less(std::ranges::count(relative_path, '/'), value_depth) &&
      get_file_name(relative_path).starts_with("part-") && !relative_path.contains("task_") &&
      !relative_path.contains("attempt_"))
    fail_with<io_error>({directory},
                        "partitioned_by_position: {} may be a partition or a work directory, since "
                        "it has a reserved name and holds {}. "
                        "Move it out of the source. To read it, spell out its name in a glob",
                        directory, relative_path);
}

}  // namespace sluice::detail
