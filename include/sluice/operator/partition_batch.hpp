#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

#include <sluice/support/function_ref.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/compression/coding.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Text for several partitions.
class partition_batch {
 public:
  [[nodiscard]] std::size_t size() const { return bytes_; }

  /// `key` identifies the partition, and `get_path()` is called if it is new to this batch.
  void append(std::string_view key, function_ref<std::string()> get_path, std::string_view text) {
    auto entry = partitions_.find(key);
    if (entry == partitions_.end()) {
      entry = partitions_.emplace(key, partition{get_path(), {}}).first;
      bytes_ += sizeof *entry + key.size() + entry->second.path.size();
    }
    entry->second.text += text;
    bytes_ += text.size();
  }

  void append(partition_batch const& other) {
    for (auto const& [key, each] : other.partitions_)
      append(key, [&] { return each.path; }, each.text);
  }

  void write_to(output& target, file_encoder& encoder) const {
    text_buffer bytes;
    for (auto const& [key, each] : partitions_) {
      bytes.clear();
      bytes.append(each.text);
      encoder.encode(bytes);
      target.write(each.path, bytes.view());
    }
  }

  void clear() {
    partitions_.clear();
    bytes_ = 0;
  }

 private:
  struct partition {
    std::string path;
    std::string text;
  };
  struct text_hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  std::unordered_map<std::string, partition, text_hash, std::equal_to<>> partitions_;
  std::size_t bytes_ = 0;
};

}  // namespace sluice::detail
