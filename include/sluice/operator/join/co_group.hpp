#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include <sluice/exchange/group_scan.hpp>
#include <sluice/exchange/key_codec.hpp>
#include <sluice/exchange/row_run_sink.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/join/joiners.hpp>
#include <sluice/pipe/co_group.hpp>
#include <sluice/pipe/join_side.hpp>
#include <sluice/pipe/unique.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/flat_tuple.hpp>

namespace sluice::detail {

/// The codec for the keys that the sides of a join share.
template <class In, class... Sides>
using shared_codec =
    key_codec<decltype(check_sides<In, Sides...>()),
              decltype(ascending(typename decltype(check_sides<In, Sides...>())::field_names{}))>;

/// The pipeline breaker of a `co_group`: a sink for each side, and a source that merges them all.
template <class In, class Live, class Joiner, class Indices, class... Sides>
struct sort_merge_join;

template <class In, class Live, class Joiner, std::size_t... I, class... Sides>
struct sort_merge_join<In, Live, Joiner, std::index_sequence<I...>, Sides...> {
  using codec = shared_codec<In, Sides...>;
  using joiner = joining<Joiner, In, Live, Sides...>;

  template <std::size_t Index, class Side, class Rows = typename Side::template rows<In>>
  using sink = row_run_sink<
      Rows, codec, typename Side::key_names, typename Side::order,
      only<Rows, typename joiner::template reads<Index, Side>, typename Side::order::names>>;

  class processor {
   public:
    using settings = co_group_stage<Joiner, Sides...>;
    static constexpr char const* origin = "after a join";
    static constexpr bool has_user_keys = true;

    processor(settings const& stage, worker_context& context)
        : join_(stage.joiner, context),
          matches_nulls_(stage.matches_nulls),
          mergers_{{typename sink<I, Sides>::merger(context)}...} {}

    /// A null key matches nothing, so each side's rows of it are joined on their own.
    void operator()(row_of<typename codec::schema> const& keys, auto& push, auto... segments) {
      bool const is_unmatched = has_null(keys) && !matches_nulls_;
      for (std::size_t only_side = 0; only_side < (is_unmatched ? sizeof...(I) : 1); ++only_side) {
        std::array const has_rows{(!segments.empty() && (!is_unmatched || only_side == I))...};
        if (((has_rows[I] || Sides::is_optional) && ...) && (has_rows[I] || ...)) {
          join_(keys, push,
                get_at<I>(mergers_).merge(segments.first(has_rows[I] ? segments.size() : 0))...);
        }
      }
    }

    void finish() { join_.finish(); }

   private:
    joiner join_;
    bool matches_nulls_;
    flat_tuple<typename sink<I, Sides>::merger...> mergers_;
  };

  template <row_consumer Next>
  using scan = fused_group_scan<codec, processor, Next, typename sink<I, Sides>::run...>;
};

}  // namespace sluice::detail
