#pragma once

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <filesystem>
#include <iterator>
#include <optional>
#include <string>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>
#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/local/commit_lock.hpp>
#include <sluice/tap/local/directory_lock.hpp>
#include <sluice/tap/local/file_system.hpp>
#include <sluice/tap/local/listing.hpp>
#include <sluice/tap/local/permissions.hpp>
#include <sluice/tap/local/staged_file.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/sink_mode_checks.hpp>

namespace sluice::detail {

/// Removes what it can of a tree. It follows no link and enters no other mount.
inline void remove_tree(std::string const& path) {
  if (is_real_directory(path) && !is_mount_point(path)) {
    std::error_code failure;
    for (std::filesystem::directory_iterator entry(path, failure);
         !failure && entry != std::default_sentinel; entry.increment(failure))
      remove_tree(entry->path());
  }
  static_cast<void>(std::remove(path.c_str()));
}

/// Makes a directory, if it is not there, with the permissions of `model`, if that is.
inline void make_directory(std::string const& path, std::string const& model) {
  auto const old = find_status(model);
  if (::mkdir(path.c_str(), old ? 0700 : 0777) != 0) {
    if (errno == EEXIST) return;
    fail_system("create", model);
  }
  if (old) copy_permissions(model, file_descriptor::open(path, O_RDONLY | O_DIRECTORY));
}

/// A hidden directory that is filled, and then renamed to its destination or emptied into it. It is
/// locked while its job lives, so a later job in the same lock domain, which its name ends with,
/// can tell one that a killed job has left, and remove it.
class staged_directory {
 public:
  /// It is made in `parent`, which ends in a slash, with the permissions of `destination`.
  staged_directory(std::string parent, std::string destination)
      : destination_(std::move(destination)),
        parent_(std::move(parent)),
        suffix_(format_message("-{}.d", get_lock_domain(parent_))),
        name_(make_staging_name(parent_) + suffix_) {
    require_rename_support(parent_, destination_);
    directory_lock const parent_lock(parent_);
    if (parent_lock.is_held()) remove_abandoned();
    make_directory(name_, destination_);
    in_use_ = directory_lock(name_);
  }
  staged_directory(staged_directory const&) = delete;
  staged_directory& operator=(staged_directory const&) = delete;
  ~staged_directory() { remove_tree(name_); }

  [[nodiscard]] std::string const& path() const { return name_; }

  /// Returns false if the file system cannot rename a directory. It throws if something has
  /// appeared at the destination, and leaves that alone.
  [[nodiscard]] bool try_create() const {
    // Where the flag is unknown, a plain rename still rejects a directory that holds anything.
    if (!rename(RENAME_NOREPLACE) && (errno != EINVAL || !rename(0))) {
      if (errno == EEXIST || errno == ENOTEMPTY) fail_sink_exists(destination_);
      return false;
    }
    sync_directory(parent_);
    return true;
  }

  /// Whether `try_exchange` may succeed. NFS and most FUSE file systems lack RENAME_EXCHANGE.
  [[nodiscard]] bool supports_exchange() const {
    if (is_local_file_system(parent_)) return true;
    std::string const first = make_staging_name(name_ + "/");
    std::string const second = make_staging_name(name_ + "/");
    bool const is_supported =
        ::mkdir(first.c_str(), 0700) == 0 && ::mkdir(second.c_str(), 0700) == 0 &&
        ::renameat2(AT_FDCWD, first.c_str(), AT_FDCWD, second.c_str(), RENAME_EXCHANGE) == 0;
    ::rmdir(first.c_str());
    ::rmdir(second.c_str());
    return is_supported;
  }

  /// Swaps it with the old directory, which the destructor then removes. Returns false if it cannot
  /// be moved, as one in a lower layer of an overlay cannot.
  [[nodiscard]] bool try_exchange() const {
    if (!rename(RENAME_EXCHANGE)) return false;
    sync_directory(parent_);
    return true;
  }

 private:
  [[nodiscard]] bool rename(unsigned flags) const {
    return ::renameat2(AT_FDCWD, name_.c_str(), AT_FDCWD, destination_.c_str(), flags) == 0;
  }

  void remove_abandoned() const {
    for (auto const& name : list_directory(parent_)) {
      if (!name.starts_with(staging_prefix) || !name.ends_with(suffix_)) continue;
      if (directory_lock(parent_ + name, directory_lock::no_wait).is_held())
        remove_tree(parent_ + name);
    }
  }

  std::string destination_;
  std::string parent_;
  std::string suffix_;
  std::string name_;
  directory_lock in_use_;
};

/// Where a cluster's tasks write. It is made when it is first asked for, and only its owner can
/// enter it.
class attempts_directory {
 public:
  /// `parent` is on the sink's mount, and ends in a slash.
  std::string create_in(std::string const& parent) {
    if (!directory_) {
      std::string const absolute_parent = with_slash(get_absolute_path(parent));
      directory_.emplace(absolute_parent, make_staging_name(absolute_parent));
      set_file_mode(file_descriptor::open(directory_->path(), O_RDONLY | O_DIRECTORY), 0700);
      make_directory(path(), path());
    }
    return path();
  }

 private:
  /// The staged directory itself stays locked, and tasks lock the one that they write in.
  [[nodiscard]] std::string path() const {
    return directory_->path() + "/tasks/";  // NOLINT(*-optional-access)
  }

  std::optional<staged_directory> directory_;
};

}  // namespace sluice::detail
