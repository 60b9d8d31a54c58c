#pragma once

#include <cstddef>
#include <fcntl.h>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <unistd.h>
#include <utility>

#include <sluice/support/assert.hpp>
#include <sluice/support/deferred_work.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/local/commit_lock.hpp>
#include <sluice/tap/local/disk_writer.hpp>
#include <sluice/tap/local/file_reader.hpp>
#include <sluice/tap/local/local_source.hpp>
#include <sluice/tap/local/staged_directory.hpp>
#include <sluice/tap/local/staged_file.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/sink_mode_checks.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Standard output, a device or a FIFO: written as the job goes, and never replaced.
class stream_output final : public output {
 public:
  stream_output(file_descriptor stream, std::string header)
      : stream_(std::move(stream)), header_(std::move(header)) {}

  void write(std::string_view /*partition*/, std::string_view records) override {
    stream_.write(std::exchange(header_, {}));
    stream_.write(records);
  }
  void finish() override {
    write({}, {});
    stream_.close();
  }
  void commit() override {}

 private:
  file_descriptor stream_;
  std::string header_;
};

class file_output final : public output {
 public:
  file_output(std::string path, sink_mode mode, output_request request)
      : path_(std::move(path)),
        mode_(mode),
        request_(std::move(request)),
        staged_(path_, request_.attributes) {
    auto const existing = mode == sink_mode::update ? find_status(path_) : std::nullopt;
    if (existing && existing->st_size > 0)
      request_.joint(make_file_input(path_));  // To fail before any work.
    writer_.write(request_.header);
  }

  void write(std::string_view partition, std::string_view records) override {
    begin_write(partition, records);
  }

  deferred_work begin_write(std::string_view /*partition*/, std::string_view records) override {
    return writer_.write(records);
  }

  std::string get_staging_directory() override {
    return attempts_.create_in(get_parent_directory(path_));
  }

  void commit_file(std::string_view /*partition*/, input const& file) override {
    writer_.finish();
    staged_.file().append(file_descriptor::open(file.name, O_RDONLY));
  }

  void finish() override {
    writer_.finish();
    if (mode_ == sink_mode::update) {
      staged_.file().sync();
    } else {
      staged_.finish();
    }
  }

  void prepare() override {
    lock_.emplace(path_);
    auto const existing = fetch_status(path_);
    is_new_ = !existing;
    check_existing_sink(path_, existing.has_value(), mode_);
    if (mode_ != sink_mode::update) return;
    if (existing && existing->st_size > 0) {
      append_to_copy(joined_.emplace(path_, request_.attributes));
    } else {
      staged_.finish();
    }
  }

  void commit() override {
    SLUICE_ASSERT(lock_.has_value());
    if (mode_ == sink_mode::keep || (mode_ == sink_mode::update && is_new_)) {
      if (!staged_.create()) fail_sink_exists(path_);
    } else {
      (joined_ ? *joined_ : staged_).replace();
    }
    lock_.reset();
  }

 private:
  /// Appending in place would leave half a job's rows after a crash, so the file is copied.
  void append_to_copy(staged_file& copy) {
    input const existing = make_file_input(path_);
    copy.file().append(file_descriptor::open(path_, O_RDONLY));
    copy.file().write(request_.joint(existing));
    if (std::size_t const swap_size = request_.get_swap_size(existing)) {
      if (::lseek(staged_.file().number(), 0, SEEK_SET) < 0) fail_system("read", path_);
      input const records{
          path_,
          [this] { return read_file(file_descriptor::duplicate(staged_.file().number(), path_)); }};
      copy_swapped(records, request_.header.size(), swap_size,
                   [&](std::string_view bytes) { copy.file().write(bytes); });
    } else {
      copy.file().append(staged_.file(), std::ssize(request_.header));
    }
    copy.finish();
  }

  std::string path_;
  sink_mode mode_;
  output_request request_;
  staged_file staged_;
  disk_writer writer_{staged_.file()};
  attempts_directory attempts_;
  std::optional<commit_lock> lock_;
  std::optional<staged_file> joined_;
  bool is_new_ = false;
};

}  // namespace sluice::detail
