#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/text/split_scheme.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/cell_format.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

/// The separator that stands for any run of spaces and tabs: `split<…>(white_space)`.
inline constexpr struct white_space_t {
} white_space;

namespace detail {

namespace diagnostic {
template <literal Field, class Type>
struct not_text : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute("the field {}{} is {}, and must be text that is not optional.",
                      {quote_name(Field.view()), where, spell_type<Type>()});
  }
};
}  // namespace diagnostic

template <class In, literal Field>
constexpr auto check_text() {
  if constexpr (constexpr auto known = check_known<In>(fields<Field>{}); is_error(known)) {
    return known;
  } else if constexpr (!std::is_same_v<type_of<In, Field>, std::string_view>) {
    return diagnostic::not_text<Field, type_of<In, Field>>{};
  } else {
    return accepted{};
  }
}

/// `Rules` has `formats`, a `name`, and makes a `tokenizer` of lines.
template <class Declared, literal Line = "line", class Rules = split_rules>
struct split_stage : stage<split_stage<Declared, Line, Rules>> {
  /// A line's `offset` goes with it.
  using offset = std::conditional_t<Line.view() == "line", fields<"offset">, fields<>>;

  static constexpr bool preserves(std::string_view name) {
    return index_of<Declared>(name) == Declared::size;
  }

  template <class In>
  static constexpr auto output(In /*in*/) {
    if constexpr (constexpr auto checked = check_text<In, Line>(); is_error(checked)) {
      return checked;
    } else {
      return check_distinct(spliced<without<In, offset>, Line, Declared>{});
    }
  }

  template <class In, class Live>
  using input = only<In, without<Live, Declared>, fields<Line>>;

  /// Splits this field instead of `line`.
  template <literal Field>
  [[nodiscard]] split_stage<Declared, Field, Rules> of() const {
    return {{}, rules};
  }

  /// Gives some fields a format of their own.
  template <literal... Fields>
  [[nodiscard]] split_stage with(cell_format const& format) const {
    report_error<check_declared_fields<Declared, Fields...>>();
    split_stage changed = *this;
    changed.rules.formats.template set<Fields...>(format);
    return changed;
  }

  [[nodiscard]] auto get_state() const { return std::tie(rules); }

  static std::string name() {
    return format_message("{} {} into {}", Rules::name, Line.view(), join_names(Declared::names));
  }

  Rules rules;
};

template <class Declared>
struct split_builder : needs_arguments<split_builder<Declared>> {
  auto operator()(symbol const& separator, cell_format format = {}) const {
    report_error<checked>();
    check_separator(separator.view());
    return make({std::string(separator.view()), {std::move(format)}});
  }
  auto operator()(white_space_t /*separator*/, cell_format format = {}) const {
    report_error<checked>();
    return make({"", {std::move(format)}});
  }

 private:
  using checked = decltype(check_readable(Declared{}));

  static auto make([[maybe_unused]] split_rules rules) {
    if constexpr (is_error(checked{})) {
      return invalid_pipeline{};
    } else {
      return split_stage<Declared>{{}, std::move(rules)};
    }
  }
};

}  // namespace detail

/// `split<"key", field<"data", int>>(',')` splits `line` into these fields, which replace
/// `line` and `offset`. It knows no quotes, leaves surplus text in the last field if that is text,
/// and skips blank lines. Directly after a source, it runs inside the scanner's loop.
template <detail::field_spec First, detail::field_spec... Rest>
inline constexpr detail::split_builder<schema<First, Rest...>> split{};

}  // namespace sluice
