"""Makes a workload's input, and runs it with each contender."""

import argparse
import contextlib
import math
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import polars as pl

from logs import LINE_FORMS
from sql_engine import get_engine
from tpch.tables import COLUMNS, get_schema
from workloads import DATA_ROWS, Workload

SMALL_FILES = 10_000


def remove(path):
    if path.is_dir():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def best_time(job, output, repeats):
    """The least time of several runs, each of which writes a new file. They run back to back,
    because a virtual machine may take idle memory back, and is then slow to hand it out again.
    A job that times itself returns its seconds."""
    times = []
    for _ in range(repeats):
        remove(output)
        start = time.perf_counter()
        result = job()
        times.append(result if isinstance(result, float) else time.perf_counter() - start)
    return min(times)


def write_parquet(table: duckdb.DuckDBPyRelation, form: str, path: Path) -> None:
    if form == "polars.parquet":
        pl.DataFrame(table).write_parquet(path)
    else:
        table.write_parquet(str(path))


def convert(plain, form, path):
    if form.endswith(".parquet") and plain.is_dir():
        path.mkdir()
        for table in COLUMNS:
            rows = duckdb.read_csv(str(plain / f"{table}.csv"), header=True, columns=get_schema(table))
            write_parquet(rows, form, path / f"{table}.parquet")
    elif form.endswith(".parquet"):
        write_parquet(duckdb.read_csv(str(plain)), form, path)
    elif form == "files":
        header, *lines = plain.read_bytes().splitlines(keepends=True)
        path.mkdir()
        for number in range(min(SMALL_FILES, len(lines) // 100)):
            (path / f"{number}.csv").write_bytes(
                b"".join([header, *lines[number::min(SMALL_FILES, len(lines) // 100)]]))
    elif form in LINE_FORMS:
        duckdb.read_csv(str(plain)).query("t", f"COPY (SELECT {LINE_FORMS[form]} FROM t) TO '{path}' (HEADER false, QUOTE '')")
    elif form in ("gz", "zst"):
        with path.open("wb") as packed:
            subprocess.run([{"gz": "gzip", "zst": "zstd"}[form], "-c", plain], stdout=packed, check=True)
    else:
        duckdb.read_csv(str(plain)).query("t", f"COPY t TO '{path}' (FORMAT {form.removesuffix('l')})")


def make_tpch_tables(arguments: argparse.Namespace) -> Path:
    tables = arguments.data / f"tpch-{arguments.scale}-{arguments.seed}"
    if not tables.exists():
        unfinished = Path(f"{tables}.part")
        subprocess.run([arguments.build / "benchmarks/tpch/tpch_generate", str(arguments.scale), unfinished,
                        str(arguments.seed)], check=True)
        unfinished.rename(tables)
    return tables


def make_dataset(arguments: argparse.Namespace, name: str) -> Path:
    rows = max(1, round(DATA_ROWS[name] * arguments.scale))
    path = arguments.data / f"{name}-{rows}-{arguments.seed}.txt"
    if not path.exists():
        subprocess.run([arguments.build / "benchmarks/generate", name, str(rows), path,
                        str(arguments.seed)], check=True)
    return path


def make_data(arguments, name, form=None):
    path = make_tpch_tables(arguments) if name == "tpch" else make_dataset(arguments, name)
    if form in (None, "pipe"):
        return path
    if not (other := path.with_name(f"{path.name.removesuffix('.txt')}.{form}")).exists():
        convert(path, form, other)
    return other


def prepare(arguments, workload):
    """Sluice's command, without its output, and the input files."""
    inputs = [make_data(arguments, name, workload.form) for name in workload.data]
    program, *flags = workload.command
    if workload.is_trapped:
        flags += ["--replace", "--trap", arguments.data / "trap.out"]
    return [arguments.build / program, *flags, *(["-"] if workload.form == "pipe" else inputs)], inputs


@contextlib.contextmanager
def opened(workload, inputs):
    """The inputs as a peer names them."""
    if workload.form == "pipe":
        with subprocess.Popen(["cat", *inputs], stdout=subprocess.PIPE) as cat:
            yield [Path(f"/proc/{os.getpid()}/fd/{cat.stdout.fileno()}")]
    else:
        yield [path / "*" if workload.form == "files" else path for path in inputs]


def run_sluice(workload, command, inputs, output):
    with opened(workload, inputs) as paths, open(paths[0] if workload.form == "pipe" else "/dev/null") as given:
        done = subprocess.run([*command, f"{output}{'/' if workload.partition else ''}"], stdin=given,
                              stderr=subprocess.PIPE, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)


def run_sql(engine: str, workload: Workload, inputs: list[Path], output: Path, statements: list[str | None],
            config: dict[str, str] | None = None) -> float:
    with opened(workload, inputs) as paths:
        named_paths = {f"in{i}": path.absolute() for i, path in enumerate(paths)} | {"out": output.absolute()}
        return get_engine(engine).run_sql(";".join(filter(None, statements)), named_paths, config)


def run_duckdb(workload, inputs, output, config=None):
    options = f"DELIMITER '{workload.separator}', HEADER {workload.header}"
    if workload.partition:
        options += f", PARTITION_BY {workload.partition}"
    if workload.suffix == ".jsonl":
        options = "FORMAT json"
    if workload.suffix == ".parquet":
        options = "FORMAT parquet, COMPRESSION snappy"
    return run_sql("DuckDB", workload, inputs, output, [workload.sql_before, f"COPY ({workload.sql}) TO $out ({options})"], config)


def run_clickhouse(workload: Workload, inputs: list[Path], output: Path) -> float:
    file_format = "Parquet" if workload.suffix == ".parquet" else "CSVWithNames" if workload.header else "TabSeparatedRaw"
    return run_sql("ClickHouse", workload, inputs, output, [
        "SET format_tsv_null_representation = '', input_format_csv_trim_whitespaces = 0, join_use_nulls = 1",
        "SET output_format_parquet_compression_method = 'snappy'" if file_format == "Parquet" else None, workload.clickhouse_before,
        f"INSERT INTO FUNCTION file($out, {file_format}) {workload.clickhouse}"])


def run_polars(workload, inputs, output, engine):
    options = {
        "separator": workload.separator, "include_header": workload.header, "datetime_format": workload.time_format,
        "compression": {".gz": "gzip", ".zst": "zstd"}.get(workload.suffix, "uncompressed")}
    if workload.partition:
        output = pl.PartitionBy(output, key=workload.partition, include_key=False)
    with opened(workload, inputs) as paths:
        query = workload.polars(*paths)
        if workload.suffix == ".jsonl":
            query.sink_ndjson(output, engine=engine)
        elif workload.suffix == ".parquet":
            query.sink_parquet(output, engine=engine, compression="snappy")
        elif engine == "streaming" or workload.partition:
            query.sink_csv(output, engine=engine, **options)
        else:
            query.collect(engine=engine).write_csv(output, **options)


def read_result(workload, path):
    if workload.suffix == ".jsonl":
        return pl.DataFrame({"line": path.read_text().splitlines()})
    if workload.suffix == ".parquet":
        return duckdb.read_parquet(str(path))
    files = f"{path}/*/*" if workload.partition else path
    return duckdb.sql(f"""FROM read_csv('{files}', delim='{workload.separator}', header={workload.header},
                                        quote='"', escape='"', all_varchar=true)""")


def check_equal(workload, ours, theirs):
    """Fields must be the same text, except in floating-point columns, which may differ by the tolerance."""
    left, right = (pl.DataFrame(read_result(workload, path)) for path in (ours, theirs))
    same = left.shape == right.shape and left.height > 0
    float_columns = workload.float_columns
    if float_columns is None:
        float_columns = [i for i, column in enumerate(left) if column.str.contains(r"^-?\d+\.\d+$").any()]
    if same and not workload.is_ordered:
        exact = [i for i in range(left.width) if i not in float_columns]
        left, right = left.sort(pl.nth(exact)), right.sort(pl.nth(exact))
    for index in range(left.width if same else 0):
        a, b = left.to_series(index), right.to_series(index)
        if index in float_columns:
            a, b = (column.cast(pl.Float64).fill_nan(None) for column in (a, b))
            same &= a.is_null().equals(b.is_null()) and ((a - b).abs() <= workload.tolerance * b.abs() + 1e-14).all()
        else:
            same &= a.equals(b)
    if not same:
        sys.exit(f"{ours} and {theirs} differ")


def measure(arguments, workload):
    """The input's megabytes, and the seconds of Sluice, DuckDB, ClickHouse and Polars. A peer with no query takes infinity."""
    command, inputs = prepare(arguments, workload)
    ours, theirs = (arguments.data / f"{name}.out{workload.suffix}" for name in ("sluice", "peer"))

    def time_peer(job):
        seconds = best_time(job, theirs, arguments.repeats)
        check_equal(workload, ours, theirs)
        return seconds

    sluice = best_time(lambda: run_sluice(workload, command, inputs, ours), ours, arguments.repeats)
    duck = time_peer(lambda: run_duckdb(workload, inputs, theirs))
    click = time_peer(lambda: run_clickhouse(workload, inputs, theirs)) if workload.clickhouse else math.inf
    polars = min(time_peer(lambda: run_polars(workload, inputs, theirs, engine))
                 for engine in ("streaming", "in-memory"))
    size = sum(file.stat().st_size for path in inputs for file in (path.iterdir() if path.is_dir() else [path]))
    return size / 1e6, sluice, duck, click, polars
