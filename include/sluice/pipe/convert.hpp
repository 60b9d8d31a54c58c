#pragma once

#include <concepts>
#include <string_view>

#include <sluice/operation/scalar/conversion.hpp>
#include <sluice/pipe/derive.hpp>
#include <sluice/pipe/filter.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/value/cell_format.hpp>

// Stages that change fields in place. Each is a `derive` for each field.
namespace sluice {

namespace detail {

template <class To>
inline constexpr std::string_view display_name<convert_to<To>> = "convert";
template <int Decimals>
inline constexpr std::string_view display_name<round_to_decimals<Decimals>> = "round_to";
template <class Value>
inline constexpr std::string_view display_name<value_or<Value>> = "fill_null";
template <>
inline constexpr std::string_view display_name<none_is_null> = "drop_nulls";
template <>
inline constexpr std::string_view display_name<known_not_null> = "unwrap";

template <field_spec... Fields>
struct convert_builder : stage<convert_builder<Fields...>> {
  auto operator()(cell_format const& format = {}) const {
    return make_pipeline(derive<Fields.name>(
        convert_to<typename decltype(Fields)::type>{{Fields.name.view(), format}})...);
  }
  [[nodiscard]] auto to_stage() const { return (*this)(); }
};

template <int Decimals, literal... Fields>
struct round_builder : stage<round_builder<Decimals, Fields...>> {
  static auto to_stage() { return make_pipeline(derive<Fields>(round_to_decimals<Decimals>{})...); }
};

template <literal... Fields>
struct fill_builder : needs_arguments<fill_builder<Fields...>> {
  template <std::copy_constructible T>
  auto operator()(T value) const {
    return make_pipeline(derive<Fields>(value_or<owned_t<T>>{owned_t<T>(value)})...);
  }
};

template <literal... Fields>
struct drop_builder : stage<drop_builder<Fields...>> {
  static auto to_stage() {
    return make_pipeline(filter<Fields...>(none_is_null{}), derive<Fields>(known_not_null{})...);
  }
};

}  // namespace detail

/// `convert<field<"n", int>, "id">` gives fields these types, and a bare name makes text. Text is
/// parsed, in a `cell_format` if one is given. A value that would change is an error, and null
/// stays null. A time is truncated to the parts that its new pattern has.
template <detail::field_spec First, detail::field_spec... Rest>
inline constexpr detail::convert_builder<First, Rest...> convert{};

/// Rounds floats and decimals to a number of decimals, with halves away from zero.
template <int Decimals, literal First, literal... Rest>
  requires(Decimals >= 0 && Decimals <= 18)
inline constexpr detail::round_builder<Decimals, First, Rest...> round_to{};

/// `fill_null<"a", "b">(value)` puts the value instead of null. The fields are then not optional.
template <literal First, literal... Rest>
inline constexpr detail::fill_builder<First, Rest...> fill_null{};

/// Drops the rows in which any of these fields is null. The fields are then not optional.
template <literal First, literal... Rest>
inline constexpr detail::drop_builder<First, Rest...> drop_nulls{};

}  // namespace sluice
