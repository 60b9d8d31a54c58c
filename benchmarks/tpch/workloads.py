"""The TPC-H queries as workloads."""

import re
from functools import partial
from pathlib import Path

import polars as pl

from tpch import polars_queries
from tpch.tables import COLUMNS, STATEMENTS, get_schema
from workloads import Workload, duck_csv

# ClickHouse truncates a quotient of decimals, and takes a literal with a fraction as a double.
CLICKHOUSE_EDITS = {
    "q6": {"0.06 - 0.01 AND 0.06 + 0.01": "toDecimal64('0.05', 2) AND toDecimal64('0.07', 2)"},
    "q8": {"/ sum(volume)": "/ toFloat64(sum(volume))"},
}


def make_workload(name: str, form: str | None = None) -> Workload:
    """`form` names the Parquet files to read instead of the CSV files."""
    extension, click_format = ("parquet", "Parquet") if form else ("csv", "CSVWithNames")
    sql = click_sql = STATEMENTS[name]
    for old, new in CLICKHOUSE_EDITS.get(name, {}).items():
        click_sql = click_sql.replace(old, new)
    duck_views, click_views = [], []
    for table in (table for table in COLUMNS if re.search(rf"\b{table}\b", sql)):
        schema, path = get_schema(table), f"$in0 || '/{table}.{extension}'"
        structure = ", ".join(f"{column} {kind}" for column, kind in schema.items())
        duck_source = f"read_parquet({path})" if form else duck_csv(schema, """header=true, quote='"' """, path)
        duck_views.append(f"CREATE VIEW {table} AS FROM {duck_source}")
        click_views.append(f"CREATE OR REPLACE VIEW {table} AS SELECT * FROM file({path}, {click_format}, '{structure}')")
    return Workload([f"benchmarks/tpch/tpch{'_parquet' if form else ''}", name], ["tpch"], sql, partial(plan_in_polars, name),
                    float_columns=None, form=form,
                    sql_before=";".join(duck_views), clickhouse=click_sql, clickhouse_before=";".join(click_views))


def plan_in_polars(name: str, directory: Path) -> pl.LazyFrame:
    return getattr(polars_queries, name)(polars_queries.Database(directory))


TPCH = {f"tpch_{name}": make_workload(name) for name in STATEMENTS}
