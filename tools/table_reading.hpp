#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/scheme/text/line_feed_source.hpp>
#include <sluice/sluice.hpp>

#include "column_guess.hpp"
#include "sample_reading.hpp"

// Runs the library's reader of delimited text, with fields that are known only at run time.
namespace declare {

struct table_request {
  std::vector<std::string> names;
  std::vector<column_guess> guesses;  ///< One for each name.
  sluice::dialect options;
  bool binds_names;
};

/// The values of each declared field, with nothing for null.
using table_values = std::vector<std::vector<std::optional<std::string>>>;

/// The batch of a `record_loop`, and its consumer, which appends each row to `values`.
class value_collector {
 public:
  static constexpr std::size_t capacity = 64;
  static constexpr auto mode = detail::input_mode::batches;

  explicit value_collector(std::size_t field_count) : values(field_count) {}

  detail::row_selection& get_selection() { return selection_; }

  void fill(auto tokenize, detail::field_normalizer const& normalizer, value_collector& /*push*/) {
    detail::raw_batch const batch =
        columns_.extend({{}, selection_.rejected}, values.size(), selection_.size());
    tokenize(batch);
    fields_ = batch.fields;
    is_null_.clear();
    for (detail::raw_column const& field : fields_) {
      normalizer.trim(field);
      for (std::size_t row = 0; row < field.count; ++row)
        is_null_.push_back(normalizer.is_null(field[row]));
      normalizer.unquote_and_unguard(field, false);
    }
  }

  void consume_batch(value_collector const& /*batch*/, std::size_t first, std::size_t end) {
    for (std::size_t field = 0; field < values.size(); ++field) {
      for (std::size_t row = first; row < end; ++row) {
        auto& value = values[field].emplace_back();
        if (!is_null_[field * selection_.size() + row]) value = fields_[field][row];
      }
    }
  }

  table_values values;

 private:
  detail::row_selection selection_;
  detail::other_columns_packer columns_;
  std::span<detail::raw_column const> fields_;
  std::vector<bool> is_null_;
};

inline detail::table_framing make_framing(table_request const& request,
                                          std::span<detail::field_validator const> validators) {
  std::vector<sluice::cell_reader> readers;
  readers.reserve(request.names.size());
  for (std::size_t field = 0; field < request.names.size(); ++field) {
    readers.emplace_back(
        request.names[field],
        detail::overlaid(detail::make_cell_format(request.options), request.guesses[field].format));
  }
  return {detail::make_table_policy(request.options, request.binds_names,
                                    {request.names.begin(), request.names.end()}, validators,
                                    detail::field_readers(std::move(readers))),
          detail::make_syntax(request.options, request.binds_names ? "," : "\t")};
}

/// Whether `csv`, with its default options, takes the lines of `text` to end with CR alone.
inline bool has_cr_line_ends(std::string_view text) {
  return make_framing({{}, {}, {}, true}, {}).has_cr_line_ends(text, true).value_or(false);
}

/// Whether the reader finds the columns `names` in a `#Fields:` directive of padded `text`, and not
/// in a header.
inline bool uses_field_directive(std::string const& file_name, std::string_view text,
                                 std::vector<std::string> const& names) try {
  table_request const request{names, std::vector<column_guess>(names.size()), {}, true};
  std::vector<detail::field_validator> const validators(names.size());
  detail::table_framing framing = make_framing(request, validators);
  sluice::input const origin{file_name, {}};
  framing.read_head({&origin, text}, true, detail::scanner(text.size() + 1));
  return framing.get_layout().has_field_directive;
} catch (sluice::schema_error const&) {
  return false;  // It has found a header, and rejects the directive above it as possible data.
}

/// `text` with LF instead of each CR that no LF follows.
inline std::string convert_line_ends(std::string_view text) {
  std::string lines(text.size(), '\0');
  detail::line_feed_source(std::make_unique<view_source>(text)).read(lines.data(), lines.size());
  return lines;
}

/// Throws `sluice::error` if the reader rejects `text`, or a value of it.
inline table_values read_table(std::string const& file_name, std::string_view text,
                               table_request const& request) {
  std::vector<detail::field_validator> validators;
  std::vector<std::size_t> live_fields;
  for (column_guess const& guess : request.guesses) {
    live_fields.push_back(validators.size());
    validators.push_back(guess.validator);
  }
  detail::table_framing const framing = make_framing(request, validators);
  detail::table_tokenizer tokenizer(live_fields, false);
  value_collector batch(live_fields.size());
  for_each_morsel(file_name, text, framing,
                  [&](detail::record_loop& records, detail::table_framing const& file_framing) {
                    detail::read_table_morsel(records, file_framing, tokenizer, batch, batch);
                  });
  for (std::size_t field = 0; field < validators.size(); ++field) {
    sluice::cell_reader const& reader = framing.get_layout().policy.readers[field];
    for (auto const& value : batch.values[field]) {
      if (value && validators[field] != nullptr && !validators[field](reader, *value))
        detail::fail("{}: {} in the column {} is no {}", file_name, detail::excerpt(*value),
                     detail::excerpt(request.names[field]), request.guesses[field].type);
    }
  }
  return std::move(batch.values);
}

}  // namespace declare
