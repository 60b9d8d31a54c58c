#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/scheme/csv/directives.hpp>
#include <sluice/scheme/csv/dump_escapes.hpp>
#include <sluice/scheme/text/quotes.hpp>
#include <sluice/sluice.hpp>

#include "column_guess.hpp"
#include "declaration.hpp"
#include "dialect_proposal.hpp"
#include "epoch_hint.hpp"
#include "syntax_guess.hpp"
#include "table_outline.hpp"
#include "table_reading.hpp"
#include "text_sample.hpp"

namespace declare {

/// What the command line says about a delimited file.
struct table_hints {
  std::optional<char> separator;
  std::optional<bool> has_header;
};

/// Declares a delimited file. The types come from the values that the library's reader gives under
/// the proposed options, and an option stays only if the values differ without it.
class table_declarer {
 public:
  table_declarer(text_sample const& sample, table_hints hints)
      : sample_(sample), hints_(hints), text_(sample.get_text()) {
    if (has_cr_line_ends(text_)) text_ = storage_.copy(convert_line_ends(text_));
    if (!sample.is_whole()) text_ = text_.substr(0, detail::get_whole_lines_size(text_));
  }

  declaration declare() {
    if (text_.find_first_not_of(",;|\t \r\n") == std::string_view::npos)
      detail::fail("{} has no rows", sample_.get_name());
    if (auto declared = declare_w3c_log()) return std::move(*declared);
    std::string separators = hints_.separator ? std::string{*hints_.separator} : ",;\t| ";
    if (auto const named =
            detail::parse_separator_directive(text_.substr(0, text_.find_first_of("\r\n")));
        named && !hints_.separator)
      separators = *named;
    auto const dump = guess_dump_format(text_);
    if (dump != sluice::dump_format::none && hints_.separator.value_or('\t') == '\t')
      return declare_with({.separator = "\t", .has_backslash_escapes = true}, dump);
    return declare_with(guess_syntax(text_, sample_.is_whole(), separators),
                        sluice::dump_format::none);
  }

 private:
  /// Returns nothing unless a `#Fields:` directive names the columns.
  [[nodiscard]] std::optional<declaration> declare_w3c_log() const {
    auto const directive = detail::read_leading_comments(text_).directive;
    if (!directive) return std::nullopt;
    declaration declared{"w3c_log"};
    auto names = drop_unusable_names(directive->names, declared);
    if (!uses_field_directive(sample_.get_name(), text_, names)) return std::nullopt;
    return complete(std::move(declared), std::move(names), {}, text_);
  }

  [[nodiscard]] declaration declare_with(detail::syntax const& rules,
                                         sluice::dump_format dump) const {
    std::string_view text = text_;
    if (!sample_.is_whole())
      text = text.substr(0, detail::get_whole_quoted_records_size(text, rules));
    auto const all_rows = sample_rows(text, true, rules, SIZE_MAX);
    auto const end_marker = std::ranges::find_if(all_rows, [&](sampled_row const& row) {
      return dump == sluice::dump_format::postgresql && row.text.starts_with(detail::end_of_copy);
    });
    row_span const rows(all_rows.begin(), end_marker);
    if (rows.empty()) detail::fail("{} has no rows", sample_.get_name());
    table_outline outline =
        outline_finder(rows, sample_.is_whole() && dump == sluice::dump_format::none)
            .find(hints_.has_header);
    if (outline.rest.empty()) outline.rest = {end_marker, all_rows.end()};

    declaration declared{"csv"};
    if (!outline.is_header_certain) {
      declared.notes.push_back(
          outline.header.empty()
              ? fmt::format("The row {} is taken for data. If it holds names, pass --header.",
                            describe_row(outline.body[0]))
              : fmt::format("The row {} is taken for names. If it is data, pass --no-header.",
                            describe_row(outline.header[0])));
    }
    auto names = choose_names(outline, declared);
    dialect_proposal proposal =
        propose_dialect(text, rules, dump, outline, declared.scheme == "csv");
    return complete(std::move(declared), std::move(names), std::move(proposal), text);
  }

  static std::vector<std::string> drop_unusable_names(std::vector<std::string> const& names,
                                                      declaration& declared) {
    std::vector<std::string> usable;
    for (std::size_t column = 1; std::string const& name : names) {
      if (name.empty() || std::ranges::count(names, name) > 1) {
        declared.notes.push_back(fmt::format(
            "Column {} is left out, since {}.", column,
            name.empty() ? "it has no name" : "the name " + format_literal(name) + " is repeated"));
      } else {
        usable.push_back(name);
      }
      ++column;
    }
    return usable;
  }

  /// Changes the scheme to `delimited` if the header names too few of the columns.
  static std::vector<std::string> choose_names(table_outline const& outline,
                                               declaration& declared) {
    std::vector<std::string> names;
    if (!outline.header.empty()) {
      std::vector<value_list> parts;
      for (sampled_row const& row : outline.header) parts.push_back(row.values);
      names = detail::join_header_rows(parts);
      if (names.size() < outline.width) {
        declared.notes.push_back(fmt::format("The header {} has fewer fields than the rows.",
                                             describe_row(outline.header[0])));
        names.clear();
      }
      names.resize(outline.width);
      declaration by_name = declared;
      if (auto usable = drop_unusable_names(names, by_name); 2 * usable.size() >= names.size()) {
        declared = std::move(by_name);
        return usable;
      }
    }
    declared.scheme = "delimited";
    names.resize(outline.width);
    std::vector<std::string> const original = names;
    for (std::size_t column = 0; column < names.size(); ++column) {
      std::string& name = names[column];
      if (!name.empty() && std::ranges::count(original, name) == 1) continue;
      name = fmt::format("{}{}{}", name, name.empty() ? 'c' : '_', column + 1);
      while (std::ranges::contains(original, name)) name += '_';
    }
    return names;
  }

  [[nodiscard]] table_values read_sample(std::string_view text, declaration const& declared,
                                         table_request request,
                                         dialect_proposal const& proposal) const {
    request.options =
        detail::apply_defaults(proposal.make_dialect(), declared.scheme == "w3c_log" ? "-" : "");
    if (!sample_.is_whole() && !request.options.footer_rows) request.options.footer_rows = 0;
    return read_table(sample_.get_name(), text, request);
  }

  /// Adds the fields, and those of the proposed options that are needed.
  [[nodiscard]] declaration complete(declaration declared, std::vector<std::string> names,
                                     dialect_proposal proposal, std::string_view text) const {
    std::size_t const field_count = names.size();
    table_request request{std::move(names),
                          std::vector<column_guess>(field_count),
                          {},
                          declared.scheme != "delimited"};
    table_values const untyped = read_sample(text, declared, request, proposal);
    for (std::size_t field = 0; field < field_count; ++field) {
      value_list present;
      bool has_null = false;
      for (auto const& value : untyped[field]) {
        bool const is_null = !value || (declared.scheme == "w3c_log" && value == "-");
        has_null |= is_null;
        if (!is_null && !detail::trimmed(*value).empty())
          present.emplace_back(detail::trimmed(*value));
      }
      column_guess const& guess = request.guesses[field] = guess_column(present);
      // Text that is empty, and not null, is a value of its own.
      declared.fields.push_back(
          make_field(request.names[field], guess,
                     has_null || (!guess.type.empty() && present.size() < untyped[field].size())));
      add_epoch_hint(declared.fields.back(), present);
    }
    table_values const expected = read_sample(text, declared, request, proposal);
    for (std::size_t index = 0; index < proposal.options.size();) {
      dialect_proposal reduced = proposal;
      reduced.options.erase(reduced.options.begin() + static_cast<std::ptrdiff_t>(index));
      if (!proposal.options[index].is_kept &&
          reads_as(expected, text, declared, request, reduced)) {
        proposal = std::move(reduced);
      } else {
        ++index;
      }
    }
    add_options(declared, proposal);
    return declared;
  }

  [[nodiscard]] bool reads_as(table_values const& expected, std::string_view text,
                              declaration const& declared, table_request const& request,
                              dialect_proposal const& proposal) const try {
    return read_sample(text, declared, request, proposal) == expected;
  } catch (sluice::error const&) {
    return false;
  }

  void add_options(declaration& declared, dialect_proposal const& proposal) const {
    for (auto const& option : proposal.options) {
      declared.options.push_back(option.designator);
      if (!option.note.empty()) declared.notes.push_back(option.note);
    }
    if (sample_.get_encoding().empty()) return;
    // Only the separator precedes it in a dialect.
    bool const has_separator = proposal.make_dialect().separator.is_given();
    declared.options.insert(declared.options.begin() + (has_separator ? 1 : 0),
                            ".encoding = " + format_literal(sample_.get_encoding()));
  }

  text_sample const& sample_;
  table_hints hints_;
  detail::arena storage_;
  std::string_view text_;
};

}  // namespace declare
