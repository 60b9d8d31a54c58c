#pragma once

#include <string>

#include <sluice/operation/scalar/text_output.hpp>
#include <sluice/pipe/each.hpp>
#include <sluice/pipe/late_stage.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/value/cell_format.hpp>

namespace sluice {

namespace detail {

template <literal Name, literal... Fields>
struct join_builder : stage<join_builder<Name, Fields...>> {
  struct make {
    std::string separator;

    template <class In, class Op = JoinFields<chosen_or_all<In, Fields...>>>
    each_stage<as<Op, Name>, placed::alone> operator()(In /*in*/) const {
      return {{}, hana::tuple<Op>(Op{separator})};
    }
  };

  late_stage<make> operator()(symbol const& separator) const {
    return {{}, {std::string(separator.view())}};
  }
  [[nodiscard]] late_stage<make> to_stage() const { return (*this)('\t'); }

  /// Gives the result another name.
  template <literal Other>
  static constexpr join_builder<Other, Fields...> into() {
    return {};
  }
};

template <literal Name, literal Format, literal... Fields>
struct format_builder : stage<format_builder<Name, Format, Fields...>> {
  struct make {
    template <class In>
    each_stage<as<FormatFields<Format, chosen_or_all<In, Fields...>>, Name>, placed::alone>
    operator()(In /*in*/) const {
      return {};
    }
  };

  static constexpr late_stage<make> to_stage() { return {}; }

  /// Gives the result another name.
  template <literal Other>
  static constexpr format_builder<Other, Format, Fields...> into() {
    return {};
  }
};

}  // namespace detail

/// Makes the row one text field, `joined`, of these fields or all of them. `join_fields<>(", ")`
/// takes another separator than a tab. Nothing is quoted, and null is empty.
template <literal... Fields>
inline constexpr detail::join_builder<"joined", Fields...> join_fields{};

/// Makes the row one text field, `formatted`, by an fmt format that is checked at compile time:
/// `format_fields<"{}, {:5d}", "name", "count">`. Without names, it takes all fields.
template <literal Format, literal... Fields>
inline constexpr detail::format_builder<"formatted", Format, Fields...> format_fields{};

}  // namespace sluice
