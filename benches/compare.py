"""Times statscript beside its peers, as whole processes, and checks that the answers agree."""

import argparse
import csv
import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from workloads import WORKLOADS, Workload

HERE = Path(__file__).resolve().parent
TARGET = HERE.parent / "target"
# These pin OpenBLAS to an old kernel on some machines, which would slow the peers.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}


@dataclass
class Contender:
    name: str
    command: list[str]
    folder: Path

    def output(self, *more: str, prefix: tuple[str, ...] = ()) -> subprocess.CompletedProcess[str]:
        command = [*prefix, *self.command, *more]
        return subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, capture_output=True, text=True, check=True)

    def seconds(self) -> float:
        start = time.perf_counter()
        self.output()
        return time.perf_counter() - start

    def megabytes(self) -> float:
        """Measured by GNU time, because a child of this process would inherit its peak."""
        return int(self.output(prefix=("time", "-f", "%M")).stderr.split()[-1]) / 1024


def peer(spec: str, workload: Workload, folder: Path) -> Contender | None:
    file, *arguments = spec.split()
    path = str(HERE / "peers" / file)
    name, command = {
        ".py": ("polars + numpy", [sys.executable, path, *arguments, workload.file]),
        ".R": ("data.table + fixest", ["Rscript", path, *arguments, workload.file]),
        ".sps": ("PSPP", ["pspp", "-O", "format=csv", path]),
    }[Path(file).suffix]
    return Contender(name, command, folder) if shutil.which(command[0]) else None


def numbers_of(contender: Contender) -> list[float]:
    text = contender.output().stdout
    if contender.name == "PSPP":
        return [float(row[1]) for row in csv.reader(text.splitlines()) if row[:1] in (["(Constant)"], ["x1"], ["x2"])]
    return [float(word) for word in text.split()]


def prepare(workload: Workload, folder: Path, scale: float) -> None:
    path = folder / workload.file
    if not path.exists():
        data = workload.make(scale)
        if path.suffix == ".parquet":
            data.write_parquet(path)
        else:
            data.write_csv(path)


def measure(workload: Workload, binary: Path, folder: Path, runs: int) -> bool:
    """Prints the workload's row against each peer, and says whether the answers agreed."""
    ours = Contender("statscript", [str(binary), "-e", f'load "{workload.file}"\n{workload.script}'], folder)
    answer = workload.answer(json.loads(ours.output("--format", "json").stdout.splitlines()[-1]))
    all_agree = True
    for spec in workload.peers:
        other = peer(spec, workload, folder)
        if other is None:
            print(f"| {workload.name} | {spec} is not installed | | | | | | |")
            continue
        theirs = numbers_of(other)
        close = (math.isclose(a, b, rel_tol=workload.tolerance, abs_tol=1e-10) for a, b in zip(answer, theirs))
        agree = len(answer) == len(theirs) and all(close)
        # Alternating the two spreads any change in the machine's load over both.
        times = [(ours.seconds(), other.seconds()) for _ in range(runs * (10 if workload.name == "start" else 1))]
        our_time, their_time = (statistics.median(side) for side in zip(*times))
        print(
            f"| {workload.name} | {other.name} | {our_time * 1000:.1f} | {their_time * 1000:.1f} "
            f"| {their_time / our_time:.1f}× | {ours.megabytes():.0f} | {other.megabytes():.0f} "
            f"| {'yes' if agree else 'NO'} |",
            flush=True,
        )
        all_agree &= agree
    return all_agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the workloads to run (default: all)")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of rows")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--binary", type=Path, help="a program to time in place of a fresh release build")
    arguments = parser.parse_args()
    if arguments.binary is None:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=HERE.parent, check=True)
    binary = (arguments.binary or TARGET / "release" / "statscript").resolve()
    folder = TARGET / "bench-data" / f"{arguments.scale:g}"
    folder.mkdir(parents=True, exist_ok=True)
    print("| Workload | Peer | Ours (ms) | Peer (ms) | Ratio | Ours (MB) | Peer (MB) | Agree |")
    print("|:--|:--|--:|--:|--:|--:|--:|:--|")
    agreed = []
    for workload in WORKLOADS:
        if not arguments.names or workload.name in arguments.names:
            prepare(workload, folder, arguments.scale)
            agreed.append(measure(workload, binary, folder, arguments.runs))
    sys.exit(not all(agreed))


if __name__ == "__main__":
    main()
