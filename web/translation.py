"""The pages' languages: which one a reader wants, and its gettext catalogue."""

import html
import re
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files
from io import BytesIO

from babel import Locale
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal
from markupsafe import Markup
from starlette.requests import Request

SOURCE_LANGUAGE = "en"
PAGE_LANGUAGES = ("tr", "eu", "es", SOURCE_LANGUAGE)
LANGUAGE_COOKIE = "rootdex-language"

_ACCEPTED = re.compile(r"\s*([a-z]+)[a-z0-9-]*\s*(?:;\s*q=([01](?:\.\d*)?))?\s*")
_PLACEHOLDER = re.compile(r"%\((\w+)\)s")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(,\d{3}){1,5}", re.ASCII)


def N_(message: str) -> str:  # noqa: N802
    """Marks a message for the catalogues. It stays English until a page shows it."""
    return message


def language_of(request: Request) -> str:
    """The one chosen with the switch, or else the browser's favourite among ours."""
    if (chosen := request.cookies.get(LANGUAGE_COOKIE)) in PAGE_LANGUAGES:
        return str(chosen)
    listed = map(_ACCEPTED.fullmatch, request.headers.get("accept-language", "").lower().split(","))
    weights = [(each[1], float(each[2] or 1)) for each in listed if each]
    offered = [(code, weight) for code, weight in weights if weight and code in PAGE_LANGUAGES]
    return max(offered, key=lambda each: each[1], default=(SOURCE_LANGUAGE, 0))[0]


def read_catalogue(language: str) -> Catalog:
    with files("rootdex.web").joinpath("locales", f"{language}.po").open("rb") as stream:
        return read_po(stream)


def with_code(message: str) -> Markup:
    """As text, apart from what stands in backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(message)))


class Translator:
    """Catalogues hold no HTML, and are compiled when first used, so nothing built can go stale."""

    def __init__(self, language: str) -> None:
        self.locale = Locale(language)
        self.messages = NullTranslations()
        self._errors: list[tuple[re.Pattern[str], str]] = []
        if language != SOURCE_LANGUAGE:
            catalogue, compiled = read_catalogue(language), BytesIO()
            write_mo(compiled, catalogue)
            self.messages = GNUTranslations(BytesIO(compiled.getvalue()))
            of_python = [
                str(each.id)
                for each in catalogue
                if any(path.endswith(".py") for path, _ in each.locations)
            ]
            # The most fixed words first, since another's placeholder could stand for them.
            of_python.sort(key=lambda each: -len(_PLACEHOLDER.sub("", each)))
            self._errors = [(_pattern(each), each) for each in of_python]

    def gettext(self, message: str, **values: object) -> Markup:
        return with_code(self.messages.gettext(message)) % values

    def ngettext(self, singular: str, plural: str, count: int, **values: object) -> Markup:
        """Either form may use `%(count)s`."""
        message = self.messages.ngettext(singular, plural, count)
        return with_code(message) % ({"count": self.number(count)} | values)

    def number(self, count: int) -> str:
        return format_decimal(count, locale=self.locale)

    def error(self, message: str) -> Markup:
        """Errors are raised in English, for programs too. One is known here by its wording."""
        for pattern, template in self._errors:
            if found := pattern.fullmatch(message):
                values = {
                    name: self.number(int(value.replace(",", "")))
                    if _GROUPED_NUMBER.fullmatch(value)
                    else value
                    for name, value in found.groupdict().items()
                }
                return self.gettext(template, **values)
        return Markup('<span lang="{}">{}</span>').format(SOURCE_LANGUAGE, with_code(message))


translator_for = cache(Translator)


def _pattern(template: str) -> re.Pattern[str]:
    pattern, named = "", set()
    for place, part in enumerate(_PLACEHOLDER.split(template)):
        if place % 2 == 0:
            pattern += re.escape(part)
        else:
            pattern += f"(?P={part})" if part in named else f"(?P<{part}>.+?)"
            named.add(part)
    return re.compile(pattern, re.DOTALL)
