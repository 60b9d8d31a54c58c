#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <sluice/execution/operator.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/text/column_conversion.hpp>
#include <sluice/support/flat_tuple.hpp>
#include <sluice/support/instruction_sets.hpp>

namespace sluice::detail {

/// For fields that are ready as they stand.
struct no_normalization {
  static void trim(raw_column /*raw_fields*/) {}
  static void unquote_and_unguard(raw_column /*raw_fields*/, bool /*is_number*/) {}
};

/// The live fields of some records. A parser gives each record its fields or leaves it out.
template <class Live, class Indices = std::make_index_sequence<Live::size>>
class row_batch;

template <class... Columns, std::size_t... I>
class row_batch<columns<Columns...>, std::index_sequence<I...>> {
 public:
  /// Fewer for wide rows, so that a batch stays in the first-level cache.
  static constexpr std::size_t capacity =
      std::clamp<std::size_t>(64 / (sizeof...(I) + 1), 2, max_batch_rows / max_lanes) * max_lanes;

  explicit row_batch(field_formats const& formats)
      : readers_(formats.make_readers(columns<Columns...>::names)) {}

  row_selection& get_selection() { return selection_; }

  /// `tokenize(raw_batch)` gives the fields of the selection's records. It converts them for the
  /// consumer `push`. A record's error is that of the first bad field that is converted.
  void fill(auto tokenize, auto const& normalizer, auto& push) {
    std::array<raw_column, sizeof...(I)> const fields{
        get_at<I>(columns_).spans(selection_.size())...};
    tokenize(raw_batch{fields, selection_.rejected});
    convert_for<columns<>>(push, normalizer);
  }

  [[gnu::always_inline]] row<Columns...> operator[]([[maybe_unused]] std::size_t index) const {
    return row<Columns...>{std::in_place, get_at<I>(columns_)[index]...};
  }

 private:
  using live = columns<Columns...>;

  /// Runs the filters that `push` starts with. Each has only its own fields converted, of the rows
  /// that those before it have accepted.
  template <class Converted, class Push>
  [[gnu::always_inline]] void convert_for([[maybe_unused]] Push& push, auto const& normalizer) {
    if constexpr (Push::mode == input_mode::selection) {
      using converted = only<live, Converted, typename Push::tested>;
      convert_fields(without<converted, Converted>{}, normalizer);
      select_rows<converted>(push);
      if (selection_.size() != 0) convert_for<converted>(push.get_next(), normalizer);
    } else {
      convert_fields(without<live, Converted>{}, normalizer);
    }
  }

  template <class... Fields>
  [[gnu::always_inline]] void convert_fields(columns<Fields...> /*fields*/,
                                             [[maybe_unused]] auto const& normalizer) {
    (get_at<field_index<live, Fields::name>>(columns_).convert(
         selection_.size(), readers_[field_index<live, Fields::name>], normalizer,
         selection_.rejected, set_),
     ...);
  }

  template <class Converted, class Filter>
  [[gnu::noinline]] void select_rows(Filter& filter) {
    std::array<std::uint8_t, capacity> kept;  // NOLINT(*-member-init)
    std::size_t kept_count = 0;
    std::size_t rejected_count = 0;
    std::size_t const row_count = selection_.size();
    bool const has_rejected = selection_.rejected.any();
    for (std::size_t index = 0; index < row_count; ++index) {
      kept[kept_count] = static_cast<std::uint8_t>(index);
      if (has_rejected && selection_.rejected.has(index)) [[unlikely]] {
        ++rejected_count;
        ++kept_count;
      } else {
        kept_count += filter.accepts(project(typename Filter::tested{}, (*this)[index]));
      }
    }
    filter.add_row_count(row_count - rejected_count);
    std::span<std::uint8_t const> const rows(kept.data(), kept_count);
    if (!selection_.retain(rows)) return;
    ((has<typename Filter::kept, Columns::name>
          ? get_at<I>(columns_).template retain<has<Converted, Columns::name>>(rows)
          : void()),
     ...);
  }

  flat_tuple<typed_column<typename Columns::type, capacity>...> columns_;
  field_readers readers_;
  row_selection selection_;
  instruction_set set_ = get_widest_instruction_set();
};

}  // namespace sluice::detail
