#pragma once

#include <cstddef>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/source.hpp>
#include <sluice/pipe/split.hpp>
#include <sluice/plan/rule.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/text/split_scheme.hpp>
#include <sluice/scheme/text/text_line.hpp>

namespace sluice::detail {

/// Makes plain lines and a `split` that consumes all of their fields into one scheme, so that the
/// vector scanner finds the separators.
template <class In, class... Stages>
struct fuse_split_into_scan : no_match {};

template <class Tap, literal... Names, class Partitions, class FileName, class Declared,
          literal Line, class... Later>
  requires has<line_fields<Names...>, Line> &&
           (without<line_fields<Names...>, typename split_stage<Declared, Line>::offset,
                    fields<Line>>::size == 0)
struct fuse_split_into_scan<
    before_source, source_stage<Tap, line_scheme<every_line, Names...>, Partitions, FileName>,
    split_stage<Declared, Line, split_rules>, Later...> {
  static constexpr bool matches = true;
  static constexpr std::size_t width = 2;

  static source_stage<Tap, split_scheme<Declared>, Partitions, FileName> rewrite(auto stages) {
    auto const& lines = stages.template get<0>();
    return {{},
            lines.tap,
            {stages.template get<1>().rules, lines.scheme.options.encoding},
            lines.partitions};
  }
};

}  // namespace sluice::detail
