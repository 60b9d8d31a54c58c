#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <fcntl.h>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>
#include <vector>

#include <sluice/support/assert.hpp>
#include <sluice/support/deferred_work.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/threads.hpp>
#include <sluice/tap/local/commit_lock.hpp>
#include <sluice/tap/local/disk_writer.hpp>
#include <sluice/tap/local/existing_output.hpp>
#include <sluice/tap/local/file_system.hpp>
#include <sluice/tap/local/in_place_commit.hpp>
#include <sluice/tap/local/listing.hpp>
#include <sluice/tap/local/permissions.hpp>
#include <sluice/tap/local/staged_directory.hpp>
#include <sluice/tap/local/staged_file.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/sink_mode_checks.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// A directory of parts, perhaps in partition directories. The whole new tree is made aside, with
/// hard links to the old files that stay, and is then swapped in atomically. Where the mount, the
/// file system or the files' owners rule that out, an `in_place_commit` moves the new files in.
class directory_output final : public output {
 public:
  /// `path` has no closing slash, and is no symbolic link.
  directory_output(std::string path, sink_mode mode, output_request request)
      : path_(std::move(path)),
        mode_(mode),
        request_(std::move(request)),
        existing_(existing_output::scan(path_, mode_, request_)),
        is_staged_inside_(needs_inner_staging(path_)),
        staged_(get_staging_parent(), path_) {
    if (request_.attributes.is_private)
      make_private(file_descriptor::open(staged_.path(), O_RDONLY | O_DIRECTORY));
  }

  void write(std::string_view partition, std::string_view records) override {
    begin_write(partition, records);
  }

  /// It keeps one file open, however many partitions there are.
  deferred_work begin_write(std::string_view partition, std::string_view records) override {
    auto& [directory, parts] = get_directory(partition);
    bool const starts_part = parts.add_write(records.size());
    if (starts_part || open_for_ != &parts) {
      open_part(directory + format_part_name(parts.count - 1, request_.suffix), starts_part);
      open_for_ = &parts;
    }
    if (starts_part) append(request_.header);
    return append(records);
  }

  [[nodiscard]] bool ends_file(std::string_view partition, std::size_t bytes) const override {
    auto const found = directories_.find(std::string(partition));
    return (found == directories_.end() ? part_counter{} : found->second).would_fill_part(bytes);
  }

  std::string get_staging_directory() override { return attempts_.create_in(get_staging_parent()); }

  void commit_file(std::string_view partition, input const& file) override {
    auto& [directory, parts] = get_directory(partition);
    std::string const name = directory + format_part_name(parts.count++, request_.suffix);
    if (::rename(file.name.c_str(), get_staged_path(name).c_str()) != 0)
      fail_system("write", get_old_path(name));
    copy_permissions(get_old_path(name), file_descriptor::open(get_staged_path(name), O_RDONLY));
  }

  void finish() override {
    if (directories_.empty() && request_.partition_names.empty()) write("", {});
    close_part();
    if (!request_.partition_names.empty()) sync_tree(true);
  }

  void prepare() override {
    lock_and_scan();
    std::vector<std::string> const kept_paths = plan_changes();
    if (!in_place_ && !try_link_into_staged(kept_paths)) in_place_.emplace(path_);
    file_descriptor marker =
        file_descriptor::open(get_staged_path(std::string(success_marker)), O_WRONLY | O_CREAT);
    write_job_name(marker, request_.attributes.job_name);
    marker.close();
    if (!in_place_ && !kept_paths.empty()) {
      sync_tree(false);
    } else {
      sync_directory(staged_.path());
    }
  }

  void commit() override {
    SLUICE_ASSERT(lock_ || in_place_);
    if (!existing_.exists) {
      if (!staged_.try_create()) create_in_place();
    } else if (in_place_ || !staged_.try_exchange()) {
      commit_in_place();
    }
    in_place_.reset();
    lock_.reset();
  }

 private:
  [[nodiscard]] std::string get_staging_parent() const {
    return is_staged_inside_ ? with_slash(path_) : get_parent_directory(path_);
  }

  std::pair<std::string const, part_counter>& get_directory(std::string_view partition) {
    auto const [entry, is_new] = directories_.try_emplace(std::string(partition));
    if (is_new) make_directories(entry->first);
    return *entry;
  }

  void lock_and_scan() {
    if (!is_staged_inside_) {
      lock_.emplace(path_);
      existing_ =
          fetch_status(path_) ? existing_output::scan(path_, mode_, request_) : existing_output{};
      // A swap would remove the work of a job that has this directory as its volume.
      if (!existing_.exists || (!existing_.has_bookkeeping_entries && staged_.supports_exchange()))
        return;
    }
    in_place_.emplace(path_);
    existing_ = existing_output::scan(path_, mode_, request_);
  }

  /// Fills `changes_`, and numbers the new parts after the old ones that stay. Returns the paths of
  /// the old files and directories that stay.
  std::vector<std::string> plan_changes() {
    std::vector<std::string> kept_paths;
    std::map<std::string, unsigned> first_numbers;
    for (std::string const& path : existing_.paths) {
      std::string const partition = get_partition(path);
      std::string const name = path.substr(partition.size());
      if (path == success_marker) {
        changes_.removed.insert(changes_.removed.begin(), path);
      } else if (keeps_partition(mode_, request_, directories_.contains(partition))) {
        check_stale_file(path_, partition, name, mode_);
        kept_paths.push_back(path);
        unsigned& first = first_numbers[partition];
        first = std::max(first, get_next_part_number(name));
      } else if (!name.empty()) {
        changes_.removed.push_back(path);
      }
    }
    for (auto const& [partition, parts] : directories_)
      add_parts(partition, parts.count, first_numbers[partition]);
    return kept_paths;
  }

  /// Adds the `count` staged parts of `partition` to `changes_`, renumbered from `first_number`.
  void add_parts(std::string const& partition, unsigned count, unsigned first_number) {
    auto const get_path = [&](unsigned number) {
      return partition + format_part_name(number, request_.suffix);
    };
    for (unsigned number = count; number-- > 0;) {
      std::string const& path = changes_.added.emplace_back(get_path(first_number + number));
      if (first_number != 0 &&
          ::rename(get_staged_path(get_path(number)).c_str(), get_staged_path(path).c_str()) != 0)
        fail_system("write", get_old_path(path));
    }
  }

  /// Returns false if a file cannot be linked, as another user's cannot under protected_hardlinks.
  [[nodiscard]] bool try_link_into_staged(std::vector<std::string> const& paths) const {
    return std::ranges::all_of(paths, [&](std::string const& path) {
      if (!path.ends_with('/'))
        return ::link(get_old_path(path).c_str(), get_staged_path(path).c_str()) == 0;
      if (is_write_protected(get_old_path(path))) return false;
      make_directory(get_staged_path(path), get_old_path(path));
      return true;
    });
  }

  void commit_in_place() {
    if (request_.attributes.is_private) {
      for (std::string const& path : changes_.added)
        make_private(file_descriptor::open(get_staged_path(path), O_RDONLY));
    }
    (in_place_ ? *in_place_ : in_place_.emplace(path_)).commit(staged_.path(), changes_);
  }

  void create_in_place() {
    if (::mkdir(path_.c_str(), 0777) != 0) {
      if (errno == EEXIST) fail_sink_exists(path_);
      fail_system("create", path_);
    }
    try {
      commit_in_place();
    } catch (io_error const&) {
      in_place_.reset();
      ::rmdir(path_.c_str());
      throw;
    }
    sync_directory(get_parent_directory(path_));
  }

  [[nodiscard]] std::string get_staged_path(std::string const& name) const {
    return staged_.path() + "/" + name;
  }
  [[nodiscard]] std::string get_old_path(std::string const& name) const {
    return path_ + "/" + name;
  }

  /// It throws now, and not at the commit, if the old partition `directory` cannot take new files.
  void make_directories(std::string const& directory) const {
    if (existing_.exists) {
      std::string target = get_old_path(directory);
      while (!find_status(target)) target = get_parent_directory(without_slash(target));
      require_writable(target);
    }
    for (auto end = directory.find('/'); end != std::string::npos;
         end = directory.find('/', end + 1)) {
      make_directory(get_staged_path(directory.substr(0, end)),
                     get_old_path(directory.substr(0, end)));
    }
  }

  void open_part(std::string const& name, bool is_new) {
    close_part();
    int const number = ::open(get_staged_path(name).c_str(),
                              O_WRONLY | O_CLOEXEC | (is_new ? O_CREAT | O_EXCL : O_APPEND), 0666);
    if (number < 0) fail_system("create", get_old_path(name));
    open_ = file_descriptor(number, get_old_path(name));
    if (is_new) copy_permissions(get_old_path(name), open_);
  }

  deferred_work append(std::string_view bytes) {
    if (!request_.partition_names.empty()) {
      open_.write(bytes);
      return {};
    }
    if (!writer_) writer_.emplace(open_);
    return writer_->write(bytes);
  }

  void close_part() {
    if (writer_) {
      writer_->finish();
      writer_.reset();
      open_.sync();
    }
    if (open_.number() >= 0) open_.close();
  }

  /// Syncs the staged directories, and perhaps their files.
  void sync_tree(bool syncs_files) const {
    std::vector<std::string> paths{get_staged_path("")};
    for (std::size_t index = 0; index < paths.size(); ++index) {
      std::string const parent = paths[index];
      if (!parent.ends_with('/')) continue;
      for (auto const& name : list_directory(parent)) {
        bool const is_subdirectory = is_real_directory(parent + name);
        if (is_subdirectory || syncs_files)
          paths.push_back(parent + name + (is_subdirectory ? "/" : ""));
      }
    }
    parallel_for(paths.size(), max_sync_threads, [&](std::size_t index) {
      std::string const& path = paths[index];
      file_descriptor::open(path, ::access(path.c_str(), R_OK) == 0 ? O_RDONLY : O_WRONLY).sync();
    });
  }

  std::string path_;
  sink_mode mode_;
  output_request request_;
  existing_output existing_;
  bool is_staged_inside_;
  staged_directory staged_;
  attempts_directory attempts_;
  std::map<std::string, part_counter> directories_;
  file_descriptor open_;
  std::optional<disk_writer> writer_;
  part_counter const* open_for_ = nullptr;
  directory_changes changes_;
  std::optional<commit_lock> lock_;  ///< Beside the sink, unless the output is staged inside it.
  std::optional<in_place_commit> in_place_;
};

}  // namespace sluice::detail
