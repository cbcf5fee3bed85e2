"""A grid or a preset: what to try, and the results in each form of output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from rootdex.analysis.errors import RootdexError
from rootdex.classifier.experiments.evaluation import evaluate
from rootdex.classifier.experiments.grid import USUAL_AXES, combinations
from rootdex.classifier.experiments.papers.presets import Cell, Preset, get_preset
from rootdex.classifier.experiments.papers.replication import replicate
from rootdex.classifier.experiments.reports import tables
from rootdex.classifier.experiments.results import Advance, Result, best_of
from rootdex.classifier.experiments.splits import Study
from rootdex.classifier.settings import Settings


@dataclass(frozen=True)
class Plan:
    grid: list[Settings]
    preset: Preset | None = None
    cells: Sequence[Cell] = ()

    @classmethod
    def of(
        cls, base: Settings, axes: Mapping[str, Sequence[Any]], preset: str | None = None
    ) -> "Plan":
        if preset is None:
            return cls(combinations(base, axes or USUAL_AXES))
        chosen = get_preset(preset)
        if set(axes) - {"idf"} or len(axes.get("idf", ())) > 1:
            raise RootdexError(
                f"The preset {preset} is a whole grid, and only one --idf can change it. "
                "Leave out the other grid options, or --preset."
            )
        cells = chosen.cells(replace(base, idf=axes.get("idf", [None])[0]))
        return cls([cell.settings for cell in cells], chosen, cells)

    def run(self, study: Study, advance: Advance = lambda done: None) -> "Comparison":
        score = replicate if self.preset else evaluate
        return Comparison(self, study, score(study, self.grid, advance))


@dataclass(frozen=True)
class Comparison:
    plan: Plan
    study: Study
    results: list[Result]
    """In the grid's order."""

    @property
    def best(self) -> Result:
        return best_of(self.results)

    def paper_tables(self) -> list[tables.Table]:
        preset, cells = self.plan.preset, self.plan.cells
        return preset.tables(list(zip(cells, self.results, strict=True))) if preset else []

    def to_dict(self) -> dict[str, Any]:
        results = [result.to_dict() for result in self.results]
        return self.study.to_dict() | {"best": self.best.to_dict(), "results": results}

    def to_csv(self) -> str:
        return tables.as_csv(self.results)

    def to_html(self, source: str) -> str:
        """`source` names the articles."""
        from rootdex.classifier.experiments.reports.html import html_report

        notes = [self.study.describe()]
        if self.plan.preset:
            notes.insert(0, f"After {self.plan.preset.paper}.")
        kinds = {cell.settings: cell.group for cell in self.plan.cells}
        return html_report(self.results, source, notes, self.paper_tables(), kinds)
