#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/execution/run_context.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/text/column_conversion.hpp>
#include <sluice/scheme/text/framing.hpp>
#include <sluice/scheme/text/line_tokenizer.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/row_batch.hpp>
#include <sluice/scheme/text/split_layout.hpp>
#include <sluice/scheme/text/text_scan.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// How `split` splits a line.
struct split_rules {
  static constexpr char const* name = "split";
  [[nodiscard]] auto get_state() const { return std::tie(separator, formats); }

  [[nodiscard]] line_tokenizer make_tokenizer(split_layout layout) const {
    return {separator, std::move(layout)};
  }

  std::string separator;  ///< Empty for runs of white space.
  field_formats formats;
};

/// Turns a morsel's lines into rows of the `Live` part of the `Declared` fields.
template <class Declared, class Live>
class split_parser {
 public:
  explicit split_parser(split_rules const& rules)
      : tokenizer_(rules.make_tokenizer(split_layout::make<Declared, Live>(rules.formats))),
        batch_(rules.formats) {}

  static line_framing framing() { return {}; }

  template <class Push>
  void read(record_loop& records, line_framing const& /*framing*/, Push& push) {
    records.for_each_row(
        {.separator = tokenizer_.separator(), .columns = Declared::size}, batch_,
        [&](record& next, std::span<std::uint32_t const> ends) {
          batch_.fill(
              [&](raw_batch raw_fields) {
                tokenizer_.tokenize(records, next, ends, column_indices, raw_fields);
              },
              no_normalization{}, push);
        },
        push);
  }

 private:
  static constexpr auto column_indices = indices_in<Declared, Live>();

  line_tokenizer tokenizer_;
  row_batch<Live> batch_;
};

/// Lines of text and the `split` that follows them, as one scheme.
template <class Declared>
struct split_scheme {
  [[nodiscard]] auto get_state() const { return std::tie(rules, encoding); }

  static constexpr auto read_schema() { return Declared{}; }
  static constexpr bool selects_rows = true;

  template <class Live>
  auto feed(std::vector<input> const& inputs, run_context& run) const {
    return text_scan(inputs, encoding, split_parser<Declared, Live>(rules), run);
  }

  split_rules rules;
  std::string encoding;
};

}  // namespace sluice::detail
