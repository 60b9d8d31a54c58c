"""Each workload as Sluice's example program, as SQL for DuckDB and ClickHouse, and as a Polars query."""

from dataclasses import dataclass
from typing import Callable

import polars as pl

DATA_ROWS = {"sum": 40e6, "sum_many": 20e6, "time_delta": 10e6, "stations": 40e6,
             "reviews": 4e6, "db_benchmark": 10e6, "word_count": 6e6, "access_log": 4e6,
             "orders": 20e6, "customers": 1e6, "sum_sorted": 20e6, "sum_prefixed": 3e6,
             "time_delta_skewed": 10e6, "sum_long_keys": 2e6, "sum_japanese": 10e6, "events": 5e6,
             "events_faulty": 5e6, "wide": 1e6, "nulls": 20e6, "join_left": 10e6, "join_small": 10,
             "join_medium": 10e3, "join_big": 10e6, "bands": 10e3, "baskets": 2e6}


@dataclass
class Workload:
    command: list[str]
    data: list[str]
    sql: str  # Reads $in0, $in1 and so on.
    polars: Callable[..., pl.LazyFrame]
    float_columns: tuple[int, ...] | None = ()  # None: those that Sluice prints with a fraction.
    separator: str = "\t"
    header: bool = False
    time_format: str = "%Y-%m-%d %H:%M:%S"
    sql_before: str | None = None
    clickhouse: str | None = None
    clickhouse_before: str | None = None
    form: str | None = None  # Of the input: gz, zst, jsonl, parquet, duckdb.parquet, polars.parquet, pipe, or many small files.
    suffix: str = ""  # Of the output.
    partition: str | None = None
    is_ordered: bool = True
    is_trapped: bool = False
    tolerance: float = 1e-9  # Of the float columns.


def duck_csv(columns, options="header=false, quote=''", source="$in0"):
    return f"read_csv({source}, columns={columns}, auto_detect=false, {options})"


def duck_table(schema, source="$in0"):
    """A CSV file with a header, whose columns have these Polars types."""
    types = {pl.String: "VARCHAR", pl.Int32: "INTEGER", pl.Int64: "BIGINT", pl.Float64: "DOUBLE",
             pl.Date: "DATE", pl.Datetime: "TIMESTAMP"}
    return duck_csv({name: types[kind] for name, kind in schema.items()},
                    "header=true, quote='\"', escape='\"'", source)


def click_file(structure: str, file_format: str = "CSV", source: str = "$in0") -> str:
    return f"file({source}, {file_format}, '{structure}')"


def click_table(schema: dict[str, type[pl.DataType]], source: str = "$in0") -> str:
    """The same as duck_table, for ClickHouse."""
    return click_file(", ".join(f"{name} {kind.__name__}" for name, kind in schema.items()), "CSVWithNames", source)


def scan_plain(path, schema, separator=","):
    return pl.scan_csv(path, schema=schema, separator=separator, has_header=False, quote_char=None)


def sum_workload(data):
    return Workload(
        ["examples/sum"], [data],
        f"""SELECT key, count(*), sum(data) FROM {duck_csv({"key": "VARCHAR", "data": "BIGINT"})}
            GROUP BY key ORDER BY key""",
        lambda path: scan_plain(path, {"key": pl.String, "data": pl.Int64})
        .group_by("key").agg(pl.len(), pl.col("data").sum()).sort("key"),
        clickhouse=f"SELECT key, count(*), sum(data) FROM {click_file('key String, data Int64')} GROUP BY key ORDER BY key")


def time_delta_in_polars(path):
    time = pl.col("time")
    gap = pl.when(pl.col("key") == pl.col("key").shift()).then(time.diff().dt.total_milliseconds())
    return (scan_plain(path, {"key": pl.String, "time": pl.String})
            .with_columns(time.str.to_datetime("%Y/%m/%d %H:%M:%S%.3f", time_unit="ms", cache=False))
            .sort("key", "time").with_columns(delta=gap.otherwise(0)))


REVIEWS = {"id": pl.Int64, "product": pl.String, "stars": pl.Int32, "day": pl.Date, "text": pl.String}

ORDERS = {"order_id": pl.Int64, "customer_id": pl.Int64, "cents": pl.Int64}
CUSTOMERS = {"customer_id": pl.Int64, "name": pl.String, "country": pl.String}
DB_BENCHMARK = {**dict.fromkeys(["id1", "id2", "id3"], pl.String),
                **dict.fromkeys(["id4", "id5", "id6", "v1", "v2"], pl.Int32), "v3": pl.Float64}
LOG_LINE = r'''^\S+ \S+ \S+ \[[^\]]+\] "\S+ (\S+)[^"]*" (\d{3}) (\S+)'''
DUCK_LINES = duck_csv({"line": "VARCHAR"}, "header=false, quote='', delim='\x01'")
CLICK_LINES = click_file("line String", "LineAsString")


def scan_lines(path):
    return scan_plain(path, {"line": pl.String}, "\x01")


def question(name, keys, sql, aggregates, float_columns=()):
    """One of db-benchmark's group-by questions."""
    listed = ", ".join(keys)
    click_sql = sql.replace("median(", "quantileExactInclusive(0.5)(").replace("stddev(", "stddevSamp(")
    return Workload(
        ["examples/db_benchmark", name], ["db_benchmark"],
        f"SELECT {listed}, {sql} FROM {duck_table(DB_BENCHMARK)} GROUP BY {listed} ORDER BY {listed}",
        lambda path: pl.scan_csv(path, schema=DB_BENCHMARK).group_by(keys).agg(aggregates).sort(keys),
        float_columns,
        clickhouse=f"SELECT {listed}, {click_sql} FROM {click_table(DB_BENCHMARK)} GROUP BY {listed} ORDER BY {listed}")


def access_log_in_polars(path):
    size = pl.col("3").cast(pl.Int64, strict=False)
    return (scan_lines(path).select(pl.col("line").str.extract_groups(LOG_LINE)).unnest("line")
            .select(path="1", status=pl.col("2").cast(pl.Int32), size=size).group_by("path", "status")
            .agg(pl.len(), pl.when(pl.col("size").count() > 0).then(pl.sum("size")))
            .sort("path", "status"))


WORKLOADS = {
    "sum": sum_workload("sum"),
    "sum_many": sum_workload("sum_many"),
    "time_delta": Workload(
        ["examples/time_delta"], ["time_delta"],
        f"""SELECT key, strftime(time, '%Y/%m/%d %H:%M:%S.%g'), delta FROM (
              SELECT key, time, coalesce(
                epoch_ms(time) - epoch_ms(lag(time) OVER (PARTITION BY key ORDER BY time)), 0) AS delta
              FROM {duck_csv({"key": "VARCHAR", "time": "TIMESTAMP"},
                             "header=false, quote='', timestampformat='%Y/%m/%d %H:%M:%S.%g'")})
            ORDER BY key, time, delta DESC""",
        time_delta_in_polars, time_format="%Y/%m/%d %H:%M:%S%.3f",
        clickhouse=f"""SELECT key, replaceAll(toString(time), '-', '/'), dateDiff('ms', previous, time) FROM (
              SELECT key, time, lagInFrame(time, 1, time) OVER (PARTITION BY key ORDER BY time ROWS 1 PRECEDING) AS previous
              FROM {click_file("key String, time DateTime64(3)")})
            ORDER BY key, time, previous SETTINGS date_time_input_format = 'basic', session_timezone = 'UTC'"""),
    "stations": Workload(
        ["examples/stations"], ["stations"],
        f"""SELECT name, min(t), avg(t), max(t)
            FROM {duck_csv({"name": "VARCHAR", "t": "DOUBLE"}, "header=false, quote='', delim=';'")}
            GROUP BY name ORDER BY name""",
        lambda path: scan_plain(path, {"name": pl.String, "t": pl.Float64}, ";").group_by("name")
        .agg(min=pl.min("t"), mean=pl.mean("t"), max=pl.max("t")).sort("name"),
        float_columns=(1, 2, 3),
        clickhouse=f"""SELECT name, min(t), avg(t), max(t) FROM {click_file("name String, t Float64")}
                       GROUP BY name ORDER BY name SETTINGS format_csv_delimiter = ';'"""),
    "q1": question("q1", ["id1"], "sum(v1)", [pl.sum("v1")]),
    "q3": question("q3", ["id3"], "sum(v1), avg(v3)", [pl.sum("v1"), pl.mean("v3")], (2,)),
    "q6": question("q6", ["id4", "id5"], "median(v3), stddev(v3)",
                   [pl.median("v3").alias("median"), pl.std("v3")], (2, 3)),
    "q10": question("q10", [f"id{n}" for n in range(1, 7)], "sum(v3), count(*)",
                    [pl.sum("v3"), pl.len()], (6,)),
    "word_count": Workload(
        ["examples/word_count"], ["word_count"],
        f"""SELECT word, count(*) FROM (SELECT unnest(string_split(line, ' ')) AS word FROM {DUCK_LINES})
            GROUP BY word ORDER BY word""",
        lambda path: scan_lines(path).select(pl.col("line").str.split(" ")).explode("line")
        .group_by("line").len().sort("line"),
        clickhouse=f"SELECT arrayJoin(splitByChar(' ', line)) AS word, count(*) FROM {CLICK_LINES} GROUP BY word ORDER BY word"),
    "access_log": Workload(
        ["examples/access_log"], ["access_log"],
        f"""SELECT hit.path, hit.status::INTEGER AS status, count(*), sum(nullif(hit.size, '-')::BIGINT)
            FROM (SELECT regexp_extract(line, '{LOG_LINE}', ['path', 'status', 'size']) AS hit
                  FROM {DUCK_LINES})
            GROUP BY ALL ORDER BY 1, 2""",
        access_log_in_polars,
        clickhouse=f"""SELECT hit[1] AS path, toInt32(hit[2]) AS status, count(*), sum(toInt64OrNull(hit[3]))
            FROM (SELECT extractGroups(line, $re${LOG_LINE}$re$) AS hit FROM {CLICK_LINES})
            GROUP BY path, status ORDER BY path, status"""),
    "join": Workload(
        ["examples/join"], ["orders", "customers"],
        f"""SELECT country, count(*), sum(cents)
            FROM {duck_table(ORDERS)} JOIN {duck_table(CUSTOMERS, "$in1")} USING (customer_id)
            GROUP BY country ORDER BY country""",
        lambda orders, customers: pl.scan_csv(orders, schema=ORDERS)
        .join(pl.scan_csv(customers, schema=CUSTOMERS), on="customer_id")
        .group_by("country").agg(pl.len(), pl.sum("cents")).sort("country"),
        clickhouse=f"""SELECT country, count(*), sum(cents)
            FROM {click_table(ORDERS)} AS o JOIN {click_table(CUSTOMERS, "$in1")} AS c USING (customer_id)
            GROUP BY country ORDER BY country"""),
    "reviews": Workload(
        ["examples/reviews"], ["reviews"],
        f"SELECT id, day, text FROM {duck_table(REVIEWS)} WHERE stars <= 2",
        lambda path: pl.scan_csv(path, schema=REVIEWS).filter(pl.col("stars") <= 2)
        .select("id", "day", "text"),
        separator=",", header=True,
        clickhouse=f"""SELECT id, day, text FROM {click_table(REVIEWS)} WHERE stars <= 2
                       SETTINGS parallelize_output_from_storages = 0"""),
}
