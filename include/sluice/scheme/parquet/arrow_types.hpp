#pragma once

#include <algorithm>
#include <array>
#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numeric>
#include <optional>
#include <parquet/arrow/schema.h>
#include <parquet/metadata.h>
#include <parquet/properties.h>
#include <parquet/schema.h>
#include <parquet/types.h>
#include <string>
#include <utility>

#include <sluice/scheme/parquet/columns.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/value/number/decimal.hpp>
#include <sluice/value/number/digits.hpp>
#include <sluice/value/number/integer.hpp>

// Between Parquet's types and `column_type`.

namespace sluice::detail {

namespace pq = ::parquet;

inline int128 get_units_per_second(pq::LogicalType::TimeUnit::unit unit) {
  return unit == pq::LogicalType::TimeUnit::MILLIS   ? 1'000
         : unit == pq::LogicalType::TimeUnit::MICROS ? 1'000'000
                                                     : 1'000'000'000;
}

inline column_type get_declared_type(pq::ColumnDescriptor const& column) {
  using enum column_type::family;
  pq::LogicalType const& logical = *column.logical_type();
  pq::Type::type const physical = column.physical_type();
  column_type type{other, logical.is_none() ? pq::TypeToString(physical) : logical.ToString()};
  if (auto const* const fixed = dynamic_cast<pq::DecimalLogicalType const*>(&logical)) {
    if (fixed->scale() <= 38) type.kind = decimal;
    if (fixed->precision() > 18) type.bits = 128;
    for (int digit = 0; digit < std::min(fixed->scale(), 38); ++digit) type.per_unit *= 10;
  } else if (auto const* const instant = dynamic_cast<pq::TimestampLogicalType const*>(&logical)) {
    type = {timestamp, "Timestamp", 64, get_units_per_second(instant->time_unit())};
  } else if (auto const* const clock = dynamic_cast<pq::TimeLogicalType const*>(&logical)) {
    type = {time, "Time", 64, get_units_per_second(clock->time_unit())};
  } else if (auto const* const whole = dynamic_cast<pq::IntLogicalType const*>(&logical)) {
    type.kind = integer;
    type.bits = whole->bit_width();
    if (!whole->is_signed()) type.min = 0;
  } else if (logical.is_date()) {
    type.kind = date;
  } else if (logical.is_string() || logical.is_enum() || logical.is_JSON() || logical.is_UUID()) {
    type.kind = text;
  } else if (logical.is_none()) {
    constexpr std::array kinds{boolean, integer, integer, timestamp,
                               real,    real,    text,    other};  // In the order of `Type`.
    type.kind = kinds.at(physical);
    type.bits = physical == pq::Type::FLOAT || physical == pq::Type::INT32 ? 32 : 64;
    if (physical == pq::Type::INT96) type.per_unit = 1'000'000'000;
  }
  return type;
}

/// The unit of a column that the file's Arrow schema declares as a duration, in counts per second.
inline std::optional<int128> find_duration_unit(pq::FileMetaData const& file, int column_index) {
  auto const& metadata = file.key_value_metadata();
  if (!metadata || !metadata->Contains("ARROW:schema")) return std::nullopt;
  pq::arrow::SchemaManifest manifest;
  PARQUET_THROW_NOT_OK(pq::arrow::SchemaManifest::Make(
      file.schema(), metadata, pq::default_arrow_reader_properties(), &manifest));
  pq::arrow::SchemaField const* field = nullptr;
  PARQUET_THROW_NOT_OK(manifest.GetColumnField(column_index, &field));
  auto const* const duration =
      dynamic_cast<::arrow::DurationType const*>(field->field->type().get());
  if (duration == nullptr) return std::nullopt;
  return powers_of_ten[3 * static_cast<std::size_t>(duration->unit())];
}

/// Whether Spark wrote the column in its hybrid calendar, by the rule of its DataSourceUtils.
inline bool has_legacy_calendar(pq::FileMetaData const& file, pq::ColumnDescriptor const& column) {
  auto const& metadata = file.key_value_metadata();
  if (!metadata) return false;
  bool const is_int96 = column.physical_type() == pq::Type::INT96;
  auto const version = metadata->Get("org.apache.spark.version");
  return metadata->Contains(is_int96 ? "org.apache.spark.legacyINT96"
                                     : "org.apache.spark.legacyDateTime") ||
         (version.ok() && *version < (is_int96 ? "3.1.0" : "3.0.0"));
}

/// `get_declared_type`, with what the file's key-value metadata adds.
inline column_type get_leaf_type(pq::FileMetaData const& file, int column_index) {
  using enum column_type::family;
  pq::ColumnDescriptor const& column = *file.schema()->Column(column_index);
  column_type type = get_declared_type(column);
  if (type.kind == integer) {
    if (auto const unit = find_duration_unit(file, column_index))
      type = {duration, "Duration", 64, *unit};
  } else if ((type.kind == date || type.kind == timestamp) && has_legacy_calendar(file, column)) {
    // Spark rebases dates before 1582-10-15, and timestamps before 1900 for their zone offsets.
    using namespace std::chrono_literals;
    using std::chrono::sys_days;
    type.min_gregorian =
        type.kind == date
            ? int128{sys_days(1582y / 10 / 15).time_since_epoch().count()}
            : type.per_unit * 86'400 * sys_days(1900y / 1 / 1).time_since_epoch().count();
  }
  return type;
}

/// Writers differ in whether the null count of a struct's member includes null structs.
inline bool has_exact_null_counts(pq::ColumnDescriptor const& column) {
  return column.schema_node()->parent()->parent() == nullptr;
}

/// A `time_of_day` is written as a string, so it reads one too.
inline bool is_time_as_text(column_type const& field, column_type const& column) {
  return field.kind == column_type::family::time && column.kind == column_type::family::text;
}

/// The type of a field's values in a record, where a timestamp is in its `stored_duration`.
inline column_type get_record_type(column_type field) {
  if (field.kind == column_type::family::timestamp)
    field.per_unit = std::lcm(static_cast<std::int64_t>(field.per_unit), 1'000);
  field.divisor = 1;
  field.prints_whole = nullptr;
  return field;
}

/// The type of a field's column. Spark 4 reads it, unless it `allows_nanoseconds`.
inline column_type get_written_type(column_type const& field, bool allows_nanoseconds) {
  column_type type = get_record_type(field);
  if (type.kind == column_type::family::time && !allows_nanoseconds) {
    type.kind = column_type::family::text;
  } else if (type.kind == column_type::family::timestamp && type.per_unit != 1'000) {
    bool const needs_nanoseconds = 1'000'000 % type.per_unit != 0;
    type.per_unit = needs_nanoseconds && allows_nanoseconds ? 1'000'000'000 : 1'000'000;
  }
  return type;
}

/// Nine bytes hold any count of 64 bits as a decimal of 19 digits.
inline constexpr int decimal_bytes = 9;

inline pq::schema::NodePtr make_column_node(column_field const& field) {
  using enum column_type::family;
  using logical = pq::LogicalType;
  column_type const& type = field.type;
  auto const make = [&](std::shared_ptr<logical const> meaning, pq::Type::type physical,
                        int bytes = -1) {
    return pq::schema::PrimitiveNode::Make(
        std::string(field.name),
        field.is_nullable ? pq::Repetition::OPTIONAL : pq::Repetition::REQUIRED, std::move(meaning),
        physical, bytes);
  };
  auto const unit = type.per_unit <= 1'000       ? logical::TimeUnit::MILLIS
                    : type.per_unit == 1'000'000 ? logical::TimeUnit::MICROS
                                                 : logical::TimeUnit::NANOS;

  switch (type.kind) {
    case boolean: return make(logical::None(), pq::Type::BOOLEAN);
    case duration:
    case integer:
      return make(logical::Int(type.bits, type.min < 0),
                  type.bits == 64 ? pq::Type::INT64 : pq::Type::INT32);
    case decimal:
      return make(logical::Decimal(type.bits == 64 ? 19 : 38, get_scale(type)),
                  pq::Type::FIXED_LEN_BYTE_ARRAY, type.bits == 64 ? decimal_bytes : 16);
    case date: return make(logical::Date(), pq::Type::INT32);
    case timestamp: return make(logical::Timestamp(true, unit), pq::Type::INT64);
    case time: return make(logical::Time(false, unit), pq::Type::INT64);
    case real: return make(logical::None(), type.bits == 64 ? pq::Type::DOUBLE : pq::Type::FLOAT);
    default: return make(logical::String(), pq::Type::BYTE_ARRAY);
  }
}

/// Calls `visit` with the tag of a physical type.
auto visit_physical(pq::Type::type physical, auto visit) {
  switch (physical) {
    case pq::Type::BOOLEAN: return visit(pq::BooleanType{});
    case pq::Type::INT32: return visit(pq::Int32Type{});
    case pq::Type::INT64: return visit(pq::Int64Type{});
    case pq::Type::INT96: return visit(pq::Int96Type{});
    case pq::Type::FLOAT: return visit(pq::FloatType{});
    case pq::Type::DOUBLE: return visit(pq::DoubleType{});
    case pq::Type::BYTE_ARRAY: return visit(pq::ByteArrayType{});
    default: return visit(pq::FLBAType{});
  }
}

}  // namespace sluice::detail
