"""The `rootdex` command. Command modules import their heavy libraries only when they run."""

import gc
import io
import logging
import re
import signal
import sys
from importlib import import_module
from itertools import pairwise
from typing import Any

import typer
from typer.core import TyperCommand

from rootdex.analysis import RootdexError
from rootdex.cli.console import tell
from rootdex.cli.options.groups import with_option_groups

_EXCLUDED = re.compile(r"-[^-].")
# Each module has COMMANDS: functions, or typer groups, in the order that help lists them.
SECTIONS = {
    "archive": "Archive",
    "search": "Archive",
    "serve": "Archive",
    "housekeeping": "Housekeeping",
    "backups": "Housekeeping",
    "words": "Housekeeping",
    "node": "Housekeeping",
    "doctor": "Housekeeping",
    "model_files": "Models and analysis, with no server",
    "experiments": "Models and analysis, with no server",
    "analysis": "Models and analysis, with no server",
}


class _Command(TyperCommand):
    def parse_args(self, context: Any, words: list[str]) -> list[str]:
        """In a query, `-iran` excludes a word. It would otherwise be read as `-i ran`."""
        if any(parameter.metavar == "QUERY" for parameter in self.params):
            takes_value = {
                name
                for each in self.params
                if not getattr(each, "is_flag", True)
                for name in each.opts
            }
            words = [
                f" {word}" if _EXCLUDED.match(word) and before not in takes_value else word
                for before, word in pairwise(["", *words])
            ]
        return super().parse_args(context, words)


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Root search and category facets for Turkish, Basque and Spanish news archives.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for module, section in SECTIONS.items():
        for command in import_module(f"rootdex.cli.commands.{module}").COMMANDS:
            if isinstance(command, typer.Typer):
                app.add_typer(command, rich_help_panel=section)
            else:
                app.command(cls=_Command, rich_help_panel=section)(with_option_groups(command))
    return app


def main() -> None:
    # Jobs make millions of small objects and hardly any cycles, so frequent collection is waste.
    gc.set_threshold(200_000, 20, 20)
    # cron and Windows pipes often announce an encoding that has no Turkish letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # As for Ctrl-C, so that `timeout` or a closed terminal lets a job clean up after itself.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, frame: sys.exit(128 + received))
    notices = logging.getLogger("rootdex")
    notices.setLevel(logging.INFO)
    notices.addHandler(logging.StreamHandler())
    try:
        build_app()(prog_name="rootdex")
    except RootdexError as error:
        tell(f"Error: {error}")
        sys.exit(1)
    except OSError as error:  # such as a full disk under a temporary file or standard output
        tell(f"Error: {error}. Check the path and the free space, and run this again.")
        sys.exit(1)
    finally:
        gc.freeze()  # spares a last collection of everything that numba has loaded
