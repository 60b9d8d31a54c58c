#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include <sluice/support/bytes.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice::detail {

/// A set of hashes with no false negatives. Each sets three bits of one word.
class bloom_filter {
 public:
  static constexpr std::size_t bytes_per_key = 2;

  /// Until it is reset, it cannot be used.
  [[nodiscard]] bool is_ready() const { return !words_.empty(); }

  void reset(std::size_t key_count) {
    words_.resize(key_count * bytes_per_key / 8 + min_word_count);
    std::fill(words_.begin(), words_.end(), 0);
  }

  /// Several threads may call it at once.
  void insert(std::uint64_t hash) {
    std::atomic_ref(words_[get_index(hash)]).fetch_or(get_bits(hash), std::memory_order_relaxed);
  }

  [[nodiscard, gnu::always_inline]] bool may_contain(std::uint64_t hash) const {
    return (get_bits(hash) & ~words_[get_index(hash)]) == 0;
  }

 private:
  static constexpr std::size_t min_word_count = 256;

  [[nodiscard]] std::size_t get_index(std::uint64_t hash) const {
    return static_cast<std::size_t>(uint128{hash} * words_.size() >> 64);
  }
  static std::uint64_t get_bits(std::uint64_t hash) {
    return 1ULL << (hash & 63) | 1ULL << (hash >> 6 & 63) | 1ULL << (hash >> 12 & 63);
  }

  padded_vector<std::uint64_t> words_;
};

}  // namespace sluice::detail
