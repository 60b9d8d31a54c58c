#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <source_location>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/execution/resource_usage.hpp>
#include <sluice/schema/other_columns.hpp>
#include <sluice/support/function_ref.hpp>

namespace sluice::detail {

enum class operator_kind : std::uint8_t {
  streaming,
  sequential,  ///< It must get its rows in input order, from one worker.
  limit,       ///< Sequential, and finished after some number of rows.
  union_all,
  breaker,  ///< It is the sink of some pipelines, and the source of a later one.
  /// A hash join that streams `inputs[0]` if it has a table, and is a breaker otherwise.
  streaming_join,
};

/// What a streaming operator may do besides pushing rows, in ascending order.
enum class operator_effects : std::uint8_t { none, row_errors, user_code };

/// One operator of a physical plan, without its types: what schedulers, reports and fingerprints
/// know of it.
struct operator_node {
  std::string name;
  std::source_location location;
  operator_kind kind = operator_kind::streaming;
  operator_effects effects = operator_effects::user_code;
  /// For a breaker: its output is the same for any order of its input.
  bool ignores_input_order = false;
  /// A guess at the share of its rows that it passes on.
  double selectivity = 1;
  /// The live fields that it consumes or, as a source, produces.
  std::span<std::string_view const> fields{};
  /// For `with_prefix`.
  std::string_view field_prefix{};
  /// For a source whose `other_columns` are live, once its inputs have been listed.
  std::vector<source_column> first_header{};
  std::vector<operator_node*> inputs{};
  std::vector<operator_node*> consumers{};

  /// The stage's settings. Nothing if it has run-time state that cannot be inspected.
  std::optional<std::string> state{};
  /// A version given by the user stands for all run-time state up to here.
  bool has_version = false;
  /// For a source: text that changes if its inputs do. Nothing if that cannot be known.
  std::optional<std::string> input_version{};

  /// For a source: the stored size of its inputs, or 0 if that is unknown, and whether one is a
  /// pipe.
  std::uint64_t input_bytes = 0;
  bool may_block = false;

  std::atomic<std::uint64_t> row_count = 0;
  std::chrono::duration<double> elapsed{};
  resource_usage usage{};
  /// For a source: its records that were not skipped, and those of them that were trapped.
  std::uint64_t record_count = 0;
  std::uint64_t trapped_count = 0;
  /// It needs no more rows, as a `limit` that has been reached.
  std::atomic<bool> is_finished = false;
  bool has_join_table = false;

  /// Whether a pipeline that reaches it ends there in this run.
  [[nodiscard]] bool ends_pipeline() const {
    return kind == operator_kind::breaker ||
           (kind == operator_kind::streaming_join && !has_join_table);
  }

  void add_input(operator_node& input);

  /// The source of the pipe that it is on. At a join, that is the left side's.
  [[nodiscard]] operator_node& find_source();

  /// Whether any operator still needs the rows that this one produces.
  [[nodiscard]] bool has_active_consumer() const;

  /// How many of the operators in a pipeline from this one satisfy `predicate`.
  [[nodiscard]] std::size_t count_downstream(
      function_ref<bool(operator_node const&)> predicate) const;

  /// Whether its rows, from the source of their pipeline on, lead to nothing but its one consumer.
  [[nodiscard]] bool is_on_linear_path() const;

  /// Whether a `limit` consumes its rows before any pipeline breaker does.
  [[nodiscard]] bool streams_into_limit() const;

  /// Whether the order of its rows can show in any output or error.
  [[nodiscard]] bool has_observable_order() const;

  /// Appends it to `sorted`, after those of its ancestors that are not there yet.
  void append_with_ancestors(std::vector<operator_node*>& sorted);
};

/// One worker's count of the rows that reach an operator.
class row_counter {
 public:
  explicit row_counter(operator_node& node) : node_(node) {}
  row_counter(row_counter const&) = delete;
  row_counter& operator=(row_counter const&) = delete;
  ~row_counter() { node_.row_count += count_; }

  /// Returns the previous count.
  [[gnu::always_inline]] std::uint64_t add(std::uint64_t row_count = 1) {
    return (count_ += row_count) - row_count;
  }
  [[nodiscard]] std::uint64_t get_count() const { return count_; }

 private:
  operator_node& node_;
  std::uint64_t count_ = 0;
};

}  // namespace sluice::detail
