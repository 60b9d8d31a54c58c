#pragma once

#include "support.hpp"

namespace testing {

/// The value of an expression as a sink prints it, "null", or the kind of its error.
template <class Tree>
std::string evaluate_as_text(Tree const& tree, auto const& values) {
  sluice::detail::expression_function<Tree, false> function{tree};
  try {
    auto const result = function(values);
    if (sluice::detail::is_null(result)) return "null";
    sluice::text_buffer text;
    return std::string(sluice::detail::print_value(sluice::detail::plain(result), text));
  } catch (sluice::overflow_error const& failure) {
    if (failure.code() == std::errc::result_out_of_range) return "overflow";
    return std::string_view(failure.what()).ends_with("division by zero") ? "division by zero"
                                                                          : failure.what();
  } catch (sluice::error const& failure) {
    return failure.what();
  }
}

/// The same for a row of the one field `x`.
template <class T>
std::string evaluate_at(auto const& tree, T const& x) {
  using column = sluice::column<"x", sluice::detail::viewed_t<T const>>;
  sluice::detail::arena text;
  return evaluate_as_text(
      tree, sluice::row<column>{std::in_place, sluice::detail::import_value<column>(x, text)});
}

}  // namespace testing
