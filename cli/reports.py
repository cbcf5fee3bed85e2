"""The archive commands' results, for people."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rootdex.analysis import describe_languages
from rootdex.classifier import describe_names
from rootdex.cli.console import show, tell

if TYPE_CHECKING:
    from rootdex.classifier import Comparison, Level
    from rootdex.indexer import Archive, IndexReport, RefreshReport, WriteBack

NO_ACCURACY = "No accuracy is known yet: that takes articles with an editor's category."
_MOVES_SHOWN = _CATEGORIES_SHOWN = 8
_OUTCOMES = {
    "published": "Published model {version}.",
    "unchanged": "Model {version} is up to date.",
    "rejected": "{kept}: the new one {reason}. Check the latest labels, or publish it with "
    "--force.",
    "withdrawn": "Kept model {version}: the new one repeats one that was rolled back. Put the "
    "labels right, or publish it with --force.",
    "superseded": "Another refresh published model {version} first, and it stays.",
}
_REASONS = {
    "guessing": "is no better than guessing the commonest category",
    "worse": "is clearly worse on articles whose labels have not changed",
    "relabelled": "learned from categories whose articles have mostly been moved to others",
    "no_categories": "has tags alone, since too few articles have a category now",
}


def percent(share: float | None) -> str:
    return "unknown" if share is None else f"{share:.1%}"


def show_index_report(archive: "Archive", report: "IndexReport") -> None:
    name = archive.name
    counts = f"{report.new:,} new, {report.updated:,} updated, {report.unchanged:,} unchanged"
    show(f"Indexed {report.written:,} articles into {name}: {counts}.")
    if report.superseded:
        show(f"Held back {report.superseded:,} that have a later version. --replace writes them.")
    if report.withdrawn:
        show(f"Held back {report.withdrawn:,} that were deleted. --replace writes them.")
    if report.removed:
        show(f"Removed {report.removed:,} that their source has withdrawn.")
    if sections := list(report.other_sections):
        listed = ", ".join(sections[:_CATEGORIES_SHOWN]) + ", ..." * bool(
            sections[_CATEGORIES_SHOWN:]
        )
        show(f"Kept in the column `section`, as no categories of {name}: {listed}.")
    _show_other_languages(report.other_languages)
    if report.trained:
        live = next(each for each in archive.models() if each["version"] == report.model_version)
        is_tags_alone = live["tags"] and not (live["articles"] or live["unlabelled"])
        accuracy = "" if is_tags_alone else f" {_accuracy(report.accuracy)}"
        show(f"Trained model {report.model_version}.{accuracy}")
        show_learned(live["unlabelled"], live["levels"], live["tags"])
    elif report.model_version is None:
        show(f"There is no model yet. Add categories and run `rootdex refresh --index {name}`.")


def tell_refused(refused: dict[str, str | None]) -> None:
    if refused:
        tell(
            f"Not on the list of categories: {describe_names(refused)}. Their articles are indexed "
            "with that name in the column `section` instead. Mend the names, or add them to the "
            "list, and index them again."
        )


def show_learned(
    unlabelled: int, levels: "list[Level]", tags: Mapping[str, float | None] | None
) -> None:
    if unlabelled:
        show(f"It also learned from {unlabelled:,} articles without a label.")
    if tags:
        show(
            f"It knows {tags['tags']:,} tags. On {tags['holdout']:,} held-out articles: precision "
            f"{percent(tags['precision'])}, recall {percent(tags['recall'])}."
        )
    rows = {"--min-confidence": "confidence", "Share labelled": "share", "Precision": "precision"}
    for heading, key in rows.items() if levels else ():
        form = "6.2f" if key == "confidence" else "6.0%"
        show(f"  {heading:16}" + "".join(format(dict(each)[key], form) for each in levels))


def _accuracy(accuracy: float | None, more: str = "") -> str:
    return NO_ACCURACY if accuracy is None else f"Held-out accuracy: {percent(accuracy)}{more}."


def show_refresh_report(report: "RefreshReport") -> None:
    more = f" on {report.holdout:,} (guessing gets {percent(report.guess_accuracy)})"
    if report.labelled or report.unlabelled or not report.tags:
        show(
            f"Trained on {report.labelled:,} of {report.articles:,} articles. "
            f"{_accuracy(report.accuracy, more)}"
        )
    show_learned(report.unlabelled, report.levels, report.tags)
    for comparison in report.comparisons:
        _show_comparison(comparison, by_category=report.outcome == "rejected")
    version = report.model_version
    if report.dry_run and report.outcome == "published":
        show(f"Would publish model {version}.")
    else:
        kept = f"Kept model {version}" if version else "Published no model"
        reason = _REASONS.get(report.reason or "")
        show(_OUTCOMES[report.outcome].format(version=version, kept=kept, reason=reason))
    show_write_back(report, report.dry_run)


def _show_comparison(found: "Comparison", by_category: bool) -> None:
    about = "about " if found.estimated else ""
    if found.articles:
        show(
            f"On {found.articles:,} with unchanged labels: {percent(found.accuracy)}, against "
            f"{about}{percent(found.previous_accuracy)} for model {found.version}."
        )
    if not (by_category and found.fault):
        return
    harm = {
        name: each.articles * ((each.previous_accuracy or 0) - (each.accuracy or 0))
        + each.relabelled
        for name, each in found.categories.items()
    }
    for name in sorted(harm, key=lambda name: -harm[name])[:_CATEGORIES_SHOWN]:
        each, facts = found.categories[name], []
        if each.articles:
            change = f"{percent(each.previous_accuracy)} -> {percent(each.accuracy)}"
            facts.append(f"{change} on {each.articles:,}")
        if each.relabelled:
            facts.append(f"{about}{each.relabelled:,} relabelled, most as {each.mostly_to}")
        if harm[name] > 0:
            show(f"  {name}: {'; '.join(facts)}")


def show_write_back(report: "WriteBack", dry_run: bool = False) -> None:
    moved, written = ("would move", "would be written") if dry_run else ("moved", "written")
    repaired = f", {report.repaired:,} of them from other clients" if report.repaired else ""
    show(
        f"{report.moved:,} articles {moved} to another predicted category; "
        f"{report.written:,} {written}{repaired}."
    )
    for move in report.moves[:_MOVES_SHOWN]:
        show(f"  {move['articles']:>7,}  {move['from'] or '(none)'} -> {move['to'] or '(none)'}")
    _show_other_languages(report.other_languages)


def _show_other_languages(articles: dict[str, int]) -> None:
    if articles:
        commonest = max(articles, key=articles.__getitem__)
        show(
            f"In another language: {describe_languages(articles)}. They get no prediction and "
            f"teach the model nothing. Search finds them with --where other_language={commonest}."
        )
