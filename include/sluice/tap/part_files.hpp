#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>

// The names in a directory sink.
namespace sluice::detail {

inline constexpr std::string_view success_marker = "_SUCCESS";

/// A part is followed by another once it has this many bytes.
inline constexpr std::uint64_t part_bytes = std::uint64_t{256} << 20;

/// More digits would put parts out of order.
inline std::string format_part_name(unsigned number, std::string const& suffix) {
  if (number > 99'999)
    fail<io_error>("a directory sink can hold at most 100,000 parts in one directory");
  return "part-" + std::to_string(100'000 + number).substr(1) + suffix;
}

/// The number in `part-00012`, with or without more after it.
inline std::optional<unsigned> parse_part_number(std::string_view name) {
  if (!name.starts_with("part-") || name.size() < 10 || !all_digits(name.substr(5, 5)))
    return std::nullopt;
  return static_cast<unsigned>(std::stoul(std::string(name.substr(5, 5))));
}

/// The first number that a new part may have beside the file `name`.
inline unsigned get_next_part_number(std::string_view name) {
  auto const number = parse_part_number(name);
  return number ? *number + 1 : 0;
}

/// The directories of `path`, which is relative to its sink. Empty if it has none.
inline std::string get_partition(std::string const& path) {
  return path.substr(0, path.rfind('/') + 1);
}

/// Whether a job wrote a file of this name: a part, a marker, or Hadoop's checksum of either.
inline bool is_job_file(std::string_view name) {
  if (name.starts_with('.') && name.ends_with(".crc") && name.size() > 5)
    name = name.substr(1, name.size() - 5);
  return name == success_marker || parse_part_number(name);
}

inline bool is_partition_directory(std::string_view name) { return name.contains('='); }

/// Whether a job wrote the file or directory at `path`, which is relative to its sink. That of a
/// directory ends in a slash.
inline bool is_job_path(std::string_view path) {
  for (; path.contains('/'); path.remove_prefix(path.find('/') + 1)) {
    if (!is_partition_directory(path.substr(0, path.find('/')))) return false;
  }
  return path.empty() || is_job_file(path);
}

/// How far a directory's parts have got.
struct part_counter {
  unsigned count = 0;
  std::uint64_t last_bytes = part_bytes;

  /// Counts a write, and returns whether it starts a part.
  bool add_write(std::size_t bytes) {
    bool const starts = last_bytes >= part_bytes;
    count += starts ? 1 : 0;
    last_bytes = (starts ? 0 : last_bytes) + bytes;
    return starts;
  }

  [[nodiscard]] bool would_fill_part(std::size_t bytes) const {
    return (last_bytes >= part_bytes ? 0 : last_bytes) + bytes >= part_bytes;
  }
};

}  // namespace sluice::detail
