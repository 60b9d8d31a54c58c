#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <ratio>
#include <string_view>
#include <type_traits>
#include <vector>

#include <sluice/schema/describe.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/columnar/column_type.hpp>
#include <sluice/scheme/columnar/records.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/datetime/chrono.hpp>
#include <sluice/value/datetime/date_resolution.hpp>
#include <sluice/value/datetime/time_of_day.hpp>
#include <sluice/value/number/decimal_text.hpp>
#include <sluice/value/number/integer.hpp>
#include <sluice/value/serialization.hpp>
#include <sluice/value/traits.hpp>

// Each type of field as a column of Parquet or Arrow. A type of the user's own is its text.

namespace sluice::detail {

/// The unit in which a column keeps instants: Parquet has none coarser than a millisecond.
template <class T>
using stored_duration =
    std::conditional_t<std::is_same_v<typename T::duration, std::chrono::days>, std::chrono::days,
                       std::common_type_t<typename T::duration, std::chrono::milliseconds>>;

template <class T>
column_type get_field_type() {
  using enum column_type::family;
  if constexpr (std::is_same_v<T, bool>) {
    return {boolean, "bool"};
  } else if constexpr (std::is_integral_v<T>) {
    return {integer,
            format_message("{}{}", std::is_signed_v<T> ? "int" : "uint", 8 * sizeof(T)),
            8 * sizeof(T),
            1,
            1,
            std::numeric_limits<T>::min(),
            std::numeric_limits<T>::max()};
  } else if constexpr (std::is_floating_point_v<T>) {
    return {real, sizeof(T) == 4 ? "float" : "double", 8 * sizeof(T)};
  } else if constexpr (is_wide_decimal<T>) {
    return {decimal,
            format_message("wide_decimal<{}>", T::scale),
            128,
            T::units_per_one,
            1,
            -max_wide_units,
            max_wide_units};
  } else if constexpr (is_decimal<T>) {
    return {decimal, format_message("decimal<{}>", T::scale), 64, T::units_per_one};
  } else if constexpr (is_duration<T>) {
    column_type type = get_field_type<typename T::rep>();
    type.kind = duration;
    type.name = format_message("a duration in units of {}/{} s", T::period::num, T::period::den);
    type.per_unit = T::period::den;
    type.divisor = T::period::num;
    return type;
  } else if constexpr (std::is_same_v<T, time_of_day>) {
    return {time, "time_of_day", 64, std::nano::den, 1, 0, 86'400 * std::nano::den - 1};
  } else if constexpr (instant<T>) {
    using period = typename T::period;
    column_type type = std::is_same_v<typename T::duration, std::chrono::days>
                           ? column_type{date, "date", 32, 1, 1, INT32_MIN, INT32_MAX}
                           : column_type{timestamp,
                                         format_message("a timestamp in units of {}/{} s",
                                                        period::num, period::den),
                                         64, period::den, period::num};
    if constexpr (can_hide_parts<T>) {
      type.name = format_message("a {} in the pattern {}", type.kind == date ? "date" : "timestamp",
                                 value_traits<T>::pattern);
      type.prints_whole = [](std::int64_t count) {
        using unit = typename T::duration;
        T const value{std::chrono::sys_time<unit>(unit(count))};
        // Truncating a count this close to the least would overflow.
        return unit(count) >= unit::min() + std::chrono::days(366) &&
               drop_unprinted_parts(value) == value;
      };
    }
    return type;
  } else {
    return {text, is_text<T> ? "text"
                             : format_message("{}, which is read from text", get_type_name<T>())};
  }
}

template <class Column>
column_field make_column_field(std::string_view name) {
  return {name, get_field_type<plain_t<typename Column::type>>(),
          is_nullable<typename Column::type>};
}

template <class... Columns>
std::vector<column_field> list_column_fields(columns<Columns...> /*schema*/,
                                             field_formats const& bindings) {
  [[maybe_unused]] auto const names = bindings.get_column_names(columns<Columns...>::names);
  return {make_column_field<Columns>(names[field_index<columns<Columns...>, Columns::name>])...};
}

template <class T>
inline constexpr bool is_parsed_from_text =
    !(std::is_arithmetic_v<T> || is_duration<T> || is_decimal<T> ||
      std::is_same_v<T, time_of_day> || instant<T> || is_text<T>);

/// The element `index` of the `values` of a `column_batch`.
template <class T>
[[gnu::always_inline]] inline T load_value(char const* values, std::size_t index) {
  if constexpr (is_text<T>) {
    return load<std::string_view>(values + index * sizeof(std::string_view));
  } else if constexpr (is_wide_decimal<T>) {
    return T::from_units(load<int128>(values + index * sizeof(int128)));
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(load<double>(values + index * sizeof(double)));
  } else {
    auto const count = load<std::int64_t>(values + index * sizeof(std::int64_t));
    if constexpr (is_decimal<T>) {
      return T::from_units(count);
    } else if constexpr (std::is_same_v<T, time_of_day>) {
      return time_of_day(std::chrono::nanoseconds(count));
    } else if constexpr (instant<T>) {
      return std::chrono::sys_time<typename T::duration>(typename T::duration(count));
    } else {
      return static_cast<T>(count);
    }
  }
}

/// Appends a value to a record, for `read_record_field`.
template <class T>
void append_value(T const& value, text_buffer& out) {
  auto const append = [&out](auto number) {
    write_value(
        static_cast<std::conditional_t<std::is_floating_point_v<T>, double, std::int64_t>>(number),
        out);
  };
  if constexpr (is_nullable<T>) {
    write_value(value.has_value(), out);
    if (value) append_value(*value, out);
  } else if constexpr (std::is_arithmetic_v<T>) {
    append(value);
  } else if constexpr (is_decimal<T>) {
    write_value(value.units(), out);
  } else if constexpr (is_duration<T>) {
    append(value.count());
  } else if constexpr (std::is_same_v<T, time_of_day>) {
    append(value.since_midnight().count());
  } else if constexpr (instant<T>) {
    append(stored_duration<T>(value.time_since_epoch()).count());
  } else if constexpr (is_text<T>) {
    write_value(value, out);
  } else {
    append(0);
    std::size_t const start = out.size();
    value_traits<T>::print(value, out);
    store(out.prepare(0) - (out.size() - start) - 8, out.size() - start);
  }
}

struct record_serializer {
  template <class... Columns>
  static void write([[maybe_unused]] row<Columns...> const& values,
                    [[maybe_unused]] text_buffer& out) {
    (append_value(value_of<Columns::name>(values), out), ...);
  }
};

}  // namespace sluice::detail
