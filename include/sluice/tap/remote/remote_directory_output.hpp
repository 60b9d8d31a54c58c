#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/support/spill_file.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote/concurrent_requests.hpp>
#include <sluice/tap/remote/file_upload.hpp>
#include <sluice/tap/remote/store.hpp>
#include <sluice/tap/sink_mode_checks.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Every part is uploaded unseen. To commit, it removes `_SUCCESS`, shows the new parts, removes
/// the old ones that they replace, and writes `_SUCCESS`.
class remote_directory_output final : public remote_output {
 public:
  remote_directory_output(std::shared_ptr<remote_store> store, std::string uri, sink_mode mode,
                          output_request request)
      : remote_output(std::move(store), std::move(uri), mode, std::move(request)) {
    if (!remote_uri(uri_).path.empty() && store_->find(without_slash(uri_)))
      fail<io_error>("the sink {} is a file, not a directory", uri_);
    for (auto const& name : list_old_files()) {
      if (mode != sink_mode::update) continue;
      unsigned& first = first_numbers_[get_partition(name)];
      first = std::max(first, get_next_part_number(get_file_name(name)));
    }
    // Jobs that add to one directory at the same time must not choose the same names.
    if (mode == sink_mode::update) request_.suffix.insert(0, '-' + generate_unique_id());
    get_staging_directory();
  }

  /// Partitions come mixed, and may be many, so they wait in one spill file.
  void write(std::string_view partition, std::string_view records) override {
    bool const starts_part = counts_[std::string(partition)].add_write(records.size());
    if (request_.partition_names.empty()) {
      append("", records, starts_part);
      return;
    }
    if (!buffer_file_) buffer_file_.emplace(request_.temp);
    extents_[std::string(partition)].push_back({buffer_file_->size(), records.size(), starts_part});
    buffer_file_->append(records);
  }

  [[nodiscard]] bool ends_file(std::string_view partition, std::size_t bytes) const override {
    auto const found = counts_.find(partition);
    return (found == counts_.end() ? part_counter{} : found->second).would_fill_part(bytes);
  }

  void commit_file(std::string_view partition, input const& file) override {
    start_part(std::string(partition)).append_file(to_remote_file(file), source_use::move);
  }

  void finish() override {
    std::string records;
    for (auto const& [partition, extents] : extents_) {
      for (auto const [offset, size, starts_part] : extents) {
        records.resize(size);
        // NOLINTNEXTLINE(*-unchecked-optional-access)
        buffer_file_->file().read_at(offset, records.data(), size);
        append(partition, records, starts_part);
      }
    }
    if (parts_.empty() && request_.partition_names.empty()) append("", {}, true);
    for (auto const& part : parts_) part.upload->finish();
    marker_ = start_file(format_message("{}{}", uri_, success_marker), {});
    marker_->finish();
  }

  void prepare() override {
    old_names_ = list_old_files();
    if (request_.partition_names.empty()) return;
    for (auto const& name : old_names_) {
      if (!uploaded_.contains(get_partition(name)))
        check_stale_file(uri_, get_partition(name), get_file_name(name), mode_);
    }
  }

  void commit() override {
    std::set<std::string> stale;
    for (auto const& name : old_names_) {
      if (name == success_marker) {
        store_->remove(uri_ + name);
      } else if (!keeps_partition(mode_, request_, uploaded_.contains(get_partition(name)))) {
        stale.insert(name);
      }
    }
    for (auto const& part : parts_) stale.erase(part.name);
    // The first goes alone, so that of two jobs that race for a new sink, the loser shows no part.
    auto const commit_part = [this](new_part const& part) {
      if (!part.upload->commit()) fail_sink_exists(uri_);
    };
    if (!parts_.empty()) commit_part(parts_[0]);
    send_concurrently(parts_.size(), [&](std::size_t i) {
      if (i != 0) commit_part(parts_[i]);
    });
    std::vector const names(stale.begin(), stale.end());
    send_concurrently(names.size(), [&](std::size_t i) { store_->remove(uri_ + names[i]); });
    static_cast<void>(marker_->commit());
  }

 private:
  struct new_part {
    std::string name;
    std::unique_ptr<file_upload> upload;
  };

  struct extent {
    std::uint64_t offset;
    std::size_t size;
    bool starts_part;
  };

  /// The paths of the files that are there. It throws if the mode does not allow them.
  [[nodiscard]] std::vector<std::string> list_old_files() const {
    std::vector<std::string> names;
    for (auto const& file : store_->list(uri_, true)) {
      std::string name = file.uri.substr(uri_.size());
      if (name.starts_with(staging_prefix)) continue;
      check_existing_entry(uri_, name, mode_, request_);
      names.push_back(std::move(name));
    }
    return names;
  }

  file_upload& start_part(std::string const& partition) {
    if (!parts_.empty()) parts_.back().upload->close();
    if (parts_.size() >= max_concurrent_requests)
      parts_[parts_.size() - max_concurrent_requests].upload->finish();
    std::string name =
        partition +
        format_part_name(first_numbers_[partition] + uploaded_[partition]++, request_.suffix);
    auto upload = start_file(
        uri_ + name, {.must_be_new = mode_ == sink_mode::keep || mode_ == sink_mode::update});
    parts_.push_back({std::move(name), std::move(upload)});
    return *parts_.back().upload;
  }

  void append(std::string const& partition, std::string_view records, bool starts_part) {
    if (starts_part) start_part(partition).write(request_.header);
    parts_.back().upload->write(records);
  }

  std::map<std::string, unsigned> first_numbers_;
  std::map<std::string, unsigned> uploaded_;
  std::optional<spill_file> buffer_file_;
  std::map<std::string, std::vector<extent>> extents_;
  std::map<std::string, part_counter, std::less<>> counts_;
  std::vector<new_part> parts_;
  std::vector<std::string> old_names_;
  std::unique_ptr<file_upload> marker_;
};

}  // namespace sluice::detail
