#pragma once

#include <algorithm>
#include <iterator>
#include <utility>

#include <sluice/scheme/column_matching.hpp>
#include <sluice/scheme/csv/header.hpp>
#include <sluice/scheme/csv/header_search.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::vector<std::string> find_missing_names(
    std::span<std::string_view const> declared, std::vector<std::string> const& names) {
  std::vector<std::string> missing;
  for (std::string_view const name : declared) {
    if (find_columns(trimmed(name), names).empty()) missing.emplace_back(name);
  }
  return missing;
}

SLUICE_INLINE void fail_missing_names(std::string const& file_name,
                                      std::span<std::string_view const> declared,
                                      std::vector<std::string> const& names,
                                      std::string_view advice) {
  auto const missing = find_missing_names(declared, names);
  fail_with<schema_error>({file_name, 0, missing.empty() ? "" : missing[0]},
                          "{}: the header has no column {}. The names found are {}{}", file_name,
                          format_names(missing), format_names(names), advice);
}

SLUICE_INLINE header_search::header_search(query request, text_morsel const& top, bool is_all,
                                           scanner const& model)
    : query_(std::move(request)), top_(top), is_all_(is_all), model_(model) {
  syntax rules = query_.rules;
  for (char const separator : query_.separators.empty() ? " " : query_.separators) {
    if (!query_.separators.empty()) rules.separator = separator;
    readings_.emplace_back(top.text, is_all, rules, model.fresh());
  }
}

SLUICE_INLINE auto header_search::find() -> std::optional<match> try {
  model_.check_length(top_.text.size() - get_whole_lines_size(top_.text));
  bool has_rows = true;
  for (std::size_t index = 0; index < max_rows && std::exchange(has_rows, false); ++index) {
    for (leading_rows& reading : readings_) {
      if (reading.has_row(index + query_.header_rows - 1)) {
        has_rows = true;
        if (auto names = get_names(reading, index);
            find_missing_names(query_.declared, names).empty())
          return match{reading, index, std::move(names)};
      } else if (reading.needs_more()) {
        needs_more_ = true;
        return std::nullopt;
      }
    }
  }
  return std::nullopt;
} catch (error const&) {
  rethrow_at(top_.origin->name + ", near its top", {top_.origin->name});
}

SLUICE_INLINE std::optional<leading_rows::position> header_search::get_end_if_empty() const {
  for (leading_rows const& reading : readings_) {
    if (reading.get_row_count() == 0 && reading.get_error_message().empty())
      return reading.get_position();
  }
  return std::nullopt;
}

inline std::vector<std::string> header_search::get_names(leading_rows const& reading,
                                                         std::size_t index) const {
  std::vector<std::vector<std::string>> rows;
  for (; rows.size() < query_.header_rows && index < reading.get_row_count(); ++index)
    rows.push_back(reading.get_values(index));
  return join_header_rows(rows);
}

inline std::string header_search::suggest_option() const {
  auto const finds_header = [this](auto change) {
    query changed = query_;
    change(changed);
    return header_search(std::move(changed), top_, is_all_, model_).find().has_value();
  };
  if (query_.rules.quote == '"' && finds_header([](query& other) { other.rules.quote = '\''; }))
    return R"(. The names are in single quotes: set .quote = '\'')";
  for (std::size_t row_count = query_.header_rows + 1; row_count <= 4; ++row_count) {
    if (finds_header([row_count](query& other) { other.header_rows = row_count; }))
      return format_message(". The names span {0} rows: set .header_rows = {0}", row_count);
  }
  for (std::string_view const separator : {",", ";", "\t", "|", " ", ":"}) {
    if (finds_header([separator](query& other) { other.separators = separator; }))
      return format_message(". Set .separator = '{}'", separator == "\t" ? "\\t" : separator);
  }
  return {};
}

SLUICE_INLINE void header_search::fail() const {
  // Further down, a row is wide by accident.
  constexpr std::size_t max_ranked_by_width = 20;
  leading_rows const* closest = readings_.data();
  std::vector<std::string> names;
  std::size_t missing_count = query_.declared.size();
  for (leading_rows const& reading : readings_) {
    for (std::size_t index = 0; index < std::min(reading.get_row_count(), max_rows); ++index) {
      auto row = get_names(reading, index);
      std::size_t const count = find_missing_names(query_.declared, row).size();
      if (count < missing_count ||
          (count == missing_count && index < max_ranked_by_width && row.size() > names.size())) {
        closest = &reading;
        names = std::move(row);
        missing_count = count;
      }
    }
  }
  std::string advice = suggest_option();
  if (advice.empty() && missing_count == query_.declared.size()) {
    if (char const* const position = top_.text.data() + closest->get_position().offset;
        !closest->get_error_message().empty()) {
      fail_with<parse_error>(top_.get_error_details(position), "{}: {}",
                             top_.describe_location(position), closest->get_error_message());
    }
    advice = ". Set .separator if it is another, or use delimited<...> for a file without a header";
  }
  fail_missing_names(top_.origin->name, query_.declared, names, advice);
}

}  // namespace sluice::detail
