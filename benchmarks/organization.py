"""Compares a tree of 2,000 nodes with one of 200, and prints the table in docs/benchmarks.md.

Exits with 1 if the larger takes more than 12 times the time or the memory.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from harness import PREVIEW, TRIPTYCH, project, run

from triptych import export

SIZES = (200, 2_000)
MOST = 12
CHILDREN = 5  # 2,000 nodes then fill five levels, which every cloud allows
ROOTS = {"aws": "r-ab12", "gcp": "organizations/123456789012", "azure": "mg-root"}


def tree(size):
    nodes = [{"id": ROOTS, "children": []}]
    for number in range(size):
        nodes.append({"id": f"unit-{number}", "name": f"Unit {number}", "children": []})
        nodes[number // CHILDREN]["children"].append(nodes[-1])
    return nodes[0]


def command(folder, *arguments):
    """CPU seconds of all its processes, and the peak MiB of the largest."""
    timing = run(folder, *arguments)
    return timing.cpu, timing.mib


def without_startup(folder):
    """`export` in a process that has imported everything, so that no fixed cost flatters the ratio."""

    def once():
        shutil.rmtree(folder / "out", ignore_errors=True)
        started = time.process_time()
        export(folder / "stacks/bench.yaml", folder / "out")
        return time.process_time() - started

    once()
    # The same number of nodes in all, so that the small tree pays its share of garbage collection.
    seconds = statistics.mean(once() for _ in range(max(SIZES) // int(folder.name)))
    tracemalloc.start()
    once()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cloud", choices=ROOTS, default="azure")
    options = parser.parse_args()
    rows = {
        "`triptych check`": lambda folder: command(folder, TRIPTYCH, "check", "bench"),
        "`triptych export`": lambda folder: command(folder, TRIPTYCH, "export", "bench", "-o", "out"),
        "`pulumi preview`": lambda folder: command(folder, *PREVIEW),
        "`export()` without start-up": without_startup,
    }
    print(f"| | Seconds, {SIZES[0]} | {SIZES[1]:,} | Ratio | MiB, {SIZES[0]} | {SIZES[1]:,} | Ratio |")
    print(f"|---|{'--:|' * 6}")
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TRIPTYCH_SANDBOX_HOME"] = f"{scratch}/sandbox"
        program, config = "import triptych\ntriptych.program()", {"include": "bench.yaml"}
        folders = [
            project(
                Path(scratch, str(size)),
                program,
                config,
                {"cloud": options.cloud, "organization": tree(size)},
            )
            for size in SIZES
        ]
        for name, measure in rows.items():
            small, large = (min(measure(folder) for _ in range(options.runs)) for folder in folders)
            cells = [(few, many, many / few) for few, many in zip(small, large, strict=True)]
            ratios += [ratio for *_, ratio in cells]
            print(f"| {name} | " + " | ".join(f"{a:.2f} | {b:.2f} | {r:.1f}" for a, b, r in cells) + " |")
    sys.exit(max(ratios) > MOST)


if __name__ == "__main__":
    main()
