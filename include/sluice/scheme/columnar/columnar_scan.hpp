#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/columnar/batch_filter.hpp>
#include <sluice/scheme/columnar/batch_loader.hpp>
#include <sluice/scheme/columnar/batch_view.hpp>
#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/scheme/columnar/values.hpp>
#include <sluice/scheme/columnar/zone_evaluator.hpp>
#include <sluice/scheme/columnar/zone_pruning.hpp>
#include <sluice/scheme/input_splitter.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/value/erased_row.hpp>

namespace sluice::detail {

/// One worker's reader of the `Live` fields of columnar morsels.
template <class Declared, class Live>
class columnar_reader;

template <class Declared, class... Columns>
class columnar_reader<Declared, columns<Columns...>> {
  using live = columns<Columns...>;

 public:
  explicit columnar_reader(worker_context& context) : context_(context) {
    (loader_.columns.push_back(
         {make_column_field<Columns>(Columns::name.view()), field_index<Declared, Columns::name>}),
     ...);
  }

  template <class Push>
  void read(Push& push) {
    if (morsel.rows.begin != morsel.rows.end) begin_morsel(push);
    std::uint64_t skipped_count = morsel.rows.end - morsel.rows.begin;
    for (row_range rows : candidate_rows_) {
      rows = {std::max(rows.begin, morsel.rows.begin), std::min(rows.end, morsel.rows.end)};
      for (; rows.begin < rows.end; rows.begin += batch_size_, skipped_count -= batch_size_) {
        begin_batch(rows);
        filter_and_push<live, false>(push);
      }
    }
    context_.counts.records_read += skipped_count;
    context_.counts.count_skipped(skip_reason::statistics, skipped_count);
    context_.run.meter().add(morsel.input_bytes);
  }

  void finish() {}

 protected:
  columnar_morsel morsel;

 private:
  template <class Push>
  static constexpr bool is_tested(std::string_view name) {
    if constexpr (Push::mode == input_mode::selection) {
      return index_of<typename Push::tested>(name) != Push::tested::size ||
             is_tested<std::remove_reference_t<decltype(std::declval<Push>().get_next())>>(name);
    } else {
      return false;
    }
  }

  template <class Push>
  static bool may_match([[maybe_unused]] Push& push, [[maybe_unused]] zone_evaluator<live> test) {
    if constexpr (Push::mode == input_mode::selection) {
      return test(push.get_condition().tree).can_be_true && may_match(push.get_next(), test);
    } else {
      return true;
    }
  }

  /// A worker keeps its cursors from one morsel of a row group to the next.
  template <class Push>
  void begin_morsel([[maybe_unused]] Push& push) {
    if (morsel.file == file_ && morsel.group == group_) return;
    loader_.begin_group();
    file_ = morsel.file;
    group_ = morsel.group;
    if constexpr (Push::mode == input_mode::selection) {
      static constexpr std::array<bool, live::size> tested{
          is_tested<Push>(Columns::name.view())...};
      candidate_rows_ = zone_pruner{
          morsel, loader_.columns, tested, [&](std::span<column_zone const* const> zones) {
            return may_match(push, {zones});
          }}.find_candidate_rows();
    }
  }

  void begin_batch(row_range rows) {
    context_.run.throw_if_cancelled();
    batch_begin_ = rows.begin;
    batch_size_ = loader_.begin_batch(morsel, rows);
    filter_.begin_batch();
    context_.counts.records_read += batch_size_;
  }

  /// Runs the filters that `push` starts with. A batch that they empty loads no other column.
  template <class Input, bool IsFiltered, class Push>
  void filter_and_push(Push& push) {
    if constexpr (Push::mode == input_mode::selection) {
      std::size_t const count = loader_.get_selection().size() + loader_.get_rejected_count();
      filter_.apply(push.get_condition().tree, push.get_condition().scratch);
      push.add_row_count(count - loader_.get_rejected_count());
      if (loader_.has_rows()) filter_and_push<typename Push::kept, true>(push.get_next());
    } else {
      auto const rejected = loader_.complete_batch();
      if constexpr (consumes_key_codes<Push> && !batch_view<live, Input, false>::may_fail) {
        if (rejected.empty() && try_push_codes<IsFiltered>(typename Push::key_fields{}, push))
          return;
      }
      batch_view<live, Input, IsFiltered> const rows(loader_, context_.error_slot);
      auto const selection = loader_.get_selection();
      std::size_t first = 0;
      for (auto const [row, column] : rejected) {
        auto const end = IsFiltered
                             ? static_cast<std::size_t>(std::ranges::lower_bound(selection, row) -
                                                        selection.begin())
                             : row;
        push_rows(rows, first, end, push);
        first = IsFiltered ? end : end + 1;
        loader_.columns[column].report_invalid(row, context_.error_slot);
        handle_row_error(row);
      }
      push_rows(rows, first, IsFiltered ? selection.size() : batch_size_, push);
    }
  }

  template <bool IsFiltered, class... Keys, class Push>
  bool try_push_codes(columns<Keys...> keys, Push& push) {
    auto const codes = loader_.make_key_codes(std::array{field_index<live, Keys::name>...});
    return codes &&
           push.try_consume_codes(
               *codes,
               batch_view<live, typename Push::argument_fields, IsFiltered>(loader_,
                                                                            context_.error_slot),
               [&](std::size_t index) { return copy_row(keys, loader_.get_selection()[index]); });
  }

  /// A slow way to read a row, whose columns need not be decoded or valid.
  template <class... Fields>
  [[gnu::noinline]] row<Fields...> copy_row(columns<Fields...> /*fields*/,
                                            [[maybe_unused]] std::size_t row_index) const {
    return row<Fields...>{std::in_place,
                          get_value_or_default<typename Fields::type>(
                              loader_.columns[field_index<live, Fields::name>], row_index)...};
  }

  /// `rows` is a copy, so that no operator's store can alias its pointers.
  template <class Rows, class Push>
  [[gnu::noinline]] void push_rows(Rows const rows, std::size_t first, std::size_t end,
                                   Push& push) {
    if constexpr (Push::mode == input_mode::batches && !Rows::may_fail) {
      push.consume_batch(rows, first, end);
    } else {
      row_error const& error_slot = context_.error_slot;
      for (std::size_t index = first; index < end; ++index) {
        auto const values = rows[index];
        if (!Rows::may_fail || !error_slot.any()) push(values);
        if (error_slot.any()) [[unlikely]] {
          handle_row_error(rows.get_row_index(index));
        }
      }
    }
  }

  /// A row's number in its file stands for its line.
  [[gnu::noinline, gnu::cold]] void handle_row_error(std::size_t row_index) {
    context_.handle_row_error({morsel.origin->name,
                               morsel.rows_before_group + batch_begin_ + row_index + 1,
                               {},
                               describe_row(copy_row(live{}, row_index), false)});
  }

  worker_context& context_;
  std::shared_ptr<columnar_file const> file_;  ///< That of the cursors, which it must outlive.
  std::size_t group_ = 0;
  std::vector<row_range> candidate_rows_{{0, UINT64_MAX}};
  batch_loader loader_;
  batch_filter<live> filter_{loader_, context_.error_slot};
  std::uint64_t batch_begin_ = 0;
  std::size_t batch_size_ = 0;
};

/// The source operator for the morsels that a `Queue` hands out.
template <class Queue, class Declared, class Live>
class columnar_scan {
 public:
  explicit columnar_scan(std::in_place_t /*tag*/, auto const&... arguments)
      : queue_(arguments...) {}

  static std::size_t get_max_workers() { return SIZE_MAX; }
  static constexpr bool is_splittable = Queue::is_splittable;
  static input_splitter get_splitter() {
    return {[](input const& whole) { return whole.can_seek; }};
  }

  class reader : public columnar_reader<Declared, Live> {
   public:
    reader(columnar_scan& scan, worker_context& context)
        : columnar_reader<Declared, Live>(context), queue_(scan.queue_) {}

    bool claim(morsel_id& id) { return queue_.claim(id, this->morsel); }

   private:
    Queue& queue_;
  };

 private:
  Queue queue_;
};

}  // namespace sluice::detail
