"""Times Sluice beside hand-written loops, with Google Benchmark."""

import argparse
import json
import os
import subprocess
import sys
from statistics import median

WORKLOADS = ["sum", "stations", "time_delta", "word_count", "reviews"]


def report(arguments: argparse.Namespace, workloads: dict[str, object]) -> None:
    output = subprocess.run(
        [arguments.build / "benchmarks/loops", f"--benchmark_filter=^({'|'.join(workloads)})/", "--benchmark_format=json",
         f"--benchmark_repetitions={arguments.repeats}", "--benchmark_enable_random_interleaving"],
        env=os.environ | {"SLUICE_BENCHMARK_DATA": str(arguments.data)}, check=True, stdout=subprocess.PIPE).stdout
    seconds: dict[tuple[str, str, int], list[float]] = {}
    for run in json.loads(output)["benchmarks"]:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']}: {run['error_message']}")
        if run["run_type"] == "iteration":
            workload, variant, row_count, *_ = run["name"].split("/")
            seconds.setdefault((workload, variant, int(row_count)), []).append(run["real_time"] / 1000)

    print("| Workload | Sluice | Tuned loop | Sluice / tuned | Plain loop | range-v3 | Sluice / tuned on a hundredth of the rows |\n| --- |"
          + " ---: |" * 6)
    for name in workloads:
        small, large = sorted({row_count for workload, _, row_count in seconds if workload == name})
        sluice, tuned, plain, ranges = (median(seconds[name, variant, large]) for variant in ("sluice", "tuned", "plain", "ranges"))
        small_ratio = median(seconds[name, "sluice", small]) / median(seconds[name, "tuned", small])
        print(f"| {name} | {sluice:.3f} | {tuned:.3f} | {sluice / tuned:.2f} | {plain:.1f} | {ranges:.1f} | {small_ratio:.2f} |")
