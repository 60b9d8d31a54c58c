"""Writes files with DuckDB and Polars, and reads Sluice's: peers.py write | read FILE..."""

import sys

import duckdb
import polars as pl

ROWS = 30_000
# The same rows as row_number() in peers_test.cpp.
TABLE = f"""
    SELECT i AS id, i % 3 = 0 AS flag, (i % 200 - 100)::TINYINT AS tiny, 18446744073709551615::UBIGINT - i::UBIGINT AS huge,
           (i / 4)::FLOAT AS single, CASE WHEN i % 5 > 0 THEN i / 8 END AS ratio, ((i - 100) * 0.01)::DECIMAL(18, 2) AS price,
           CASE WHEN i % 7 > 0 THEN '語 "' || i % 50 || repeat(chr(10), i % 2) END AS word, DATE '1969-12-01' + i::INTEGER AS day,
           make_timestamp((i - 100) * 1001000) AS time, TIME '00:00:00' + to_microseconds(i * 1500000) AS clock
    FROM range({ROWS}) AS numbers(i)"""


def write():
    duckdb.sql(f"CREATE TABLE t AS {TABLE}")
    frame = pl.DataFrame(duckdb.table("t"))
    for codec, time, unit, decimal in [("snappy", "TIMESTAMP_MS", "ms", 9), ("zstd", "TIMESTAMP", "us", 18),
                                       ("uncompressed", "TIMESTAMP_NS", "ns", 38)]:
        version = "V2" if codec == "zstd" else "V1"
        duckdb.sql(f"""COPY (SELECT * REPLACE (time::{time} AS time, price::DECIMAL({decimal}, 3) AS price) FROM t)
                       TO 'duckdb-{codec}.parquet' (COMPRESSION {codec}, ROW_GROUP_SIZE 2048, PARQUET_VERSION {version})""")
        frame.cast({"time": pl.Datetime(unit), "price": pl.Decimal(decimal, 3)}).write_parquet(
            f"polars-{codec}.parquet", compression=codec, row_group_size=1777, data_page_size=3000)
    duckdb.sql("COPY (FROM t LIMIT 0) TO 'duckdb-empty.parquet'")
    frame.clear().write_parquet("polars-empty.parquet")
    duckdb.sql("""COPY (SELECT {'id': 7, 'key': 'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID} AS user, [1] AS list,
                               MAP {'a': [[], [2]]} AS map, [{'t': TIMESTAMP '1969-12-31 23:59:59.5', 'd': DATE '2024-02-29',
                                                              'p': -1.50, 'f': 0.1::FLOAT, 'b': true}] AS mixed,
                               1.005 AS price, NULL::INTEGER AS none, '\\xFF'::BLOB AS bytes) TO 'odd.parquet'""")
    pl.DataFrame({"span": [90 * 10**9]}).cast(pl.Duration("ns")).write_parquet("duration.parquet")
    duckdb.sql("""COPY (FROM (VALUES (DATE '1900-01-01'), (DATE '0001-01-01')) AS days(day)) TO 'legacy.parquet'
                  (KV_METADATA {'org.apache.spark.version': '3.5.0', 'org.apache.spark.legacyDateTime': ''})""")
    duckdb.sql("COPY (SELECT * REPLACE (strftime(time, '%Y-%m-%d %H:%M:%S.%g') AS time) FROM t) TO 'duckdb.jsonl' (FORMAT json)")
    frame.with_columns(pl.col("time").dt.strftime("%Y-%m-%d %H:%M:%S%.3f")).write_ndjson("polars.jsonl")


def read(path):
    """Prints the number of rows that each peer reads, if they are the first of the table."""
    duckdb.sql("SET TimeZone = 'UTC'")
    table = duckdb.sql(TABLE)
    expected = pl.DataFrame(table)
    if path.endswith(".jsonl"):
        types = dict(zip(table.columns, map(str, table.types)))
        ducks = pl.DataFrame(duckdb.read_json(path, columns=types))
        texts = dict.fromkeys(["time", "clock"], pl.String) | {"tiny": pl.Int32, "price": pl.Float64}
        bears = pl.read_ndjson(path, schema=dict(expected.schema) | texts).with_columns(
            pl.col("time").str.to_datetime("%Y-%m-%d %H:%M:%S%.3f"), pl.col("clock").str.to_time("%H:%M:%S%.f"))
    else:
        ducks, bears = (frame.with_columns(pl.col("clock").str.to_time("%H:%M:%S%.f"))
                        for frame in (pl.DataFrame(duckdb.read_parquet(path)), pl.read_parquet(path)))
    for found in ducks, bears:
        print(found.height if found.cast(dict(expected.schema)).equals(expected.head(found.height)) else found)


if __name__ == "__main__":
    write() if sys.argv[1] == "write" else [read(path) for path in sys.argv[2:]]
