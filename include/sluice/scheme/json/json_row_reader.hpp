#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/json/json_fields.hpp>
#include <sluice/scheme/json/raw_json.hpp>

namespace sluice::detail {

/// Converts what `raw_fields` has read into a row of the `Live` fields.
template <class Live>
class json_row_reader;

template <class... Columns>
class json_row_reader<columns<Columns...>> {
 public:
  /// It refers to `formats`, whose column names are the fields' paths.
  explicit json_row_reader(field_formats const& formats)
      : raw_fields(list_fields(formats.get_column_names(columns<Columns...>::names))),
        rows_(formats) {}

  [[gnu::always_inline]] row<Columns...> convert(row_error& error_slot) const {
    return rows_(*this, error_slot);
  }

  template <class Column>
  [[gnu::always_inline]] typename Column::type read(Column /*column*/, cell_reader const& reader,
                                                    row_error& error_slot) const {
    using type = typename Column::type;
    constexpr std::size_t index = field_index<columns<Columns...>, Column::name>;
    json_field const& raw_field = raw_fields[index];
    if (raw_field.state == json_field::presence::value) [[likely]] {
      if constexpr (is_text<type>) {
        if (raw_field.text.empty()) return raw_field.text;
      }
      if constexpr (number_value<plain_t<type>>) {
        // A field's marks are for strings. A JSON number always has a decimal point.
        if (raw_field.is_number && !reader.has_decimal_point() &&
            !(is_nullable<type> && reader.is_null(raw_field.text))) [[unlikely]] {
          static cell_reader const plain_reader(Column::name.view(), {});
          return plain_reader.read<type>(raw_field.text, error_slot);
        }
      }
      return reader.read<type>(raw_field.text, error_slot);
    }
    if constexpr (std::is_same_v<type, raw_json>) {
      if (raw_field.state == json_field::presence::null) return {};
    }
    if constexpr (!is_nullable<type>) report_missing(raw_field, Column::name.view(), error_slot);
    return {};
  }

  json_fields raw_fields;

 private:
  static std::vector<json_field> list_fields(
      [[maybe_unused]] std::vector<std::string_view> const& paths) {
    return {{paths[field_index<columns<Columns...>, Columns::name>],
             is_text<typename Columns::type>,
             std::is_same_v<plain_t<typename Columns::type>, raw_json>}...};
  }

  [[gnu::cold]] static void report_missing(json_field const& raw_field, std::string_view name,
                                           row_error& error_slot) {
    error_slot.set_reason(
        format_message("field {}{}. If it may be, declare the field as std::optional",
                       excerpt(name),
                       raw_field.state == json_field::presence::null ? " is null" : " is missing"),
        name);
  }

  row_reader<columns<Columns...>> rows_;
};

}  // namespace sluice::detail
