#pragma once

#include <cstdint>
#include <span>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>

// What can be done with a group's sorted records. Each declares which fields of `In` it `reads` to
// push rows of `Live`, and whether it `ignores_order` among ties.
namespace sluice::detail {

/// Pushes the rows as they are, or just the first.
template <class In, class Live, bool FirstOnly = false>
struct row_forwarder {
  using settings = hana::tuple<>;
  using reads = only<In, Live>;
  static constexpr bool ignores_order = false;

  row_forwarder(settings const& /*none*/, worker_context& /*context*/) {}

  template <class Keys, class Record, class Push>
  void operator()(Keys const& keys, std::span<Record const> records, Push& push) {
    if (FirstOnly && !records.empty()) records = records.first(1);
    for (Record const& record : records) push(project(Live{}, record.values, keys));
  }

  void finish() {}
};

template <class In, class Live, class Aggregators>
class aggregator_processor {
 public:
  using settings = typename Aggregators::settings;
  using reads = typename Aggregators::template arguments<In>;
  static constexpr bool ignores_order = Aggregators::ignore_order;

  aggregator_processor(settings const& declared, worker_context& context)
      : aggregators_(declared, context) {}

  template <class Keys, class Record, class Push>
  void operator()(Keys const& keys, std::span<Record const> records, Push& push) {
    auto contexts = aggregators_.start();
    for (std::uint64_t index = 0; Record const& record : records) {
      aggregators_.aggregate(contexts, project(reads{}, record.values, keys),
                             input_position(0, index++));
    }
    aggregators_.template complete<Live>(contexts, keys, push);
  }

  void finish() { aggregators_.finish(); }

 private:
  Aggregators aggregators_;
};

}  // namespace sluice::detail
