#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <linux/magic.h>
#include <sched.h>
#include <string>
#include <string_view>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <thread>
#include <unistd.h>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/function_ref.hpp>

// What the machine, and the control group of a container, allow this process.
namespace sluice::detail {

/// The minimum of `read_limit(directory)` on the way up from a process's control group. `groups` is
/// the text of /proc/self/cgroup. `controller` is that of version 1, or empty for version 2.
inline std::size_t find_cgroup_limit(std::string const& groups, std::string const& root,
                                     std::string_view controller,
                                     function_ref<std::size_t(std::string const&)> read_limit) {
  std::size_t limit = SIZE_MAX;
  for (std::string_view rest = groups; !rest.empty();) {
    std::string_view const line = rest.substr(0, rest.find('\n'));  // ID:controllers:path
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    std::size_t const first = line.find(':') + 1;
    std::size_t const second = line.find(':', first);
    if (!format_message(",{},", line.substr(first, second - first))
             .contains(format_message(",{},", controller)))
      continue;
    for (std::string_view group = line.substr(second + 1);;
         group = group.substr(0, group.rfind('/'))) {
      limit = std::min(limit, read_limit(format_message("{}/{}{}/", root, controller, group)));
      if (!group.contains('/')) break;
    }
  }
  return limit;
}

/// The number that `text` starts with, or SIZE_MAX for `max`, `-1` or no text.
inline std::size_t parse_limit(std::string_view text) {
  std::size_t limit = SIZE_MAX;
  std::from_chars(text.data(), text.data() + text.size(), limit);
  return limit;
}

/// `root` is where control groups are mounted.
inline std::size_t get_cgroup_memory_limit(std::string const& groups, std::string const& root) {
  return std::min(find_cgroup_limit(groups, root, "",
                                    [](std::string const& group) {
                                      return parse_limit(read_small_file(group + "memory.max"));
                                    }),
                  find_cgroup_limit(groups, root, "memory", [](std::string const& group) {
                    return parse_limit(read_small_file(group + "memory.limit_in_bytes"));
                  }));
}

/// The CPU quota in processors, rounded up.
inline std::size_t get_cgroup_processor_limit(std::string const& groups, std::string const& root) {
  auto const divide = [](std::size_t quota, std::size_t period) {
    return quota == SIZE_MAX || period == 0 ? SIZE_MAX : (quota - 1) / period + 1;
  };
  return std::min(find_cgroup_limit(groups, root, "",
                                    [&](std::string const& group) {
                                      std::string const text = read_small_file(group + "cpu.max");
                                      return divide(parse_limit(text),
                                                    parse_limit(text.substr(text.find(' ') + 1)));
                                    }),
                  find_cgroup_limit(groups, root, "cpu", [&](std::string const& group) {
                    return divide(parse_limit(read_small_file(group + "cpu.cfs_quota_us")),
                                  parse_limit(read_small_file(group + "cpu.cfs_period_us")));
                  }));
}

/// The lower of `ulimit -v` and `ulimit -d`, or SIZE_MAX.
inline std::size_t get_address_space_limit() {
  ::rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  ::rlimit data = address_space;
  ::getrlimit(RLIMIT_AS, &address_space);
  ::getrlimit(RLIMIT_DATA, &data);
  return std::min(address_space.rlim_cur, data.rlim_cur);
}

[[gnu::noinline]] inline unsigned get_usable_processors() {
  cpu_set_t allowed;
  std::size_t const count = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                                ? static_cast<std::size_t>(CPU_COUNT(&allowed))
                                : std::thread::hardware_concurrency();
  // A thread's stack and malloc arena reserve 72 MiB. Together they get a quarter of the limit.
  std::size_t const affordable = get_address_space_limit() / 4 / (std::size_t{72} << 20);
  return static_cast<unsigned>(std::max<std::size_t>(
      1, std::min({count, affordable,
                   get_cgroup_processor_limit(read_small_file("/proc/self/cgroup"),
                                              "/sys/fs/cgroup")})));
}

[[gnu::noinline]] inline std::size_t get_usable_memory() {
  auto const physical =
      static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  // A vector that has doubled reserves twice the address space that it uses.
  return std::min(
      {physical, get_address_space_limit() / 2,
       get_cgroup_memory_limit(read_small_file("/proc/self/cgroup"), "/sys/fs/cgroup")});
}

/// `$TMPDIR` or else /tmp, but /var/tmp instead of a /tmp that is in memory, where spilling frees
/// nothing.
[[gnu::noinline]] inline std::string get_default_temp_directory() {
  char const* const variable = std::getenv("TMPDIR");
  std::string const usual = variable != nullptr && *variable != '\0' ? variable : "/tmp";
  auto const is_in_memory = [](char const* path) {
    struct ::statfs status{};
    return ::statfs(path, &status) == 0 &&
           (status.f_type == TMPFS_MAGIC || status.f_type == RAMFS_MAGIC);
  };
  bool const prefers_disk =
      is_in_memory(usual.c_str()) && !is_in_memory("/var/tmp") && ::access("/var/tmp", W_OK) == 0;
  return prefers_disk && usual == "/tmp" ? "/var/tmp" : usual;
}

}  // namespace sluice::detail
