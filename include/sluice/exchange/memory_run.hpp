#pragma once

#include <cstddef>
#include <string_view>

namespace sluice::detail {

/// Keys and rows are numbered in 32 bits.
inline constexpr std::size_t max_run_rows = std::size_t{1} << 29;

template <class Key, class Value>
struct keyed {
  Key key;
  [[no_unique_address]] Value value;
};

/// A sorted run in memory: distinct keys in order, each with a value. A derived class has
/// `take_entries(begin, end, buffer)`, and `static load_value(spilled_entry)` to give the same
/// values for a spilled run.
class memory_run {
 public:
  memory_run() = default;
  memory_run(memory_run const&) = delete;
  memory_run& operator=(memory_run const&) = delete;
  virtual ~memory_run() = default;

  [[nodiscard]] virtual std::string_view get_key(std::size_t index) const = 0;

  /// The total weight of the entries before `index`.
  [[nodiscard]] virtual std::size_t get_weight_before(std::size_t index) const = 0;

  std::size_t entry_count = 0;
  std::size_t weight = 0;     ///< The work to consume it, in rows or entries.
  std::size_t row_count = 0;  ///< That went into it.
};

/// What has gone into an exchange. Keys are counted once for each run.
struct run_statistics {
  std::size_t row_count = 0;
  std::size_t key_count = 0;
  std::size_t text_bytes = 0;
};

}  // namespace sluice::detail
