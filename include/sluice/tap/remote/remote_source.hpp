#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/tap/glob.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote/concurrent_requests.hpp>
#include <sluice/tap/remote/store.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Fetches a few ranges ahead, in parallel. They start small, for a reader that needs just a
/// header.
class remote_reader final : public byte_source {
 public:
  remote_reader(std::shared_ptr<remote_store> store, remote_file file)
      : store_(std::move(store)), file_(std::move(file)), end_(file_.size) {}

  std::size_t read(char* to, std::size_t max_count) override {
    if (used_ == ready_.size()) fetch_next_range(max_count);
    std::size_t const count = ready_.copy(to, max_count, used_);
    used_ += count;
    return count;
  }

  void seek(std::uint64_t begin, std::uint64_t end) override {
    pending_.clear();
    ready_.clear();
    used_ = 0;
    range_bytes_ = min_range_bytes;
    requested_offset_ = begin;
    end_ = std::min(end, file_.size);
  }

  void read_at(std::uint64_t offset, char* to, std::size_t count) const override {
    if (count != 0) store_->read(file_, offset, count).copy(to, count);
  }

 private:
  static constexpr std::size_t min_range_bytes = 128 << 10;
  static constexpr std::size_t max_range_bytes = 4 << 20;
  static constexpr std::size_t max_pending = 4;

  void fetch_next_range(std::size_t requested_bytes) {
    range_bytes_ = std::clamp(requested_bytes, range_bytes_, max_range_bytes);
    while (requested_offset_ < end_ &&
           pending_.size() < (range_bytes_ == max_range_bytes ? max_pending : 1)) {
      std::size_t const count = std::min<std::uint64_t>(range_bytes_, end_ - requested_offset_);
      pending_.emplace_back(
          [this, offset = requested_offset_, count] { return store_->read(file_, offset, count); });
      requested_offset_ += count;
    }
    range_bytes_ = std::min(4 * range_bytes_, max_range_bytes);
    if (pending_.empty()) return;
    ready_ = pending_.front().get();
    used_ = 0;
    pending_.pop_front();
  }

  std::shared_ptr<remote_store> store_;
  remote_file file_;
  std::uint64_t requested_offset_ = 0;
  std::uint64_t end_;
  std::size_t range_bytes_ = min_range_bytes;
  std::string ready_;
  std::size_t used_ = 0;
  std::deque<background_request<std::string>> pending_;
};

inline remote_file to_remote_file(input const& listed) {
  return {listed.name, listed.size.value_or(0), listed.version};
}

inline input make_remote_input(std::shared_ptr<remote_store> const& store,
                               remote_file const& file) {
  return {.name = file.uri,
          .open = [store, file] { return std::make_unique<remote_reader>(store, file); },
          .size = file.size,
          .version = file.version,
          .can_seek = true};
}

/// Whether a source reads the file `uri` under `directory`. `glob` is relative to that, and is
/// empty for the whole directory. Throws if the result is ambiguous.
inline bool is_selected_file(std::string const& uri, std::string const& directory,
                             std::vector<glob_component> const& glob, std::size_t value_depth) {
  std::vector<std::string> const names = split_path(std::string_view(uri).substr(directory.size()));
  if (std::ranges::mismatch(glob, names, &glob_component::matches).in1 != glob.end()) return false;
  std::size_t const skipped = find_skipped_name(names, glob, value_depth);
  if (skipped + 1 < names.size()) {
    std::size_t offset = directory.size();
    for (std::size_t index = 0; index <= skipped; ++index) offset += names[index].size() + 1;
    require_no_partition_file(uri.substr(0, offset - 1), uri.substr(offset), value_depth);
  }
  return skipped == names.size();
}

/// The files that a URI names, by the rules for local paths.
inline std::vector<remote_file> list_remote_files(remote_store& store, std::string const& uri,
                                                  std::size_t value_depth) {
  remote_uri const parts(uri);
  if (!parts.path.empty() && !uri.ends_with('/')) {
    if (auto file = store.find(uri)) return {*std::move(file)};
  }
  std::string const directory = parts.path.empty() ? parts.root : with_slash(uri);
  std::vector<remote_file> files = store.list(directory, value_depth != 0);
  if (std::size_t const wild = parts.path.find_first_of(glob_wildcards);
      files.empty() && wild != std::string::npos) {
    std::string const parent = uri.substr(0, uri.rfind('/', parts.root.size() + wild) + 1);
    auto const glob = parse_glob(uri.substr(parent.size()), value_depth);
    files = store.list(parent, true);
    std::erase_if(files, [&](remote_file const& file) {
      return !is_selected_file(file.uri, parent, glob, value_depth);
    });
    if (files.empty())
      fail_with<io_error>({.file = std::string(uri),
                           .code = std::make_error_code(std::errc::no_such_file_or_directory)},
                          "no file matches {}", uri);
  } else {
    bool const is_marked = std::any_of(files.begin(), files.end(), [&](remote_file const& file) {
      return file.uri == format_message("{}{}", directory, success_marker);
    });
    std::erase_if(files, [&](remote_file const& file) {
      return !is_selected_file(file.uri, directory, {}, value_depth);
    });
    if (files.empty() && !is_marked)
      fail_with<io_error>({.file = std::string(uri),
                           .code = std::make_error_code(std::errc::no_such_file_or_directory)},
                          "cannot read {}: it is neither a file nor a directory that holds files",
                          uri);
  }
  // Directory by directory in name order, which a slash that comes before all bytes gives.
  std::sort(files.begin(), files.end(), [](remote_file const& a, remote_file const& b) {
    return std::lexicographical_compare(
        a.uri.begin(), a.uri.end(), b.uri.begin(), b.uri.end(),
        [](unsigned char x, unsigned char y) { return (x == '/' ? 0 : x) < (y == '/' ? 0 : y); });
  });
  return files;
}

}  // namespace sluice::detail
