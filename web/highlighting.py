"""A text as a page shows it: marked with the words that decided its category, and a query's."""

from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from rootdex.analysis import get_language
from rootdex.classifier import Explanation
from rootdex.indexer import Archive, StoredArticle
from rootdex.web.readable_text import MarkedText

_TERMS = 20
_REASONS_FOR = 7
_REASONS_AGAINST = 3
# A word is marked strongly from this share of the weightiest word's weight.
_STRONG = 0.5


class Reason(NamedTuple):
    words: list[str]
    weight: float


@dataclass(frozen=True)
class Highlighted:
    title: Markup
    paragraphs: list[Markup]
    explanation: Explanation | None
    reasons: list[Reason]
    """From the most for the category to the most against it, as the text spells them."""
    has_matches: bool

    def likeliest(self, article: StoredArticle | None = None) -> list[tuple[str, float]]:
        """The model's category and its runners-up.

        A refresh leaves a stored confidence alone while it is nearly right. So that one prediction
        has one figure, the `article`'s stands, and the other categories make room for it.
        """
        found = self.explanation
        if not (found and found.category and found.confidence):
            return []
        shares = dict([(found.category, found.confidence), *found.runners_up])
        if article and (name := article["predicted_category"] or "") in shares:
            stored = article["confidence"] or shares[name]
            scale = (1 - stored) / (1 - shares[name]) if stored > shares[name] else 1
            most = stored if name == found.category else 1
            shares = {each: min(share * scale, most) for each, share in shares.items()}
            shares[name] = stored
        return list(shares.items())


def highlight(
    archive: Archive, text: str, title: str = "", query: str = "", explained: bool = True
) -> Highlighted:
    language, model = get_language(archive.language), archive.model()
    explanation = archive.explain(text, title, _TERMS) if model and explained else None
    heading, body = MarkedText(language, title), MarkedText(language, text)
    spellings = heading.spellings() | body.spellings()

    reasons = _reasons(explanation) if explanation else []
    strong = _STRONG * max((abs(reason.weight) for reason in reasons), default=0)
    styles = {
        word: "against" if weight < 0 else "for strong" if weight >= strong else "for"
        for words, weight in reasons
        for word in words
    }
    reasons = [Reason([spellings.get(w, w) for w in words], weight) for words, weight in reasons]
    in_title, in_text = archive.matches(query, heading.text, body.text) if query else ([], [])
    marked_title = Markup(" ").join(heading.paragraphs(styles, in_title))
    paragraphs = body.paragraphs(styles, in_text)
    return Highlighted(marked_title, paragraphs, explanation, reasons, bool(in_title or in_text))


def _reasons(explanation: Explanation) -> list[Reason]:
    """A word gives several terms, such as its root and first letters. They make one reason."""
    merged: list[Reason] = []
    for evidence in [*explanation.terms_for, *explanation.terms_against]:
        related = [each for each in merged if not set(each.words).isdisjoint(evidence.words)]
        earlier = [word for each in related for word in each.words]
        words = dict.fromkeys([*earlier, *evidence.words])
        weight = evidence.weight + sum(each.weight for each in related)
        merged = [*(each for each in merged if each not in related), Reason(list(words), weight)]
    merged.sort(key=lambda reason: -reason.weight)
    against = [reason for reason in merged if reason.weight < 0][-_REASONS_AGAINST:]
    return [reason for reason in merged if reason.weight > 0][:_REASONS_FOR] + against
