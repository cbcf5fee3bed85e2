"""Times contestants in alternating order, and prints medians and ratios."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Timing(NamedTuple):
    seconds: float
    megabytes: float = 0.0
    """A process's peak. Linux never gives less than the size of the process that started it."""
    output: bytes = b""
    cpu_seconds: float = 0.0


def run(*command: str | Path, keep_output: bool = True) -> Timing:
    # As installed programs run: with their bytecode cached.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as messages:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=messages, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        for stream in (output, messages):
            stream.seek(0)
        if process.returncode:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{messages.read().decode()}")
        printed = output.read() if keep_output else b""
        return Timing(seconds, usage.ru_maxrss / 1024, printed, usage.ru_utime + usage.ru_stime)


def rootdex(*words: str | Path, keep_output: bool = True) -> Timing:
    return run(Path(sys.executable).with_name("rootdex"), *words, keep_output=keep_output)


def module(name: str, *words: str | Path) -> Timing:
    return run(sys.executable, "-m", f"benchmarks.{name}", *words)


def race(
    title: str, contestants: Mapping[str, Callable[[], Timing]], rounds: int, warm_up: bool = True
) -> None:
    """Each line ends with how many times as long as the first contestant it takes."""
    timings: dict[str, list[Timing]] = {name: [] for name in contestants}
    for number in range(-warm_up, rounds):
        for name in list(contestants)[:: -1 if number % 2 else 1]:
            timing = contestants[name]()
            if number >= 0:
                timings[name].append(timing)
    print(f"\n{title}")
    first = median(timing.seconds for timing in next(iter(timings.values())))
    for name, taken in timings.items():
        seconds = sorted(timing.seconds for timing in taken)
        print(
            f"  {name:28}{median(seconds):9.3f} s  ({seconds[0]:.3f} to {seconds[-1]:.3f})"
            f"{median(seconds) / first:8.2f}x",
            flush=True,
        )
