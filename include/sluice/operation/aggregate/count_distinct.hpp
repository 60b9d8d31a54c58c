#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <sluice/execution/spill_vector.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/hash.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/key.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {
namespace detail {

/// The hash decides nearly every comparison of unequal text.
struct hashed_text {
  std::uint64_t bits;
  std::string_view text;

  [[nodiscard]] std::uint64_t hash() const { return bits; }
  auto operator<=>(hashed_text const&) const = default;
};

struct hashed_number {
  std::uint64_t bits;

  [[nodiscard]] std::uint64_t hash() const { return mix(bits, golden_ratio); }
  auto operator<=>(hashed_number const&) const = default;
};

/// Sorts `items`, and returns the number of distinct ones.
std::int64_t count_distinct_items(std::span<hashed_text> items);
std::int64_t count_distinct_items(std::span<hashed_number> items);

/// Counts the distinct items of one group at a time. A hash table removes duplicates while it fits
/// the worker's memory. Past that it overwrites slots, and the items that pass it are sorted.
template <class Item>
class distinct_counter {
 public:
  distinct_counter() = default;
  explicit distinct_counter(worker_context& worker)
      : items_(worker),
        max_slots_(std::max<std::size_t>(
            worker.run.memory().get_guaranteed_bytes() / 6 / sizeof(Item), first_slots)) {}

  void clear() {
    reset_slots(first_slots);
    items_.clear();
    is_exact_ = true;
  }

  /// Returns whether it has stored the item.
  [[gnu::always_inline]] bool add(Item const& next) {
    std::size_t at = next.hash() >> shift_;
    for (; slots_[at] >= base_; at = (at + 1) & mask_) {
      if (items_[slots_[at] - base_] == next) return false;
      if (!is_exact_) break;
    }
    slots_[at] = base_ + items_.size();
    items_.push_back(next);
    if (is_exact_ && 2 * items_.size() > mask_) grow();
    return true;
  }

  void add_all(distinct_counter const& other) {
    for (Item const& each : other.items_) add(each);
  }

  Item& get_last() { return items_[items_.size() - 1]; }

  std::int64_t count() {
    if (is_exact_) return static_cast<std::int64_t>(items_.size());
    return count_distinct_items(std::span<Item>(items_.begin(), items_.end()));
  }

 private:
  static constexpr std::size_t first_slots = 512;

  /// A slot holds `base_` plus an item's index, so raising that frees them all.
  void reset_slots(std::size_t slots) {
    base_ += items_.size();
    slots_.resize(std::max(slots, slots_.size()));
    mask_ = slots - 1;
    shift_ = 64 - std::countr_zero(slots);
  }

  [[gnu::noinline]] void grow() {
    is_exact_ = 4 * (mask_ + 1) <= max_slots_;
    if (!is_exact_) return;
    reset_slots(4 * (mask_ + 1));
    for (std::size_t i = 0; i < items_.size(); ++i) {
      std::size_t at = items_[i].hash() >> shift_;
      while (slots_[at] >= base_) at = (at + 1) & mask_;
      slots_[at] = base_ + i;
    }
  }

  spill_vector<Item> items_;
  std::size_t max_slots_ = SIZE_MAX;
  std::vector<std::uint64_t> slots_;
  std::uint64_t base_ = 1;
  std::size_t mask_ = 0;
  int shift_ = 0;
  bool is_exact_ = true;
};

}  // namespace detail

/// The exact number of distinct values, or of combinations of several fields, as `distinct`. A row
/// with a null in any of them is not counted.
template <literal First, literal... Rest>
struct CountDistinct {
  using arguments = fields<First, Rest...>;

  /// It has no `merge`, so it sees one group at a time, and all can share one counter.
  template <ordered_value... Ts>
  class typed {
   public:
    using results = schema<field<"distinct", std::int64_t>>;
    static constexpr bool ignores_order = true;
    static constexpr bool can_absorb = true;
    struct context {};

    void prepare(worker_context& worker) { counter_ = detail::distinct_counter<item>(worker); }

    context start() {
      counter_.clear();
      keys_.clear();
      return {};
    }

    void aggregate(context& /*none*/, Ts const&... values) {
      if constexpr (detail::fits_one_word<Ts...>) {
        // Multiplying by an odd number loses nothing.
        counter_.add({detail::pack_word(values...) * (seed_ | 1)});
      } else {
        std::string_view const key = detail::encode_values(scratch_, values...);
        if (!counter_.add({detail::hash_bytes(key, seed_), key})) return;
        if (key.data() == scratch_.view().data()) counter_.get_last().text = keys_.copy(key);
      }
    }

    void absorb(typed const& other) { counter_.add_all(other.counter_); }

    void complete(context /*none*/, auto emit) { emit(counter_.count()); }

   private:
    using item = std::conditional_t<detail::fits_one_word<Ts...>, detail::hashed_number,
                                    detail::hashed_text>;

    detail::distinct_counter<item> counter_;
    detail::scratch_text scratch_;
    detail::scratch_arena keys_;
    std::uint64_t seed_ = detail::get_process_seed();
  };
};

}  // namespace sluice
