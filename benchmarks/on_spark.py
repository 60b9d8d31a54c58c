"""Times jobs on a standalone Spark cluster of two executors, with speculation on: with Sluice, and in Spark SQL."""

import argparse
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tpch.tables import COLUMNS, STATEMENTS, get_schema

if TYPE_CHECKING:
    from workloads import Workload


@dataclass
class Query:
    sql: str
    schema: str | None = None  # Of the table t. Without one, the input is a directory of the TPC-H tables.


QUERIES = {
    "sum_many": Query("SELECT key, count(*), sum(data) FROM t GROUP BY key ORDER BY key", "key STRING, data BIGINT"),
    "time_delta": Query("""
        SELECT key, time, coalesce(unix_millis(time) - unix_millis(lag(time) OVER (PARTITION BY key ORDER BY time)), 0) AS delta
        FROM t ORDER BY key, time, delta DESC""", "key STRING, time TIMESTAMP"),
} | {f"tpch_{name}": Query(STATEMENTS[name]) for name in ("q3", "q9", "q18")}
TIME_FORMAT = "yyyy/MM/dd HH:mm:ss.SSS"
# Neither side starts its clock until both executors are there.
SETTINGS = ["ui.enabled=false", "log.level=ERROR", "executor.cores=1", "cores.max=2", "speculation=true",
            "scheduler.minRegisteredResourcesRatio=1", "sql.session.timeZone=UTC"]


def submit_job(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    """Runs spark-submit on the cluster that scripts/with-spark has started."""
    done = subprocess.run([Path(os.environ["SPARK_HOME"]) / "bin/spark-submit", "--master", os.environ["SLUICE_SPARK_MASTER"],
                           *(f"--conf=spark.{setting}" for setting in SETTINGS), *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    return done


def compute_checksum(directory: Path) -> bytes:
    return subprocess.check_output("cat part-* | cksum", shell=True, cwd=directory)


def report(arguments: argparse.Namespace, workloads: dict[str, "Workload"]) -> None:
    from contenders import prepare, remove

    print("| Workload | Sluice on Spark | Spark SQL | Ratio |\n| --- |" + " ---: |" * 3)
    local, ours, theirs = (arguments.data.absolute() / f"{name}.out" for name in ("local", "sluice", "peer"))
    for name, workload in workloads.items():
        command, inputs = prepare(arguments, workload)
        remove(local)
        subprocess.run([*command, f"{local}/"], check=True)
        times = []
        for _ in range(arguments.repeats):
            remove(ours)
            remove(theirs)
            stats = submit_job(arguments.build / "spark/sluice-spark.jar", *command, "--stats", f"{ours}/").stderr
            times.append((int(re.findall(r"spilled, (\d+) ms", stats)[0]) / 1000,
                          float(submit_job(__file__, name, inputs[0].absolute(), theirs).stdout.split()[-1])))
            for output in (ours, theirs):
                if compute_checksum(output) != compute_checksum(local):
                    sys.exit(f"{output} and {local} differ")
        sluice, sql = map(min, zip(*times, strict=True))
        print(f"| {name} | {sluice:.1f} | {sql:.1f} | {sql / sluice:.1f} |", flush=True)


def run_in_sql(name: str, source: str, sink: str) -> None:
    from pyspark.sql import SparkSession  # type: ignore[import-not-found]

    spark = SparkSession.builder.getOrCreate()
    spark.range(10).selectExpr("sum(id)").collect()  # Starting the SQL engine is start-up too.
    query = QUERIES[name]
    start = time.perf_counter()
    if query.schema:
        spark.read.csv(source, query.schema, timestampFormat=TIME_FORMAT).createTempView("t")
    else:
        for table in (table for table in COLUMNS if re.search(rf"\b{table}\b", query.sql)):
            schema = ", ".join(f"{column} {kind.replace('VARCHAR', 'STRING')}" for column, kind in get_schema(table).items())
            spark.read.csv(f"{source}/{table}.csv", schema, header=True).createTempView(table)
    spark.sql(query.sql).write.csv(sink, sep="\t", timestampFormat=TIME_FORMAT)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    run_in_sql(*sys.argv[1:])
