#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/exchange/key_batch.hpp>
#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/radix_sort.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/hash.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice::detail {

/// Distinct keys, each with a value, numbered as they first appear.
///
/// The entries are dense, and a sparse index of slots finds them. Rows come in batches, and each
/// step is a loop of its own over the batch: hashing, reading slots, and updating entries. Short
/// loops let the processor overlap many rows. Once the table has outgrown the cache, they also
/// prefetch.
///
/// The `Owner` gives `start()`, the value for a new key, and `update(entry&, number, payload)`.
template <class Key, class Value, class Payload>
class key_table {
 public:
  using entry = keyed<Key, Value>;
  using batch = key_batch<Key, Payload>;

  /// Entries, and the bytes of their long keys.
  struct contents {
    padded_vector<entry> entries;
    arena text;
  };

  explicit key_table(std::uint64_t seed = generate_seed()) : seed_(seed) {}

  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] std::size_t size() const { return contents_.entries.size(); }

  [[nodiscard]] std::size_t get_entry_bytes() const {
    return size() * sizeof(entry) + contents_.text.size();
  }

  /// The entries, the memory to sort their keys, and the index that the next batch needs.
  [[nodiscard]] std::size_t bytes() const {
    return size() * (sizeof(entry) + 2 * sizeof(key_sorter::item)) + contents_.text.size() +
           get_slot_count(get_index_capacity()) * sizeof(std::uint32_t);
  }

  /// Applies `rows` to their entries, and clears them. With `HasOneKey`, all keys are the same.
  template <bool HasOneKey = false, class Owner>
  [[gnu::noinline]] void drain(batch& rows, Owner& owner) {
    std::size_t const count = std::exchange(rows.size, 0);
    if (count == 0) return;
    ensure_capacity();
    if (size() == 0) find_or_add(rows.keys[0], owner);  // So that there is one to guess.
    if constexpr (HasOneKey) {
      for (std::size_t i = 0; i < count; ++i)
        owner.update(contents_.entries[0], 0, rows.payloads[i]);
    } else {
      update_entries(rows, count, owner);
    }
    rows.clear();
  }

  /// The number of the entry for `key`, which it adds if it is new.
  template <class Owner>
  std::uint32_t insert(Key const& key, Owner& owner) {
    ensure_capacity();
    return find_or_add(key, owner);
  }

  [[nodiscard]] entry* get_entries() const { return contents_.entries.data(); }

  /// Returns the entries, and leaves the table empty. The next index will be as large as this one.
  contents release() {
    slots_ = {};
    return std::exchange(contents_, {});
  }

 private:
  static constexpr std::size_t max_small_entries = 2048;

  /// An update takes a few cycles, so this many cover the latency of main memory.
  static constexpr std::size_t lookahead = 96;

  /// In a large table, the search for a key starts at the first of four slots, which lie in one
  /// line of the cache and are compared at once.
  using bucket = std::uint32_t __attribute__((vector_size(16)));

  [[nodiscard]] std::size_t get_home_slot(std::uint64_t hash) const {
    return hash >> shift_ & home_mask_;
  }

  // A slot is 0 if free. Otherwise its bits under `mask_` are an entry's number plus one, and those
  // above come from the hash, to spare a look at most of the wrong entries.
  [[nodiscard]] std::uint32_t tag(std::uint64_t hash) const {
    return static_cast<std::uint32_t>(hash) & ~mask_;
  }

  /// A free slot gives no number under the mask, and neither does one with another tag.
  [[nodiscard]] std::uint32_t get_entry_number(std::uint32_t slot, std::uint64_t hash) const {
    return (slot ^ tag(hash)) - 1;
  }

  /// The number of some entry, which is nearly always the key's if it has one.
  [[nodiscard, gnu::always_inline]] static std::uint32_t guess(std::uint32_t const* home,
                                                               std::uint32_t key_tag,
                                                               std::uint32_t last) {
    auto const get_min = [](bucket a, bucket b) { return a < b ? a : b; };
    bucket numbers = (load<bucket>(reinterpret_cast<char const*>(home)) ^ key_tag) - 1;
    numbers = get_min(numbers, __builtin_shufflevector(numbers, numbers, 2, 3, 0, 1));
    return std::min(get_min(numbers, __builtin_shufflevector(numbers, numbers, 1, 0, 3, 2))[0],
                    last);
  }

  template <class Owner>
  [[gnu::always_inline]] void update_entries(batch const& rows, std::size_t count, Owner& owner) {
    guess_entries(rows.keys.data(), count);

    bool const prefetches = !is_small();
    entry* entries = contents_.entries.data();
    for (std::size_t i = 0; prefetches && i < lookahead; ++i) prefetch(entries + guesses_[i]);
    for (std::size_t i = 0; i < count; ++i) {
      if (prefetches) prefetch(entries + guesses_[i + lookahead]);
      std::uint32_t number = guesses_[i];
      if (!entries[number].key.is_identical(rows.keys[i])) [[unlikely]] {
        // A long key is never identical to its entry's, whose bytes are elsewhere.
        __builtin_prefetch(entries[guesses_[i + lookahead / 2]].key.bytes().data());
        number = find_or_add(rows.keys[i], owner);
        entries = contents_.entries.data();
      }
      owner.update(entries[number], number, rows.payloads[i]);
    }
  }

  /// Whether it has so few keys that prefetching gains nothing.
  [[nodiscard]] bool is_small() const { return max_entries_ <= max_small_entries; }

  /// Sets `guesses_` for the first `count` keys, and a `lookahead` more to any entry.
  [[gnu::noinline]] void guess_entries(Key const* keys, std::size_t count) {
    // Local copies cannot be changed by the stores below.
    std::uint64_t const seed = seed_;
    std::uint32_t const* const slots = slots_.data();
    std::uint32_t const mask = mask_;
    int const shift = shift_;
    auto const last = static_cast<std::uint32_t>(size() - 1);
    if (is_small()) {
      for (std::size_t i = 0; i < count; ++i)
        guesses_[i] = std::min((slots[keys[i].hash(seed) >> shift] & mask) - 1, last);
    } else {
      std::array<std::uint64_t, batch::capacity> hashes;  // NOLINT(*-member-init)
      for (std::size_t i = 0; i < count; ++i)
        __builtin_prefetch(slots + ((hashes[i] = keys[i].hash(seed)) >> shift));
      for (std::size_t i = 0; i < count; ++i)
        guesses_[i] = guess(slots + (hashes[i] >> shift & ~std::size_t{3}),
                            static_cast<std::uint32_t>(hashes[i]) & ~mask, last);
    }
    std::fill_n(&guesses_[count], lookahead, 0);
  }

  template <class Owner>
  [[gnu::noinline]] std::uint32_t find_or_add(Key const& key, Owner& owner) {
    std::uint64_t const hash = key.hash(seed_);
    std::size_t at = get_home_slot(hash);
    for (; slots_[at] != 0; at = (at + 1) & mask_) {
      std::uint32_t const number = get_entry_number(slots_[at], hash);
      if (number < mask_ && contents_.entries[number].key == key) return number;
    }
    auto const number = static_cast<std::uint32_t>(size());
    contents_.entries.push_back({key.materialize_in(contents_.text), owner.start()});
    slots_[at] = tag(hash) | (number + 1);
    return number;
  }

  /// A small index is kept very sparse, because each collision costs a mispredicted branch. Every
  /// index has capacity for a batch of new keys beyond its `entries`.
  static std::size_t get_slot_count(std::size_t entries) {
    return entries * (entries <= max_small_entries ? 32 : entries <= (1U << 17) ? 4 : 2);
  }

  [[nodiscard]] std::size_t get_index_capacity() const {
    std::size_t entries = max_entries_;
    while (entries <= size()) entries *= entries < (1U << 26) ? 4 : 2;
    return entries;
  }

  void ensure_capacity() {
    if (slots_.empty() || size() >= max_entries_) index();
  }

  [[gnu::noinline]] void index() {
    max_entries_ = get_index_capacity();
    std::size_t const slots = get_slot_count(max_entries_);
    slots_ = {};
    slots_.resize(slots);
    std::fill(slots_.begin(), slots_.end(), 0);
    mask_ = static_cast<std::uint32_t>(slots - 1);
    home_mask_ = is_small() ? mask_ : mask_ - 3;
    shift_ = 64 - std::countr_zero(slots);

    auto const& entries = contents_.entries;
    for (std::uint32_t number = 0; number < entries.size(); ++number) {
      if (number + 3 * lookahead < entries.size()) {
        __builtin_prefetch(&slots_[get_home_slot(entries[number + 3 * lookahead].key.hash(seed_))]);
      }
      std::uint64_t const hash = entries[number].key.hash(seed_);
      std::size_t at = get_home_slot(hash);
      while (slots_[at] != 0) at = (at + 1) & mask_;
      slots_[at] = tag(hash) | (number + 1);
    }
  }

  std::uint64_t seed_;
  contents contents_;
  padded_vector<std::uint32_t> slots_;
  std::uint32_t mask_ = 0;
  std::size_t home_mask_ = 0;
  int shift_ = 0;
  std::size_t max_entries_ = 32;

  std::array<std::uint32_t, batch::capacity + lookahead> guesses_{};
};

}  // namespace sluice::detail
