#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <fcntl.h>
#include <iterator>
#include <set>
#include <string>
#include <string_view>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/threads.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/local/commit_lock.hpp>
#include <sluice/tap/local/file_system.hpp>
#include <sluice/tap/local/listing.hpp>
#include <sluice/tap/local/staged_directory.hpp>
#include <sluice/tap/local/staged_file.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>

namespace sluice::detail {

inline constexpr std::string_view journal_name = ".sluice-journal";

/// The files that a commit removes from a directory sink and adds to it, relative to the sink. A
/// file that is replaced is in both.
struct directory_changes {
  std::vector<std::string> removed;  ///< Any old `_SUCCESS` is first.
  std::vector<std::string> added;    ///< Without the new `_SUCCESS`.
};

/// Commits to a directory that cannot be swapped, one file at a time, under a lock inside it.
///
/// It writes a journal of the changes, moves `_SUCCESS` and then the other old files to a backup
/// directory, and moves the new files and then `_SUCCESS` in. So the directory is whole whenever
/// it has `_SUCCESS`. If it has a journal and no `_SUCCESS`, the lock's next holder rolls it back.
class in_place_commit {
 public:
  /// Takes the lock, and recovers from a commit that was killed.
  explicit in_place_commit(std::string const& directory)
      : directory_(with_slash(directory)), lock_(directory_) {
    recover();
  }

  /// Moves the added files and `_SUCCESS` from the directory `staged`. It rolls back on an error.
  void commit(std::string const& staged, directory_changes const& changes) const {
    require_no_conflict(changes);
    journal const entry{make_staging_name("").append(backup_suffix), changes};
    try {
      if (::mkdir((directory_ + entry.backup).c_str(), 0700) != 0) fail_system("write", directory_);
      write_journal(entry);
      apply(with_slash(staged), entry);
    } catch (io_error const&) {
      recover();
      throw;
    }
    recover();
  }

 private:
  static constexpr std::string_view journal_version = "sluice journal 1";
  static constexpr std::string_view backup_suffix = ".old";

  struct journal {
    std::string backup;  ///< The name of the directory that holds each removed file by its index.
    directory_changes changes;
  };

  static bool is_backup_name(std::string_view name) {
    return name.starts_with(staging_prefix) && name.ends_with(backup_suffix) && !name.contains('/');
  }

  [[nodiscard]] std::string get_journal_path() const {
    return format_message("{}{}", directory_, journal_name);
  }
  [[nodiscard]] std::string get_backup_path(journal const& entry, std::size_t index) const {
    return format_message("{}{}/{}", directory_, entry.backup, index);
  }

  /// The added files that replace no old one.
  static std::vector<std::string> list_new_paths(directory_changes const& changes) {
    std::set<std::string_view> const removed(changes.removed.begin(), changes.removed.end());
    std::vector<std::string> paths = changes.added;
    std::erase_if(paths, [&](std::string const& path) { return removed.contains(path); });
    return paths;
  }

  /// A file that has appeared since the changes were planned would be overwritten with no backup.
  void require_no_conflict(directory_changes const& changes) const {
    for (std::string const& path : list_new_paths(changes)) {
      if (find_status(directory_ + path))
        fail<io_error>("cannot write {}: another job has just added {}. Run the job again",
                       directory_, path);
    }
  }

  /// Each field ends with a NUL: the version, the backup, and then each path after `-` or `+`.
  void write_journal(journal const& entry) const {
    std::string text = std::string(journal_version) + '\0' + entry.backup + '\0';
    for (std::string const& path : entry.changes.removed) text += '-' + path + '\0';
    for (std::string const& path : entry.changes.added) text += '+' + path + '\0';
    std::string const staged_path = directory_ + entry.backup + "/journal";
    file_descriptor file = file_descriptor::open(staged_path, O_WRONLY | O_CREAT | O_EXCL);
    file.write(text);
    file.sync();
    file.close();
    if (::rename(staged_path.c_str(), get_journal_path().c_str()) != 0)
      fail_system("write", directory_);
    sync_directory(directory_);
  }

  [[nodiscard]] journal read_journal() const {
    std::string const text = read_small_file(get_journal_path());
    std::vector<std::string> fields;
    for (std::size_t begin = 0; begin < text.size(); begin += fields.back().size() + 1)
      fields.push_back(text.substr(begin, text.find('\0', begin) - begin));
    bool is_valid = fields.size() >= 2 && fields[0] == journal_version && is_backup_name(fields[1]);
    journal entry{is_valid ? fields[1] : "", {}};
    for (std::size_t index = 2; is_valid && index < fields.size(); ++index) {
      std::string const& field = fields[index];
      is_valid = field.find_first_of("-+") == 0 && is_job_path(field.substr(1));
      if (is_valid)
        (field[0] == '-' ? entry.changes.removed : entry.changes.added).push_back(field.substr(1));
    }
    if (!is_valid)
      fail<io_error>("cannot recover {} from an interrupted commit: {} is unreadable or damaged",
                     directory_, get_journal_path());
    return entry;
  }

  void apply(std::string const& staged, journal const& entry) const {
    auto const move_in = [&](std::string const& path) {
      if (::rename((staged + path).c_str(), (directory_ + path).c_str()) != 0)
        fail_system("write", directory_ + path);
    };
    for (std::size_t index = 0; std::string const& path : entry.changes.removed) {
      if (::rename((directory_ + path).c_str(), get_backup_path(entry, index++).c_str()) != 0)
        fail_system("replace", directory_ + path);
      if (path == success_marker) sync_directory(directory_);
    }
    sync_directory(directory_ + entry.backup);
    for (std::string const& partition : list_partitions(entry.changes.added))
      make_directory(directory_ + partition, directory_ + partition);
    for (std::string const& path : entry.changes.added) move_in(path);
    sync_directories(entry.changes);
    move_in(std::string(success_marker));
    sync_directory(directory_);
  }

  /// It may be repeated, and be interrupted at any point.
  void roll_back(journal const& entry) const {
    for (std::string const& path : list_new_paths(entry.changes)) {
      if (::unlink((directory_ + path).c_str()) != 0 && errno != ENOENT)
        fail_system("roll back", directory_ + path);
    }
    for (std::size_t index = entry.changes.removed.size(); index-- > 0;) {
      std::string const path = directory_ + entry.changes.removed[index];
      if (index == 0) sync_directories(entry.changes);
      if (::rename(get_backup_path(entry, index).c_str(), path.c_str()) != 0 && errno != ENOENT)
        fail_system(format_message("restore {} to", get_backup_path(entry, index)), path);
    }
    sync_directories(entry.changes);
  }

  /// Rolls back an incomplete commit. Then it removes the journal, the partition directories that
  /// the commit or its rollback has emptied, and the backups.
  void recover() const {
    // Unlike the status of a file, a listing is not stale on an NFS or FUSE client.
    std::vector<std::string> const names = list_directory(directory_);
    if (std::ranges::contains(names, journal_name)) {
      journal const entry = read_journal();
      if (!std::ranges::contains(names, success_marker)) roll_back(entry);
      if (::unlink(get_journal_path().c_str()) != 0) fail_system("remove", get_journal_path());
      sync_directory(directory_);
      for (std::set<std::string> partitions = list_partitions(entry.changes); !partitions.empty();)
        ::rmdir((directory_ + partitions.extract(std::prev(partitions.end())).value()).c_str());
    }
    for (std::string const& name : names) {
      if (is_backup_name(name)) remove_tree(directory_ + name);
    }
  }

  /// The directories above `paths`, parents first.
  static std::set<std::string> list_partitions(std::vector<std::string> const& paths) {
    std::set<std::string> partitions;
    for (std::string const& path : paths) {
      for (auto end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1))
        partitions.insert(path.substr(0, end + 1));
    }
    return partitions;
  }

  static std::set<std::string> list_partitions(directory_changes const& changes) {
    std::set<std::string> partitions = list_partitions(changes.removed);
    partitions.merge(list_partitions(changes.added));
    return partitions;
  }

  void sync_directories(directory_changes const& changes) const {
    std::vector<std::string> paths{directory_};
    for (std::string const& each : list_partitions(changes)) paths.push_back(directory_ + each);
    parallel_for(paths.size(), max_sync_threads,
                 [&](std::size_t index) { sync_directory(paths[index]); });
  }

  std::string directory_;
  commit_lock lock_;
};

/// `list_directory`, after any commit in place has ended, or has been rolled back if it was killed.
inline std::vector<std::string> list_committed_directory(std::string const& directory) {
  std::vector<std::string> names = list_directory(directory);
  if (!std::ranges::contains(names, journal_name)) return names;
  if (!is_write_protected(directory)) {
    in_place_commit const recovery(directory);
    return list_directory(directory);
  }
  if (!std::ranges::contains(names, success_marker))
    fail_with<io_error>({directory},
                        "{} is incomplete: a commit to it is in progress, or was killed. A job "
                        "that has write access restores it, by reading or writing it",
                        directory);
  return names;
}

}  // namespace sluice::detail
