"""Measures GCC's CPU time at -O2 on three jobs, and the wall time of sluice-run, beside an empty program that includes range/v3/all.hpp."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parent.parent


def generate_wide_job() -> str:
    fields = ", ".join(f'field<"c{n}", {("int", "double", "std::string_view", "std::int64_t")[n % 4]}>' for n in range(100))
    stages = [stage for n in range(9) for stage in (
        f'filter<"c{4 * n}">([](int x) {{ return x > {n}; }})',
        f'derive<"d{n}", from<"c{4 * n + 1}">>([](double x) {{ return x * {n}; }})',
        f'rename_field<"c{4 * n + 2}", "r{n}">')] + ['sort_by<"c3">']
    return f"""#include <sluice/sluice.hpp>
using namespace sluice;
int main() {{ run(source("in", csv<{fields}>) | {" | ".join(stages)} | sink("out", csv<>)); }}
"""


def measure_build(*arguments: str | Path) -> tuple[float, float]:
    """Returns the CPU seconds and the peak MiB of one run of the compiler."""
    command: list[str | Path] = ["/usr/bin/time", "-f", "%U %S %M", "g++", "-std=c++23", "-O2", "-pthread",
                                 "-I", ROOT / "include", *arguments]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    user_seconds, system_seconds, kilobytes = map(float, output.split()[-3:])
    return user_seconds + system_seconds, kilobytes / 1024


def measure_wall_time(*command: str | Path, **environment: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
    return time.perf_counter() - start


def report_sluice_run(arguments: argparse.Namespace, empty: Path) -> None:
    """Each time includes running the job on one line."""
    with tempfile.TemporaryDirectory(dir=arguments.data.absolute()) as directory:
        work = Path(directory)
        subprocess.run(["cmake", "--install", arguments.build, "--prefix", work], check=True, capture_output=True)
        (work / "input").write_text("key,1\n")

        def run_job(edit_count: int) -> float:
            (work / "sum.cpp").write_text((ROOT / "examples/sum.cpp").read_text() + "\n" * edit_count)
            return measure_wall_time(work / "bin/sluice-run", work / "sum.cpp", work / "input", "-", SLUICE_CACHE=directory)

        for description, edit_counts in [("the first time", [0]), ("unchanged", [0] * arguments.repeats),
                                         ("after an edit", range(1, 1 + 3 * arguments.repeats))]:
            samples = [(measure_wall_time("g++", "-std=c++23", "-O2", empty, "-o", work / "empty"), run_job(count))
                       for count in edit_counts]
            baseline, seconds = map(median, zip(*samples, strict=True))
            print(f"| examples/sum.cpp | `sluice-run`, {description} | {seconds:.3f} | {baseline:.2f} | {seconds / baseline:.2f} | |",
                  flush=True)


def report(arguments: argparse.Namespace, _workloads: object) -> None:
    empty, wide, header, runtime, program = (
        arguments.data / name for name in ("empty.cpp", "wide.cpp", "precompiled.hpp", "runtime.o", "compiled"))
    empty.write_text("#include <range/v3/all.hpp>\nint main() {}\n")
    wide.write_text(generate_wide_job())
    header.write_text("#include <sluice/sluice.hpp>\n")
    measure_build("-c", ROOT / "include/sluice/runtime.cpp", "-o", runtime)
    measure_build("-DSLUICE_LINKS_RUNTIME", header, "-o", f"{header}.gch")
    linked = ["-DSLUICE_LINKS_RUNTIME", runtime]
    builds = [("examples/sum.cpp", "headers only", [ROOT / "examples/sum.cpp"]),
              ("examples/sum.cpp", "the runtime", [ROOT / "examples/sum.cpp", *linked]),
              ("examples/sum.cpp", "the runtime and a precompiled header",
               [ROOT / "examples/sum.cpp", *linked, "-include", header]),
              ("Five hash joins, a grouping and a sort", "the runtime", [ROOT / "benchmarks/five_joins.cpp", *linked]),
              ("100 fields, all written, and 30 stages", "the runtime", [wide, *linked])]

    print("| Program | Built with | Seconds | The empty one | Ratio | MiB |\n| --- | --- |" + " ---: |" * 4)
    for name, description, flags in builds:
        # The two alternate, since a shared machine's speed drifts. The minimum would favour the shorter one,
        # which more often runs while the machine is idle.
        samples = [(measure_build(empty, "-o", program)[0], *measure_build(*flags, "-o", program))
                   for _ in range(arguments.repeats)]
        baseline, seconds, memory = map(median, zip(*samples, strict=True))
        print(f"| {name} | {description} | {seconds:.1f} | {baseline:.2f} | {seconds / baseline:.1f} | {memory:.0f} |",
              flush=True)
    report_sluice_run(arguments, empty)
