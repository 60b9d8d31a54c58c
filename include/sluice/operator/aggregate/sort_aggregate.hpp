#pragma once

#include <span>

#include <sluice/exchange/group_scan.hpp>
#include <sluice/exchange/key_codec.hpp>
#include <sluice/exchange/row_run_sink.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice::detail {

/// The pipeline breaker for whatever needs a group's rows in order. `Inner` is given each group's
/// records.
template <class In, class Keys, class Order, class Inner, bool HasRowLimit>
struct sort_aggregate {
  using codec = key_codec<In, Keys>;
  using stored = without<only<In, typename Inner::reads, typename Order::names>,
                         exact_key_fields<typename codec::schema>>;
  using sink = row_run_sink<In, codec, typename Keys::names, Order, stored, !Inner::ignores_order,
                            HasRowLimit>;

  class processor {
   public:
    using settings = typename Inner::settings;
    static constexpr char const* origin = "after a grouping";
    static constexpr bool has_user_keys = true;
    // Workers search records that others are merging, so those must not be moved from.
    static constexpr bool takes_slices = Keys::names::size == 0 &&
                                         std::is_trivially_copyable_v<typename sink::record> &&
                                         requires { requires Inner::has_carry; };

    processor(settings const& declared, worker_context& context)
        : inner_(declared, context), merger_(context) {}

    template <class Push>
    void operator()(row_of<typename codec::schema> const& keys, Push& push,
                    std::span<typename sink::segment* const> segments) {
      inner_(keys, merger_.merge(segments), push);
    }

    template <class Push>
    void operator()(group_slice const& slice, Push& push,
                    std::span<typename sink::segment* const> segments) {
      inner_(row<>{}, merger_.merge(slicer_.narrow(segments, slice)), push, slice);
    }
    void finish() { inner_.finish(); }

   private:
    Inner inner_;
    typename sink::merger merger_;
    [[no_unique_address]] std::conditional_t<
        takes_slices, segment_slicer<typename sink::record, typename sink::merger>, row<>> slicer_;
  };

  template <row_consumer Next>
  using scan = fused_group_scan<codec, processor, Next, typename sink::run>;
};

}  // namespace sluice::detail
