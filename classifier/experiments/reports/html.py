"""One HTML file that needs nothing else: no script, font or image from outside."""

from collections.abc import Mapping, Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from rootdex.classifier.experiments.reports import plot, tables
from rootdex.classifier.experiments.results import Result, best_of
from rootdex.classifier.settings import Settings


def html_report(
    results: Sequence[Result],
    source: str,
    notes: Sequence[str],
    paper_tables: Sequence[tables.Table],
    kinds: Mapping[Settings, str],
) -> str:
    """`source` names the articles. `kinds` may sort the settings into filled and hollow points."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"percent": tables.percent, "thousands": "{:,}".format}
    template = (files(__package__) / "templates" / "report.html").read_text("utf-8")
    best = best_of(results)
    return environment.from_string(template).render(
        source=source,
        notes=notes,
        best=best.figures,
        best_name=tables.short_name(best),
        frame=plot,
        plot=plot.Plot.of(results, kinds),
        paper_tables=paper_tables,
        ranking=tables.ranking(results),
        by_category=tables.by_category(best),
        categories=tables.largest_categories(best),
    )
