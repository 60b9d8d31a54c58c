#pragma once

#include <sluice/operator/join/join_table.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void index_build_rows(any_pair_test& condition, std::span<byte_record const> rows,
                                    interval_entry* entries) {
  build_interval_index({entries, rows.size()}, [&](std::size_t index) {
    return condition.get_interval(value_of<"bytes">(rows[index].values).data());
  });
}

SLUICE_INLINE any_join_table::any_join_table(std::size_t slot_bytes, bool has_text)
    : slot_bytes_(slot_bytes), has_text_(has_text) {}

SLUICE_DEFAULTED any_join_table::~any_join_table() = default;

SLUICE_INLINE std::size_t any_join_table::estimate_bytes(run_statistics const& size) const {
  return size.row_count >= max_run_rows
             ? SIZE_MAX
             : get_bucket_count(size.row_count) * 8 * (slot_bytes_ + 1) +
                   size.row_count * bloom_filter::bytes_per_key +
                   (has_text_ ? size.text_bytes : 0) +
                   (has_range_condition() ? size.row_count * sizeof(interval_entry) : 0);
}

SLUICE_INLINE void any_join_table::reserve(std::size_t key_count, std::size_t row_count) {
  tags_.resize(get_bucket_count(key_count));
  std::fill(tags_.begin(), tags_.end(), 0);
  allocate(8 * tags_.size(), row_count);
  filter_.reset(key_count);
  if (has_range_condition()) intervals_.resize(row_count);
}

SLUICE_INLINE void any_join_table::clear() {
  tags_ = {};
  intervals_ = {};
  filter_ = {};
  arenas_.clear();
  allocate(0, 0);
}

SLUICE_INLINE std::size_t any_join_table::claim_slot(std::uint64_t hash) {
  filter_.insert(hash);
  for (std::size_t bucket = get_bucket(hash);; bucket = get_next_bucket(bucket)) {
    std::atomic_ref const word(tags_[bucket]);
    for (std::uint64_t tags = word.load(std::memory_order_relaxed); tags >> 63 == 0;) {
      auto const used_bits = static_cast<std::size_t>(std::bit_width(tags));
      if (word.compare_exchange_weak(tags, tags | std::uint64_t{get_tag(hash)} << used_bits,
                                     std::memory_order_relaxed))
        return 8 * bucket + used_bits / 8;
    }
  }
}

SLUICE_INLINE text_interner& any_join_table::add_text_storage() {
  std::scoped_lock const lock(mutex_);
  return *arenas_.emplace_back(std::make_unique<text_interner>());
}

}  // namespace sluice::detail
