#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <sluice/pipe/filter.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/source.hpp>
#include <sluice/plan/rule.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/flat_tuple.hpp>

namespace sluice::detail {

/// A source whose rows have fields from their files' paths, with the later `Filters` that read only
/// those fields.
template <class Source, class... Filters>
struct pruned_source_stage : pipeable {
  static constexpr bool is_source = true;
  static constexpr auto output(before_source in) { return Source::output(in); }

  Source source;
  flat_tuple<Filters const*...> filters;
};

template <class Stage>
struct preserved_by {
  template <class Column>
  static constexpr bool passes = Stage::preserves(Column::name.view());
};

template <class Stage, class FileFields>
inline constexpr bool is_file_filter = false;
template <literal First, literal... Rest, class F, class FileFields>
inline constexpr bool is_file_filter<filter_stage<fields<First, Rest...>, F>, FileFields> =
    has_each<FileFields, First, Rest...>;

/// Appends to `Found` the indices of the filters on `FileFields` among `Stages`, which start at
/// `Index`. It looks past a stage only for the fields that the stage preserves.
template <class Found, class FileFields, std::size_t Index, class... Stages>
struct find_file_filters : std::type_identity<Found> {};
template <std::size_t... Found, class FileFields, std::size_t Index, row_stage Stage,
          class... Later>
struct find_file_filters<std::index_sequence<Found...>, FileFields, Index, Stage, Later...>
    : find_file_filters<
          std::conditional_t<is_file_filter<Stage, FileFields>,
                             std::index_sequence<Found..., Index>, std::index_sequence<Found...>>,
          filtered<FileFields, preserved_by<Stage>>, Index + 1, Later...> {};

/// Gives a source the filters that can be evaluated on a file's path, so that it never opens a file
/// whose rows they would all drop. The filters also stay where they are.
template <class In, class... Stages>
struct prune_files : no_match {};

template <class Tap, class Scheme, class Partitions, class FileName, class... Later>
  requires(Partitions::size + FileName::size != 0)
struct prune_files<before_source, source_stage<Tap, Scheme, Partitions, FileName>, Later...> {
  static constexpr bool matches = true;
  static constexpr std::size_t width = 1;

  static auto rewrite(auto stages) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return pruned_source_stage<source_stage<Tap, Scheme, Partitions, FileName>,
                                 std::remove_cvref_t<decltype(stages.template get<I>())>...>{
          {}, stages.template get<0>(), {{&stages.template get<I>()}...}};
    }(typename find_file_filters<std::index_sequence<>, concat<Partitions, FileName>, 1,
                                 Later...>::type{});
  }
};

}  // namespace sluice::detail
