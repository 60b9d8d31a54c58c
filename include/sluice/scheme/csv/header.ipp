#pragma once

#include <sluice/scheme/csv/dump_escapes.hpp>
#include <sluice/scheme/csv/header.hpp>
#include <sluice/scheme/text/quotes.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/utf8.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string parse_column_name(std::string_view raw_field, syntax const& rules) {
  consume(raw_field, byte_order_mark);
  raw_field = trimmed(raw_field);
  arena storage;
  if (rules.has_backslash_escapes) {
    raw_field = decode_dump_field(raw_field, dump_format::postgresql, storage).value_or(raw_field);
  } else if (is_quoted(raw_field, rules)) {
    raw_field = unescaped(raw_field.substr(1, raw_field.size() - 2), raw_field[0],
                          rules.escape.value_or(raw_field[0]), storage);
  }
  return std::string(trimmed(raw_field));
}

/// If it `spans_columns`, an empty part above a name is the nearest one on its left.
inline std::vector<std::string> join_name_parts(std::span<std::vector<std::string> const> rows,
                                                bool spans_columns) {
  std::vector<std::string> names;
  for (auto const& row : rows) names.resize(std::max(names.size(), row.size()));
  for (; !rows.empty(); rows = rows.first(rows.size() - 1)) {
    std::vector<std::string> const& row = rows.back();
    std::string_view group;
    for (std::size_t column = 0; column < names.size(); ++column) {
      std::string& name = names[column];
      std::string_view part = column < row.size() ? row[column] : std::string_view();
      if (!part.empty()) group = part;
      if (spans_columns && !name.empty()) part = group;
      if (!part.empty()) name = format_message("{}{}{}", part, name.empty() ? "" : " ", name);
    }
  }
  return names;
}

SLUICE_INLINE std::vector<std::string> join_header_rows(
    std::span<std::vector<std::string> const> rows) {
  if (rows.size() == 1) return rows[0];
  std::vector<std::string> const own_names = join_name_parts(rows, false);
  std::vector<std::string> names = join_name_parts(rows, true);
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (std::ranges::count(own_names, own_names[column]) == 1) names[column] = own_names[column];
  }
  return names;
}

SLUICE_INLINE header_matcher::header_matcher(std::span<std::string_view const> raw_fields,
                                             syntax const& rules)
    : starts_quoted_(is_quoted(raw_fields[0], rules)) {
  std::string const quote(rules.quote ? 1 : 0, rules.quote.value_or(0));
  std::vector<std::string> spellings;
  for (std::string_view const raw_field : raw_fields) {
    std::string const& name = names_.emplace_back(parse_column_name(raw_field, rules));
    for (std::string const& spelling :
         {std::string(raw_field), name, format_message("{}{}{}", quote, name, quote)}) {
      spellings.push_back(spelling);
      spellings.push_back(format_message("{}{}", byte_order_mark, spelling));
      prefix_mask_ &=
          load<std::uint32_t>(get_prefix_mask(std::min<std::size_t>(spelling.size() + 1, 4)));
    }
  }
  for (std::string const& spelling : spellings) {
    std::string const padded = spelling + rules.separator + std::string(8, ' ');
    starts_.set(fingerprint({padded.data(), spelling.size()}));
    prefixes_[hash_prefix(padded.data())] = true;
  }
}

SLUICE_INLINE auto header_matcher::compare(std::span<std::string_view const> raw_fields,
                                           syntax const& rules) const -> match {
  if (raw_fields.size() != names_.size()) return match::none;
  auto const quoted = [&](std::string_view raw_field) { return is_quoted(raw_field, rules); };
  bool const all_quoted =
      raw_fields.size() > 1 && std::all_of(raw_fields.begin(), raw_fields.end(), quoted);
  if (quoted(raw_fields[0]) && !starts_quoted_ && !all_quoted) return match::none;

  std::vector<std::string> found;
  for (std::string_view const raw_field : raw_fields)
    found.push_back(parse_column_name(raw_field, rules));
  if (found.size() == 1) return found == names_ ? match::same : match::none;
  if (std::equal(found.begin(), found.end(), names_.begin(), equal_ignoring_case))
    return match::same;
  return std::is_permutation(found.begin(), found.end(), names_.begin(), equal_ignoring_case)
             ? match::reordered
             : match::none;
}

}  // namespace sluice::detail
