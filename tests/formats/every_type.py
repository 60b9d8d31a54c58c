"""Checks a directory that parquet_peers_test.cpp has written: every_type.py spark|duckdb|polars DIRECTORY"""

import sys
from datetime import date, datetime
from decimal import Decimal

# The value of each column in the partitions "high" and "". In the null partition, all are null.
EXPECTED = {
    "flag": (True, False),
    "i8": (127, -128),
    "i16": (2**15 - 1, -2**15),
    "i32": (2**31 - 1, -2**31),
    "i64": (2**63 - 1, -2**63),
    "u8": (255, 0),
    "u16": (2**16 - 1, 0),
    "u32": (2**32 - 1, 0),
    "u64": (2**64 - 1, 0),
    "f32": (0.5, float("-inf")),
    "f64": (0.1, -1e300),
    "price": (Decimal("92233720368547758.07"), Decimal("-0.01")),
    "total": (Decimal("9" * 35 + ".999"), Decimal("-" + "9" * 35 + ".999")),
    "day": (date(9999, 12, 31), date(1, 1, 1)),
    "seconds": (datetime(2024, 2, 29, 1, 2, 3), datetime(1969, 12, 31, 23, 59, 59)),
    "millis": (datetime(2024, 2, 29, 1, 2, 3, 4000), datetime(1969, 12, 31, 23, 59, 59, 999000)),
    "micros": (datetime(2024, 2, 29, 1, 2, 3, 4), datetime(1969, 12, 31, 23, 59, 59, 999999)),
    "nanos": (datetime(2024, 2, 29, 1, 2, 3, 4), datetime(1969, 12, 31, 23, 59, 59, 999999)),
    "clock": ("23:59:59.999999999", "00:00:00"),
    "span": (90, -90),
    "word": ("語", ""),
    "json": ("[1]", "{}"),
    "key": ("high", "__SLUICE_EMPTY__"),
}


def read_with_spark(directory):
    """It also writes spark.parquet, so that one session serves both directions."""
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
    spark.sql("SELECT TIMESTAMP '2024-02-29 01:02:03.000004' AS time, array(1, NULL) AS list").write.parquet("spark.parquet")
    table = spark.read.parquet(directory)
    assert table.where("u32 > 5 AND price > 0 AND word > 'a' AND nanos > '2024-01-01'").count() == 1
    return [row.asDict() for row in table.collect()]


def read_with_duckdb(directory):
    import duckdb
    import polars as pl

    return pl.DataFrame(duckdb.read_parquet(f"{directory}/*/*", hive_partitioning=True)).to_dicts()


def read_with_polars(directory):
    import polars as pl

    return pl.read_parquet(f"{directory}/*/*", hive_partitioning=True).to_dicts()


if __name__ == "__main__":
    readers = {"spark": read_with_spark, "duckdb": read_with_duckdb, "polars": read_with_polars}
    rows = sorted(readers[sys.argv[1]](sys.argv[2]), key=lambda row: [True, False, None].index(row["flag"]))
    assert list(rows[0]) == list(EXPECTED), list(rows[0])
    for name, expected in EXPECTED.items():
        actual = [row[name].replace(tzinfo=None) if isinstance(row[name], datetime) else row[name] for row in rows]
        assert actual == [*expected, None], (name, actual)
