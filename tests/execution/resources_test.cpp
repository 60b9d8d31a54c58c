// Jobs whose memory or delay must not grow with their input.
#include <atomic>
#include <malloc.h>
#include <stop_token>

#include <sluice/support/system_limits.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// A sanitizer has its own allocator, and reserves much address space.
bool skip_if_sanitized() {
  if (is_sanitized) WARN("skipped: memory cannot be limited under a sanitizer");
  return is_sanitized;
}

/// Joins `left_count` rows to `right_count` rows of the same key, and tests each joined row.
void run_skewed_join(int left_count, int right_count, std::function<bool()> const& test,
                     run_options const& options) {
  temporary_directory const directory;
  auto const repeat = [](int count) { return std::vector(static_cast<std::size_t>(count), 1); };
  run(rows<"key">(repeat(left_count)) | hash_join<"key">(rows<"key">(repeat(right_count))) |
          assert_that<>(std::string(200, 'x'), test) | sink("/dev/null") | trap(directory / "bad"),
      options);
}

}  // namespace

TEST_CASE("the trapped rows of one morsel do not pile up in memory") {
  if (skip_if_sanitized()) return;
  auto const get_heap_size = [] {
    auto const usage = ::mallinfo2();
    return usage.uordblks + usage.hblkhd;
  };
  std::size_t const initial_size = get_heap_size();
  std::size_t peak_size = 0;
  int row_count = 0;
  auto const reject = [&] {
    if (++row_count % 1000 == 0) peak_size = std::max(peak_size, get_heap_size());
    return false;
  };
  run_skewed_join(100, 1000, reject, {.threads = 1, .memory = 16 << 20});
  CHECK(row_count == 100'000);
  CHECK(peak_size < initial_size + (16 << 20));
}

TEST_CASE("a request to stop is seen within the joined rows of one morsel") {
  std::stop_source const stop;
  std::atomic<int> row_count = 0;
  auto const request_stop = [&] {
    ++row_count;
    stop.request_stop();
    return true;
  };
  CHECK_THROWS_AS(run_skewed_join(200, 20'000, request_stop, {.stop = stop.get_token()}),
                  cancelled);
  CHECK(row_count < 400'000);
}

TEST_CASE("huge keys are grouped within the budget") {
  if (skip_if_sanitized()) return;
  temporary_directory const directory;
  std::string input;
  for (int index = 0; index < 200; ++index) input += fmt::format("{:x>250000},1\n", index);
  directory.write("in", input);
  auto const job =
      run_shell(directory, "ulimit -d 90000; sum --threads 2 --memory 16M in - | wc -l");
  CHECK(job.err.empty());
  CHECK(job.out == "200\n");
}

TEST_CASE("the default budget respects ulimit") {
  if (skip_if_sanitized()) return;
  temporary_directory const directory;
  for (std::string const option : {"-v", "-d"}) {
    auto const job = run_shell(
        directory, "seq -f '%01000.0f,1' 120000 | (ulimit " + option + " 110000; sum - -) | wc -l");
    CHECK(job.err.empty());
    CHECK(job.out == "120000\n");
  }
}

TEST_CASE("the default thread count respects a cgroup's CPU quota") {
  temporary_directory const root;
  root.write("a/cpu.max", "250000 100000\n");
  root.write("a/b/cpu.max", "max 100000\n");
  root.write("cpu/x/cpu.cfs_quota_us", "50000\n");
  root.write("cpu/x/cpu.cfs_period_us", "100000\n");
  CHECK(detail::get_cgroup_processor_limit("0::/a/b\n", root / "") == 3);
  CHECK(detail::get_cgroup_processor_limit("3:cpuset:/a\n2:cpu,cpuacct:/x\n", root / "") == 1);
  CHECK(detail::get_cgroup_processor_limit("0::/\n", root / "") == SIZE_MAX);
}

TEST_CASE("spill files avoid a /tmp that is in memory") {
  temporary_directory const directory;
  // The program is opened first, because the mount may hide it.
  auto const run_with_small_tmp = [&](std::string const& command) {
    return run_shell(directory,
                     "unshare -rm sh -c 'exec 3<$(command -v sum); unset TMPDIR; "
                     "mount -t tmpfs -o size=100k small /tmp && " +
                         command + "'");
  };
  if (run_with_small_tmp("test -w /var/tmp").status != 0) {
    WARN("skipped: this user cannot mount a tmpfs, or write to /var/tmp");
    return;
  }
  auto const job = run_with_small_tmp("seq -f %.0f,1 30000 | /dev/fd/3 --memory 1M - - | wc -l");
  CHECK(job.out == "30000\n");
}
