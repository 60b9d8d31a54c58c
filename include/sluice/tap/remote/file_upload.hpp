#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/spill_file.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote/concurrent_requests.hpp>
#include <sluice/tap/remote/remote_source.hpp>
#include <sluice/tap/remote/retries.hpp>
#include <sluice/tap/remote/store.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Writes one remote file. Each chunk is buffered in a spill file, so that it takes no memory and
/// can be sent again, and is uploaded while the next is written.
class file_upload {
 public:
  file_upload(std::shared_ptr<remote_store> store, std::unique_ptr<chunked_upload> chunks,
              std::string temp)
      : store_(std::move(store)),
        chunks_(std::move(chunks)),
        temp_(std::move(temp)),
        chunk_bytes_(chunks_->get_chunk_bytes()) {}

  /// Chunks are split at exactly their size, since some services reject unequal ones.
  void write(std::string_view bytes) {
    while (!bytes.empty()) {
      if (!buffered_) buffered_ = std::make_shared<spill_file>(temp_);
      std::string_view const head = bytes.substr(0, chunk_bytes_ - buffered_->size());
      buffered_->append(head);
      bytes.remove_prefix(head.size());
      if (buffered_->size() == chunk_bytes_) send();
    }
  }

  /// Only the bytes that the server cannot add by itself are fetched.
  void append_file(remote_file const& file, source_use use) {
    wait();
    file_range const range =
        chunks_->select_server_range(file, buffered_ ? buffered_->size() : 0, use);
    if (range.begin == range.end) {
      copy_range(file, {0, file.size});
      return;
    }
    copy_range(file, {0, range.begin});
    send();
    wait();
    chunks_->add(file, range);
    has_sent_ = true;
    copy_range(file, {range.end, file.size});
  }

  /// Starts to send the last chunk.
  void close() {
    if (!buffered_ && !has_sent_) buffered_ = std::make_shared<spill_file>(temp_);
    send();
  }

  void finish() {
    close();
    wait();
  }

  [[nodiscard]] bool commit() const { return chunks_->commit(); }

 private:
  void copy_range(remote_file const& file, file_range range) {
    input source = make_remote_input(store_, file);
    source.open = [&] {
      auto reader = std::make_unique<remote_reader>(store_, file);
      reader->seek(range.begin, range.end);
      return reader;
    };
    copy_input(source, [this](std::string_view bytes) { write(bytes); });
  }

  void wait() {
    if (auto const request = std::move(sending_)) request->get();
  }

  void send() {
    if (!buffered_) return;
    wait();
    has_sent_ = true;
    chunk_bytes_ = chunks_->get_chunk_bytes();
    sending_ =
        std::make_unique<background_request<void>>([this, held = std::move(buffered_)]() mutable {
          auto const chunk = std::move(held);
          chunks_->add(chunk->file(), chunk->size());
        });
  }

  std::shared_ptr<remote_store> store_;
  std::unique_ptr<chunked_upload> chunks_;
  std::string temp_;
  std::uint64_t chunk_bytes_;

  bool has_sent_ = false;
  std::shared_ptr<spill_file> buffered_;
  std::unique_ptr<background_request<void>> sending_;
};

/// What the remote outputs share: a hidden staging directory, which is removed with them. It is
/// inside a sink that is an existing directory, whose parent may be read-only or in another
/// encryption zone, and otherwise beside the sink.
class remote_output : public output {
 public:
  remote_output(std::shared_ptr<remote_store> store, std::string uri, sink_mode mode,
                output_request request)
      : store_(std::move(store)), uri_(std::move(uri)), mode_(mode), request_(std::move(request)) {
    bool const is_inside =
        uri_.ends_with('/') && (remote_uri(uri_).path.empty() || store_->has_directory(uri_));
    staging_ =
        make_staging_name(is_inside ? uri_ : get_parent_directory(without_slash(uri_))) + ".d/";
  }

  remote_output(remote_output const&) = delete;
  remote_output& operator=(remote_output const&) = delete;

  ~remote_output() override {
    try {
      cleanup_scope const cleanup;
      if (has_staging_) store_->remove_directory(staging_);
    } catch (...) {  // NOLINT(bugprone-empty-catch): sources skip what remains.
    }
  }

  std::string get_staging_directory() override {
    if (!std::exchange(has_staging_, true)) store_->make_private_directory(staging_);
    return staging_;
  }

 protected:
  std::unique_ptr<file_upload> start_file(std::string const& uri,
                                          upload_preconditions preconditions) {
    preconditions.attributes = request_.attributes;
    return std::make_unique<file_upload>(
        store_, store_->upload(uri, preconditions, get_staging_directory()), request_.temp);
  }

  std::shared_ptr<remote_store> store_;
  std::string uri_;
  sink_mode mode_;
  output_request request_;

 private:
  std::string staging_;
  bool has_staging_ = false;
};

}  // namespace sluice::detail
