"""How long jobs report their progress, to a terminal or to nobody."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Reports nothing. A front overrides both methods."""

    @contextmanager
    def task(self, label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        """One stage of a job. Call what it yields with each further number of items done."""
        yield lambda done: None

    def note(self, message: str) -> None:
        """Something that the user should know, short of an error."""
