#pragma once

#include <functional>
#include <future>
#include <sched.h>
#include <sys/mount.h>
#include <sys/syscall.h>

#include "support.hpp"

namespace testing {

/// Runs `test` on a thread with a private mount namespace, which its threads and processes inherit.
/// Where the kernel refuses one, the test reports itself skipped.
inline void run_in_mount_namespace(std::function<void()> const& test) {
  std::async(std::launch::async, [&] {
    if (::unshare(CLONE_NEWNS) != 0 ||
        ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) != 0) {
      WARN("skipped: the kernel refuses a mount namespace");
      return;
    }
    test();
  }).get();
}

/// Runs `action` on a thread that has `user` and `group`, and no privileges. The raw system calls
/// change only that thread, whereas their wrappers would change the whole process.
inline void run_as_user(::uid_t user, ::gid_t group, std::function<void()> const& action) {
  std::async(std::launch::async, [&] {
    REQUIRE(::syscall(SYS_setresgid, group, group, group) == 0);
    REQUIRE(::syscall(SYS_setresuid, user, user, user) == 0);
    action();
  }).get();
}

/// Runs the shell `command`, which mounts `target` in `directory`, and unmounts that at the end.
/// That also ends a FUSE daemon.
class scoped_mount {
 public:
  scoped_mount(temporary_directory const& directory, std::string const& target,
               std::string const& command)
      : path_(directory / target) {
    shell_result const outcome = run_shell(directory, command);
    is_mounted_ = outcome.status == 0;
    if (!is_mounted_) WARN("skipped: " << command << ": " << outcome.err);
  }
  scoped_mount(scoped_mount const&) = delete;
  scoped_mount& operator=(scoped_mount const&) = delete;
  ~scoped_mount() { ::umount2(path_.c_str(), MNT_DETACH); }

  [[nodiscard]] bool is_mounted() const { return is_mounted_; }

 private:
  std::string path_;
  bool is_mounted_ = false;
};

}  // namespace testing
