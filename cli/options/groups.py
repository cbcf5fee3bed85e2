"""Lets commands share a group of options, declared once as a dataclass."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any

import typer


def option(
    metavar: str, help_text: str, *names: str, panel: str | None = None, **limits: Any
) -> Any:
    """`panel` is the heading that help lists it under."""
    return typer.Option(*names, metavar=metavar, help=help_text, rich_help_panel=panel, **limits)


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each field of a dataclass parameter as a parameter of its own."""
    parameters: list[inspect.Parameter] = []
    groups: dict[str, tuple[Any, list[str]]] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            fields = inspect.signature(parameter.annotation).parameters
            groups[name] = (parameter.annotation, list(fields))
            parameters.extend(fields.values())
        else:
            parameters.append(parameter)

    @wraps(command)
    def flattened(**values: Any) -> None:
        for name, (group, fields) in groups.items():
            values[name] = group(**{field: values.pop(field) for field in fields})
        command(**values)

    flattened.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    )
    flattened.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flattened
