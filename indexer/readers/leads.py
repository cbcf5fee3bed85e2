"""A summary or lead, as a part of the text that is searched."""

from typing import Any

from rootdex.analysis.text.markup import strip_markup
from rootdex.indexer.readers.values import as_label

_LEAD_START = 100


def with_lead(summary: Any, body: str) -> str:
    """Many systems cut the summary from the body's own start, and it is then not added."""
    lead = summary.strip() if type(summary) is str and as_label(summary, "summary") else ""
    start = _squeezed(lead).rstrip("[]….")[:_LEAD_START]
    if not start or lead in body or start in _squeezed(body):
        return body
    return f"{lead}\n{body}".rstrip()


def _squeezed(text: str) -> str:
    return "".join(strip_markup(text).split())
