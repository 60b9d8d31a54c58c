#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/reorder_buffer.hpp>
#include <sluice/execution/row_error_handlers.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/operator/ordered_output.hpp>
#include <sluice/pipe/stage_list.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/column_matching.hpp>
#include <sluice/scheme/csv/delimited.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/deferred_work.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/workflow/output_guard.hpp>
#include <sluice/workflow/trap_limit.hpp>

namespace sluice::detail {

/// Writes trapped records, in input order, as a tab-separated table with a header.
class trap_sink final : public record_trap {
 public:
  trap_sink(run_context& run, trap_settings const& settings, bool is_private)
      : output(settings.uri, {.header = std::string(trap_header), .may_hold_invalid_text = true},
               {.attributes = {.is_private = is_private}, .is_trap = true}),
        run_(run),
        limit_(settings.max_errors) {}

  void consume(morsel_id morsel, std::vector<trapped_record>& records, bool is_last) override {
    auto batch = make_as<output_batch, trap_batch>(*this);
    if (!records.empty()) format_records(records, static_cast<trap_batch&>(*batch));
    records.clear();
    if (is_last) {
      output.order.submit(run_, morsel, batch);
    } else {
      output.order.flush(run_, morsel, *batch);
    }
  }

  ordered_output output;

 private:
  using table = schema<"place", field<"line", std::optional<std::uint64_t>>, "reason", "record">;

  struct trap_batch final : output_batch {
    explicit trap_batch(trap_sink& target) : sink(target) {}

    [[nodiscard]] std::size_t get_bytes() const override { return text.size(); }
    void clear() override {
      text = {};
      record_count = 0;
      reasons.clear();
    }
    deferred_work deliver() override {
      sink.limit_.add(record_count, reasons, sink.run_.report());
      return sink.output.target->begin_write({}, text.view());
    }
    [[nodiscard]] std::unique_ptr<output_batch> make_empty() const override {
      return make_as<output_batch, trap_batch>(sink);
    }

    trap_sink& sink;
    text_buffer text;
    std::uint64_t record_count = 0;
    std::vector<std::string> reasons;
  };

  /// Text that neither a spreadsheet nor a terminal acts on. A leading apostrophe guards a formula,
  /// and `\xNN` stands for a byte. Both can be undone.
  static std::string escape_field(std::string_view text) {
    std::string guarded = looks_like_formula(text) ? "'" : "";
    for (std::size_t offset = text.find("\\x"); offset != std::string_view::npos;
         offset = text.find("\\x")) {
      guarded.append(text.substr(0, offset)).append("\\x5C");
      text.remove_prefix(offset + 1);
    }
    return escape_controls(guarded.append(text), "\t\r\n");
  }

  void format_records(std::vector<trapped_record> const& records, trap_batch& batch) const {
    auto format_row = scheme_.writer<table>();
    arena copies;
    for (trapped_record const& each : records) {
      if (limit_.needs_reason(batch.record_count++))
        batch.reasons.push_back(format_message("{}: {}", each.get_location(), each.reason));
      copies.clear();
      format_row(
          row_of<table>{std::in_place, copies.copy(escape_field(each.origin)),
                        each.line == 0 ? std::nullopt : std::optional(each.line),
                        copies.copy(looks_like_formula(each.reason) ? escape_field(each.reason)
                                                                    : escape_controls(each.reason)),
                        copies.copy(escape_field(each.record))},
          batch.text);
    }
    output.make_encoder().encode(batch.text);
  }

  run_context& run_;
  trap_limit limit_;
  table_scheme<columns<>, table_kind::csv> scheme_{{.separator = '\t'}};
};

}  // namespace sluice::detail
