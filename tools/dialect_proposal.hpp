#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/sluice.hpp>
#include <sluice/support/fmt.hpp>

#include "declaration.hpp"
#include "table_outline.hpp"

namespace declare {

/// Options of a `dialect`, which must be added in the order of its members.
class dialect_proposal {
 public:
  struct option {
    std::string designator;
    std::function<void(sluice::dialect&)> apply;
    std::string note;      ///< What the option assumes.
    bool is_kept = false;  ///< Even if the sample reads the same without it.
  };

  template <class Member, class Value>
  void add(Member sluice::dialect::* member, Value value, std::string designator,
           std::string note = {}) {
    options.push_back({std::move(designator),
                       [=](sluice::dialect& target) { target.*member = value; }, std::move(note)});
  }

  [[nodiscard]] sluice::dialect make_dialect() const {
    sluice::dialect result;
    for (option const& each : options) each.apply(result);
    return result;
  }

  std::vector<option> options;
};

inline std::string describe_row(sampled_row const& row) {
  return detail::excerpt(row.text.substr(0, row.text.find_last_not_of("\r\n") + 1));
}

inline void propose_quoting(dialect_proposal& proposal, detail::syntax const& rules) {
  using sluice::dialect;
  if (rules.has_backslash_escapes) return;
  if (rules.quote == '"') {
    proposal.add(
        &dialect::quote, '"', R"(.quote = '"')",
        R"(A quoted value spans lines that look like rows. If they are, set .quote = "".)");
  } else if (rules.quote) {
    proposal.add(&dialect::quote, '\'', R"(.quote = '\'')");
  } else {
    proposal.add(&dialect::quote, std::string(), R"(.quote = "")");
  }
  if (rules.escape) proposal.add(&dialect::escape, '\\', R"(.escape = '\\')");
  if (!rules.comment.empty()) {
    proposal.add(&dialect::comment, rules.comment, ".comment = " + format_literal(rules.comment),
                 fmt::format("Every line that starts with {} is taken for a comment.",
                             format_literal(rules.comment)));
    proposal.options.back().is_kept = true;
  }
}

inline void propose_end(dialect_proposal& proposal, table_outline const& outline) {
  using sluice::dialect;
  if (!outline.rest.empty()) {
    sampled_row const& next = outline.rest[0];
    std::string const note = fmt::format("The file is not read from {} on.", describe_row(next));
    row_span const table(outline.body.data(), &next);
    if (next.follows_blank_row &&
        std::ranges::none_of(table.subspan(1), &sampled_row::follows_blank_row)) {
      proposal.add(&dialect::ends_at_blank_row, true, ".ends_at_blank_row = true", note);
    } else {
      std::string_view line = next.text.substr(0, next.text.find_first_of("\r\n"));
      detail::consume(line, "\"");
      proposal.add(&dialect::end_marker, std::string(line), ".end_marker = " + format_literal(line),
                   note);
    }
  }
  if (std::size_t const count = outline.footer.size(); count != 0) {
    proposal.add(&dialect::footer_rows, count, fmt::format(".footer_rows = {}", count),
                 fmt::format("The footer starts with {}.", describe_row(outline.footer[0])));
  }
}

/// Every option that describes the file, including those that the reader could do without.
inline dialect_proposal propose_dialect(std::string_view text, detail::syntax const& rules,
                                        sluice::dump_format dump, table_outline const& outline,
                                        bool binds_names) {
  using sluice::dialect;
  dialect_proposal proposal;
  proposal.add(&dialect::separator, rules.separator,
               ".separator = " + format_literal(rules.separator));
  if (!binds_names && !outline.header.empty())
    proposal.add(&dialect::header, true, ".header = true");
  propose_quoting(proposal, rules);
  auto const is_spaced_out = [](row_span rows) { return !rows.empty() && rows[0].has_spaced_word; };
  if (!rules.has_backslash_escapes &&
      (rules.trim || (is_spaced_out(outline.header) && is_spaced_out(outline.body))))
    proposal.add(&dialect::trim, true, ".trim = true");
  if (outline.has_short_rows) {
    proposal.add(&dialect::pad_short_rows, true, ".pad_short_rows = true",
                 "Some rows are short. Their missing values are taken to be the last ones.");
  }
  if (dump != sluice::dump_format::none) {
    proposal.add(&dialect::dump, dump,
                 dump == sluice::dump_format::mysql ? ".dump = dump_format::mysql"
                                                    : ".dump = dump_format::postgresql");
  }
  if (outline.has_long_rows) {
    proposal.add(&dialect::ignore_extra_fields, true, ".ignore_extra_fields = true",
                 "Some rows are long. Their last fields are dropped, which is wrong if a value "
                 "holds the separator.");
  }
  char const* const table_start =
      (outline.header.empty() ? outline.body : outline.header)[0].text.data();
  if (auto const count = static_cast<std::size_t>(std::count(text.data(), table_start, '\n'));
      count != 0) {
    proposal.add(&dialect::skip_rows, count, fmt::format(".skip_rows = {}", count),
                 fmt::format("The table starts at line {}.", count + 1));
  }
  if (std::size_t const count = outline.header.size(); count > 1)
    proposal.add(&dialect::header_rows, count, fmt::format(".header_rows = {}", count));
  if (std::size_t const count = outline.units.size(); count != 0) {
    proposal.add(&dialect::skip_after_header, count, fmt::format(".skip_after_header = {}", count),
                 fmt::format("The row {} is taken for units.", describe_row(outline.units[0])));
  }
  propose_end(proposal, outline);
  if (!outline.header.empty() && outline.width > 1) {
    proposal.add(&dialect::repeated_headers, sluice::repeated_header::skip,
                 ".repeated_headers = repeated_header::skip");
  }
  return proposal;
}

}  // namespace declare
