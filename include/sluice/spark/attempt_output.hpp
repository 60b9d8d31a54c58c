#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/spark/messages.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri_taps.hpp>

namespace sluice::detail {

/// What one attempt at a task writes for one sink: a directory of its own in the sink's staging
/// directory. The coordinator commits the files of one attempt, so those of others never count.
class attempt_output final : public output {
 public:
  attempt_output(std::string const& staging, std::string const& sink, output_request request,
                 std::uint64_t number, std::vector<written_file>& written)
      : uri_(format_message("{}attempt-{}/", staging, generate_unique_id())),
        request_(std::move(request)),
        number_(number),
        written_(written) {
    if (!sink.ends_with('/')) request_.header.clear();
  }

  void write(std::string_view partition, std::string_view records) override {
    if (records.empty()) return;
    if (!files_) files_ = uri_sink{uri_}.open(request_);
    files_->write(partition, records);
  }

  [[nodiscard]] bool ends_file(std::string_view partition, std::size_t bytes) const override {
    return files_ ? files_->ends_file(partition, bytes) : part_counter{}.would_fill_part(bytes);
  }

  void finish() override {
    if (files_) files_->finish();
  }

  void prepare() override {
    if (files_) files_->prepare();
  }

  void commit() override {
    if (!files_) return;
    files_->commit();
    for (input const& file : uri_source{{uri_}}.inputs()) {
      written_.push_back({number_, get_parent_directory(file.name).substr(uri_.size()),
                          input_descriptor::describe(file)});
    }
  }

 private:
  std::string uri_;
  output_request request_;
  std::uint64_t number_;
  std::vector<written_file>& written_;
  std::unique_ptr<output> files_;
};

}  // namespace sluice::detail
