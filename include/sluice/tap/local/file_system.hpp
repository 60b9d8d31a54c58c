#pragma once

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <fcntl.h>
#include <linux/magic.h>
#include <string>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <system_error>
#include <unistd.h>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/path.hpp>

// What the mounts and permissions at a path allow a commit to do.
namespace sluice::detail {

/// Whether `directory` is on a file system that is known to have only this kernel as its client,
/// and to support renames and hard links. NFS and FUSE are not.
inline bool is_local_file_system(std::string const& directory) {
  constexpr long zfs_magic = 0x2FC12FC1;
  constexpr std::array<long, 7> local_types{
      EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
      TMPFS_MAGIC,      OVERLAYFS_SUPER_MAGIC, zfs_magic};
  struct ::statfs file_system{};
  return ::statfs(directory.c_str(), &file_system) == 0 &&
         std::count(local_types.begin(), local_types.end(), file_system.f_type) != 0;
}

/// False for a symbolic link to one.
inline bool is_real_directory(std::string const& path) {
  file_status status{};
  return ::lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

/// The line of /proc/self/fdinfo that identifies the mount of `path`, or empty if there is none.
/// It reports no error, since destructors call it.
inline std::string read_mount_id(std::string const& path) {
  file_descriptor const file(::open(path.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC), path);
  std::string const info_path = "/proc/self/fdinfo/" + std::to_string(file.number());
  file_descriptor const info(::open(info_path.c_str(), O_RDONLY | O_CLOEXEC), info_path);
  std::string text(256, '\0');
  text.resize(static_cast<std::size_t>(
      std::max<::ssize_t>(::read(info.number(), text.data(), text.size()), 0)));
  std::size_t const start = std::min(text.find("mnt_id:"), text.size());
  return text.substr(start, text.find('\n', start) - start);
}

/// Device numbers cannot tell: a bind mount may have its parent's, and a file in an overlay not.
inline bool is_mount_point(std::string const& path) {
  struct ::statx status{};
  if (::statx(AT_FDCWD, path.c_str(), AT_SYMLINK_NOFOLLOW, 0, &status) == 0 &&
      (status.stx_attributes_mask & STATX_ATTR_MOUNT_ROOT) != 0)
    return (status.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0;
  std::string const mount_id = read_mount_id(path);  // Before Linux 5.8.
  return !mount_id.empty() && mount_id != read_mount_id(get_parent_directory(path));
}

/// Whether `path` is the directory that mkfs puts in the root of a volume.
inline bool is_lost_and_found(std::string const& path) {
  return path.ends_with("/lost+found") &&
         is_mount_point(get_absolute_path(get_parent_directory(path)));
}

/// Whether permissions or a read-only mount forbid adding and removing entries in `directory`.
inline bool is_write_protected(std::string const& directory) {
  return ::faccessat(AT_FDCWD, directory.c_str(), W_OK | X_OK, AT_EACCESS) != 0 &&
         (errno == EACCES || errno == EROFS);
}

/// Whether `path` is a directory beside which nothing can be staged for it: a rename cannot cross
/// mounts, and needs a writable parent. `path` has no closing slash.
inline bool needs_inner_staging(std::string const& path) {
  return is_real_directory(path) &&
         (is_mount_point(path) || is_write_protected(get_parent_directory(path)));
}

/// Throws if `directory` exists, and the job cannot change its entries.
inline void require_writable(std::string const& directory) {
  if (is_write_protected(directory))
    fail_with<io_error>(
        {.file = directory, .code = {errno, std::generic_category()}},
        "cannot write {}: the directory is read-only for user {}. Grant write permission on it, "
        "or mount it read-write",
        directory, ::geteuid());
}

inline void require_no_mount_point(std::string const& path) {
  if (is_mount_point(path))
    fail_with<io_error>({path},
                        "cannot write {}: it is a mount point, which a rename cannot replace. "
                        "Mount the directory that holds it instead",
                        path);
}

/// Throws if `path` exists, and the sticky bit of its directory forbids the job to rename it.
inline void require_no_sticky_protection(std::string const& path) {
  ::uid_t const user = ::geteuid();
  file_status status{};
  if (user == 0 || ::lstat(path.c_str(), &status) != 0 || status.st_uid == user) return;
  auto const parent = find_status(get_parent_directory(path));
  if (parent && (parent->st_mode & S_ISVTX) != 0 && parent->st_uid != user)
    fail_with<io_error>({path},
                        "cannot replace {}: it belongs to user {}, and its directory has the "
                        "sticky bit. Run the job as that user, or write to another path",
                        path, status.st_uid);
}

}  // namespace sluice::detail
