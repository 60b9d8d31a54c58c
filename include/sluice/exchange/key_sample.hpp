#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <sluice/support/spill_file.hpp>

namespace sluice::detail {

/// An encoded key, as a sample or a bound of a range. Of a long key it holds only a prefix, and
/// refers to the rest in its run, which must outlive it.
class key_sample {
 public:
  static constexpr std::size_t max_prefix_bytes = 256;

  /// A key in memory.
  explicit key_sample(std::string_view key)
      : prefix_(key.substr(0, max_prefix_bytes)), size_(key.size()), memory_(key.data()) {}
  /// A key of `size` bytes at `offset` in `file`. `start` has at least its prefix.
  key_sample(std::string_view start, std::size_t size, spill_file const& file, std::uint64_t offset)
      : prefix_(start.substr(0, max_prefix_bytes)), size_(size), file_(&file), offset_(offset) {}

  [[nodiscard]] [[gnu::noinline]] std::string load_key() const {
    std::string key(size_, '\0');
    prefix_.copy(key.data(), size_);
    copy(prefix_.size(), size_ - prefix_.size(), key.data() + prefix_.size());
    return key;
  }

  [[nodiscard]] [[gnu::noinline]] std::strong_ordering compare(key_sample const& other) const {
    if (auto const order = prefix_ <=> other.prefix_; std::is_neq(order)) return order;
    bool const is_same_copy =
        memory_ == other.memory_ && file_ == other.file_ && offset_ == other.offset_;
    std::size_t const common_size = is_same_copy ? 0 : std::min(size_, other.size_);
    std::string own_bytes;
    std::string other_bytes;
    for (std::size_t offset = prefix_.size(); offset < common_size; offset += own_bytes.size()) {
      own_bytes.resize(std::min({common_size - offset, 4 * offset, std::size_t{64} << 10}));
      other_bytes.resize(own_bytes.size());
      copy(offset, own_bytes.size(), own_bytes.data());
      other.copy(offset, other_bytes.size(), other_bytes.data());
      if (auto const order = own_bytes <=> other_bytes; std::is_neq(order)) return order;
    }
    return size_ <=> other.size_;
  }

  bool operator<(key_sample const& other) const { return std::is_lt(compare(other)); }

 private:
  void copy(std::size_t offset, std::size_t size, char* output) const {
    if (file_ != nullptr) {
      file_->file().read_at(offset_ + offset, output, size);
    } else if (size != 0) {
      std::copy_n(memory_ + offset, size, output);
    }
  }

  std::string prefix_;
  std::size_t size_;
  char const* memory_ = nullptr;
  spill_file const* file_ = nullptr;
  std::uint64_t offset_ = 0;
};

}  // namespace sluice::detail
