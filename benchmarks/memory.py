"""Runs workloads under a memory limit, beside an unlimited run and DuckDB with the same limit."""

import filecmp
import shutil
import subprocess
import sys
import tempfile
import time

from contenders import prepare, remove, run_duckdb
from sql_engine import QueryError

LIMIT_MIB = 128
LIMITED = ["time_delta", "sum_many", "q3", "q6", "q10", "join", "time_delta_skewed", "sum_sorted",
           "sum_prefixed"]


def run_measured(command, output, repeats):
    """The least time and the greatest peak of resident memory, in MiB."""
    runs = []
    for _ in range(repeats):
        remove(output)
        start = time.perf_counter()
        # A child of this process would start with its peak, so GNU time stands between them.
        done = subprocess.run(["/usr/bin/time", "-f", "%M", *command, output], check=True,
                              capture_output=True, text=True)
        runs.append((time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
    return min(seconds for seconds, _ in runs), max(peak for _, peak in runs)


def limited(command, folder):
    return [*command, "--memory", f"{LIMIT_MIB}M", "--temp", folder]


def run_limited(command, folder, repeats):
    """Also checks that the output is that of an unlimited run at another thread count."""
    free, bounded = folder / "free.out", folder / "limited.out"
    seconds, peak = run_measured(limited(command, folder), bounded, repeats)
    run_measured([*command, "--threads", "3"], free, 1)
    if not filecmp.cmp(free, bounded, shallow=False):
        sys.exit(f"{free} and {bounded} differ")
    return seconds, peak


def run_tenfold(command, inputs, folder):
    """Reads the first input ten times over, as a directory of copies. A source would read links to it only once."""
    with tempfile.TemporaryDirectory(dir=folder) as copies:
        for number in range(10):
            shutil.copyfile(inputs[0], f"{copies}/{number}")
        larger = [copies if word == inputs[0] else word for word in command]
        measured = run_measured(limited(larger, folder), folder / "limited.out", 1)
    (folder / "limited.out").unlink()
    return measured


def time_duckdb(query, output):
    """Doubles the limit until DuckDB finishes."""
    for limit in (LIMIT_MIB << doublings for doublings in range(8)):
        remove(output)
        try:
            return query({"memory_limit": f"{limit}MiB", "temp_directory": str(output.parent / "spill")}), limit
        except QueryError as error:
            if "Out of Memory" not in str(error):
                raise
    sys.exit("DuckDB did not finish")


def report(arguments, workloads):
    print(f"| Workload | Unlimited | At {LIMIT_MIB} MiB | Ratio | Peak MiB | DuckDB (its limit, MiB) "
          "| Ten times the input | Peak MiB |\n| --- |" + " ---: |" * 7)
    output = arguments.data / "peer.out"
    for name, workload in workloads.items():
        command, inputs = prepare(arguments, workload)
        free, _ = run_measured(command, output, arguments.repeats)
        bounded, peak = run_limited(command, arguments.data, arguments.repeats)
        duck, limit = time_duckdb(lambda config: run_duckdb(workload, inputs, output, config), output)
        tenfold, tenfold_peak = run_tenfold(command, inputs, arguments.data)
        print(f"| {name} | {free:.2f} | {bounded:.2f} | {bounded / free:.1f} | {peak:.0f} "
              f"| {duck:.2f} ({limit}) | {tenfold:.1f} | {tenfold_peak:.0f} |", flush=True)
