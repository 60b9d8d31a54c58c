#pragma once

// Everything that needs no library to be linked. Lower layers come first, which keeps the chain of
// "included from" lines in a compiler's message short.

#include <sluice/support/toolchain.hpp>

// Fields and values
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/results.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/value/datetime/date_pattern.hpp>
#include <sluice/value/traits.hpp>
#include <sluice/value/types.hpp>

// Expressions
#include <sluice/expression/arithmetic.hpp>
#include <sluice/expression/calendar.hpp>
#include <sluice/expression/cast.hpp>
#include <sluice/expression/comparison.hpp>
#include <sluice/expression/conditional.hpp>
#include <sluice/expression/logic.hpp>
#include <sluice/expression/math.hpp>
#include <sluice/expression/membership.hpp>
#include <sluice/expression/rounding.hpp>
#include <sluice/expression/text.hpp>

// Schemes
#include <sluice/scheme/csv/delimited.hpp>
#include <sluice/scheme/text/by_line.hpp>
#include <sluice/scheme/text/text_line.hpp>

// Operations
#include <sluice/operation/aggregate/approximate_count_distinct.hpp>
#include <sluice/operation/aggregate/approximate_quantile.hpp>
#include <sluice/operation/aggregate/average.hpp>
#include <sluice/operation/aggregate/count.hpp>
#include <sluice/operation/aggregate/count_distinct.hpp>
#include <sluice/operation/aggregate/first_last.hpp>
#include <sluice/operation/aggregate/min_max.hpp>
#include <sluice/operation/aggregate/quantile.hpp>
#include <sluice/operation/aggregate/selection.hpp>
#include <sluice/operation/aggregate/statistics.hpp>
#include <sluice/operation/aggregate/sum.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/operation/window/first_rows.hpp>
#include <sluice/operation/window/lag_lead.hpp>
#include <sluice/operation/window/moving_average.hpp>
#include <sluice/operation/window/over.hpp>
#include <sluice/operation/window/ranking.hpp>
#include <sluice/operation/window/rolling.hpp>
#include <sluice/operation/window/running_sum.hpp>
#include <sluice/operation/window/sessions.hpp>

// Stages
#include <sluice/pipe/branch.hpp>
#include <sluice/pipe/checkpoint.hpp>
#include <sluice/pipe/co_group.hpp>
#include <sluice/pipe/convert.hpp>
#include <sluice/pipe/derive.hpp>
#include <sluice/pipe/each.hpp>
#include <sluice/pipe/enabled_if.hpp>
#include <sluice/pipe/every.hpp>
#include <sluice/pipe/filter.hpp>
#include <sluice/pipe/format_fields.hpp>
#include <sluice/pipe/group_by.hpp>
#include <sluice/pipe/hash_join.hpp>
#include <sluice/pipe/pivot.hpp>
#include <sluice/pipe/reshape.hpp>
#include <sluice/pipe/rows.hpp>
#include <sluice/pipe/sequential.hpp>
#include <sluice/pipe/sink.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/pipe/source.hpp>
#include <sluice/pipe/split.hpp>
#include <sluice/pipe/trap.hpp>
#include <sluice/pipe/unique.hpp>

// Running
#include <sluice/spark/launcher.hpp>
#include <sluice/workflow/run.hpp>

// Other ways to run
#include <sluice/cli/job_main.hpp>
#include <sluice/execution/describe_report.hpp>
#include <sluice/plan/explain.hpp>
#include <sluice/workflow/cascade.hpp>
#include <sluice/workflow/collect.hpp>
#include <sluice/workflow/preview.hpp>
#include <sluice/workflow/report_json.hpp>
#include <sluice/workflow/stream.hpp>

#ifndef SLUICE_LINKS_RUNTIME
#include <sluice/definitions.hpp>
#endif

// After all the code that must not find its operators
#include <sluice/value/text_operators.hpp>
