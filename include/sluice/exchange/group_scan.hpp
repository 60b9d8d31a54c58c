#pragma once

#include <compare>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <sluice/exchange/group_slice.hpp>
#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/flat_tuple.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/padded_vector.hpp>
#include <sluice/value/erased_row.hpp>

// The source side of an exchange. Its morsels are ranges of keys.
namespace sluice::detail {

class run_store;
class range_queue;

/// A pipeline whose source merges the runs of some stores.
class group_scan : public physical_pipeline {
 public:
  group_scan(operator_node& node, std::initializer_list<run_store*> input_stores,
             role pipeline_role = role::emit);
  ~group_scan() override;

  void execute(run_context& run) override;
  void release_inputs() override;

  std::vector<run_store*> stores;
  /// Its one group is to be split into slices, if it is in memory.
  bool slices_group = false;

 private:
  virtual std::unique_ptr<pipeline_worker> make_worker(range_queue& ranges,
                                                       worker_context& context) = 0;
};

std::size_t get_range_count(range_queue const& ranges);

/// One worker's current range, in each of the stores.
class range_reader {
 public:
  struct slice {
    memory_run* run;
    std::size_t begin;
    std::size_t end;
  };
  struct store_contents {
    std::span<spilled_entry const> spilled_entries;  ///< By key, and then by run.
    std::span<slice const> slices;
  };

  range_reader(range_queue& ranges, worker_context& context);
  range_reader(range_reader const&) = delete;
  range_reader& operator=(range_reader const&) = delete;
  ~range_reader();

  bool claim(morsel_id& morsel);

  /// The result lasts until the next `claim`.
  store_contents open(std::size_t store_index);

  [[nodiscard]] group_slice get_slice() const;

  /// Whether no store has any run.
  [[nodiscard]] bool is_input_empty() const;

  /// Fails the flow with the exception being handled, which arose in the group of `keys`.
  void fail_in_group(erased_row keys);
  /// The same where the keys mean nothing to a user.
  void fail_at(char const* origin);

 private:
  struct state;
  std::unique_ptr<state> state_;
};

/// The location of an error in the group of `keys`.
std::string describe_group(erased_row keys);

/// Merges one range of the runs of one store, with a heap of cursors.
template <class Run>
class run_merger {
  using entry = typename Run::entry;

 public:
  using key = decltype(entry::key);
  using value = decltype(entry::value);

  [[gnu::noinline]] void open(range_reader::store_contents contents) {
    heap_.resize(contents.slices.size() + 1);
    values_.resize(contents.slices.size() + contents.spilled_entries.size());
    cursor_count_ = 0;
    loaded_.clear();
    for (spilled_entry const each : contents.spilled_entries)
      loaded_.push_back({key::from_bytes(each.key()), Run::load_value(each)});
    add_cursor({loaded_.data(), loaded_.size()});
    buffers_.resize(contents.slices.size());
    for (auto* buffer = buffers_.data(); auto const& [run, begin, end] : contents.slices)
      add_cursor(static_cast<Run*>(run)->take_entries(begin, end, *buffer++));
    for (std::size_t index = cursor_count_ / 2; index-- > 0;) sift_down(index);
  }

  /// The smallest remaining key, or null.
  [[nodiscard]] key const* peek() const {
    return cursor_count_ == 0 ? nullptr : &heap_[0].current->key;
  }

  /// The values of that key if it equals `requested`, in the order of their runs. They last until
  /// the next call.
  std::span<value* const> consume(key const* requested) {
    std::size_t count = 0;
    while (requested != nullptr && cursor_count_ != 0 && heap_[0].current->key == *requested) {
      values_[count++] = &heap_[0].current->value;
      if (++heap_[0].current == heap_[0].end) heap_[0] = heap_[--cursor_count_];
      if (cursor_count_ > 1) sift_down(0);
    }
    return {values_.data(), count};
  }

 private:
  struct cursor {
    entry* current;
    entry* end;
    std::size_t run_index;

    [[gnu::always_inline]] bool operator<(cursor const& other) const {
      auto const order = current->key <=> other.current->key;
      return std::is_eq(order) ? run_index < other.run_index : std::is_lt(order);
    }
  };

  void add_cursor(std::span<entry> entries) {
    heap_[cursor_count_] = {entries.data(), entries.data() + entries.size(), cursor_count_};
    cursor_count_ += entries.empty() ? 0 : 1;
  }

  [[gnu::noinline]] void sift_down(std::size_t index) {
    for (std::size_t child = 2 * index + 1; child < cursor_count_; child = 2 * index + 1) {
      if (child + 1 < cursor_count_ && heap_[child + 1] < heap_[child]) ++child;
      if (heap_[index] < heap_[child]) return;
      std::swap(heap_[index], heap_[child]);
      index = child;
    }
  }

  padded_vector<entry> loaded_;
  std::vector<padded_vector<entry>> buffers_;  ///< One for each run in memory.
  padded_vector<cursor> heap_;
  std::size_t cursor_count_ = 0;
  padded_vector<value*> values_;
};

/// What a worker does with each group. It is called with the group's keys, a function to push rows,
/// and for each store a span of pointers to the key's values there.
template <class Processor>
concept group_processor = requires(typename Processor::settings const& settings,
                                   worker_context& context, Processor& processor) {
  Processor(settings, context);
  { Processor::origin } -> std::convertible_to<char const*>;  // Of its rows, for errors.
  { Processor::has_user_keys } -> std::convertible_to<bool>;
  processor.finish();
};

/// One without keys that is called with a `group_slice` in their place.
template <class Processor>
concept slicing_processor = Processor::takes_slices;

/// The source operator over stores of `Runs`, whose keys `Codec` has encoded.
template <class Codec, group_processor Processor, class Indices, class... Runs>
struct group_source;

template <class Codec, group_processor Processor, std::size_t... I, class... Runs>
struct group_source<Codec, Processor, std::index_sequence<I...>, Runs...> {
  [[nodiscard]] std::size_t get_max_workers() const { return get_range_count(ranges); }

  class reader {
   public:
    reader(group_source const& source, worker_context& context)
        : context_(context), range_(source.ranges, context), processor_(source.settings, context) {}

    bool claim(morsel_id& morsel) { return range_.claim(morsel); }

    template <class Push>
    void read(Push& push) {
      row_emitter<Push> const emit{push, context_, Processor::origin};
      (get_at<I>(mergers_).open(range_.open(I)), ...);
      // Without keys there is one group, even of no rows.
      for (bool is_empty_group = keys::size == 0 && range_.is_input_empty();;
           is_empty_group = false) {
        key const* smallest = nullptr;
        for (key const* const each : {get_at<I>(mergers_).peek()...}) {
          if (each != nullptr && (smallest == nullptr || *each < *smallest)) smallest = each;
        }
        if (smallest == nullptr && !is_empty_group) break;
        context_.poll_cancellation();
        key_text_.clear();
        auto const fields = is_empty_group ? row_of<keys>{} : Codec::decode(*smallest, key_text_);
        try {
          if constexpr (slicing_processor<Processor>) {
            processor_(range_.get_slice(), emit, get_at<I>(mergers_).consume(smallest)...);
          } else {
            processor_(fields, emit, get_at<I>(mergers_).consume(smallest)...);
          }
        } catch (...) {
          fail(fields);
        }
      }
      context_.run.meter().add(1);
    }

    void finish() { processor_.finish(); }

   private:
    using key = typename Codec::packed;
    using keys = typename Codec::schema;

    [[gnu::noinline, gnu::cold]] void fail([[maybe_unused]] row_of<keys> fields) {
      if constexpr (Processor::has_user_keys) {
        range_.fail_in_group(erase_row(fields));
      } else {
        range_.fail_at(Processor::origin);
      }
    }

    worker_context& context_;
    range_reader range_;
    Processor processor_;
    flat_tuple<run_merger<Runs>...> mergers_{};
    arena key_text_;
  };

  range_queue& ranges;
  typename Processor::settings const& settings;
};

/// The pipeline from a `group_source` into `Consumer`. It refers to the processor's `settings`.
template <class Codec, group_processor Processor, row_consumer Consumer, class... Runs>
class fused_group_scan : public group_scan {
 public:
  fused_group_scan(operator_node& node, std::initializer_list<run_store*> input_stores,
                   typename Processor::settings const& settings, Consumer const& consumer,
                   role pipeline_role = role::emit)
      : group_scan(node, input_stores, pipeline_role), settings_(settings), consumer_(consumer) {
    slices_group = slicing_processor<Processor>;
  }

 private:
  using source_type = group_source<Codec, Processor, std::index_sequence_for<Runs...>, Runs...>;

  std::unique_ptr<pipeline_worker> make_worker(range_queue& ranges,
                                               worker_context& context) override {
    source_type groups{ranges, settings_};
    return make_as<pipeline_worker, fused_worker<source_type, Consumer>>(groups, consumer_,
                                                                         context);
  }

  typename Processor::settings const& settings_;
  Consumer consumer_;
};

}  // namespace sluice::detail
