#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <system_error>

#include <sluice/support/error.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/tap.hpp>

// What each `sink_mode` allows to exist at a sink, on any file system.
namespace sluice::detail {

[[noreturn]] inline void fail_sink_exists(std::string const& sink) {
  fail_with<sink_exists_error>(
      {.file = sink, .code = std::make_error_code(std::errc::file_exists)},
      "the sink {} exists, and is kept. To replace it, give it "
      "sink_mode::replace, or give it the mode() of its job and add --replace",
      sink);
}

[[noreturn]] inline void fail_sink_is_directory(std::string const& sink) {
  fail<io_error>("the sink {} is a directory. To write parts into one, end its name with /", sink);
}

/// Throws if `sink` `exists` and `mode` keeps it.
inline void check_existing_sink(std::string const& sink, bool exists, sink_mode mode) {
  if (exists && mode == sink_mode::keep) fail_sink_exists(sink);
}

/// Whether some files of an existing directory sink stay in it.
inline bool keeps_old_files(sink_mode mode, output_request const& request) {
  return mode == sink_mode::update ||
         (mode != sink_mode::replace_all && !request.partition_names.empty());
}

/// Whether the old files of one of its partitions stay.
inline bool keeps_partition(sink_mode mode, output_request const& request, bool has_new_parts) {
  return keeps_old_files(mode, request) && (mode == sink_mode::update || !has_new_parts);
}

/// Throws unless `mode` allows the directory `sink` to hold `path`, which is relative to it and
/// ends in a slash if it is a directory.
inline void check_existing_entry(std::string const& sink, std::string const& path, sink_mode mode,
                                 output_request const& request) {
  check_existing_sink(sink, true, mode);
  auto const& expected = request.partition_names;
  std::string const name = get_file_name(path);
  bool const is_job_output = is_job_path(path);
  bool has_same_layout = true;
  std::size_t depth = 0;
  for (std::string_view rest = path; rest.contains('/');
       rest.remove_prefix(rest.find('/') + 1), ++depth) {
    has_same_layout =
        has_same_layout && depth < expected.size() && rest.starts_with(expected[depth] + '=');
  }
  if (!is_job_output && mode != sink_mode::update)
    fail<io_error>("cannot replace {}: it holds {}, which is not a job's output", sink,
                   without_slash(path));
  // Otherwise the same rows could be there twice.
  if (is_job_output && parse_part_number(name) && keeps_old_files(mode, request) &&
      (!has_same_layout || depth != expected.size()))
    fail<io_error>(
        "{} is not partitioned as this sink is: it holds {}. To replace all of it, use "
        "sink_mode::replace_all (--replace-all)",
        sink, path);
}

/// Throws if `mode` forbids `file_name` to stay in a `partition` that gets no new rows.
inline void check_stale_file(std::string const& sink, std::string const& partition,
                             std::string_view file_name, sink_mode mode) {
  if (mode == sink_mode::replace && parse_part_number(file_name))
    fail<io_error>(
        "cannot replace {}: its partition {} would get no rows. To keep such partitions, use "
        "sink_mode::replace_partitions (--replace-partitions); to remove them, use "
        "sink_mode::replace_all (--replace-all)",
        sink, partition);
  // New rows with an empty value go to another directory, so these would never be replaced.
  if (mode == sink_mode::replace_partitions && partition.contains("=/") &&
      parse_part_number(file_name))
    fail<io_error>(
        "cannot replace partitions of {}: its partition {} has an empty value. Rename each "
        "directory NAME= to NAME=__SLUICE_EMPTY__",
        sink, partition);
}

}  // namespace sluice::detail
