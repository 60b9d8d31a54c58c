"""Checks that the TPC-H queries give exactly DuckDB's results, in at most twice the lines of their SQL."""

import argparse
import csv
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

from tpch.tables import COLUMNS, STATEMENTS, get_schema, read_queries


def check_equal(name: str, actual_path: Path, expected_path: Path, float_columns: list[bool]) -> None:
    """Fields must be the same text, but doubles may differ by 1e-9."""
    actual, expected = (list(csv.reader(path.read_text().splitlines(), delimiter="\t")) for path in (actual_path, expected_path))
    if len(actual) != len(expected) or not any(any(row) for row in expected):
        sys.exit(f"{name}: Sluice has {len(actual)} rows and DuckDB {len(expected)}, which must be equal and not empty")
    for actual_row, expected_row in zip(actual, expected, strict=True):
        for a, b, is_float in zip(actual_row, expected_row, float_columns, strict=True):
            if a != b and not (is_float and math.isclose(float(a), float(b), rel_tol=1e-9)):
                sys.exit(f"{name}: Sluice has {actual_row}, and DuckDB {expected_row}")


def check_queries(programs: Path, scale: str, directory: Path) -> None:
    tables, actual, expected = directory / "tables", directory / "sluice.out", directory / "peer.out"
    subprocess.run([programs / "tpch_generate", scale, tables, "1"], check=True)
    connection = duckdb.connect()
    for table in COLUMNS:
        connection.read_csv(f"{tables}/{table}.csv", columns=get_schema(table), header=True, auto_detect=False,
                            quotechar='"').create_view(table)
    bodies = read_queries("queries.cpp", r"auto (q\d+)\(database const& db\) \{\n(.*?)\n\}")
    for name, sql in STATEMENTS.items():
        subprocess.run([programs / "tpch", name, tables, "--replace", "--output", actual], check=True)
        connection.execute(f"COPY ({sql}) TO '{expected}' (DELIMITER '\t', HEADER false)")
        check_equal(name, actual, expected, [kind == "DOUBLE" for kind in connection.sql(sql).types])
        line_count, sql_line_count = len(bodies[name].splitlines()), len(sql.splitlines())
        if line_count > 2 * sql_line_count:
            sys.exit(f"{name} takes {line_count} lines, which is more than twice its {sql_line_count} of SQL")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, help="the directory of tpch and tpch_generate")
    parser.add_argument("scale", help="the scale factor")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        check_queries(arguments.programs, arguments.scale, Path(directory))


if __name__ == "__main__":
    main()
