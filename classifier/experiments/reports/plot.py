"""Where everything goes in the plot of accuracy against dimensions."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rootdex.classifier.experiments.reports.tables import percent, ranked, short_name
from rootdex.classifier.experiments.results import Result
from rootdex.classifier.settings import Settings

WIDTH, HEIGHT = 920, 440
LEFT, RIGHT, TOP, BOTTOM = 56, WIDTH - 16, 12, HEIGHT - 48
_LABEL_PLACES = ((0, -15), (-17, -8), (17, -8), (0, 16), (18, 6), (-18, 6))


class Point(NamedTuple):
    x: float
    y: float
    rank: int
    series: int
    hollow: bool
    description: str


class Mark(NamedTuple):
    place: float
    text: str


@dataclass(frozen=True)
class Plot:
    points: list[Point]
    frontier: list[Point]
    """From left to right, the points that no smaller configuration beats."""
    labels: list[tuple[float, float, int]]
    x_marks: list[Mark]
    y_marks: list[Mark]
    series: list[str]
    kinds: list[str]
    """What filled and hollow points stand for, if anything."""

    @classmethod
    def of(cls, results: Sequence[Result], kinds: Mapping[Settings, str]) -> "Plot":
        series = list(dict.fromkeys(result.settings.classifier for result in results))
        kind_names = list(dict.fromkeys(kinds.values()))
        shown = [pair for pair in enumerate(ranked(results), 1) if pair[1].figures["dimensions"]]
        xs, x_marks = _log_axis([result.figures["dimensions"] for _, result in shown])
        ys, y_marks = _percent_axis([100 * result.figures["accuracy"] for _, result in shown])
        points = [
            Point(
                x,
                y,
                rank,
                series.index(result.settings.classifier),
                kinds.get(result.settings) in kind_names[1:],
                f"{short_name(result)}: {percent(result.figures['accuracy'])}% with "
                f"{result.figures['dimensions']:,} terms",
            )
            for x, y, (rank, result) in zip(xs, ys, shown, strict=True)
        ]
        frontier: list[Point] = []
        for point in sorted(points):
            if not frontier or point.y < frontier[-1].y:
                frontier.append(point)
        labels = _labels([*reversed(frontier), *points], points)
        return cls(points, frontier, labels, x_marks, y_marks, series, kind_names)


def _log_axis(values: list[int]) -> tuple[list[float], list[Mark]]:
    low, high = math.log10(min(values)) - 0.1, math.log10(max(values)) + 0.1

    def place(value: float) -> float:
        return round(LEFT + (math.log10(value) - low) / (high - low) * (RIGHT - LEFT), 1)

    leading = (1, 2, 5) if high - low > 1 else (1, 1.5, 2, 3, 4, 5, 6, 8)
    round_values = sorted({round(lead * 10**power) for power in range(9) for lead in leading})
    marks = [Mark(place(v), f"{v:,}") for v in round_values if low <= math.log10(v) <= high]
    return [place(value) for value in values], marks


def _percent_axis(values: list[float]) -> tuple[list[float], list[Mark]]:
    step = next(step for step in (1, 2, 5, 10, 20) if max(values) - min(values) <= 7 * step)
    low = max(0, step * math.floor(min(values) / step - 0.3))
    high = min(100, step * math.ceil(max(values) / step + 0.3))

    def place(value: float) -> float:
        return round(BOTTOM - 10 - (value - low) / (high - low) * (BOTTOM - TOP - 26), 1)

    marks = [Mark(place(value), f"{value}%") for value in range(low, high + 1, step)]
    return [place(value) for value in values], marks


def _labels(wanted: list[Point], points: list[Point]) -> list[tuple[float, float, int]]:
    """Each point's rank beside it, where there is room and no other point is as near."""
    labels: list[tuple[float, float, int]] = []
    for point in dict.fromkeys(wanted):
        taken = [other[:2] for other in points if other is not point]
        taken += [label[:2] for label in labels]
        for right, down in _LABEL_PLACES:
            x, y = round(point.x + right, 1), round(point.y + down, 1)
            if all(abs(x - near[0]) > 18 or abs(y - near[1]) > 15 for near in taken):
                labels.append((x, y, point.rank))
                break
    return labels
