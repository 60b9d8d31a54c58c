#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <sluice/support/arena.hpp>
#include <sluice/support/assert.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/hash.hpp>

namespace sluice::detail {

/// An encoded key in a few words. If keys `Vary` in length, the last byte holds the length, and a
/// key too long for the rest is kept elsewhere: the words are then its address, its length and its
/// hash.
template <std::size_t Words, bool Vary>
class packed_key {
  static_assert(Words >= (Vary ? 3 : 1) && (!Vary || 8 * Words <= padding));
  using each_word = std::make_index_sequence<Words>;

 public:
  packed_key() = default;
  explicit packed_key(std::array<std::uint64_t, Words> const& words) : words_(words) {}

  /// From padded bytes, which a long key goes on pointing to.
  [[gnu::always_inline]] packed_key(std::string_view bytes, std::uint64_t seed) {
    SLUICE_ASSERT(is_padded(bytes));
    if (bytes.size() < sizeof words_) [[likely]] {
      load_words(bytes.data(), get_prefix_mask(bytes.size()), each_word{});
      words_.back() |= std::uint64_t{bytes.size()} << 56;
      if (is_long()) std::unreachable();
    } else {
      words_ = {std::bit_cast<std::uint64_t>(bytes.data()), bytes.size()};
      words_.back() = hash_bytes(bytes, seed) | long_mark;
    }
  }

  /// The key of the byte `prefix` and then the padded `bytes`, which must fit together.
  [[gnu::always_inline]] static packed_key from_prefixed(std::uint8_t prefix,
                                                         std::string_view bytes) {
    SLUICE_ASSERT(bytes.size() + 1 < sizeof words_);
    packed_key key;
    key.load_words(bytes.data(), get_prefix_mask(bytes.size()), each_word{});
    std::uint64_t carry = prefix;
#pragma GCC unroll 8
    for (std::uint64_t& word : key.words_) carry = std::exchange(word, word << 8 | carry) >> 56;
    key.words_.back() |= std::uint64_t{bytes.size() + 1} << 56;
    if (key.is_long()) std::unreachable();
    return key;
  }

  /// The key that gave these `bytes()`, which are padded.
  static packed_key from_bytes(std::string_view bytes) {
    if constexpr (Vary) {
      return {bytes, 0};
    } else {
      return load<packed_key>(bytes.data());
    }
  }

  [[nodiscard]] bool is_long() const { return Vary && words_.back() >= long_mark; }

  [[nodiscard]] std::string_view bytes() const {
    if constexpr (Vary) {
      if (is_long()) return {std::bit_cast<char const*>(words_[0]), words_[1]};
    }
    return {reinterpret_cast<char const*>(&words_), Vary ? words_.back() >> 56 : sizeof words_};
  }

  /// The same key, with any bytes that it points to copied into `storage`, unless they are in
  /// `stable`.
  [[nodiscard, gnu::always_inline]] packed_key materialize_in(
      arena& storage, std::string_view const& stable = {}) const {
    packed_key kept = *this;
    if (is_long() && !is_subrange(bytes_elsewhere(), stable)) [[unlikely]] {
      kept.words_[0] = std::bit_cast<std::uint64_t>(storage.copy(bytes_elsewhere()).data());
    }
    return kept;
  }

  [[nodiscard, gnu::always_inline]] std::uint64_t hash(std::uint64_t seed) const {
    if (is_long()) [[unlikely]] {
      return mix(words_.back(), golden_ratio);
    }
    return hash_from<0>(seed, seed);
  }

  /// Word for word. Equal long keys may not be.
  [[nodiscard, gnu::always_inline]] bool is_identical(packed_key const& other) const {
    return has_words_of(other, each_word{});
  }

  /// Long keys from different tables hold hashes with different seeds, so only their bytes count.
  [[gnu::always_inline]] friend bool operator==(packed_key const& a, packed_key const& b) {
    if (a.is_identical(b)) [[likely]] {
      return true;
    }
    return a.is_long() && b.is_long() && a.bytes_elsewhere() == b.bytes_elsewhere();
  }

  /// Zeros after a short key and its length after them make its words compare as its bytes do.
  [[gnu::always_inline]] friend std::strong_ordering operator<=>(packed_key const& a,
                                                                 packed_key const& b) {
    if (a.is_long() || b.is_long()) [[unlikely]] {
      return a.bytes() <=> b.bytes();
    }
    std::size_t i = 0;
    while (i + 1 < Words && a.words_[i] == b.words_[i]) ++i;
    return std::byteswap(a.words_[i]) <=> std::byteswap(b.words_[i]);
  }

 private:
  static constexpr std::uint64_t long_mark = std::uint64_t{0xFF} << 56;
  /// Unlike `bytes`, this does not take the key's address, so the key can stay in registers.
  [[nodiscard]] std::string_view bytes_elsewhere() const {
    return {std::bit_cast<char const*>(words_.front()), words_[Vary ? 1 : 0]};
  }

  template <std::size_t... I>
  [[gnu::always_inline]] void load_words(char const* bytes, char const* mask,
                                         std::index_sequence<I...> /*all*/) {
    ((words_[I] = load(bytes + 8 * I) & load(mask + 8 * I)), ...);
  }

  template <std::size_t... I>
  [[nodiscard, gnu::always_inline]] bool has_words_of(packed_key const& other,
                                                      std::index_sequence<I...> /*all*/) const {
    return ((words_[I] ^ other.words_[I]) | ...) == 0;
  }

  template <std::size_t I>
  [[nodiscard, gnu::always_inline]] std::uint64_t hash_from(std::uint64_t state,
                                                            std::uint64_t seed) const {
    if constexpr (I + 2 <= Words) {
      return hash_from<I + 2>(mix(words_[I] ^ state, words_[I + 1] ^ std::rotl(seed, 29)), seed);
    } else if constexpr (I < Words) {
      // One product alone would leave keys that differ in a few bytes on a lattice, where they
      // collide.
      return mix(I == 0 ? mix(words_[I] ^ state, golden_ratio) : words_[I] * (seed | 1) ^ state,
                 golden_ratio);
    } else {
      return mix(state, golden_ratio);
    }
  }

  std::array<std::uint64_t, Words> words_;
};

}  // namespace sluice::detail
