"""Jobs on Parquet files that DuckDB and Polars have written with their default options, and a conversion to Parquet."""

from collections.abc import Callable

import polars as pl

from tpch.tables import STATEMENTS
from tpch.workloads import make_workload
from workloads import DB_BENCHMARK, Workload, click_table, duck_table

PROGRAM = "benchmarks/parquet_jobs"
WRITERS = ("duckdb", "polars")


def make_jobs(name: str, dataset: str, structure: str, sql: str, query: Callable[[pl.LazyFrame], pl.LazyFrame]) -> dict[str, Workload]:
    """One workload for each writer. `sql` has `{}` for its table, and `structure` gives ClickHouse the types of its columns."""
    return {f"{writer}_{name}": Workload([PROGRAM, name], [dataset], sql.format("read_parquet($in0)"),
                                         lambda path: query(pl.scan_parquet(path)), form=f"{writer}.parquet",
                                         clickhouse=sql.format(f"file($in0, Parquet, '{structure}')"))
            for writer in WRITERS}


PARQUET = {
    **make_jobs("text_key", "db_benchmark", "id1 String, v1 Int64", "SELECT id1, count(*), sum(v1) FROM {} GROUP BY id1 ORDER BY id1",
                lambda rows: rows.group_by("id1").agg(pl.len(), pl.sum("v1")).sort("id1")),
    **make_jobs("integer_keys", "db_benchmark", "id6 Int64, v1 Int64", "SELECT id6, count(*), sum(v1) FROM {} GROUP BY id6 ORDER BY id6",
                lambda rows: rows.group_by("id6").agg(pl.len(), pl.sum("v1")).sort("id6")),
    **make_jobs("range_filter", "orders", "order_id Int64, cents Int64",
                "SELECT count(*), sum(cents) FROM {} WHERE order_id BETWEEN 100001 AND 300000",
                lambda orders: orders.filter(pl.col("order_id").is_between(100_001, 300_000)).select(pl.len(), pl.sum("cents"))),
    "conversion": Workload([PROGRAM, "conversion"], ["db_benchmark"], f"FROM {duck_table(DB_BENCHMARK)}",
                           lambda path: pl.scan_csv(path, schema=DB_BENCHMARK), clickhouse=f"SELECT * FROM {click_table(DB_BENCHMARK)}",
                           suffix=".parquet", is_ordered=False),
    **{f"{writer}_tpch_{name}": make_workload(name, f"{writer}.parquet") for writer in WRITERS for name in STATEMENTS},
}
