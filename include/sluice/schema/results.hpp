#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>

namespace sluice::detail {

namespace diagnostic {
template <class Results, class... Emitted>
struct wrong_number_of_results : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute(
        "emit{} takes one value for each of the operation's results, {}, but is given {}. In a "
        "buffer, a row of the group comes first.",
        {where, spell_type<Results>(), spell_types<Emitted...>()});
  }
};
}  // namespace diagnostic

/// The row that a call to `emit` in `Op` stands for. See `import_value` for `storage` and `known`.
template <class Op, class... Columns, class Known, class... Values>
[[gnu::always_inline]] inline row<Columns...> make_emitted_row(
    columns<Columns...> /*results*/, [[maybe_unused]] arena& storage,
    [[maybe_unused]] Known const& known, [[maybe_unused]] Values const&... values) {
  if constexpr (sizeof...(Values) != sizeof...(Columns)) {
    untraced_report<
        in_stage<diagnostic::wrong_number_of_results<columns<Columns...>, Values...>, Op>>{};
    return {};
  } else if constexpr (!(fits_column<Columns, Values> && ...)) {
    using narrowing = decltype(first_error_or(
        accepted{},
        std::conditional_t<
            fits_column<Columns, Values>, accepted,
            diagnostic::narrowed_value<Columns::name, Values, typename Columns::type>>{}...));
    untraced_report<in_stage<narrowing, Op>>{};
    return {};
  } else {
    return row<Columns...>{std::in_place, import_value<Columns>(values, storage, known)...};
  }
}

}  // namespace sluice::detail
