"""docs/commands.md is generated. To write it again: python tests/cli/test_reference.py"""

import subprocess
import sys
from pathlib import Path

from typer.main import get_command

from rootdex.cli.app import build_app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
INTRODUCTION = """\
# Commands

Results go to standard output, and progress and messages to standard error. This page is generated
from the commands' own help.

| Exit code | Meaning |
| --- | --- |
| 0 | Done |
| 1 | An error, named with its remedy |
| 2 | Wrong use of an option |
| 3 | Done, but some records were rejected and saved for another try |
| 4 | `refresh` did not publish the new model, because it failed the check |
"""


def commands(group, prefix="rootdex"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def row(parameter):
    is_option = parameter.param_type_name == "option"
    value = "" if is_option and parameter.is_flag else parameter.metavar or parameter.name.upper()
    usage = f"{parameter.opts[0]} {value}".strip() if is_option else value
    text = (parameter.help or "") + (" Required." if parameter.required else "")
    if parameter.default and not parameter.required:
        text += f" Default: {parameter.default}."
    return "| `{}` | {} |".format(*(cell.strip().replace("|", "\\|") for cell in (usage, text)))


def table(rows):
    return ["| Option | Meaning |", "| --- | --- |", *rows, ""] if rows else []


def reference():
    lines, shared = [INTRODUCTION], {}
    for name, command in commands(get_command(build_app())):
        lines += [f"## `{name}`", ""]
        for paragraph in command.help.split("\n\n"):
            example = paragraph.removeprefix("Example:").strip()
            lines += [paragraph if example == paragraph else f"    {example}", ""]
        panels = {}
        for parameter in command.params:
            panel = parameter.rich_help_panel
            panels.setdefault(panel if isinstance(panel, str) else None, []).append(row(parameter))
        lines += table(panels.pop(None, []))
        for panel, rows in panels.items():
            shared.setdefault(panel, {}).update(dict.fromkeys(rows))
        if panels:
            links = (f"[{p.lower()}](#{p.lower().replace(' ', '-')}-options)" for p in panels)
            lines += [f"Shared options: {', '.join(links)}.", ""]
    for panel, rows in shared.items():
        lines += [f"## {panel} options", "", *table(list(rows))]
    return "\n".join(lines)


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), __doc__


def test_every_command_has_an_example():
    listed = commands(get_command(build_app()))
    assert [name for name, command in listed if "rootdex " not in command.help] == []


def test_help_loads_no_heavy_library():
    script = "import sys, rootdex.cli.app as a; a.build_app(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout
    heavy = {b"numpy", b"numba", b"sklearn", b"scipy", b"opensearchpy", b"fastapi"}
    assert not heavy & set(loaded.split())


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
