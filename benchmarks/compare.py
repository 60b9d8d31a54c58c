"""Times Sluice's programs beside DuckDB, ClickHouse and Polars, and checks that their outputs agree."""

import argparse
import re
import statistics
from pathlib import Path

import polars as pl

import chart
import compile_time
import hand_written
import memory
import on_spark
import scaling
from clickhouse_dialect import add_clickhouse
from contenders import measure
from everyday import EVERYDAY
from features import FEATURES, SKEWED
from language import LANGUAGE
from logs import LOGS
from parquet_workloads import PARQUET
from sql_engine import get_engine
from tpch.workloads import TPCH
from workloads import WORKLOADS, Workload


def report_workloads(arguments, workloads):
    peers = [f"{name} {get_engine(name).version}" for name in ("DuckDB", "ClickHouse")] + [f"Polars {pl.__version__}"]
    print(f"| Workload | MB | Sluice | {' | '.join(peers)} | Fastest peer / Sluice |\n| --- |" + " ---: |" * 6)
    ratios = {}
    for name, workload in workloads.items():
        size, *seconds = measure(arguments, workload)
        ratios[name] = min(seconds[1:]) / seconds[0]
        print(f"| {name} | {size:.0f} | {' | '.join(f'{each:.3f}' for each in seconds)} | {ratios[name]:.1f} |", flush=True)
    mean = statistics.geometric_mean(ratios.values())
    print(f"| geometric mean | | | | | | {mean:.1f} |")
    if arguments.chart:
        chart.draw(ratios, mean, arguments.chart)


def report_features(arguments, features):
    print("| Feature | MB | Sluice | Fastest peer | Ratio | Ratio on a hundredth of the rows |\n| --- |" + " ---: |" * 5)
    small = argparse.Namespace(**vars(arguments) | {"scale": arguments.scale / 100, "repeats": 3})
    for name, feature in zip(features, map(add_clickhouse, features.values())):
        size, sluice, *peers = measure(arguments, feature)
        _, small_sluice, *small_peers = measure(small, feature)
        print(f"| {name} | {size:.0f} | {sluice:.3f} | {min(peers):.3f} | {min(peers) / sluice:.1f} "
              f"| {min(small_peers) / small_sluice:.1f} |", flush=True)


def report_parquet(arguments: argparse.Namespace, workloads: dict[str, Workload]) -> None:
    """The TPC-H queries on each writer's files share a row."""
    rows: dict[str, list[tuple[float, float]]] = {}
    for name, workload in workloads.items():
        _, sluice, *peers = measure(arguments, workload)
        rows.setdefault(re.sub(r"_q\d+$", "", name), []).append((sluice, min(peers)))
    print("| Workload | Sluice | Fastest peer | Ratio |\n| --- |" + " ---: |" * 3)
    for name, times in rows.items():
        sluice, peer = map(statistics.geometric_mean, zip(*times, strict=True))
        print(f"| {name} | {sluice:.3f} | {peer:.3f} | {peer / sluice:.1f} |")


def main():
    known = WORKLOADS | EVERYDAY | TPCH | PARQUET | FEATURES | LANGUAGE | LOGS | SKEWED
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", help=f"any of {', '.join(known)}")
    parser.add_argument("--build", type=Path, required=True, help="the CMake build directory")
    parser.add_argument("--plain-build", type=Path, help="the same without -march=native")
    parser.add_argument("--data", type=Path, required=True, help="a directory for generated data")
    parser.add_argument("--scale", type=float, default=1, help="a factor for the number of rows")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--chart", type=Path, help="an SVG file to draw the ratios in")
    parser.set_defaults(mode=(report_workloads, WORKLOADS))
    for flag, report, names, words in [("--features", report_features, FEATURES | LANGUAGE | LOGS, "Times every other feature."),
                                       ("--everyday", report_workloads, EVERYDAY, "Times everyday jobs."),
                                       ("--tpch", report_workloads, TPCH, "Times TPC-H, with --scale as its scale factor."),
                                       ("--loops", hand_written.report, hand_written.WORKLOADS, hand_written.__doc__),
                                       ("--parquet", report_parquet, PARQUET, "Times jobs on Parquet files."),
                                       ("--limited", memory.report, memory.LIMITED, memory.__doc__),
                                       ("--spark", on_spark.report, on_spark.QUERIES, on_spark.__doc__),
                                       ("--compile-time", compile_time.report, [], compile_time.__doc__),
                                       ("--scaling", scaling.report, WORKLOADS, scaling.__doc__)]:
        parser.add_argument(flag, action="store_const", dest="mode", const=(report, names), help=words)
    arguments = parser.parse_args()
    if unknown := set(arguments.workloads) - set(known):
        parser.error(f"no workload is called {', '.join(unknown)}")
    arguments.data.mkdir(parents=True, exist_ok=True)
    report, names = arguments.mode
    report(arguments, {name: known[name] for name in arguments.workloads or names})


if __name__ == "__main__":
    main()
