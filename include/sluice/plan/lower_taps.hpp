#pragma once

#include <concepts>
#include <utility>

#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/operator/fan_out.hpp>
#include <sluice/operator/file_fields.hpp>
#include <sluice/operator/rows_scan.hpp>
#include <sluice/operator/scan.hpp>
#include <sluice/operator/serialized_rows.hpp>
#include <sluice/operator/sink.hpp>
#include <sluice/pipe/checkpoint.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/rows.hpp>
#include <sluice/pipe/sink.hpp>
#include <sluice/pipe/source.hpp>
#include <sluice/pipe/stage_list.hpp>
#include <sluice/plan/lowering.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/plan/rules/prune_files.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/tap/any_sink_tap.hpp>

// Sources, sinks and checkpoints.
namespace sluice::detail {

/// Adds the pipeline that reads the files of `stage` into `next`.
template <class Source, row_consumer Next>
file_scan& add_file_scan(plan_builder& plan, operator_node& node, Source const& stage,
                         Next const& next) {
  node.fields = Next::input::names;
  auto scan = make_as<file_scan, fused_file_scan<decltype(stage.scheme), Next>>(
      node, any_source_tap(stage.tap), stage.scheme, next);
  return plan.add_file_scan(std::move(scan));
}

template <class Tap, class Scheme>
struct lowering<source_stage<Tap, Scheme>> {
  template <class In>
  static null_consumer lower(lowering_site site, source_stage<Tap, Scheme> const& stage,
                             auto const& downstream) {
    operator_node& node = site.add_node(stage);
    add_file_scan(site.plan, node, stage, downstream.lower(node));
    return {};
  }
};

template <class Tap, class Scheme, class Partitions, class FileName, class... Filters>
struct lowering<pruned_source_stage<source_stage<Tap, Scheme, Partitions, FileName>, Filters...>> {
  template <class In>
  static null_consumer lower(lowering_site site, auto const& stage, auto const& downstream) {
    using table_type = file_fields_table<Partitions, FileName, Filters...>;
    using adder = file_fields_stage<concat<Partitions, FileName>>;
    auto table = make_as<input_selector, table_type>(stage.filters, stage.source.partitions);
    stage_entry const* const added = site.plan.add_stages(
        make_pipeline(adder{{}, &static_cast<table_type&>(*table).files}).stages);

    operator_node& node = site.add_node(stage.source);
    auto const next = lowering<adder>::template lower<decltype(Scheme::read_schema())>(
        {site.plan, &node, site.location}, stage_view<adder>{added}.template get<0>(), downstream);
    add_file_scan(site.plan, node, stage.source, next).selector = std::move(table);
    return {};
  }
};

template <class Schema, class Table>
struct lowering<rows_stage<Schema, Table>> {
  template <class In>
  static null_consumer lower(lowering_site site, rows_stage<Schema, Table> const& stage,
                             auto const& downstream) {
    operator_node& node = site.add_node(stage);
    auto next = downstream.lower(node);
    node.fields = decltype(next)::input::names;
    site.plan.add_pipeline(
        make_as<physical_pipeline, rows_scan<Schema, Table, decltype(next)>>(node, stage, next));
    return {};
  }
};

template <class Tap, class Scheme, class Partitions>
struct lowering<sink_stage<Tap, Scheme, Partitions>> {
  template <class In>
  static auto lower(lowering_site site, sink_stage<Tap, Scheme, Partitions> const& stage,
                    auto const& /*downstream*/) {
    using written = decltype(sink_stage<Tap, Scheme, Partitions>::written(In{}));
    using result = sink_operator<Scheme, only<In, written, Partitions>, written, Partitions>;
    operator_node& node = site.add_node(stage);
    node.fields = result::output_fields::names;
    sink_description const description{
        any_sink_tap(stage.tap),      stage.suffix,  Partitions::names,  written::names,
        writes_all_fields<written>(), &stage.scheme, get_format<written>};
    return result{&site.plan.add_file_sink(node, description), &stage.scheme};
  }

 private:
  /// A scheme that lists its fields cannot write a row of any other.
  template <class Written>
  static constexpr bool writes_all_fields() {
    if constexpr (has_other_columns<Written>) {
      return !is_error(Scheme::write_schema(schema<" unlisted">{}));
    } else {
      return false;
    }
  }

  template <class Written>
  static text_format get_format(void const* scheme, [[maybe_unused]] output_layout const& layout) {
    if constexpr (has_other_columns<Written>) {
      return static_cast<Scheme const*>(scheme)->template format<Written>(layout);
    } else {
      return static_cast<Scheme const*>(scheme)->template format<Written>();
    }
  }
};

template <>
struct lowering<checkpoint_stage> {
  template <class In>
  static auto lower(lowering_site site, std::same_as<checkpoint_stage> auto const& stage,
                    auto const& downstream) {
    operator_node& node = site.add_node(stage, operator_kind::breaker);
    auto next = downstream.lower(node);
    using live = typename decltype(next)::input;
    node.fields = live::names;
    return serializing_sink<live>{&site.plan.add_checkpoint(
        node, stage,
        make_as<byte_consumer, deserializer<decltype(next)>>(next, "after a checkpoint"))};
  }
};

}  // namespace sluice::detail
