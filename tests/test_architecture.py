"""The rules of docs/architecture.md."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = ["analysis", "classifier", "indexer", "web", "cli"]
PUBLIC = {
    "analysis", "classifier", "classifier.experiments", "indexer", "indexer.cluster",
    "indexer.node", "indexer.readers", "web",
}  # fmt: skip


def imports_of(package):
    return {
        node.module.removeprefix("rootdex.")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("rootdex.")
    }


@pytest.mark.parametrize("package", LAYERS)
def test_a_package_imports_only_those_below_it(package):
    used = {module.partition(".")[0] for module in imports_of(package)}
    assert used <= set(LAYERS[: LAYERS.index(package) + 1])


@pytest.mark.parametrize("front", ["cli", "web"])
def test_the_fronts_use_public_names(front):
    assert {module for module in imports_of(front) if not module.startswith(front)} <= PUBLIC


def test_every_package_is_installed():
    listed = (ROOT / "pyproject.toml").read_text("utf-8")
    for layer in LAYERS:
        for path in (ROOT / layer).rglob("__init__.py"):
            assert f'"rootdex.{".".join(path.parent.relative_to(ROOT).parts)}",' in listed
