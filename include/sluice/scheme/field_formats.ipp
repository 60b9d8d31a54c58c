#pragma once

#include <vector>

#include <sluice/scheme/field_formats.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/state.hpp>

namespace sluice::detail {

SLUICE_DEFAULTED field_readers::field_readers() = default;

SLUICE_INLINE field_readers::field_readers(std::vector<cell_reader> readers) {
  auto const owner = std::make_shared<std::vector<cell_reader>>(std::move(readers));
  first_ = {owner, owner->data()};
}

SLUICE_DEFAULTED field_readers::field_readers(field_readers const& other) = default;

SLUICE_DEFAULTED field_readers& field_readers::operator=(field_readers const& other) = default;

SLUICE_DEFAULTED field_readers::~field_readers() = default;

SLUICE_INLINE field_formats::field_formats() { add({}, {}); }

SLUICE_DEFAULTED field_formats::field_formats(field_formats const& other) = default;

SLUICE_DEFAULTED field_formats& field_formats::operator=(field_formats const& other) = default;

SLUICE_DEFAULTED field_formats::~field_formats() = default;

SLUICE_INLINE void field_formats::bind(std::string_view field, std::string_view column_name) {
  add(field, {}, std::string(column_name));
}

SLUICE_INLINE std::string field_formats::get_state() const {
  std::string state;
  for (layer const* each = last_.get(); each != nullptr; each = each->below.get())
    state += serialize_state(each->field, each->format, each->column_name);
  return state;
}

SLUICE_INLINE cell_format field_formats::of(std::string_view field) const {
  return last_->of(field);
}

SLUICE_INLINE field_readers
field_formats::make_readers(std::span<std::string_view const> fields) const {
  std::vector<cell_reader> readers;
  readers.reserve(fields.size());
  for (std::string_view const field : fields) readers.emplace_back(field, of(field));
  return field_readers(std::move(readers));
}

SLUICE_INLINE void field_formats::add(std::string_view field, cell_format const& format,
                                      std::optional<std::string> const& column_name) {
  last_ = std::make_shared<layer const>(layer{field, format, column_name, last_});
}

SLUICE_INLINE std::vector<std::string_view> field_formats::get_column_names(
    std::span<std::string_view const> fields) const {
  std::vector<std::string_view> names(fields.begin(), fields.end());
  for (std::string_view& name : names) {
    for (layer const* each = last_.get(); each != nullptr; each = each->below.get()) {
      if (each->field != name || !each->column_name) continue;
      name = *each->column_name;
      break;
    }
  }
  return names;
}

}  // namespace sluice::detail
