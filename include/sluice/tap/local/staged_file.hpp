#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <fcntl.h>
#include <string>
#include <string_view>
#include <system_error>
#include <unistd.h>
#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/local/file_system.hpp>
#include <sluice/tap/local/permissions.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Many threads sync at once, so that the file system can combine their commits.
inline constexpr std::size_t max_sync_threads = 64;

inline void sync_directory(std::string const& directory) {
  // A directory that may be written but not read cannot be synced.
  if (::access(directory.c_str(), R_OK) == 0)
    file_descriptor::open(directory, O_RDONLY | O_DIRECTORY).sync();
}

/// Throws unless one file can be renamed over another in `directory`, which every commit of `sink`
/// needs. Some FUSE file systems over object stores cannot.
inline void require_rename_support(std::string const& directory, std::string const& sink) {
  if (is_local_file_system(directory)) return;
  auto const create_file = [&] {
    std::string path = make_staging_name(directory);
    int const number = ::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    if (number < 0) fail_system("create", sink);
    ::close(number);
    return path;
  };
  std::string const source = create_file();
  std::string const target = create_file();
  int const code = ::rename(source.c_str(), target.c_str()) == 0 ? 0 : errno;
  ::unlink(source.c_str());
  ::unlink(target.c_str());
  if (code != 0)
    fail_with<io_error>({.file = sink, .code = {code, std::generic_category()}},
                        "cannot write {}: its file system cannot rename files ({}). Write to "
                        "another one, or to the URI of the store behind it",
                        sink, std::generic_category().message(code));
}

/// A file that is written beside its destination and then renamed to it atomically. Where the file
/// system allows, it has no name until then, so a killed job leaves nothing behind.
class staged_file {
 public:
  explicit staged_file(std::string destination, file_attributes const& attributes = {})
      : destination_(std::move(destination)) {
    std::string const directory = get_parent_directory(destination_);
    require_no_mount_point(destination_);
    require_no_sticky_protection(destination_);
    require_rename_support(directory, destination_);
    ::mode_t const mode = attributes.is_private || find_status(destination_) ? 0600 : 0666;
    int number = -1;
    // Naming the file later takes a hard link, which FUSE may lack even if it has O_TMPFILE.
    if (is_local_file_system(directory) && ::access("/proc/self/fd", X_OK) == 0) {
      number = ::open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    }
    if (number < 0) {
      name_ = make_staging_name(directory);
      number = ::open(name_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
    }
    if (number < 0) fail_system("create", destination_);
    file_ = file_descriptor(number, destination_);
    write_job_name(file_, attributes.job_name);
    // Before anything is written, so that private data is never more widely readable.
    copy_permissions(destination_, file_);
    if (attributes.is_private) make_private(file_);
  }
  staged_file(staged_file const&) = delete;
  staged_file& operator=(staged_file const&) = delete;
  ~staged_file() {
    if (!name_.empty()) ::unlink(name_.c_str());
  }

  file_descriptor& file() { return file_; }

  /// Syncs and closes the file, under a hidden name.
  void finish() {
    file_.sync();
    if (name_.empty()) {
      std::string name = make_staging_name(get_parent_directory(destination_));
      std::string const self = format_message("/proc/self/fd/{}", file_.number());
      if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
        fail_system("create", destination_);
      }
      name_ = std::move(name);
    }
    file_.close();
  }

  void replace() {
    if (::rename(name_.c_str(), destination_.c_str()) != 0) fail_system("replace", destination_);
    name_.clear();
    sync_directory(get_parent_directory(destination_));
  }

  /// Returns false if something has appeared at the destination, and leaves that alone.
  bool create() {
    char const* const to = destination_.c_str();
    if (::renameat2(AT_FDCWD, name_.c_str(), AT_FDCWD, to, RENAME_NOREPLACE) == 0) {
      name_.clear();
    } else if (errno != EINVAL || ::link(name_.c_str(), to) != 0) {  // NFS can only link.
      if (errno == EEXIST || find_status(destination_)) return false;
      replace();  // With neither call, only the caller's `commit_lock` excludes other jobs.
      return true;
    }
    sync_directory(get_parent_directory(destination_));
    return true;
  }

 private:
  std::string destination_;
  std::string name_;
  file_descriptor file_;
};

}  // namespace sluice::detail
