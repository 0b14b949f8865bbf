"""Times whole processes, offstage's and its peers' in turn. Run by scripts/bench, in a folder of its own."""

import argparse
import csv
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

import chart
import inputs
from works import WORKS, Work

OURS = "offstage"
# Past this many levels on average, the two programs did not draw the same picture, and their times say nothing.
MOST_MEAN_ERROR = 2.5
MIN_CORRELATION = 0.95


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    megabytes: float


def folder_of(program: str) -> Path:
    return Path("out", program)


def run_once(program: str, command: str) -> Cost:
    shutil.rmtree(folder_of(program), ignore_errors=True)
    folder_of(program).mkdir(parents=True)
    with tempfile.NamedTemporaryFile("r") as usage:
        environment = {**os.environ, "OUT": str(folder_of(program))}
        # A child of this process would count this process's memory as its own.
        words = ["time", "--quiet", "--format=%M", f"--output={usage.name}", "sh", "-c", command]
        start = time.perf_counter()
        done = subprocess.run(words, env=environment, capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            sys.exit(f"{command}: exit status {done.returncode}\n{done.stderr}")
        return Cost(seconds * 1000, int(usage.read()) / 1024)


def measure(work: Work) -> dict[str, Cost]:
    commands = {OURS: work.command, **work.peers}
    run_once(OURS, work.command)
    rounds = [{name: run_once(name, line) for name, line in commands.items()} for _ in range(work.rounds)]
    return {
        name: Cost(
            statistics.median(costs[name].milliseconds for costs in rounds),
            max(costs[name].megabytes for costs in rounds),
        )
        for name in commands
    }


def size_ratio(work: Work, peer: str) -> str:
    """Our file's size over the peer's, once the two are seen to hold the same picture."""
    if work.proof is not None:
        measure(work.proof)
        size_ratio(work.proof, peer)
    if work.sample is None:
        return ""
    ours, theirs = folder_of(OURS) / work.sample, folder_of(peer) / work.sample
    one, other = (Image.open(file).convert("RGB") for file in (ours, theirs))
    if work.is_small_text:
        likeness = statistics.correlation(*(list(each.convert("L").reduce(8).tobytes()) for each in (one, other)))
        if likeness < MIN_CORRELATION:
            sys.exit(f"{ours} and {theirs} correlate by only {likeness:.2f}")
    elif (error := statistics.mean(ImageStat.Stat(ImageChops.difference(one, other)).mean)) > MOST_MEAN_ERROR:
        sys.exit(f"{ours} and {theirs} differ by {error:.1f} levels on average")
    return f"{ours.stat().st_size / theirs.stat().st_size:.2f}"


def result_of(name: str) -> dict[str, str]:
    work = WORKS[name]
    costs = measure(work)
    peer = min(work.peers, key=lambda program: costs[program].milliseconds)
    return {
        "work": name,
        "ms": f"{costs[OURS].milliseconds:.0f}",
        "mb": f"{costs[OURS].megabytes:.0f}",
        "peer": peer,
        "peer_ms": f"{costs[peer].milliseconds:.0f}",
        "speed": f"{costs[peer].milliseconds / costs[OURS].milliseconds:.2f}",
        "size": size_ratio(work, peer),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("works", nargs="*", metavar="WORK", help=f"of {', '.join(WORKS)}; all by default")
    names = parser.parse_args().works or list(WORKS)
    for name in names:
        if name not in WORKS:
            parser.error(f"there is no work {name}")

    inputs.write_all()
    table = csv.DictWriter(sys.stdout, ["work", "ms", "mb", "peer", "peer_ms", "speed", "size"], lineterminator="\n")
    table.writeheader()
    results = []
    for name in names:
        results.append(result_of(name))
        table.writerow(results[-1])
        sys.stdout.flush()
    chart.draw(results, Path("chart.png"))


if __name__ == "__main__":
    main()
