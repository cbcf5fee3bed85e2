"""Lets commands share a group of options, declared once as a dataclass."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_bundles(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each field of a dataclass parameter as a parameter of its own."""
    parameters: list[inspect.Parameter] = []
    bundles: dict[str, tuple[Any, list[str]]] = {}
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            fields = inspect.signature(parameter.annotation).parameters
            bundles[name] = (parameter.annotation, list(fields))
            parameters.extend(fields.values())
        else:
            parameters.append(parameter)

    @wraps(command)
    def flattened(**values: Any) -> None:
        for name, (bundle, fields) in bundles.items():
            values[name] = bundle(**{field: values.pop(field) for field in fields})
        command(**values)

    flattened.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY) for parameter in parameters]
    )
    flattened.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return flattened
