#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/deferred_work.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Passes records through a `file_builder` for each open file.
class built_output final : public output {
 public:
  /// If it `requires_file`, there is a file even for no records.
  built_output(std::unique_ptr<output> files, output_request const& request, bool requires_file)
      : files_(std::move(files)),
        make_builder_(request.builder),
        max_buffered_bytes_(request.max_buffered_bytes),
        thread_count_(request.thread_count),
        requires_file_(requires_file && request.partition_names.empty()) {}

  void write(std::string_view partition, std::string_view records) override {
    begin_write(partition, records);
  }

  /// Past the limit, the file that holds most is written to.
  deferred_work begin_write(std::string_view partition, std::string_view records) override {
    if (records.empty()) return {};
    requires_file_ = false;
    open_file& file = open_[std::string(partition)];
    if (!file.builder) file.builder = make_builder_();
    deferred_work remaining = file.builder->begin_add(records);
    file.buffered_bytes += records.size();
    buffered_bytes_ += records.size();
    if (buffered_bytes_ >= max_buffered_bytes_) {
      flush(std::ranges::max_element(open_, {},
                                     [](auto const& entry) { return entry.second.buffered_bytes; }),
            false);
    }
    return remaining;
  }

  void finish() override {
    if (requires_file_) open_[""].builder = make_builder_();
    while (!open_.empty()) flush(open_.begin(), true);
    files_->finish();
  }

  void prepare() override { files_->prepare(); }
  void commit() override { files_->commit(); }
  std::string get_staging_directory() override { return files_->get_staging_directory(); }

  void commit_file(std::string_view partition, input const& file) override {
    requires_file_ = false;
    files_->commit_file(partition, file);
  }

 private:
  struct open_file {
    std::unique_ptr<file_builder> builder;
    std::size_t buffered_bytes = 0;
  };

  void flush(std::map<std::string, open_file>::iterator entry, bool is_last) {
    auto& [partition, file] = *entry;
    bytes_.clear();
    file.builder->set_thread_count(thread_count_);
    file.builder->flush(bytes_);
    buffered_bytes_ -= std::exchange(file.buffered_bytes, 0);
    is_last = is_last || files_->ends_file(partition, bytes_.size());
    if (is_last) file.builder->finish(bytes_);
    files_->write(partition, bytes_.view());
    if (is_last) open_.erase(entry);
  }

  std::unique_ptr<output> files_;
  std::function<std::unique_ptr<file_builder>()> make_builder_;
  std::size_t max_buffered_bytes_;
  unsigned thread_count_;
  bool requires_file_;
  std::map<std::string, open_file> open_;
  std::size_t buffered_bytes_ = 0;
  text_buffer bytes_;
};

[[gnu::noinline]] inline std::unique_ptr<output> with_builder(std::unique_ptr<output> files,
                                                              output_request const& request,
                                                              bool requires_file) {
  if (!request.builder) return files;
  return make_as<output, built_output>(std::move(files), request, requires_file);
}

}  // namespace sluice::detail
