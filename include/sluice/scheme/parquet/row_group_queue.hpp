#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <numeric>
#include <utility>
#include <vector>

#include <sluice/execution/morsel.hpp>
#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/scheme/parquet/columns.hpp>

namespace sluice::detail {

/// Hands out the row groups of a source's files in order, and divides large ones among workers. A
/// file with none gives one morsel of no rows.
class row_group_queue {
 public:
  row_group_queue(std::vector<input> const& inputs, std::vector<column_field> fields,
                  run_options const& options)
      : inputs_(inputs), fields_(std::move(fields)), options_(options) {}

  static constexpr bool is_splittable = true;

  [[gnu::noinline]] bool claim(morsel_id& id, columnar_morsel& claimed) {
    std::scoped_lock const lock(mutex_);
    if (next_.input == inputs_.size()) return false;
    id = {next_.input, next_.index, false, id.base};
    input const& origin = inputs_[id.input];
    if (id.index == 0) open(origin);
    claimed = {&origin, file_.columns, group_, rows_before_group_, {row_, row_}};
    if (group_ < end_group_) {
      claimed.rows.end = claim_rows();
      claimed.input_bytes = static_cast<std::uint64_t>(
          uint128{claimed.rows.end - claimed.rows.begin} * origin.size.value_or(0) / row_count_);
    }
    id.is_last = group_ == end_group_;
    next_ = id.next();
    return true;
  }

 private:
  /// A cluster's task takes the row groups that would start in its split if all had the same size.
  void open(input const& origin) {
    file_ = open_parquet(origin, fields_, options_);
    auto const& counts = file_.row_counts;
    auto const count_groups_before = [&](std::uint64_t offset) {
      std::size_t count = 0;
      while (count < counts.size() && origin.size.value_or(0) / counts.size() * count < offset)
        ++count;
      return count;
    };
    auto const count_rows_before = [&](std::size_t group) {
      return std::accumulate(counts.data(), counts.data() + group, std::uint64_t{0});
    };
    group_ = origin.split ? count_groups_before(origin.split->begin) : 0;
    end_group_ = origin.split ? count_groups_before(origin.split->end) : counts.size();
    rows_before_group_ = count_rows_before(group_);
    row_count_ = std::max<std::uint64_t>(count_rows_before(counts.size()), 1);
    // Each worker of a row group decodes its dictionaries, so morsels are small only if they are
    // few.
    constexpr std::size_t morsels_per_thread = 4;
    std::uint64_t const share =
        row_count_ * inputs_.size() / (morsels_per_thread * options_.threads);
    morsel_rows_ = std::clamp(share, options_.piece_bytes / 16 + 1, options_.piece_bytes / 2 + 1);
  }

  /// Advances past one morsel of the current row group, and returns its end.
  std::uint64_t claim_rows() {
    std::uint64_t const group_rows = file_.row_counts[group_];
    std::uint64_t const remaining = group_rows - row_;
    row_ += remaining / std::max<std::uint64_t>(remaining / morsel_rows_, 1);
    if (row_ < group_rows) return row_;
    ++group_;
    rows_before_group_ += group_rows;
    return std::exchange(row_, 0);
  }

  std::vector<input> inputs_;
  std::vector<column_field> fields_;
  run_options const& options_;
  std::mutex mutex_;
  morsel_id next_;
  parquet_file file_;
  std::uint64_t row_count_ = 1;
  std::uint64_t morsel_rows_ = 1;
  std::size_t group_ = 0;
  std::size_t end_group_ = 0;
  std::uint64_t rows_before_group_ = 0;
  std::uint64_t row_ = 0;
};

}  // namespace sluice::detail
