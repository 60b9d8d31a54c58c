#pragma once

// Stages that take regular expressions, in Perl's syntax. They need PCRE2: link `-lpcre2-8`, or
// `sluice::regex` in CMake. A pattern is searched for, so anchor it with ^ and $ to match a whole
// text.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/execution/run_report.hpp>
#include <sluice/operation/scalar/pcre2.hpp>
#include <sluice/pipe/derive.hpp>
#include <sluice/pipe/each.hpp>
#include <sluice/pipe/filter.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/split.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/text/split_layout.hpp>
#include <sluice/sluice.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/toolchain.hpp>
#include <sluice/value/cell_format.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

namespace detail {

/// Splits a line into a pattern's groups or, if it `Separates`, into what stands between its
/// matches.
template <bool Separates>
class regex_tokenizer {
 public:
  regex_tokenizer(matcher const& pattern, split_layout layout)
      : pattern_(pattern), raw_fields_(layout.column_count), layout_(std::move(layout)) {}

  std::string_view operator[](std::size_t column) const {
    return Separates ? raw_fields_[column]
                     : pattern_.group(pattern_.groups() == 0 ? 0 : column + 1);
  }

  /// Returns false for a line that is blank, and counted as skipped, or that is invalid.
  bool tokenize(std::string_view line, run_report& counts, row_error& error_slot) try {
    bool const is_skippable = layout_.skips_blank_lines && trimmed(line).empty();
    if (Separates ? !is_skippable && split_between_matches(line) : pattern_.search(line)) {
      return !Separates || layout_.validate_last == nullptr ||
             !(raw_fields_.size() == 1 ? pattern_.search(line) : pattern_.search_again()) ||
             layout_.check_surplus(raw_fields_.back(), line, error_slot);
    }
    if (is_skippable) {
      counts.count_skipped(skip_reason::blank);
    } else {
      error_slot.set_reason(format_message(
          "{}{}{}", excerpt(line), Separates ? " has too few matches of " : " does not match ",
          excerpt(pattern_.pattern())));
    }
    return false;
  } catch (error const&) {
    error_slot.set_from_exception();
    return false;
  }

 private:
  bool split_between_matches(std::string_view line) {
    char const* start = line.data();
    for (std::size_t i = 0; i + 1 < raw_fields_.size(); ++i) {
      if (!(i == 0 ? pattern_.search(line) : pattern_.search_again())) return false;
      raw_fields_[i] = {start, pattern_.group(0).data()};
      start = pattern_.group(0).data() + pattern_.group(0).size();
    }
    raw_fields_.back() = {start, line.data() + line.size()};
    return true;
  }

  matcher pattern_;
  std::vector<std::string_view> raw_fields_;
  split_layout layout_;
};

template <bool Separates>
struct regex_rules {
  static constexpr char const* name = Separates ? "regex_split" : "regex_parse";

  [[nodiscard]] auto get_state() const { return std::tie(pattern, formats); }

  [[nodiscard]] regex_tokenizer<Separates> make_tokenizer(split_layout layout) const {
    return {pattern, std::move(layout)};
  }

  matcher pattern;
  field_formats formats;
};

template <class Declared, bool Separates>
struct regex_split_builder : needs_arguments<regex_split_builder<Declared, Separates>> {
  auto operator()([[maybe_unused]] std::string const& pattern,
                  [[maybe_unused]] cell_format format = {}) const {
    if constexpr (constexpr auto checked = check_readable(Declared{}); is_error(checked)) {
      report_error<decltype(checked)>();
      return invalid_pipeline{};
    } else {
      matcher const compiled(pattern);
      if (!Separates && std::max<std::size_t>(compiled.groups(), 1) != Declared::size) {
        fail("regex_parse names {} fields, but {} has {} groups. Write other groups as (?:...)",
             Declared::size, excerpt(pattern), compiled.groups());
      }
      return split_stage<Declared, "line", regex_rules<Separates>>{{},
                                                                   {compiled, {std::move(format)}}};
    }
  }
};

template <bool KeepsMatches>
struct regex_test {
  matcher pattern;
  [[nodiscard]] auto get_state() const { return std::tie(pattern); }

  bool operator()(std::string_view text) { return pattern.search(text) == KeepsMatches; }
};

template <literal Field, bool KeepsMatches>
struct regex_filter_builder : needs_arguments<regex_filter_builder<Field, KeepsMatches>> {
  auto operator()(std::string const& pattern) const {
    return filter<Field>(regex_test<KeepsMatches>{matcher(pattern)});
  }
};

struct regex_replacer {
  matcher pattern;
  std::string replacement;
  scratch_text text{};
  [[nodiscard]] auto get_state() const { return std::tie(pattern, replacement); }

  std::string_view operator()(std::string_view original) {
    return pattern.replace(original, replacement, text);
  }
};

template <literal Field>
struct regex_replace_builder : needs_arguments<regex_replace_builder<Field>> {
  auto operator()(std::string const& pattern, std::string replacement) const {
    return derive<Field>(regex_replacer{matcher(pattern), std::move(replacement)});
  }
};

template <literal Field, bool Separates>
struct RegexTokens {
  using arguments = fields<Field>;
  using results = schema<"token">;
  explicit RegexTokens(std::string const& text) : pattern(text) {}

  [[nodiscard]] auto get_state() const { return std::tie(pattern); }

  void operate(std::string_view text, auto emit) {
    char const* start = text.data();
    auto const emit_up_to = [&](char const* end) {
      if (Separates && end > start) emit(std::string_view(start, end));
    };
    for (bool found = pattern.search(text); found; found = pattern.search_again()) {
      std::string_view const match = pattern.group(0);
      if (!Separates) emit(pattern.group(pattern.groups() == 1 ? 1 : 0));
      emit_up_to(match.data());
      start = match.data() + match.size();
    }
    emit_up_to(text.data() + text.size());
  }

  matcher pattern;
};

}  // namespace detail

/// `regex_parse<"path", field<"status", int>>(pattern)` is like `split`, with a field for each
/// group. A line that does not match is an error, unless it is blank.
template <detail::field_spec First, detail::field_spec... Rest>
inline constexpr detail::regex_split_builder<schema<First, Rest...>, false> regex_parse{};

/// Like `split`, at the matches of a pattern.
template <detail::field_spec First, detail::field_spec... Rest>
inline constexpr detail::regex_split_builder<schema<First, Rest...>, true> regex_split{};

/// Keeps the rows whose field has a match.
template <literal Field = "line">
inline constexpr detail::regex_filter_builder<Field, true> regex_filter{};

/// Keeps the rows whose field has none.
template <literal Field = "line">
inline constexpr detail::regex_filter_builder<Field, false> regex_exclude{};

/// `regex_replace<"path">(pattern, "$1")` replaces every match in a field.
template <literal Field = "line">
inline constexpr detail::regex_replace_builder<Field> regex_replace{};

/// A row for each match or, if the pattern has just one group, for that. `Match` replaces the
/// field.
template <literal Field, literal Match = Field>
inline constexpr auto regex_matches =
    each<as<detail::RegexTokens<Field, false>, Match>, placed::replacing>;

/// A row for each text between matches that is not empty.
template <literal Field, literal Token = Field>
inline constexpr auto regex_split_into_rows =
    each<as<detail::RegexTokens<Field, true>, Token>, placed::replacing>;

}  // namespace sluice
