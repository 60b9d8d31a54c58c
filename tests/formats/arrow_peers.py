"""Sends DuckDB's and Polars' rows through Sluice and back, as Arrow streams: arrow_peers.py MODULE"""

import ctypes
import sys

import duckdb
import polars as pl

CAPSULE_NAME = b"arrow_array_stream"
module = ctypes.CDLL(sys.argv[1])
module.filter_batches.argtypes = [ctypes.c_void_p, ctypes.c_void_p]
get_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(("PyCapsule_GetPointer", ctypes.pythonapi))
make_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)(
    ("PyCapsule_New", ctypes.pythonapi))


class Filtered:
    """The rows of `table` as Sluice filters them."""

    def __init__(self, table):
        self.table = table
        self.streams = []

    def __arrow_c_stream__(self, requested_schema=None):
        self.streams.append((ctypes.c_void_p * 5)())
        capsule = self.table.__arrow_c_stream__()
        assert module.filter_batches(get_pointer(capsule, CAPSULE_NAME), self.streams[-1]) == 0
        return make_capsule(self.streams[-1], CAPSULE_NAME, None)


table = duckdb.connect().sql("""
    SELECT (n % 5 - 2)::SMALLINT AS i, nullif(n % 3, 2) = 0 AS b, (18446744073709551615 - n)::UBIGINT AS u, (n / 4)::FLOAT AS f,
           (nullif(n % 7, 0) * -1.25)::DECIMAL(9, 2) AS d, (1e30::HUGEINT * n)::DECIMAL(38, 1) AS w, DATE '1960-01-01' + n::INTEGER AS day,
           TIMESTAMP '1969-12-31 23:59:58.000001' + INTERVAL (n) SECOND AS t, TIME '01:02:03.5' AS clock,
           nullif(repeat('é', n % 11), 'é') AS s, ['x', 'y'][1 + n % 2]::ENUM('x', 'y') AS label
    FROM range(5000) AS numbers(n)""")
frame = pl.DataFrame(table)
# Polars gives string views, and a slice has offsets.
for source, rows in ((table, frame), (frame[13:], frame[13:])):
    expected = rows.filter(pl.col("i") != 0)
    actual = pl.DataFrame(Filtered(source)).with_columns(pl.col("t").dt.replace_time_zone(None))
    assert actual.height > 3000 and actual.rows() == expected.rows()

filtered = Filtered(frame)
query = "SELECT count(*), sum(d), max(w), min(day), count(b), max(s), min(clock)::VARCHAR, sum(epoch_us(t)) FROM"
assert duckdb.sql(f"{query} filtered").fetchall() == table.query("t0", f"{query} t0 WHERE i <> 0").fetchall()
