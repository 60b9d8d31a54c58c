#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <sluice/schema/row.hpp>
#include <sluice/scheme/json/json_shape.hpp>
#include <sluice/scheme/json/json_values.hpp>
#include <sluice/scheme/output_layout.hpp>

namespace sluice::detail {

inline output_layout make_plain_layout(std::span<std::string_view const> names) {
  output_layout layout;
  for (std::string_view const name : names) layout.push_back({std::string(name), layout.size()});
  return layout;
}

/// Writes each row as an object, and then `terminator`.
template <class Schema>
class json_writer;

template <class... Columns>
class json_writer<columns<Columns...>> {
 public:
  json_writer(output_layout const& layout, bool is_nested, char terminator = '\n')
      : shape_(layout, is_nested),
        columns_(shape_.columns),
        is_in_field_order_(
            std::ranges::is_sorted(shape_.columns, {}, &output_column::field_index)) {
    shape_.suffix += terminator;
  }

  void operator()(row<Columns...> const& values, text_buffer& out) {
    auto const write = [&](std::size_t column, auto const& value) {
      out.append(shape_.prefixes[column]);
      values_.write(value, out);
    };
    if (!has_other_columns<columns<Columns...>> && is_in_field_order_) {
      (write(field_index<columns<Columns...>, Columns::name>, value_of<Columns::name>(values)),
       ...);
    } else {
      columns_.for_each(values, write);
    }
    out.append(shape_.suffix);
  }

 private:
  json_shape shape_;
  column_values<columns<Columns...>> columns_;
  bool is_in_field_order_;
  json_value_writer values_;
};

}  // namespace sluice::detail
