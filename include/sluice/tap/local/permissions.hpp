#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/path.hpp>

// What a new file takes over from the one that it replaces, and what it records of its job.

namespace sluice::detail {

/// The extended attribute that holds the name of the job that wrote a file.
inline constexpr char const* job_attribute = "user.sluice.job";

/// An extended attribute, which is empty if `path` has none of that name.
inline std::string read_attribute(std::string const& path, char const* name) {
  std::string value(
      static_cast<std::size_t>(std::max<::ssize_t>(::getxattr(path.c_str(), name, nullptr, 0), 0)),
      '\0');
  if (!value.empty() &&
      ::getxattr(path.c_str(), name, value.data(), value.size()) != std::ssize(value))
    fail_system("examine", path);
  return value;
}

/// On a file system without extended attributes, the file is left unmarked.
inline void write_job_name(file_descriptor const& file, std::string_view job_name) {
  if (!job_name.empty())
    ::fsetxattr(file.number(), job_attribute, job_name.data(), job_name.size(), 0);
}

/// A file system that has no modes, as some FUSE ones, leaves the file as it is.
inline void set_file_mode(file_descriptor const& file, ::mode_t mode) {
  if (::fchmod(file.number(), mode) != 0 && errno != EPERM && errno != ENOSYS &&
      errno != EOPNOTSUPP)
    fail_system("create", file.name());
}

/// Gives `to` the owner, mode, ACLs and security label of `path`, if that exists.
inline void copy_permissions(std::string const& path, file_descriptor const& to) {
  auto const old = find_status(path);
  if (!old) return;
  for (char const* const name : {"system.posix_acl_access", "system.posix_acl_default",
                                 "system.nfs4_acl", "security.selinux"}) {
    bool const is_acl = std::string_view(name).starts_with("system.");
    std::string const value = read_attribute(path, name);
    if (value.empty()) {
      if (is_acl)
        ::fremovexattr(to.number(), name);  // It may have inherited one from its directory.
    } else if (::fsetxattr(to.number(), name, value.data(), value.size(), 0) != 0 && is_acl) {
      fail_system("keep the ACL of", path);
    }
  }
  ::mode_t mode = old->st_mode & 07777;
  // Only root can keep the owner. Rights of a group that cannot be kept are not handed to ours.
  if (::fchown(to.number(), old->st_uid, old->st_gid) != 0 &&
      ::fchown(to.number(), static_cast<::uid_t>(-1), old->st_gid) != 0) {
    mode = (mode & ~::mode_t{S_IRWXG}) | (mode & (mode & S_IRWXO) << 3);
  }
  set_file_mode(to, mode);
}

/// Removes all access but the owner's. That masks any ACL too.
inline void make_private(file_descriptor const& file) {
  set_file_mode(file, file.status().st_mode & S_IRWXU);
}

/// Whether everyone who can reach the absolute path `target` can also read the local file `path`.
inline bool is_readable_by_all(std::string const& path, std::string const& target) {
  auto const allows = [](std::string const& each, ::mode_t access) {
    auto const status = find_status(each);
    return status && (status->st_mode & access) == access &&
           read_attribute(each, "system.posix_acl_access").empty();
  };
  if (!allows(path, S_IRGRP | S_IROTH)) return false;
  for (std::string directory = get_parent_directory(get_absolute_path(path));
       !target.starts_with(directory) && directory != "/";
       directory = get_parent_directory(without_slash(directory))) {
    if (!allows(directory, S_IXGRP | S_IXOTH)) return false;
  }
  return true;
}

}  // namespace sluice::detail
