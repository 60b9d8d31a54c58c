#pragma once

#include <sluice/scheme/csv/delimited_writer.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE writer_state::writer_state(line_composer composer) : lines(std::move(composer)) {}
SLUICE_DEFAULTED writer_state::writer_state(writer_state const& other) = default;
SLUICE_DEFAULTED writer_state::~writer_state() = default;

SLUICE_INLINE writer_state make_writer_state(std::span<std::string_view const> names,
                                             std::span<written_kind const> kinds,
                                             syntax const& rules, dialect const& options,
                                             field_formats const& formats, bool has_header) {
  std::size_t first_required = 0;
  while (first_required < kinds.size() && kinds[first_required].is_nullable) ++first_required;
  writer_state state(
      line_composer(formats.get_column_names(names), rules, options, has_header, first_required));
  for (std::size_t i = 0; i < names.size(); ++i) {
    field_writer const writer(names[i], kinds[i].is_nullable, rules, options, formats.of(names[i]));
    state.fields.push_back(
        {writer, kinds[i].alphabet.empty() || writer.may_need_escaping(kinds[i].alphabet)});
  }
  return state;
}

SLUICE_INLINE writer_state make_tab_separated_state(std::span<std::string_view const> names,
                                                    std::span<written_kind const> kinds,
                                                    std::string const& null_text) {
  dialect const tabs{.null_text = null_text};
  return make_writer_state(names, kinds, make_syntax(tabs, "\t"), tabs, make_cell_format(tabs),
                           false);
}

SLUICE_INLINE writer_state make_layout_state(output_layout const& layout,
                                             std::span<written_kind const> kinds,
                                             dialect const& options,
                                             std::string_view default_separator,
                                             field_formats const& formats, bool has_header) {
  std::vector<std::string_view> names;
  std::vector<written_kind> column_kinds;
  for (output_column const& column : layout) {
    names.emplace_back(column.name);
    column_kinds.push_back(column.value_index ? written_kind::of<std::optional<std::string_view>>()
                                              : kinds[column.field_index]);
  }
  if (layout.empty()) {  // Only other columns are written, and the source has none.
    names.emplace_back("");
    column_kinds.push_back(written_kind::of<std::string_view>());
  }
  return make_writer_state(names, column_kinds, make_syntax(options, default_separator), options,
                           formats, has_header && !layout.empty());
}

}  // namespace sluice::detail
