"""Results go to standard output; progress and messages go to standard error."""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rootdex.indexer import Progress, exact_json

_CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """An article must not be able to send escape sequences to the terminal."""
    return _CONTROL_CODES.sub(lambda code: "’" if code[0] == "\x92" else " ", text)


def show(text: str = "") -> None:
    print(printable(text))


def show_json(value: object) -> None:
    print(exact_json.dumps(value).decode())


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


class TerminalProgress(Progress):
    """A live line on a terminal, and a line now and then in a log. Quick stages stay silent."""

    @contextmanager
    def task(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        live = sys.stderr.isatty()
        interval = 0.2 if live else 10.0
        started = shown = time.monotonic()
        count = 0

        def status() -> str:
            amount = f" {count:,}" + (f" of {total:,}" if total else "") if count else ""
            return f"{label}:{amount} ({time.monotonic() - started:.1f} s)"

        def advance(done: int) -> None:
            nonlocal count, shown
            count += done
            if time.monotonic() - shown >= interval:
                shown = time.monotonic()
                print(status(), end="\r" if live else "\n", file=sys.stderr, flush=True)

        if live:
            print(f"{label}...", end="\r", file=sys.stderr, flush=True)
        try:
            yield advance
        finally:
            if live:
                print("\x1b[K", end="", file=sys.stderr, flush=True)
        if time.monotonic() - started >= 0.5:
            tell(status())

    def note(self, message: str) -> None:
        tell(message)
