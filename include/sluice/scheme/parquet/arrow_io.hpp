#pragma once

#include <algorithm>
#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/result.h>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/bytes.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/spill_file.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/tap.hpp>

// Sluice's memory and taps, as Arrow's interfaces.

namespace sluice::detail {

/// Pads every buffer, so that text can go into rows straight from the pages that hold it.
class padded_pool final : public ::arrow::MemoryPool {
 public:
  static padded_pool* shared() {
    static padded_pool pool;
    return &pool;
  }

  ::arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) override {
    return inner_->Allocate(size + extra, alignment, out);
  }
  ::arrow::Status Reallocate(std::int64_t old_size, std::int64_t new_size, std::int64_t alignment,
                             std::uint8_t** buffer) override {
    return inner_->Reallocate(old_size + extra, new_size + extra, alignment, buffer);
  }
  void Free(std::uint8_t* buffer, std::int64_t size, std::int64_t alignment) override {
    inner_->Free(buffer, size + extra, alignment);
  }

  [[nodiscard]] std::int64_t bytes_allocated() const override { return inner_->bytes_allocated(); }
  [[nodiscard]] std::int64_t total_bytes_allocated() const override {
    return inner_->total_bytes_allocated();
  }
  [[nodiscard]] std::int64_t num_allocations() const override { return inner_->num_allocations(); }
  [[nodiscard]] std::string backend_name() const override { return inner_->backend_name(); }

 private:
  static constexpr std::int64_t extra = padding;

  /// It reuses freed pages, which malloc would return to the kernel after each row group.
  ::arrow::MemoryPool* inner_ = ::arrow::default_memory_pool();
};

/// An input that any thread can read anywhere. A stream is first copied to a spill file.
class arrow_input final : public ::arrow::io::RandomAccessFile {
 public:
  arrow_input(input const& file, std::string const& temp) {
    if (file.can_seek) {
      source_ = file.open();
    } else {
      copy_ = std::make_unique<spill_file>(temp);
      copy_input(file, [this](std::string_view bytes) { copy_->append(bytes); });
    }
    size_ = static_cast<std::int64_t>(copy_ ? copy_->size() : file.size.value_or(0));
  }

  using RandomAccessFile::ReadAt;

  ::arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count, bool may_be_short,
                                       void* to) override {
    if (position < 0 || position > size_ || count < 0 ||
        (count > size_ - position && !may_be_short))
      return ::arrow::Status::IOError("it is truncated");
    auto const offset = static_cast<std::uint64_t>(position);
    auto const bytes = static_cast<std::size_t>(std::min(count, size_ - position));
    copy_ ? copy_->file().read_at(offset, static_cast<char*>(to), bytes)
          : source_->read_at(offset, static_cast<char*>(to), bytes);
    return static_cast<std::int64_t>(bytes);
  }

  ::arrow::Result<std::shared_ptr<::arrow::Buffer>> ReadAt(std::int64_t position,
                                                           std::int64_t count,
                                                           bool may_be_short) override {
    ARROW_ASSIGN_OR_RAISE(std::shared_ptr<::arrow::Buffer> const buffer,
                          ::arrow::AllocateBuffer(std::min(count, size_), padded_pool::shared()));
    ARROW_ASSIGN_OR_RAISE(std::int64_t const got,
                          ReadAt(position, count, may_be_short, buffer->mutable_data()));
    return ::arrow::SliceBuffer(buffer, 0, got);
  }

  ::arrow::Result<std::int64_t> ReadAt(std::int64_t position, std::int64_t count,
                                       void* to) override {
    return ReadAt(position, count, true, to);
  }
  ::arrow::Result<std::shared_ptr<::arrow::Buffer>> ReadAt(std::int64_t position,
                                                           std::int64_t count) override {
    return ReadAt(position, count, true);
  }
  ::arrow::Result<std::int64_t> GetSize() override { return size_; }
  ::arrow::Status Close() override { return {}; }
  [[nodiscard]] bool closed() const override { return false; }

  // It has no position of its own.
  [[nodiscard]] ::arrow::Result<std::int64_t> Tell() const override { return no_position(); }
  ::arrow::Status Seek(std::int64_t /*position*/) override { return no_position(); }
  ::arrow::Result<std::int64_t> Read(std::int64_t /*count*/, void* /*to*/) override {
    return no_position();
  }
  ::arrow::Result<std::shared_ptr<::arrow::Buffer>> Read(std::int64_t /*count*/) override {
    return no_position();
  }

 private:
  static ::arrow::Status no_position() {
    return ::arrow::Status::NotImplemented("reading in sequence");
  }

  std::unique_ptr<byte_source> source_;
  std::unique_ptr<spill_file> copy_;
  std::int64_t size_ = 0;
};

/// Keeps what is written, except during `capture`.
class arrow_output final : public ::arrow::io::OutputStream {
 public:
  /// Appends what it has kept, and what `write()` writes, to `out`.
  void capture(text_buffer& out, function_ref<void()> write) {
    out.append(std::exchange(held_, {}).view());
    // Swapping is safe if `write` throws, where a pointer to `out` would dangle.
    std::swap(out, held_);
    write();
    std::swap(out, held_);
  }

  using OutputStream::Write;

  ::arrow::Status Write(void const* bytes, std::int64_t count) override {
    held_.append({static_cast<char const*>(bytes), static_cast<std::size_t>(count)});
    size_ += count;
    return {};
  }

  [[nodiscard]] ::arrow::Result<std::int64_t> Tell() const override { return size_; }
  ::arrow::Status Close() override { return {}; }
  [[nodiscard]] bool closed() const override { return false; }

 private:
  text_buffer held_;
  std::int64_t size_ = 0;
};

}  // namespace sluice::detail
