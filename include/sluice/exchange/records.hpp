#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <sluice/exchange/radix_sort.hpp>
#include <sluice/exchange/sorted_run_writer.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/execution/spill_vector.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/padded_vector.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/key.hpp>
#include <sluice/value/serialization.hpp>

namespace sluice::detail {

/// A row that a grouping holds. Rows of one morsel stay in order, so the morsel's sequence number
/// is enough to keep ties in input order. It is left out where the order of ties cannot show.
template <class Stored, bool Ranked>
struct stored_row {
  struct unranked {
    unranked() = default;
    unranked(std::uint64_t /*sequence_number*/) {}
    bool operator<(unranked /*other*/) const { return false; }
  };

  using schema = Stored;
  static constexpr bool is_flat = !any_text<Stored> && std::is_trivially_copyable_v<row_of<Stored>>;

  [[no_unique_address]] row_of<Stored> values;
  [[no_unique_address]] std::conditional_t<Ranked, std::uint64_t, unranked> sequence_number;
};

/// One run's records of one group: in memory, or an entry of a spilled run.
template <class Record>
struct record_segment {
  void const* start;
  std::uint32_t size;
  bool is_spilled;

  [[nodiscard]] std::span<Record> get_records() const {
    return {static_cast<Record*>(const_cast<void*>(start)), size};
  }
  [[nodiscard]] spilled_entry get_entry() const {
    return spilled_entry(static_cast<char const*>(start));
  }
};

template <class Record>
void write_records(std::string_view key, std::span<Record> records, sorted_run_writer& writer) {
  auto const write = [](Record const& record, text_buffer& out) {
    write_row(record.values, out);
    write_value(record.sequence_number, out);
  };
  constexpr std::size_t stride = 4096;
  if constexpr (Record::is_flat) {
    writer.begin_entry(key, records.size(), records.size_bytes());
    for (std::size_t at = 0; at < records.size(); at += stride, writer.flush_if_full()) {
      write_bytes(records.subspan(at, std::min(stride, records.size() - at)), writer.get_buffer());
    }
  } else {
    // The size goes first, so each record is written once just to be measured.
    std::size_t bytes = 0;
    std::size_t const start = writer.get_buffer().size();
    for (Record const& record : records) {
      write(record, writer.get_buffer());
      bytes += writer.get_buffer().size() - start;
      writer.get_buffer().truncate(start);
    }
    writer.begin_entry(key, records.size(), bytes);
    for (Record const& record : records) {
      write(record, writer.get_buffer());
      writer.flush_if_full();
    }
  }
}

/// Sorts the records of one group, stably.
template <class Record, class Codec>
class record_sorter {
 public:
  void sort(std::span<Record> records) {
    if (Codec::schema::size == 0 || records.size() < 2) return;
    scratch_.resize(std::max(records.size(), scratch_.size()));
    if constexpr (Codec::fits_word) {
      radix_sort(records.data(), scratch_.data(), records.size(),
                 [](Record const& record) { return Codec::first_word(record.values); });
    } else {
      sort_by_bytes(records);
    }
  }

 private:
  void sort_by_bytes(std::span<Record> records) {
    keys_.clear();
    keys_.prepare(1);
    starts_.resize(records.size() + 1);
    starts_[0] = 0;
    key_writer writer{keys_};
    for (std::size_t i = 0; i < records.size(); ++i) {
      Codec::encode(records[i].values, writer);
      starts_[i + 1] = keys_.size();
    }
    auto const order = sorter_.sort(
        records.size(),
        [this](std::size_t i) {
          return std::string_view(keys_.view().data() + starts_[i], starts_[i + 1] - starts_[i]);
        },
        [this](std::size_t i) { prefetch(keys_.view().data() + starts_[i]); });
    std::move(records.begin(), records.end(), scratch_.begin());
    for (std::size_t i = 0; i < order.size(); ++i) records[i] = std::move(scratch_[order[i].index]);
  }

  padded_vector<Record> scratch_;
  text_buffer keys_;
  padded_vector<std::size_t> starts_;
  key_sorter sorter_;
};

/// Merges the sorted parts that runs hold of one group, in rounds of pairs.
template <class Record, class Codec>
class record_merger {
 public:
  /// A run in memory has this many spare records after its last.
  static constexpr std::size_t lookahead = 16;

  explicit record_merger(worker_context& worker)
      : merged_(worker), spare_(worker), bytes_(worker) {}

  /// The result lasts until the next call.
  std::span<Record const> merge(std::span<record_segment<Record>* const> segments) {
    if (segments.empty()) return {};
    if constexpr (any_text<typename Record::schema>) fetch_text_ahead(segments);
    if (segments.size() == 1 && !segments[0]->is_spilled) return segments[0]->get_records();
    std::size_t const total = load_segments(segments);
    while (segments_.size() > 1) {
      std::swap(merged_, spare_);
      merged_.resize(total);
      Record* to = merged_.begin();
      for (std::size_t i = 0; i < segments_.size(); i += 2) {
        auto const second = i + 1 < segments_.size() ? segments_[i + 1] : std::span<Record>();
        segments_[i / 2] = merge_two(segments_[i], second, to);
        to += segments_[i / 2].size();
      }
      segments_.resize((segments_.size() + 1) / 2);
    }
    return segments_[0];
  }

  [[gnu::always_inline]] static bool precedes(Record const& a, Record const& b) {
    if constexpr (Codec::fits_word) {
      std::uint64_t const x = Codec::first_word(a.values);
      std::uint64_t const y = Codec::first_word(b.values);
      return (x < y) | ((x == y) & (a.sequence_number < b.sequence_number));
    } else {
      auto const order = Codec::compare(a.values, b.values);
      return std::is_eq(order) ? a.sequence_number < b.sequence_number : std::is_lt(order);
    }
  }

 private:
  /// Text lies in input order, so that of each record in key order would be a miss in the cache.
  static void fetch_text_ahead(std::span<record_segment<Record>* const> segments) {
    for (auto const* segment : segments) {
      std::size_t const count = segment->is_spilled ? 0 : std::min<std::size_t>(segment->size, 64);
      for (std::size_t i = 0; i < count; ++i)
        prefetch_text(segment->get_records().data()[lookahead + i].values);
    }
  }

  /// Fills `segments_`, with those that were spilled in `merged_`, and returns the number of
  /// records.
  std::size_t load_segments(std::span<record_segment<Record>* const> segments) {
    std::size_t total = 0;
    std::size_t bytes = 0;
    for (auto const* segment : segments) {
      total += segment->size;
      if (segment->is_spilled && !Record::is_flat)
        bytes += segment->get_entry().header().value_bytes;
    }
    segments_.clear();
    merged_.clear();
    spare_.clear();
    bytes_.clear();
    if (segments[0]->is_spilled) merged_.resize(total);
    bytes_.resize(bytes);

    Record* to = merged_.begin();
    char* text = bytes_.begin();
    for (auto const* segment : segments) {
      segments_.push_back(segment->is_spilled ? std::span(to, segment->size)
                                              : segment->get_records());
      if (!segment->is_spilled) continue;
      if constexpr (Record::is_flat) {
        segment->get_entry().copy_value(reinterpret_cast<char*>(to));
      } else {
        segment->get_entry().copy_value(text);
        char const* at = text;
        for (Record& record : segments_.back()) {
          record = {read_row(typename Record::schema{}, at),
                    read_value<decltype(record.sequence_number)>(at)};
        }
        text += at - text;
      }
      to += segment->size;
    }
    return total;
  }

  static constexpr bool has_order =
      Codec::schema::size != 0 || !std::is_empty_v<decltype(Record::sequence_number)>;

  /// It selects by arithmetic, where `std::merge` would mispredict every other branch.
  static std::span<Record> merge_two(std::span<Record> first, std::span<Record> second,
                                     Record* to) {
    std::span const result(to, first.size() + second.size());
    auto a = first.begin();
    auto b = second.begin();
    while (has_order && a != first.end() && b != second.end()) {
      bool const from_second = precedes(*b, *a);
      *to++ = std::move(*(from_second ? b : a));
      a += from_second ? 0 : 1;
      b += from_second ? 1 : 0;
    }
    std::move(b, second.end(), std::move(a, first.end(), to));
    return result;
  }

  std::vector<std::span<Record>> segments_;
  spill_vector<Record> merged_;
  spill_vector<Record> spare_;
  spill_vector<char> bytes_;
};

}  // namespace sluice::detail
