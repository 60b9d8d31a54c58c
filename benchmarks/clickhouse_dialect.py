"""Gives a feature the ClickHouse form of its query for DuckDB."""

import re
from dataclasses import replace

from workloads import Workload, click_file

TYPES = {"VARCHAR": "String", "INTEGER": "Int32", "BIGINT": "Int64", "DOUBLE": "Float64", "DATE": "Date32", "TIMESTAMP": "DateTime('UTC')"}
SPELLINGS = {
    r"arg_min\(": "argMin(",
    r"arg_max\(": "argMax(",
    r"\bmedian\(": "quantileExactInclusive(0.5)(",
    r"quantile_cont\((\w+), ([\d.]+)\)": r"quantileExactInclusive(\2)(\1)",
    r"approx_quantile\((\w+), ([\d.]+)\)": r"quantile(\2)(\1)",
    r"approx_count_distinct\(": "uniq(",
    r"unnest\(max\((\w+), (\d)\)\) AS \w+(.*) \w+ DESC": r"-arrayJoin(groupArraySorted(\2)(-\1)) AS top\3 top DESC",
    r"string_agg\(word, ',' ORDER BY id\)": "arrayStringConcat(arraySort((w, i) -> i, groupArray(word), groupArray(id)), ',')",
    r"\b(lag|lead)\(n\)": r"\1(toNullable(n))",
    r"\blag\(time\)": "lag(toNullable(time))",
    r"INTERVAL 24 HOUR": "86400",
    r"OVER \(w RANGE INTERVAL 60 DAY - INTERVAL 1 SECOND": "OVER (w RANGE 5183999",
    r"word\[1:2\]": "substring(word, 1, 2)",
    r"time_bucket\((INTERVAL 6 HOUR), time\)": r"toStartOfInterval(time, \1)",
    r"n \* 1\.19": "n * toDecimal64('1.19', 2)",
    r"FILTER \(": "FILTER (WHERE ",
    r"^FROM ": "SELECT * FROM ",
    r"read_parquet\((\$in\d)\)": r"file(\1, Parquet)",
}
SOURCE = re.compile(r"read_(?P<format>csv|ndjson)\((?P<source>\$in\d), columns=(?P<columns>\{.*?\})[^)]*\)")
COLUMN = re.compile(r"(\w+)'?: '(\w+)'")
SETTINGS = "SET joined_subquery_requires_alias = 0, output_format_decimal_trailing_zeros = 1"


def respell_for_clickhouse(sql: str) -> str:
    for pattern, replacement in SPELLINGS.items():
        sql = re.sub(pattern, replacement, sql, flags=re.S)
    return sql


def add_clickhouse(workload: Workload) -> Workload:
    """Leaves alone one that has its own query, or that nests JSON, holds a table, reads a pipe, traps or partitions."""
    if (workload.clickhouse or workload.data == ["baskets"] or " held" in workload.sql or workload.form == "pipe"
            or workload.is_trapped or workload.partition):
        return workload
    declaration = "{} Nullable({})" if workload.data == ["nulls"] else "{} {}"

    def translate_source(match: re.Match[str]) -> str:
        structure = ", ".join(declaration.format(name, TYPES[kind]) for name, kind in COLUMN.findall(match["columns"]))
        return click_file(structure.replace("'", "''"), "CSVWithNames" if match["format"] == "csv" else "JSONEachRow", match["source"])

    sql = respell_for_clickhouse(SOURCE.sub(translate_source, workload.sql))
    if workload.is_ordered and "ORDER BY" not in sql and "(" not in sql.partition("FROM")[0]:
        sql += " SETTINGS parallelize_output_from_storages = 0"  # Keeps the rows in input order.
    return replace(workload, clickhouse=sql, clickhouse_before=SETTINGS)
