"""The features of expressions, windows, join conditions, nested JSON and embedding."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

import polars as pl

from features import (
    DUCK_EVENTS,
    EVENTS,
    HOLD,
    LEFT,
    RIGHT,
    TOTALS,
    aggregator,
    buffer,
    held,
    on_events,
    totals_of,
)
from workloads import Workload, duck_table

Query = Callable[[pl.LazyFrame], pl.LazyFrame]
n, x, key, word, time = map(pl.col, ["n", "x", "key", "word", "time"])
MULTIPLES = list(range(0, 5000, 7))
BANDS = {"low": pl.Float64, "high": pl.Float64, "grade": pl.Int32}
BASKETS = pl.Schema({"user": pl.Struct({"id": pl.Int32, "name": pl.String}),
                     "items": pl.List(pl.Struct({"sku": pl.String, "quantity": pl.Int32}))})
DUCK_BASKETS = """read_ndjson($in0, columns={user: 'STRUCT(id INTEGER, name VARCHAR)',
                                             items: 'STRUCT(sku VARCHAR, quantity INTEGER)[]'})"""


def make_totals(name: str, value: str, condition: str, query: Query) -> Workload:
    """`query` filters the events, and adds the column y."""
    return on_events(
        "expressions", name, f"SELECT kind, count(*), sum({value}) FROM {{events}} WHERE {condition} GROUP BY 1 ORDER BY 1",
        lambda events: query(events).group_by("kind").agg(pl.len(), pl.sum("y")).sort("kind"))


def make_counts(name: str, label: str, condition: str, query: Query) -> Workload:
    """`query` filters the events, and adds the column label."""
    return on_events("expressions", name, f"SELECT {label}, count(*) FROM {{events}} WHERE {condition} GROUP BY 1 ORDER BY 1",
                     lambda events: query(events).group_by("label").len().sort("label"))


def make_estimate(name: str, sql: str, expression: pl.Expr, tolerance: float) -> Workload:
    return on_events("aggregators", name, f"SELECT kind, {sql} FROM {{events}} GROUP BY 1 ORDER BY 1",
                     lambda events: events.group_by("kind").agg(expression).sort("kind"),
                     float_columns=(1,), tolerance=tolerance)


def make_held_sum(name: str) -> Workload:
    """The peers put the same four columns in memory."""
    return on_events("embedding", name, "SELECT sum(n) FROM held",
                     lambda events: held(events).select(n.cast(pl.Int64).sum()), sql_before=HOLD)


def make_held_totals(name: str) -> Workload:
    return on_events("embedding", name, TOTALS.replace("{events}", "held"),
                     lambda events: totals_of(held(events)), sql_before=HOLD)


EXPRESSIONS = {
    "arithmetic": make_totals(
        "arithmetic", "CASE WHEN n % 3 = 0 THEN n * id ELSE n - 7 END", "n BETWEEN 100 AND 4000 AND x > 50",
        lambda events: events.filter(n.is_between(100, 4000), x > 50)
        .with_columns(y=pl.when(n % 3 == 0).then(n * pl.col("id")).otherwise(n - 7))),
    "text": make_counts(
        "text", "upper(word[1:2]) || '-'", "key LIKE '%a%'",
        lambda events: events.filter(key.str.contains("a", literal=True))
        .select(label=word.str.slice(0, 2).str.to_uppercase() + "-")),
    "dates": make_counts(
        "dates", "time_bucket(INTERVAL 6 HOUR, time)", "month(time) <> 2",
        lambda events: events.filter(time.dt.month() != 2).select(label=time.dt.truncate("6h"))),
}

LANGUAGE = {
    **{name + suffix: replace(job, command=["benchmarks/expressions", name + suffix])
       for name, job in EXPRESSIONS.items() for suffix in ("", "_lambda")},
    "like": make_totals("like", "n", "key LIKE '%a%b%'", lambda events: events.filter(key.str.contains("a.*b")).with_columns(y=n)),
    "is_in": make_totals("is_in", "n", f"n IN {tuple(MULTIPLES)}",
                         lambda events: events.filter(n.is_in(MULTIPLES)).with_columns(y=n)),
    "conditional": on_events(
        "expressions", "conditional",
        "SELECT kind, count(*) FILTER (n < 1000), sum(n) FILTER (x >= 500) FROM {events} GROUP BY 1 ORDER BY 1",
        lambda events: events.group_by("kind").agg(small=(n < 1000).sum(), sum=n.filter(x >= 500).sum()).sort("kind")),
    "decimal_sum": make_totals("decimal_sum", "n * 1.19", "true",
                               lambda events: events.with_columns(y=n * Decimal("1.19"))),
    "distinct_pairs": aggregator("distinct_pairs", "count(DISTINCT (kind, word))", [pl.struct("kind", "word").n_unique()]),
    # DuckDB's sketch is far smaller, and so far less accurate. Polars has only an exact quantile.
    "approximate_distinct": make_estimate("approximate_distinct", "approx_count_distinct(key)", key.approx_n_unique(), 0.6),
    "approximate_quantile": make_estimate("approximate_quantile", "approx_quantile(x, 0.95)", x.quantile(0.95, "linear"), 0.02),
    "over": buffer("over", "sum(n) OVER (PARTITION BY key)", [n.sum()]),
    "rolling": buffer("rolling", "avg(n) OVER (w RANGE INTERVAL 60 DAY - INTERVAL 1 SECOND PRECEDING)",
                      [n.rolling_mean_by("time", "60d")], (3,)),
    "grouped_stages": replace(
        buffer("grouped_stages", "", [n.diff().fill_null(0).cum_sum()]),
        sql=f"""SELECT key, time, n, sum(change) OVER (PARTITION BY key ORDER BY time ROWS UNBOUNDED PRECEDING)
                FROM (SELECT *, coalesce(n - lag(n) OVER (PARTITION BY key ORDER BY time), 0) AS change FROM {DUCK_EVENTS})
                ORDER BY key, time"""),
    "residual_join": Workload(
        ["benchmarks/joins", "residual_join"], ["join_left", "join_medium"],
        f"""SELECT l.id1, count(*) FROM {duck_table(LEFT)} l JOIN {duck_table(RIGHT, "$in1")} r
            ON l.id2 = r.id2 AND v1 < v2 GROUP BY 1 ORDER BY 1""",
        lambda left, right: pl.scan_csv(left, schema=LEFT).join(pl.scan_csv(right, schema=RIGHT), on="id2")
        .filter(pl.col("v1") < pl.col("v2")).group_by("id1").len().sort("id1")),
    "range_join": Workload(
        ["benchmarks/joins", "range_join"], ["events", "bands"],
        f"""SELECT grade, count(*) FROM {DUCK_EVENTS} e JOIN {duck_table(BANDS, "$in1")} b ON x >= low AND x < high
            GROUP BY 1 ORDER BY 1""",
        lambda events, bands: pl.scan_csv(events, schema=EVENTS)
        .join_where(pl.scan_csv(bands, schema=BANDS), x >= pl.col("low"), x < pl.col("high"))
        .group_by("grade").len().sort("grade"),
        sql_before="SET nested_loop_join_threshold = 0; SET merge_join_threshold = 0"),  # Chooses its range join.
    # The peers read the other columns as text too.
    "other_columns": Workload(
        ["benchmarks/inputs", "other_columns"], ["events"],
        f"FROM {duck_table(dict.fromkeys(EVENTS, pl.String) | {'n': pl.Int32})} WHERE n > 2500",
        lambda path: pl.scan_csv(path, schema=dict.fromkeys(EVENTS, pl.String) | {"n": pl.Int32}).filter(n > 2500),
        separator=",", header=True),
    "unnest": Workload(
        ["benchmarks/json_lines_totals", "unnest"], ["baskets"],
        f"SELECT sku, sum(quantity) FROM (SELECT unnest(items, recursive := true) FROM {DUCK_BASKETS}) GROUP BY 1 ORDER BY 1",
        lambda path: pl.scan_ndjson(path, schema=BASKETS).select("items").explode("items").unnest("items")
        .group_by("sku").agg(pl.sum("quantity")).sort("sku")),
    "json_round_trip": Workload(
        ["benchmarks/json_lines_totals", "round_trip"], ["baskets"], f'FROM {DUCK_BASKETS} WHERE "user".id % 2 = 0',
        lambda path: pl.scan_ndjson(path, schema=BASKETS).filter(pl.col("user").struct["id"] % 2 == 0), suffix=".jsonl"),
    "for_each_row": make_held_sum("for_each_row"),
    "stream": make_held_sum("stream"),
    "structs": make_held_totals("structs"),
    "arrow": make_held_totals("arrow"),
}
