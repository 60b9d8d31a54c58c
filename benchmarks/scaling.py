"""Times workloads on one thread, in a build for any x86-64, and on ten rows, and finds their serial share."""

import argparse
import re
import resource
import subprocess

from contenders import best_time, prepare, remove


def serial_share(command, output):
    """The processor time of work that one thread does at a time, over that of the whole process."""
    remove(output)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    stats = subprocess.run([*command, "--stats", output], check=True, capture_output=True, text=True).stderr
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    whole = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return int(re.search(r"(\d+) us of serial work", stats)[1]) / 1e6 / whole


def report(arguments, workloads):
    output = arguments.data / "sluice.out"

    def seconds(workload, *flags, **changes):
        command, _ = prepare(argparse.Namespace(**vars(arguments) | changes), workload)
        return best_time(lambda: subprocess.run([*command, *flags, output], check=True), output, 1)

    print("| Workload | Two threads | One thread / two | Plain -O2 / native | Serial share, % |\n| --- |" + " ---: |" * 4)
    for name, workload in workloads.items():
        rounds = [(seconds(workload, "--threads=2"), seconds(workload, "--threads=1"),
                   seconds(workload, "--threads=2", build=arguments.plain_build)) for _ in range(arguments.repeats)]
        two, one, plain = map(min, zip(*rounds))
        share = serial_share(prepare(arguments, workload)[0], output)
        print(f"| {name} | {two:.3f} | {one / two:.2f} | {plain / two:.2f} | {100 * share:.1f} |", flush=True)
    if "sum" in workloads:
        print(f"| sum on ten rows | {min(seconds(workloads['sum'], scale=1 / 4e6) for _ in range(50)):.3f} | | | |")
