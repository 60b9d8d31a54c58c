#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>

#include <sluice/support/arena.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/key.hpp>

namespace sluice::detail {

/// Rows on their way into a `key_table`. Their text is copied, unless it is inside `stable`, which
/// must last until the batch is drained.
template <class Key, class Payload>
struct key_batch {
  /// Every index of a table has capacity for 512 new keys.
  static constexpr std::size_t capacity =
      std::clamp<std::size_t>((24 << 10) / (sizeof(Key) + sizeof(Payload)), 64, 512);

  /// Returns true once it is full, and must be drained.
  [[nodiscard, gnu::always_inline]] bool add(Key const& key, Payload const& payload,
                                             std::string_view const& stable) {
    std::size_t const index = size;
    keys[index] = key.materialize_in(text, stable);
    set_payload(index, payload, stable);
    return (size = index + 1) == capacity;
  }

  [[gnu::always_inline]] void set_payload([[maybe_unused]] std::size_t index,
                                          [[maybe_unused]] Payload const& payload,
                                          [[maybe_unused]] std::string_view const& stable) {
    if constexpr (!std::is_empty_v<Payload>) payload.copy_to(payloads[index], text, stable);
  }

  [[nodiscard]] bool is_full() const { return size == capacity; }

  void clear() {
    size = 0;
    text.clear();
  }

  std::size_t size = 0;
  std::array<Key, capacity> keys{};
  std::array<Payload, capacity> payloads{};
  arena text;
};

/// A `key_batch` whose keys `Codec` packs from rows, with the `seed` of their table.
///
/// Reading an encoding that has just been written would stall the processor. So such keys are
/// packed by `complete`.
template <class Codec, class Payload>
class row_key_batch : public key_batch<typename Codec::packed, Payload> {
  using key = typename Codec::packed;
  using base = key_batch<key, Payload>;

 public:
  explicit row_key_batch(std::uint64_t seed) : seed_(seed) { encodings_.prepare(1); }

  /// Returns true once it is full.
  [[nodiscard, gnu::always_inline]] bool add_row(auto const& values, Payload const& payload,
                                                 std::string_view const& stable) {
    std::size_t const index = this->size;
    set_key(index, values, stable);
    this->set_payload(index, payload, stable);
    return (this->size = index + 1) == base::capacity;
  }

  /// Adds `rows[i]` with `payload_of(i)` for each `i` from `first` on, until `end` or until it is
  /// full. Returns the next `i`.
  [[gnu::always_inline]] std::size_t add_rows(auto const& rows, std::size_t first, std::size_t end,
                                              auto payload_of, std::string_view const& stable) {
    std::size_t const offset = this->size;
    std::size_t const count = std::min(end - first, base::capacity - offset);
    this->size += count;
    for (std::size_t i = 0; i < count; ++i) set_key(offset + i, rows[first + i], stable);
    for (std::size_t i = 0; i < count; ++i)
      this->set_payload(offset + i, payload_of(first + i), stable);
    return first + count;
  }

  /// It must be called once before the batch is drained. Long keys then last until the next row is
  /// added.
  base& complete() {
    if constexpr (Codec::is_encoded_in_memory) {
      char const* const bytes = encodings_.view().data();
      for (std::size_t i = 0, begin = 0; i < this->size; begin = encoding_ends_[i++])
        this->keys[i] = key({bytes + begin, encoding_ends_[i] - begin}, seed_);
      encodings_.clear();
    }
    return *this;
  }

 private:
  [[gnu::always_inline]] void set_key(std::size_t index, auto const& values,
                                      [[maybe_unused]] std::string_view const& stable) {
    if constexpr (Codec::is_encoded_in_memory) {
      key_writer writer{encodings_};
      Codec::encode(values, writer);
      encoding_ends_[index] = encodings_.size();
    } else {
      this->keys[index] = Codec::pack(values, encodings_, seed_).materialize_in(this->text, stable);
    }
  }

  std::uint64_t seed_;
  text_buffer encodings_;
  std::array<std::size_t, Codec::is_encoded_in_memory ? base::capacity : 0> encoding_ends_{};
};

}  // namespace sluice::detail
