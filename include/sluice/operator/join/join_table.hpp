#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/exchange/byte_runs.hpp>
#include <sluice/exchange/memory_run.hpp>
#include <sluice/operator/join/bloom_filter.hpp>
#include <sluice/operator/join/interval_index.hpp>
#include <sluice/operator/join/pair_test.hpp>
#include <sluice/operator/join/text_interner.hpp>
#include <sluice/pipe/hash_join.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/assert.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/hash.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/padded_vector.hpp>
#include <sluice/value/serialization.hpp>

namespace sluice::detail {

/// How many rows a probe-side row with `match_count` matches gives.
constexpr std::size_t count_joined_rows(join_kind kind, std::size_t match_count) {
  return kind == join_kind::inner  ? match_count
         : kind == join_kind::left ? std::max<std::size_t>(match_count, 1)
                                   : std::size_t{(match_count != 0) == (kind == join_kind::semi)};
}

/// Whether a probe-side row gives a row for each match, and so needs them all.
constexpr bool joins_each_match(join_kind kind) {
  return kind == join_kind::inner || kind == join_kind::left;
}

/// Fills `entries` for the serialized build rows of one key.
void index_build_rows(any_pair_test& condition, std::span<byte_record const> rows,
                      interval_entry* entries);

template <class Codec>
inline constexpr byte_key_kind key_kind_of =
    Codec::fits_word ? byte_key_kind::word : byte_key_kind::text;

/// The index of a join table, and what else does not depend on its types. Slots come in buckets of
/// eight, and a word for each bucket has a byte of each key's hash. Those words are few enough to
/// stay in the cache, so a probe misses it once.
class any_join_table {
 public:
  /// One worker's insertions. Workers fill the table in parallel, each with keys of its own.
  class builder {
   public:
    builder() = default;
    builder(builder const&) = delete;
    builder& operator=(builder const&) = delete;
    virtual ~builder() = default;

    /// `key` is padded, and `rows` is not empty.
    virtual void insert(std::string_view key, std::span<byte_record const> rows) = 0;
    virtual void flush() = 0;
  };

  any_join_table(std::size_t slot_bytes, bool has_text);
  any_join_table(any_join_table const&) = delete;
  any_join_table& operator=(any_join_table const&) = delete;
  virtual ~any_join_table();

  /// An upper bound on what a table for a build side of `size` takes.
  [[nodiscard]] std::size_t estimate_bytes(run_statistics const& size) const;

  /// `key_count` is at least the number of distinct keys.
  void reserve(std::size_t key_count, std::size_t row_count);

  void clear();

  [[nodiscard]] virtual std::unique_ptr<builder> make_builder() = 0;
  [[nodiscard]] virtual byte_key_kind get_key_kind() const = 0;

  [[nodiscard]] std::uint64_t seed() const { return seed_; }

  /// Of its keys' hashes.
  [[nodiscard]] bloom_filter const& get_filter() const { return filter_; }
  [[nodiscard]] bool has_range_condition() const { return condition && condition->is_range(); }

  /// Null for a join on its keys alone. Each worker uses a copy.
  std::unique_ptr<any_pair_test const> condition;

 protected:
  /// The tag of a free slot is 0.
  static std::uint8_t get_tag(std::uint64_t hash) { return static_cast<std::uint8_t>(hash | 0x80); }
  [[nodiscard]] std::size_t get_bucket(std::uint64_t hash) const {
    return static_cast<std::size_t>(uint128{hash} * tags_.size() >> 64);
  }
  [[nodiscard]] std::size_t get_next_bucket(std::size_t bucket) const {
    return bucket + 1 == tags_.size() ? 0 : bucket + 1;
  }

  /// Returns the index of a free slot. A bucket fills from its first, and overflows into the next.
  std::size_t claim_slot(std::uint64_t hash);

  /// Storage for one builder's text, which lasts as long as the table.
  text_interner& add_text_storage();

  std::uint64_t seed_ = generate_seed();
  padded_vector<std::uint64_t> tags_;
  std::atomic<std::uint32_t> other_row_count_ = 0;
  /// For a range condition. Those of a key start at the same index as its other rows.
  padded_vector<interval_entry> intervals_;

 private:
  /// Replaces the slots, and the storage for rows after each key's first.
  virtual void allocate(std::size_t slot_count, std::size_t row_count) = 0;

  static std::size_t get_bucket_count(std::size_t key_count) {
    return std::max(key_count / 5, std::min<std::size_t>(key_count, 1 << 11)) + 1;
  }

  bloom_filter filter_;
  std::size_t slot_bytes_;
  bool has_text_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<text_interner>> arenas_;
};

/// The build side of a hash join. A key and its first row share a slot.
template <class Codec, class Values>
class join_table final : public any_join_table {
 public:
  using codec = Codec;
  using values = Values;
  using key = typename Codec::packed;

  struct slot {
    key stored_key;
    [[no_unique_address]] row_of<Values> first;
    std::uint32_t count;
    std::uint32_t others;  ///< The index of its second row.
  };

  join_table() : any_join_table(sizeof(slot), any_text<Values> || !Codec::is_fixed_width) {}

  // A probe has three parts, each of which prefetches for the next.

  [[gnu::always_inline]] void prefetch_tags(std::uint64_t hash) const {
    prefetch(&tags_[get_bucket(hash)]);
  }

  /// The first slot of the key's own bucket that may be the key's. It is one with no rows if the
  /// key is certainly not in the table.
  [[nodiscard, gnu::always_inline]] slot const* guess(std::uint64_t hash) const {
    std::size_t const bucket = get_bucket(hash);
    std::uint64_t const matches =
        match_bytes(tags_[bucket], get_tag(hash)) | (tags_[bucket] & 1ULL << 63);
    std::array<slot const*, 2> const choices{
        slots_.data() + 8 * bucket + (std::countr_zero(matches) >> 3), &empty_slot_};
    slot const* const chosen = choices[matches == 0];
    prefetch(chosen);
    return chosen;
  }

  /// Sets the `slot` of each of `rows` to that of its `key`, or to one with no rows. It sets their
  /// `hash` too.
  template <class Row>
  void find_slots(std::span<Row> rows) const {
    if constexpr (Codec::schema::size == 0) {
      slot const* const only_slot =
          rows.empty() ? nullptr : find(rows[0].key, rows[0].key.hash(seed_));
      for (Row& each : rows) each.slot = only_slot;
      return;
    }
    for (Row& each : rows) prefetch_tags(each.hash = each.key.hash(seed_));
    for (Row& each : rows) each.slot = guess(each.hash);
    std::array<Row*, 256> misses;  // NOLINT(*-member-init)
    SLUICE_ASSERT(rows.size() <= misses.size());
    std::size_t miss_count = 0;
    for (Row& each : rows) {
      misses[miss_count] = &each;
      bool const is_same = each.slot->stored_key.is_identical(each.key);
      bool const is_absent = each.slot->count == 0;
      miss_count += !(is_same | is_absent);
      prefetch_text(each.slot->first);
    }
    for (std::size_t i = 0; i < miss_count; ++i) prefetch_candidates(misses[i]->hash);
    for (std::size_t i = 0; i < miss_count; ++i)
      misses[i]->slot = find(misses[i]->key, misses[i]->hash);
  }

  [[nodiscard]] row_of<Values> const& get_row(slot const& match, std::size_t index) const {
    return index == 0 ? match.first : other_rows_[match.others + index - 1];
  }

  /// Empty if the key has no index.
  [[nodiscard]] std::span<interval_entry const> get_intervals(slot const& match) const {
    if (match.count < min_indexed_rows || intervals_.empty()) return {};
    return {&intervals_[match.others], match.count};
  }

  [[nodiscard]] byte_key_kind get_key_kind() const override { return key_kind_of<Codec>; }

  [[nodiscard]] std::unique_ptr<builder> make_builder() override {
    return make_as<builder, typed_builder>(*this);
  }

 private:
  class typed_builder final : public builder {
   public:
    explicit typed_builder(join_table& table)
        : table_(table),
          text_(table.add_text_storage()),
          range_condition_(table.has_range_condition() ? table.condition->copy() : nullptr) {}

    void insert(std::string_view key_bytes, std::span<byte_record const> rows) override {
      pending_slot& pending = pending_[pending_count_++];
      auto const count = static_cast<std::uint32_t>(rows.size());
      pending.value.stored_key =
          Codec::pack_encoded(key_bytes, table_.seed_).materialize_in(text_.get_storage());
      pending.value.count = count;
      bool const is_indexed = count >= min_indexed_rows && range_condition_;
      pending.value.others =
          count > 1 ? table_.other_row_count_.fetch_add(is_indexed ? count : count - 1) : 0;
      if (is_indexed)
        index_build_rows(*range_condition_, rows, &table_.intervals_[pending.value.others]);
      for (std::size_t i = 0; i < count; ++i) {
        char const* cursor = value_of<"bytes">(rows[i].values).data();
        (i == 0 ? pending.value.first : table_.other_rows_[pending.value.others + i - 1]) =
            text_.intern(read_row(Values{}, cursor));
      }
      table_.prefetch_tags(pending.hash = pending.value.stored_key.hash(table_.seed_));
      if (pending_count_ == pending_.size()) flush();
    }

    /// An atomic operation waits for earlier stores, so all slots are claimed before any is
    /// written.
    [[gnu::noinline]] void flush() override {
      std::span const batch(pending_.data(), std::exchange(pending_count_, 0));
      for (pending_slot& each : batch)
        prefetch(each.target = &table_.slots_[table_.claim_slot(each.hash)]);
      for (pending_slot& each : batch) *each.target = std::move(each.value);
    }

   private:
    struct pending_slot {
      slot value;
      std::uint64_t hash;
      slot* target;
    };

    join_table& table_;
    text_interner& text_;
    std::unique_ptr<any_pair_test> range_condition_;
    padded_vector<pending_slot> pending_{128};
    std::size_t pending_count_ = 0;
  };

  void allocate(std::size_t slot_count, std::size_t row_count) override {
    slots_ = padded_vector<slot>(slot_count);
    other_rows_ = padded_vector<row_of<Values>>(row_count);
  }

  [[gnu::noinline]] void prefetch_candidates(std::uint64_t hash) const {
    search(hash, [](slot const& each) {
      prefetch(&each);
      return false;
    });
  }

  [[nodiscard, gnu::noinline]] slot const* find(key const& probe_key, std::uint64_t hash) const {
    return search(hash, [&](slot const& each) { return each.stored_key == probe_key; });
  }

  slot const* search(std::uint64_t hash, auto is_match) const {  // NOLINT(*-use-nodiscard)
    for (std::size_t bucket = get_bucket(hash);; bucket = get_next_bucket(bucket)) {
      for (std::uint64_t matches = match_bytes(tags_[bucket], get_tag(hash)); matches != 0;
           matches &= matches - 1) {
        slot const& each =
            slots_[8 * bucket + static_cast<std::size_t>(std::countr_zero(matches) >> 3)];
        if (is_match(each)) return &each;
      }
      if (tags_[bucket] >> 63 == 0) return &empty_slot_;
    }
  }

  padded_vector<slot> slots_;
  slot empty_slot_{};
  padded_vector<row_of<Values>> other_rows_;
};

}  // namespace sluice::detail
