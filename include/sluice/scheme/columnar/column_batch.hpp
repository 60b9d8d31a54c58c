#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <sluice/scheme/columnar/column_type.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice::detail {

inline constexpr std::size_t max_column_batch_rows = 1024;

/// The size of a field's value in a batch: an `int64_t` or a `double`, or else an `int128` or a
/// view of padded text.
inline std::size_t get_value_width(column_type const& field) {
  return field.kind == column_type::family::text || field.bits == 128 ? 16 : 8;
}

/// Consecutive values of one column, in the units of its field. They last until the next are read.
struct column_batch {
  enum state : std::uint8_t { valid, null, out_of_range, legacy_calendar };

  /// Starts a batch of `row_count` valid values.
  void reset(std::size_t row_count) {
    size = row_count;
    has_nulls = has_errors = false;
    dictionary = nullptr;
  }

  /// Points `values` at `storage`, with capacity for a full batch, and returns that address.
  char* prepare_storage() {
    storage.resize(max_column_batch_rows * sizeof(int128));
    values = storage.data();
    return storage.data();
  }

  [[nodiscard]] bool is_all_valid() const { return !has_nulls && !has_errors; }

  /// `problem` is not `valid`.
  void set_state(std::size_t row, state problem) {
    if (is_all_valid()) {
      states.resize(size);
      std::fill(states.begin(), states.end(), valid);
    }
    states[row] = problem;
    (problem == null ? has_nulls : has_errors) = true;
  }

  [[nodiscard]] state get_state(std::size_t row) const {
    if (is_all_valid()) return valid;
    return dictionary != nullptr ? dictionary->get_state(codes[row]) : states[row];
  }

  /// The batch that holds the value of `row`, and its index there.
  [[nodiscard]] std::pair<column_batch const*, std::size_t> locate_value(std::size_t row) const {
    if (dictionary != nullptr) return {dictionary, codes[row]};
    return {this, row};
  }

  template <class T>
  [[nodiscard]] T get_value(std::size_t row) const {
    auto const [owner, index] = locate_value(row);
    return load<T>(owner->values + index * sizeof(T));
  }

  std::size_t size = 0;
  char const* values = nullptr;  ///< In `storage`.
  bool has_nulls = false;
  bool has_errors = false;      ///< Whether a state may be neither `valid` nor `null`.
  padded_vector<state> states;  ///< Unless all are valid.
  /// If it is set, `codes` index its entries, and replace `values` and `states`. Its last entry is
  /// null. All batches of one cursor have the same dictionary, or none.
  column_batch const* dictionary = nullptr;
  padded_vector<std::uint32_t> codes;
  padded_vector<char> storage;
};

}  // namespace sluice::detail
