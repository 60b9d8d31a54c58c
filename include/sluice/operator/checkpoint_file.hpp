#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <fcntl.h>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <sys/stat.h>
#include <utility>

#include <sluice/execution/morsel.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/spill_file.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/xxhash.hpp>
#include <sluice/tap/local/staged_file.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/value/serialization.hpp>

// A checkpoint file, version 1: the line `sluice checkpoint 1`, a line with the fingerprint, and
// blocks. A block is its size in bytes, its number of rows and the XXH3 of its bytes XOR that
// number, each as 64 bits, and then the rows as `write_row` writes them. A block of no rows ends
// the file.
namespace sluice::detail {

inline constexpr std::string_view checkpoint_mark = "sluice checkpoint ";

struct block_header {
  std::uint64_t bytes = 0;
  std::uint64_t rows = 0;
  std::uint64_t checksum = 0;
};

inline std::string format_checkpoint_header(std::string_view fingerprint) {
  return format_message("{}1\n{}\n", checkpoint_mark, fingerprint);
}

/// Whether the file is a checkpoint that starts like this. It throws if the file is something else.
inline bool has_checkpoint_header(std::string const& path, std::string const& start) {
  auto const status = find_status(path);
  if (!status) return false;
  std::string found(S_ISREG(status->st_mode)
                        ? std::min(start.size(), static_cast<std::size_t>(status->st_size))
                        : 0,
                    '\0');
  if (!found.empty()) file_descriptor::open(path, O_RDONLY).read_at(0, found.data(), found.size());
  if (!found.starts_with(checkpoint_mark))
    fail<io_error>("{} is not a checkpoint, and is kept. Name another file", path);
  return found == start;
}

class checkpoint_writer {
 public:
  /// Writes beside `path`, which it may replace.
  checkpoint_writer(std::string const& path, std::string const& start,
                    file_attributes const& attributes)
      : file_(staged_.emplace(follow_links(path), attributes).file()) {
    file_.write(start);
  }
  /// Writes only to `scratch_file`.
  checkpoint_writer(spill_file scratch_file, std::string const& start)
      : file_(scratch_.emplace(std::move(scratch_file)).file()) {
    file_.write(start);
  }

  void write(std::string_view bytes, std::uint64_t rows) {
    text_buffer header;
    write_value(block_header{bytes.size(), rows, XXH3_64bits(bytes.data(), bytes.size()) ^ rows},
                header);
    file_.write(header.view());
    file_.write(bytes);
  }

  /// Returns the file, open for reading. It replaces the checkpoint only if it `is_kept`.
  file_descriptor finish(bool is_kept) {
    write({}, 0);
    file_descriptor written = file_descriptor::duplicate(file_.number(), file_.name());
    if (is_kept && staged_) {
      staged_->finish();
      staged_->replace();
    }
    return written;
  }

 private:
  std::optional<staged_file> staged_;
  std::optional<spill_file> scratch_;
  file_descriptor const& file_;
};

class checkpoint_reader {
 public:
  checkpoint_reader(file_descriptor file, std::size_t start)
      : file_(std::move(file)),
        size_(static_cast<std::uint64_t>(file_.status().st_size)),
        next_(start) {}

  /// Claims the next block, and returns the range of its bytes. The block of no rows is the last.
  bool claim(morsel_id& id, block_header& header, std::uint64_t& offset) {
    std::scoped_lock const lock(mutex_);
    if (std::exchange(is_finished_, true)) return false;
    id = {0, index_++, false, id.base};
    if (size_ - next_ < sizeof header) fail_damaged();
    file_.read_at(next_, reinterpret_cast<char*>(&header), sizeof header);
    offset = next_ + sizeof header;
    if (header.bytes > size_ - offset) fail_damaged();
    next_ = offset + header.bytes;
    is_finished_ = id.is_last = header.rows == 0;
    if (id.is_last != (next_ == size_)) fail_damaged();
    return true;
  }

  char const* read(block_header const& header, std::uint64_t offset, text_buffer& storage) const {
    char* const bytes = storage.prepare(header.bytes);
    file_.read_at(offset, bytes, header.bytes);
    if ((XXH3_64bits(bytes, header.bytes) ^ header.rows) != header.checksum) fail_damaged();
    return bytes;
  }

 private:
  [[noreturn]] void fail_damaged() const {
    fail<io_error>("the checkpoint {} is damaged. Delete it, and run the job again", file_.name());
  }

  file_descriptor file_;
  std::uint64_t size_;
  std::mutex mutex_;
  std::uint64_t next_;
  std::uint32_t index_ = 0;
  bool is_finished_ = false;
};

}  // namespace sluice::detail
