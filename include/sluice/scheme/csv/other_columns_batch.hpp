#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <sluice/schema/other_columns.hpp>
#include <sluice/scheme/csv/field_normalizer.hpp>
#include <sluice/scheme/text/row_batch.hpp>

namespace sluice::detail {

/// The raw fields of a batch's other columns, which it packs into one text for each row.
class other_columns_packer {
 public:
  other_columns_packer() = default;
  /// A copy starts empty.
  other_columns_packer(other_columns_packer const& /*other*/) {}

  /// `declared`, and then the other columns.
  raw_batch extend(raw_batch declared, std::size_t column_count, std::size_t row_count);

  /// Sets `packed` for each row of `selection`. The results are in the storage of `normalizer`.
  void pack(field_normalizer const& normalizer, row_selection const& selection,
            std::string_view* packed);

 private:
  std::vector<raw_column> fields_;
  std::span<raw_column> others_;
  padded_vector<char const*> starts_;
  padded_vector<std::uint64_t> sizes_;
  padded_vector<bool> is_null_;
};

/// A `row_batch` whose `Live` fields include `other_columns`.
template <class Live>
class other_columns_batch {
  using declared_batch = row_batch<without<Live, fields<other_columns>>>;

 public:
  static constexpr std::size_t capacity = std::min<std::size_t>(declared_batch::capacity, 64);

  explicit other_columns_batch(field_formats const& formats) : declared_(formats) {}

  void set_column_count(std::size_t count) { column_count_ = count; }
  row_selection& get_selection() { return declared_.get_selection(); }

  void fill(auto tokenize, field_normalizer const& normalizer, auto& push) {
    row_selection const& selection = get_selection();
    declared_.fill(
        [&](raw_batch batch) { tokenize(packer_.extend(batch, column_count_, selection.size())); },
        normalizer, push);
    packer_.pack(normalizer, selection, packed_.data());
  }

  [[gnu::always_inline]] row_of<Live> operator[](std::size_t index) const {
    return project(Live{}, declared_[index],
                   row_of<schema<other_columns>>{std::in_place, packed_[index]});
  }

 private:
  declared_batch declared_;
  other_columns_packer packer_;
  std::size_t column_count_ = 0;
  std::array<std::string_view, capacity> packed_;
};

}  // namespace sluice::detail
