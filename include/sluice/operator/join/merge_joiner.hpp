#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <tuple>

#include <sluice/exchange/byte_run_types.hpp>
#include <sluice/operator/join/join_table.hpp>
#include <sluice/operator/row_spool.hpp>
#include <sluice/support/spill_file.hpp>

// The sort-merge join that stands in for a hash join whose table does not fit.
namespace sluice::detail {

/// The first byte of a record that it spools. The probe side's values follow.
enum class match_kind : std::uint8_t {
  no_row,
  one_row,      ///< The build side's values come last.
  stored_rows,  ///< A `stored_build_rows` comes first.
};

/// A block of one key's build rows in a file. Each probe row refers to it, so that a many-to-many
/// join spills no more than its input.
struct stored_build_rows {
  void for_each_row(text_buffer& buffer, auto visit) const {
    char* const bytes = buffer.prepare(size);
    location.read(bytes, size);
    for (char const* cursor = bytes; cursor != bytes + size;)
      visit(read_value<std::string_view>(cursor));
  }

  extent location;
  std::size_t size;
};

/// The files of a join's `stored_build_rows`.
class build_row_files {
 public:
  spill_file& add_file(std::string const& directory) {
    std::scoped_lock const lock(mutex_);
    return files_.emplace_back(directory);
  }
  void clear() { files_.clear(); }

 private:
  std::mutex mutex_;
  std::list<spill_file> files_;
};

struct merge_join_settings {
  /// Whether matches go straight to the spool's consumer, and not through the spool to get back the
  /// probe side's order. A condition's errors need that order, and so does a consumer in another
  /// process.
  [[nodiscard]] bool skips_spool() const {
    return !node.has_observable_order() && !table.condition &&
           !spool.get_store().get_writer_factory();
  }

  operator_node const& node;
  join_kind kind;
  any_join_table const& table;
  row_spool& spool;
  build_row_files& files;
};

/// A record of the probe side has its row number as its order, and starts with its morsel's
/// sequence number.
class merge_joiner {
 public:
  using settings = merge_join_settings;
  static constexpr char const* origin = "in a join";
  static constexpr bool has_user_keys = false;

  merge_joiner(merge_join_settings const& join, worker_context& context)
      : kind_(join.kind),
        context_(context),
        probe_merger_(context),
        build_merger_(context),
        condition_(join.table.condition ? join.table.condition->copy() : nullptr),
        intervals_(context),
        consumer_(join.skips_spool() ? join.spool.get_consumer().make_state(context) : nullptr),
        output_(consumer_ ? nullptr : std::make_unique<row_spool::writer>(join.spool, context)),
        files_(consumer_ || join.spool.get_store().get_writer_factory() ? nullptr : &join.files) {
    if (consumer_) consumer_->begin_morsel(context.morsel);
  }

  void operator()(auto const& /*keys*/, auto const& /*emit*/, byte_segments probe_segments,
                  byte_segments build_segments) {
    if (probe_segments.empty()) return;
    auto const matches = build_merger_.merge(build_segments);
    if (condition_) {
      join_with_condition(probe_merger_.merge(probe_segments), matches);
      return;
    }
    std::size_t const joined_count = count_joined_rows(kind_, matches.size());
    if (joined_count == 0) return;
    auto const probe_rows = probe_merger_.merge(probe_segments);
    if (files_ != nullptr && joined_count > 1 && probe_rows.size() > 1 && is_large(matches)) {
      write_references(probe_rows, matches);
      return;
    }
    for (byte_record const& record : probe_rows) {
      for (std::size_t i = 0; i < joined_count; ++i)
        write_pair(record, matches.empty() ? nullptr : &matches[i]);
    }
  }
  void finish() {
    if (consumer_) {
      consumer_->end_morsel();
      consumer_->finish();
    } else {
      output_->finish();
    }
  }

 private:
  /// Smaller blocks would take longer to read than to copy.
  static constexpr std::size_t min_block_bytes = 1024;
  static constexpr std::size_t max_block_bytes = 64 << 10;

  static bool is_large(std::span<byte_record const> rows) {
    std::size_t bytes = 0;
    return std::any_of(rows.begin(), rows.end(), [&](byte_record const& row) {
      return (bytes += sizeof row + value_of<"bytes">(row.values).size()) >= min_block_bytes;
    });
  }

  void write_record(byte_record const& probe_row, auto const& prefix, std::string_view suffix) {
    auto const& [row_number, bytes] = probe_row.values;
    context_.poll_cancellation();
    text_buffer& joined = consumer_ ? pair_ : output_->begin_record(1);
    std::apply([&](auto const&... each) { (write_value(each, joined), ...); }, prefix);
    joined.append_padded(bytes.substr(sizeof(std::uint64_t)));
    if (!suffix.empty()) joined.append_padded(suffix);
    if (consumer_) {
      consumer_->consume(joined.view(), 1);
      joined.clear();
    } else {
      output_->end_record(load(bytes.data()), row_number);
    }
  }

  void write_pair(byte_record const& probe_row, byte_record const* build_row) {
    write_record(probe_row,
                 std::tuple(build_row == nullptr ? match_kind::no_row : match_kind::one_row),
                 build_row == nullptr ? std::string_view() : value_of<"bytes">(build_row->values));
  }

  void write_references(std::span<byte_record const> probe_rows,
                        std::span<byte_record const> build_rows) {
    if (file_ == nullptr) file_ = &files_->add_file(context_.run.options().temp);
    for (byte_record const& build_row : build_rows) {
      write_value(value_of<"bytes">(build_row.values), block_);
      if (block_.size() < max_block_bytes && &build_row != &build_rows.back()) continue;
      stored_build_rows const stored{{file_, file_->size()}, block_.size()};
      file_->append(block_.view());
      context_.count_spilled(context_.get_source_usage(), block_.size());
      block_.clear();
      for (byte_record const& probe_row : probe_rows)
        write_record(probe_row, std::tuple(match_kind::stored_rows, stored), {});
    }
  }

  /// The prober tests each pair again. So a pair that fails is written too, and its error then
  /// comes in the probe side's order.
  void join_with_condition(std::span<byte_record const> probe_rows,
                           std::span<byte_record const> build_rows) {
    intervals_.resize(
        condition_->is_range() && build_rows.size() >= min_indexed_rows ? build_rows.size() : 0);
    if (intervals_.size() != 0) index_build_rows(*condition_, build_rows, intervals_.begin());
    for (byte_record const& record : probe_rows) {
      char const* const probe = value_of<"bytes">(record.values).data() + sizeof(std::uint64_t);
      bool is_unmatched = true;
      search_.for_each_candidate(
          {intervals_.begin(), intervals_.size()}, build_rows.size(), joins_each_match(kind_),
          [&] { return condition_->get_query(probe); },
          [&](std::size_t index) {
            context_.poll_cancellation();
            pair_result const result =
                condition_->test(probe, value_of<"bytes">(build_rows[index].values).data());
            if (result == pair_result::mismatch) return true;
            is_unmatched = false;
            if (result == pair_result::failure || kind_ != join_kind::anti)
              write_pair(record, &build_rows[index]);
            return result == pair_result::match && joins_each_match(kind_);
          });
      if (is_unmatched && count_joined_rows(kind_, 0) != 0) write_pair(record, nullptr);
    }
  }

  join_kind kind_;
  worker_context& context_;
  byte_merger probe_merger_;
  byte_merger build_merger_;
  std::unique_ptr<any_pair_test> condition_;
  spill_vector<interval_entry> intervals_;
  interval_search search_;
  std::unique_ptr<byte_consumer_state> consumer_;  ///< Null unless it skips the spool.
  std::unique_ptr<row_spool::writer> output_;      ///< Null if it skips the spool.
  build_row_files* files_;  ///< Null unless this process reads the matches from the spool.
  spill_file* file_ = nullptr;
  text_buffer pair_;   ///< The record for `consumer_`.
  text_buffer block_;  ///< The build rows for `file_`.
};

}  // namespace sluice::detail
