"""Every other feature, in the same three forms as the workloads. The jobs are in features/."""

from dataclasses import replace
from datetime import timedelta

import polars as pl

from workloads import (CUSTOMERS, DB_BENCHMARK, ORDERS, WORKLOADS, Workload, duck_table, question,
                       sum_workload)

EVENTS = {"id": pl.Int64, "key": pl.String, "kind": pl.Int32, "time": pl.Datetime, "n": pl.Int32,
          "x": pl.Float64, "word": pl.String}
NULLS = {"key": pl.String, "n": pl.Int32, "x": pl.Float64}
WIDE = {"c0": pl.String} | {f"c{n}": pl.Int32 for n in range(1, 100)}
IDS = dict.fromkeys(["id1", "id2", "id3"], pl.Int32) | dict.fromkeys(["id4", "id5", "id6"], pl.String)
LEFT, RIGHT = IDS | {"v1": pl.Float64}, IDS | {"v2": pl.Float64}
DUCK_EVENTS = duck_table(EVENTS)
n, x, word, time = map(pl.col, ["n", "x", "word", "time"])


def on_events(program, name, sql, query, **options):
    return Workload([f"benchmarks/{program}", name], ["events"], sql.replace("{events}", DUCK_EVENTS),
                    lambda path: query(pl.scan_csv(path, schema=EVENTS)), **options)


def aggregator(name, sql, expressions, float_columns=()):
    return on_events("aggregators", name, f"SELECT key, {sql} FROM {{events}} GROUP BY key ORDER BY key",
                     lambda events: events.group_by("key").agg(expressions).sort("key"),
                     float_columns=float_columns)


def buffer(name, sql, expressions, float_columns=()):
    return on_events(
        "buffers", name,
        f"""SELECT key, time, n, {sql} FROM {{events}} WINDOW w AS (PARTITION BY key ORDER BY time)
            ORDER BY key, time""",
        lambda events: events.select("key", "time", "n").sort("key", "time")
        .with_columns(each.over("key").alias(str(i)) for i, each in enumerate(expressions)),
        float_columns=float_columns)


def join(name, right, key, how="inner"):
    """The peers may give the rows in any order. Sluice keeps that of the left side."""
    return Workload(
        ["benchmarks/joins", name], ["join_left", right],
        f"""SELECT l.*, v2 FROM {duck_table(LEFT)} l
            {how} JOIN {duck_table(RIGHT, "$in1")} USING ({key})""",
        lambda a, b: pl.scan_csv(a, schema=LEFT)
        .join(pl.scan_csv(b, schema=RIGHT).select(key, "v2"), on=key, how=how),
        float_columns=(6, 7), is_ordered=False)


def totals_of(events):
    return events.group_by("kind").agg(pl.len(), n.sum()).sort("kind")


TOTALS = "SELECT kind, count(*), sum(n) FROM {events} GROUP BY kind ORDER BY kind"
totals = on_events("inputs", "totals", TOTALS, totals_of)
copy = on_events("inputs", "copy", "SELECT id, key, n, word FROM {events}",
                 lambda events: events.select("id", "key", "n", "word"))
HOLD = f"CREATE TABLE held AS SELECT key, kind, n, x FROM {DUCK_EVENTS}"


def held(events):
    return events.select("key", "kind", "n", "x").collect().lazy()


def in_format(scheme, form, duck, scan):
    return Workload(
        [f"benchmarks/{scheme}_totals", *(["totals"] if form == "jsonl" else [])], ["events"], f"SELECT key, count(*), sum(n), avg(x) FROM {duck} GROUP BY key ORDER BY key",
        lambda path: scan(path).group_by("key").agg(pl.len(), n.sum(), x.mean()).sort("key"), (3,), form=form)


FEATURES = {
    "q2": question("q2", ["id1", "id2"], "sum(v1)", [pl.sum("v1")]),
    "q4": question("q4", ["id4"], "avg(v1), avg(v2), avg(v3)", [pl.mean("v1", "v2", "v3")], (1, 2, 3)),
    "q5": question("q5", ["id6"], "sum(v1), sum(v2), sum(v3)", [pl.sum("v1", "v2", "v3")], (3,)),
    "q7": question("q7", ["id3"], "max(v1) - min(v2)", [pl.max("v1") - pl.min("v2")]),
    "q8": Workload(
        ["examples/db_benchmark", "q8"], ["db_benchmark"],
        f"""SELECT id6, unnest(max(v3, 2)) AS v3 FROM {duck_table(DB_BENCHMARK)}
            GROUP BY id6 ORDER BY id6, v3 DESC""",
        lambda path: pl.scan_csv(path, schema=DB_BENCHMARK).group_by("id6").agg(pl.col("v3").top_k(2))
        .explode("v3").sort("id6", "v3", descending=[False, True]),
        (1,)),
    "q9": question("q9", ["id2", "id4"], "pow(corr(v1, v2), 2)", [pl.corr("v1", "v2") ** 2], (2,)),
    "j1": join("j1", "join_small", "id1"),
    "j2": join("j2", "join_medium", "id2"),
    "j3": join("j3", "join_medium", "id2", "left"),
    "j4": join("j4", "join_medium", "id5"),
    "j5": join("j5", "join_big", "id3"),
    "co_group": Workload(
        ["benchmarks/joins", "co_group"], ["orders", "customers"],
        f"""SELECT customer_id, cents, name FROM {duck_table(ORDERS)} o
            JOIN {duck_table(CUSTOMERS, "$in1")} USING (customer_id) ORDER BY customer_id""",
        lambda orders, customers: pl.scan_csv(orders, schema=ORDERS)
        .join(pl.scan_csv(customers, schema=CUSTOMERS), on="customer_id")
        .select("customer_id", "cents", "name").sort("customer_id"),
        is_ordered=False),
    "unique": on_events(
        "joins", "unique", "SELECT key, kind, min(id) FROM {events} GROUP BY ALL ORDER BY key, kind",
        lambda events: events.select("key", "kind", "id").unique(["key", "kind"], keep="first").sort("key", "kind")),
    "sort": on_events("joins", "sort", "FROM {events} ORDER BY x, id", lambda events: events.sort("x", "id"),
                      float_columns=(5,)),

    "count": aggregator("count", "count(*)", [pl.len()]),
    "count_values": aggregator("count_values", "count(word)", [word.count()]),
    "float_sum": aggregator("float_sum", "sum(x)", [x.sum()], (1,)),
    "average": aggregator("average", "avg(n)", [n.mean()], (1,)),
    "min_max": aggregator("min_max", "min(x), max(word)", [x.min(), word.max()], (1,)),
    "first_last": aggregator("first_last", "arg_min(n, id), arg_max(word, id)", [n.first(), word.last()]),
    "count_distinct": aggregator("count_distinct", "count(DISTINCT word)", [word.n_unique()]),
    "variance": aggregator("variance", "var_samp(x)", [x.var()], (1,)),
    "correlation": aggregator("correlation", "corr(n, x)", [pl.corr("n", "x")], (1,)),
    "quantile": aggregator("quantile", "quantile_cont(x, 0.95)", [x.quantile(0.95, "linear")], (1,)),
    "value_at_max": aggregator("value_at_max", "arg_max(word, time)", [word.max_by(time)]),
    "top": on_events(
        "aggregators", "top", "SELECT key, unnest(max(n, 3)) AS n FROM {events} GROUP BY key ORDER BY key, n DESC",
        lambda events: events.group_by("key").agg(n.top_k(3)).explode("n").sort("key", "n", descending=[False, True])),
    "concatenate": aggregator("concatenate", "string_agg(word, ',' ORDER BY id)", [word.str.join(",")]),
    "no_key": on_events(
        "aggregators", "no_key", "SELECT sum(n), median(x), count(DISTINCT key) FROM {events}",
        lambda events: events.select(n.cast(pl.Int64).sum(), x.median(), pl.col("key").n_unique()),
        float_columns=(1,)),

    "first_rows": on_events(
        "buffers", "first_rows",
        """SELECT key, time, n FROM {events} QUALIFY row_number() OVER (PARTITION BY key ORDER BY time) <= 3
           ORDER BY key, time""",
        lambda events: events.select("key", "time", "n").group_by("key").agg(pl.all().bottom_k_by("time", 3))
        .explode("time", "n").sort("key", "time")),
    "lag_lead": buffer("lag_lead", "lag(n) OVER w, lead(n) OVER w", [n.shift(), n.shift(-1)]),
    "difference": buffer("difference", "n - lag(n) OVER w", [n.diff()]),
    "ranks": buffer("ranks", "rank() OVER w, dense_rank() OVER w, row_number() OVER w",
                    [time.rank("min"), time.rank("dense"), time.cum_count()]),
    "running_sum": buffer("running_sum", "sum(n) OVER (w ROWS UNBOUNDED PRECEDING)", [n.cum_sum()]),
    "moving_average": buffer("moving_average", "avg(n) OVER (w ROWS 6 PRECEDING)",
                             [n.rolling_mean(7, min_samples=1)], (3,)),
    "sessions": replace(
        buffer("sessions", "", [(time.diff() > timedelta(hours=24)).fill_null(True).cum_sum()]),
        sql=f"""SELECT key, time, n, sum(starts) OVER (PARTITION BY key ORDER BY time ROWS UNBOUNDED PRECEDING)
                FROM (SELECT *, coalesce(time - lag(time) OVER (PARTITION BY key ORDER BY time)
                                         > INTERVAL 24 HOUR, true)::INTEGER AS starts FROM {DUCK_EVENTS})
                ORDER BY key, time"""),

    "100_columns": Workload(
        ["benchmarks/inputs", "wide"], ["wide"],
        f"SELECT c0, sum(c33), sum(c66), sum(c99) FROM {duck_table(WIDE)} GROUP BY c0 ORDER BY c0",
        lambda path: pl.scan_csv(path, schema=WIDE).group_by("c0").agg(pl.sum("c33", "c66", "c99")).sort("c0")),
    "200_byte_keys": sum_workload("sum_long_keys"),
    "non_ascii": sum_workload("sum_japanese"),
    "nulls": Workload(
        ["benchmarks/inputs", "nulls"], ["nulls"],
        f"SELECT key, sum(n), avg(x) FROM {duck_table(NULLS)} GROUP BY key ORDER BY key NULLS FIRST",
        lambda path: pl.scan_csv(path, schema=NULLS).group_by("key")
        .agg(pl.when(n.count() > 0).then(n.cast(pl.Int64).sum()), x.mean()).sort("key"),
        float_columns=(2,)),
    "read_gzip": replace(totals, form="gz"),
    "read_zstd": replace(totals, form="zst"),
    "write_gzip": replace(copy, suffix=".gz"),
    "write_zstd": replace(copy, suffix=".zst"),
    "standard_input": replace(totals, form="pipe", polars=lambda pipe: totals_of(
        pl.scan_csv(pipe.read_bytes(), schema=EVENTS))),
    "small_files": replace(totals, form="files"),
    "partitioned": on_events("inputs", "partitioned", "SELECT kind, id, key, n FROM {events}",
                             lambda events: events.select("kind", "id", "key", "n"),
                             partition="kind", suffix="/", is_ordered=False),
    # The peers only drop the bad rows. Sluice also writes each with its line and reason.
    "trap": replace(
        totals, data=["events_faulty"], is_trapped=True,
        sql=TOTALS.replace("{events}", DUCK_EVENTS.replace("header=true", "header=true, ignore_errors=true")),
        polars=lambda path: totals_of(pl.scan_csv(path, schema=EVENTS, ignore_errors=True).drop_nulls("n"))),
    "json_lines": in_format(
        "json_lines", "jsonl", "read_ndjson($in0, columns={key: 'VARCHAR', n: 'BIGINT', x: 'DOUBLE'})",
        lambda path: pl.scan_ndjson(path, schema={"key": pl.String, "n": pl.Int64, "x": pl.Float64})),
    "parquet": in_format("parquet", "parquet", "read_parquet($in0)", pl.scan_parquet),
    "collect": on_events("inputs", "collect", "SELECT count(*) FROM held",
                         lambda events: held(events).select(pl.len()), sql_before=HOLD),
    "rows": on_events("inputs", "rows", TOTALS.replace("{events}", "held"),
                      lambda events: totals_of(held(events)), sql_before=HOLD),
}

# Timed under a memory limit, or when they are named.
SKEWED = {
    "sum_sorted": sum_workload("sum_sorted"),
    "sum_prefixed": sum_workload("sum_prefixed"),
    "time_delta_skewed": replace(WORKLOADS["time_delta"], data=["time_delta_skewed"]),
}
