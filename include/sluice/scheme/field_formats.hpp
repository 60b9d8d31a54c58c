#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/value/cell_format.hpp>
#include <sluice/value/cell_reader.hpp>
#include <sluice/value/types.hpp>

namespace sluice::detail {

/// A reader for each of some fields. Copies share the readers, and no job compiles the code for
/// that.
class field_readers {
 public:
  field_readers();
  explicit field_readers(std::vector<cell_reader> readers);
  field_readers(field_readers const& other);
  field_readers& operator=(field_readers const& other);
  ~field_readers();

  cell_reader const& operator[](std::size_t index) const { return first_.get()[index]; }

 private:
  std::shared_ptr<cell_reader const> first_;
};

/// `accepted`, or the diagnostic for one of the `Fields` that is not `Declared`.
template <class Declared, literal... Fields>
using check_declared_fields = decltype(check_known<Declared>(fields<Fields...>{}));

/// The field format of a whole scheme, and those of single fields. Each `|` copies them, so copies
/// share the formats, which never change.
class field_formats {
 public:
  field_formats();
  field_formats(cell_format const& general) { add({}, general); }
  field_formats(field_formats const& other);
  field_formats& operator=(field_formats const& other);
  ~field_formats();

  /// Gives these fields a format of their own.
  template <literal... Fields>
  void set(cell_format const& format) {
    (add(Fields.view(), format), ...);
  }

  /// Gives `field` a column of another name.
  void bind(std::string_view field, std::string_view column_name);

  /// The column name of each of `fields`. They last as long as any copy of this.
  [[nodiscard]] std::vector<std::string_view> get_column_names(
      std::span<std::string_view const> fields) const;

  [[nodiscard]] std::string get_state() const;

  [[nodiscard]] cell_format of(std::string_view field) const;

  [[nodiscard]] field_readers make_readers(std::span<std::string_view const> fields) const;

 private:
  /// The first is the general one.
  struct layer {
    std::string_view field;
    cell_format format;
    std::optional<std::string> column_name;
    std::shared_ptr<layer const> below;

    [[nodiscard]] cell_format of(std::string_view name) const {
      if (!below) return format;
      return field == name ? overlaid(below->of(name), format) : below->of(name);
    }
  };

  void add(std::string_view field, cell_format const& format,
           std::optional<std::string> const& column_name = {});

  std::shared_ptr<layer const> last_;
};

/// Converts the raw fields of the `Live` columns, and no others.
template <class Live>
class row_reader;

template <class... Columns>
class row_reader<columns<Columns...>> {
 public:
  explicit row_reader(field_formats const& formats)
      : readers_(formats.make_readers(columns<Columns...>::names)) {}

  /// `raw_fields.read(Column{}, reader, error_slot)` gives each field's value.
  template <class Cells>
  [[gnu::always_inline]] row<Columns...> operator()([[maybe_unused]] Cells const& raw_fields,
                                                    [[maybe_unused]] row_error& error_slot) const {
    return row<Columns...>{std::in_place,
                           raw_fields.read(Columns{}, readers_[index<Columns>], error_slot)...};
  }

 private:
  template <class Column>
  static constexpr std::size_t index = field_index<columns<Columns...>, Column::name>;

  field_readers readers_;
};

}  // namespace sluice::detail
