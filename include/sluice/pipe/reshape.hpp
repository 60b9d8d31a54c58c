#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/pipe/derive.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>

namespace sluice {

namespace detail {

template <class Names, bool Retains>
struct select_stage : stage<select_stage<Names, Retains>> {
  static constexpr std::string_view keyword = Retains ? "retain" : "discard";
  template <class In>
  static constexpr auto output(In /*in*/) {
    if constexpr (constexpr auto known = check_known<In>(Names{}); is_error(known)) {
      return known;
    } else if constexpr (Retains) {
      return check_distinct(pick<In, Names>{});
    } else {
      return without<In, Names>{};
    }
  }

  template <class In, class Live>
  using input = only<In, Live>;

  static constexpr bool preserves(std::string_view name) {
    return (index_of<Names>(name) < Names::size) == Retains;
  }
  static std::string name() { return format_message("{} {}", keyword, join_names(Names::names)); }
};

template <literal Old, literal New>
struct rename_stage : stage<rename_stage<Old, New>> {
  static constexpr std::string_view keyword = "rename_field";
  template <class In>
  static constexpr auto output(In /*in*/) {
    if constexpr (constexpr auto known = check_known<In>(fields<Old>{}); is_error(known)) {
      return known;
    } else {
      return check_distinct(spliced<In, Old, columns<column<New, type_of<In, Old>>>>{});
    }
  }

  template <class In, class Live>
  using input = only<In, without<Live, fields<New>>,
                     std::conditional_t<has<Live, New>, fields<Old>, fields<>>>;

  static constexpr bool preserves(std::string_view name) {
    return name != Old.view() && name != New.view();
  }
  static std::string name() {
    return format_message("rename_field {} to {}", Old.view(), New.view());
  }
};

template <literal Prefix>
struct prefix_stage : stage<prefix_stage<Prefix>> {
  static constexpr std::string_view field_prefix = Prefix.view();

  template <class... Columns>
  static constexpr columns<column<joined_literal<Prefix, Columns::name>, typename Columns::type>...>
  output(columns<Columns...> /*in*/) {
    return {};
  }

  template <class Live>
  struct is_live {
    template <class Column>
    static constexpr bool passes = has<Live, joined_literal<Prefix, Column::name>>;
  };

  template <class In, class Live>
  using input = filtered<In, is_live<Live>>;

  static constexpr bool preserves(std::string_view /*name*/) { return false; }

  static std::string name() { return format_message("with_prefix {}", Prefix.view()); }
};

template <class T>
struct constant {
  T value;
  [[nodiscard]] auto get_state() const { return std::tie(value); }

  T const& operator()() const { return value; }
};
template <class T>
inline constexpr std::string_view display_name<constant<T>> = "insert";

template <literal Name>
struct insert_builder : needs_arguments<insert_builder<Name>> {
  template <std::copy_constructible T>
  auto operator()(T value) const {
    return derive<Name, from<>>(constant<owned_t<T>>{owned_t<T>(std::move(value))});
  }
};

}  // namespace detail

/// Keeps just these fields, in this order.
template <literal... Names>
inline constexpr detail::select_stage<fields<Names...>, true> retain{};

/// Drops these fields.
template <literal... Names>
inline constexpr detail::select_stage<fields<Names...>, false> discard{};

/// Gives a field another name, at the same index.
template <literal Old, literal New>
inline constexpr detail::rename_stage<Old, New> rename_field{};

/// Puts `Prefix` before the name of every field. On a side of a join, the join's keys get it too.
template <literal Prefix>
inline constexpr detail::prefix_stage<Prefix> with_prefix{};

/// `insert<"name">(value)` adds or replaces a field that has this value in every row.
template <literal Name>
inline constexpr detail::insert_builder<Name> insert{};

}  // namespace sluice
