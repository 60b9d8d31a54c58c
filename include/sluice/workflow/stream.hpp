#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <range/v3/view/facade.hpp>

#include <sluice/workflow/result_rows.hpp>
#include <sluice/workflow/row_channel.hpp>

// Rows for the application as they come, in order and in bounded memory. The flow runs on other
// threads. If it fails, the rows before the failure come first, and then its exception.
namespace sluice {

namespace detail {

/// Closes a channel whose reader has left early and normally.
struct closing_channel {
  closing_channel() = default;
  closing_channel(closing_channel const&) = delete;
  closing_channel& operator=(closing_channel const&) = delete;
  ~closing_channel() {
    try {
      if (std::uncaught_exceptions() == 0) channel.close();
    } catch (...) {  // NOLINT(bugprone-empty-catch): it is of a later row.
    }
  }

  row_channel channel;
};

}  // namespace detail

/// The result of `stream`: an input view, whose copies share one position. An element lasts until
/// the next increment, and owns its values, so it may be copied.
template <class Element, class Schema>
class row_stream : public ranges::view_facade<row_stream<Element, Schema>, ranges::unknown> {
 public:
  row_stream() = default;

  template <pipe_part Pipe>
  row_stream(Pipe const& pipe, run_options const& options) : state_(std::make_shared<state>()) {
    state_->channel.set_flow(detail::plan_results<Schema>(pipe, state_->channel), options);
  }

 private:
  friend ranges::range_access;

  /// A row is read only once it is needed, so that `take` waits for no row after its last.
  struct state : detail::closing_channel {
    [[gnu::always_inline]] bool load_row() {
      if (is_loaded) return true;
      if (unread.row_count == 0) unread = channel.read();
      if (unread.row_count == 0) return false;
      --unread.row_count;
      detail::read_element(Schema{}, unread.bytes, element);
      return is_loaded = true;
    }

    detail::row_channel::block unread;
    Element element{};
    bool is_loaded = false;
  };

  struct cursor {
    using single_pass = std::true_type;

    [[nodiscard]] Element const& read() const {
      shared->load_row();
      return shared->element;
    }
    [[nodiscard]] bool equal(ranges::default_sentinel_t /*end*/) const {
      return shared == nullptr || !shared->load_row();
    }
    void next() {
      shared->load_row();
      shared->is_loaded = false;
    }

    state* shared = nullptr;
  };

  [[nodiscard]] cursor begin_cursor() const { return {state_.get()}; }

  std::shared_ptr<state> state_;
};

/// The rows of a pipe as a range-v3 input range, with the elements that `collect` would give.
/// Destroying it stops the flow.
template <detail::result_element Element = void, pipe_part Pipe>
auto stream([[maybe_unused]] Pipe const& pipe, [[maybe_unused]] run_options const& options = {}) {
  using schema = detail::result_schema<Element, Pipe>;
  if constexpr (detail::is_schema<schema>) {
    return row_stream<detail::element_or_row<Element, schema>, schema>(pipe, options);
  } else {
    detail::report_error<schema>();
    return row_stream<row<>, columns<>>{};
  }
}

/// Calls `consume(row)` for each row of a pipe, on this thread. Text in the row is a view that
/// lasts for the call. If `consume` returns false, the flow stops, and may then have no report.
template <pipe_part Pipe, std::move_constructible Consume>
std::optional<run_report> for_each_row([[maybe_unused]] Pipe const& pipe,
                                       [[maybe_unused]] Consume consume,
                                       [[maybe_unused]] run_options const& options = {}) {
  using schema = detail::result_schema<void, Pipe>;
  if constexpr (detail::is_schema<schema>) {
    detail::row_channel channel;
    channel.set_flow(detail::plan_results<schema>(pipe, channel), options);
    for (auto block = channel.read(); block.row_count != 0; block = channel.read()) {
      for (; block.row_count != 0; --block.row_count) {
        auto const values = detail::read_row(schema{}, block.bytes);
        if constexpr (std::is_same_v<std::remove_cvref_t<decltype(consume(values))>, bool>) {
          if (!consume(values)) return channel.close();
        } else {
          consume(values);
        }
      }
    }
    return channel.close();
  } else {
    detail::report_error<schema>();
    return {};
  }
}

}  // namespace sluice
