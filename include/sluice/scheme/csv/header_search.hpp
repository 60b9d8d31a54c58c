#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/scheme/csv/leading_rows.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/scheme/text/syntax.hpp>

namespace sluice::detail {

/// Those of the `declared` names that no column has.
std::vector<std::string> find_missing_names(std::span<std::string_view const> declared,
                                            std::vector<std::string> const& names);

/// Throws the error for a header that has `names`, and not all the `declared` ones.
[[noreturn]] void fail_missing_names(std::string const& file_name,
                                     std::span<std::string_view const> declared,
                                     std::vector<std::string> const& names,
                                     std::string_view advice);

/// Looks for the first rows that hold all declared names, under each candidate separator.
class header_search {
 public:
  static constexpr std::size_t max_rows = 1000;

  struct query {
    std::span<std::string_view const> declared;  ///< If it is empty, the first rows match.
    syntax rules;
    std::string_view separators;  ///< If it is empty, that of `rules` is the only candidate.
    std::size_t header_rows;
  };

  struct match {
    leading_rows const& reading;
    std::size_t index;  ///< Of the header's first row.
    std::vector<std::string> names;
  };

  /// It keeps referring to `top` and `model`.
  header_search(query request, text_morsel const& top, bool is_all, scanner const& model);

  std::optional<match> find();

  // After `find` has returned nothing:

  [[nodiscard]] bool needs_more() const { return needs_more_; }
  /// The end of the text, if it has no rows.
  [[nodiscard]] std::optional<leading_rows::position> get_end_if_empty() const;
  /// Reports the row that comes closest to being the header, or the error that hid it.
  [[noreturn]] void fail() const;

 private:
  [[nodiscard]] std::vector<std::string> get_names(leading_rows const& reading,
                                                   std::size_t index) const;

  /// Names the option under which the header is found, if there is one.
  [[nodiscard]] std::string suggest_option() const;

  query query_;
  text_morsel const& top_;
  bool is_all_;
  scanner const& model_;
  std::vector<leading_rows> readings_;
  bool needs_more_ = false;
};

}  // namespace sluice::detail
