"""Runs and times commands in the current folder."""
import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Dict, NamedTuple, Optional


class Timing(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float  # never under this script's own, about 15, which a child inherits


def run(command: str, output: str = "stdout.txt") -> Timing:
    """Runs a command, which must succeed."""
    with open(output, "wb") as out, open("stderr.txt", "wb") as errors:
        began = time.perf_counter()
        child = subprocess.Popen(shlex.split(command), stdin=subprocess.DEVNULL, stdout=out, stderr=errors)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
    if child.returncode:
        sys.exit(f"{command} failed:\n{Path('stderr.txt').read_text(errors='replace')[-2000:]}")
    return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


class Stopwatch:
    """Keeps the fastest of several rounds of each step, and prints it as a row of a Markdown table."""

    def __init__(self, rounds: int):
        self.rounds = rounds
        self.best: Dict[str, Timing] = {}
        print("| Step | Seconds | CPU seconds | Peak MiB |\n|---|--:|--:|--:|")

    def time(self, name: str, command: str, writes: Optional[str] = None, start_from: Optional[str] = None) -> None:
        """Each round finds the database `writes` absent, or a fresh copy of `start_from`."""
        timings = []
        for _ in range(self.rounds):
            shutil.rmtree("out", ignore_errors=True)
            if start_from:
                shutil.copy(start_from, writes)
            elif writes:
                Path(writes).unlink(missing_ok=True)
            os.sync()  # or the step would pay for flushing what came before it
            timings.append(run(command))
        best = self.best[name] = min(timings)
        print(f"| {name} | {best.seconds:.3f} | {best.cpu_seconds:.3f} | {best.peak_mib:.0f} |", flush=True)

    def seconds(self, *names: str) -> Optional[float]:
        """The sum of some steps, or None if one was not run."""
        return sum(self.best[name].seconds for name in names) if set(names) <= self.best.keys() else None
