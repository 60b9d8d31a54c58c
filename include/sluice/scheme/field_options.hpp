#pragma once

#include <string_view>

#include <sluice/schema/field.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/value/cell_format.hpp>

// Base classes for a scheme that has `field_formats formats`, and for the name that builds it, such
// as `json_lines<…>`. Their members return a changed copy of the scheme.
namespace sluice::detail {

template <class Declared>
struct format_setter {
  /// Gives some fields a format of their own.
  template <literal... Fields>
  [[nodiscard]] auto with(this auto const& self, cell_format const& format) {
    report_error<check_declared_fields<Declared, Fields...>>();
    auto changed = detail::built(self);
    changed.formats.template set<Fields...>(format);
    return changed;
  }
};

template <class Declared>
struct column_binder {
  /// Binds a field to the column of this name, which may be a run-time value.
  template <literal Field>
  [[nodiscard]] auto bind(this auto const& self, std::string_view column_name) {
    report_error<check_declared_fields<Declared, Field>>();
    auto changed = detail::built(self);
    changed.formats.bind(Field.view(), column_name);
    return changed;
  }
};

}  // namespace sluice::detail
