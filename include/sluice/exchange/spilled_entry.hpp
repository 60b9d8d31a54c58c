#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <sluice/support/bytes.hpp>
#include <sluice/support/text_buffer.hpp>

// A sorted run as bytes. Each entry is a header, its encoded key, and its value.
namespace sluice::detail {

class spill_file;

/// It is written as a byte for each member if they are small, and otherwise as 0xFF and then the
/// members. Blocks.java reads this too.
struct entry_header {
  static constexpr std::size_t max_bytes = 17;

  std::uint32_t key_bytes;
  std::uint32_t row_count;  ///< 0 if the value is an aggregator's context.
  std::uint64_t value_bytes;

  static entry_header read(char const* bytes) {
    auto const get_byte = [bytes](int index) { return static_cast<std::uint8_t>(bytes[index]); };
    return get_byte(0) == 0xFF ? load<entry_header>(bytes + 1)
                               : entry_header{get_byte(0), get_byte(1), get_byte(2)};
  }

  void write(text_buffer& output) const {
    char* const bytes = output.prepare(max_bytes);
    if (is_small()) {
      store(bytes, static_cast<std::uint32_t>(key_bytes | row_count << 8 | value_bytes << 16));
    } else {
      *bytes = '\xFF';
      store(bytes + 1, *this);
    }
    output.extend_to(bytes + size());
  }

  [[nodiscard]] bool is_small() const {
    return key_bytes < 0xFF && (row_count | value_bytes) <= 0xFF;
  }
  [[nodiscard]] std::size_t size() const { return is_small() ? 3 : max_bytes; }
  [[nodiscard]] std::uint64_t get_entry_bytes() const { return size() + key_bytes + value_bytes; }

  /// A large value stays in the file until its group is read, and an `extent` stands for it.
  [[nodiscard]] bool is_external() const { return value_bytes > 8 << 10; }
};

struct extent {
  spill_file const* file;
  std::uint64_t offset;

  void read(char* output, std::size_t size) const;
};

/// A view of an entry that has been read from a spilled run.
class spilled_entry {
 public:
  explicit spilled_entry(char const* start) : start_(start) {}

  [[nodiscard]] char const* start() const { return start_; }
  [[nodiscard]] entry_header header() const { return entry_header::read(start_); }
  [[nodiscard]] std::string_view key() const {
    entry_header const head = header();
    return {start_ + head.size(), head.key_bytes};
  }
  /// The value's bytes, or its extent.
  [[nodiscard]] char const* value() const { return key().data() + key().size(); }
  [[nodiscard]] spilled_entry next() const {
    return spilled_entry(value() +
                         (header().is_external() ? sizeof(extent) : header().value_bytes));
  }

  void copy_value(char* output) const {
    if (header().is_external()) {
      load<extent>(value()).read(output, header().value_bytes);
    } else {
      std::memcpy(output, value(), header().value_bytes);
    }
  }

 private:
  char const* start_;
};

}  // namespace sluice::detail
