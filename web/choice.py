"""Which of the served archives a request means."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import Depends, Query, Request

from rootdex.analysis import RootdexError, likeliest_languages
from rootdex.classifier import Model
from rootdex.indexer import Archive, Archives, NoModel, NoSuchArticle
from rootdex.web.translation import N_

ARCHIVE_HELP = N_("Which archive, where several are served.")


@dataclass(frozen=True)
class Choice:
    served: Archives
    name: str
    """As the request gave it, or empty."""

    @property
    def is_open(self) -> bool:
        return not self.name and len(self.served) > 1

    def named(self, name: str) -> "Choice":
        """With the name that a body, a form or a search gives."""
        if name and self.name and name != self.name:
            raise RootdexError("The address and the body name different archives. Name one.")
        return replace(self, name=name or self.name)

    def one(self) -> Archive:
        """It never guesses."""
        if self.is_open:
            message = N_("Several archives are served. Give `archive` as one of: %(names)s.")
            raise RootdexError(message % {"names": ", ".join(self.served.names)})
        return self.first()

    def first(self) -> Archive:
        """For a page that says which archive it shows, and links to the others."""
        return self.served[self.name or self.served.names[0]]

    def searched(self) -> Archive | Archives:
        if len(self.served) == 1:
            return self.first()
        return self.served if self.is_open else Archives([self.first()])

    def holding(self, article_id: str) -> Archive:
        if not self.is_open:
            return self.first()
        holders = []
        for archive in self.served:
            with suppress(NoSuchArticle):
                archive.article(article_id)
                holders.append(archive.name)
        if not holders:
            message = N_("No archive has an article %(id)s. Check the id.")
            raise NoSuchArticle(message % {"id": repr(article_id)})
        if holders[1:]:
            message = N_(
                "Several archives have an article %(id)s. Give `archive` as one of: %(names)s."
            )
            raise RootdexError(message % {"id": repr(article_id), "names": ", ".join(holders)})
        return self.served[holders[0]]

    def for_text(self, text: str) -> Archive:
        """Unless one is named, the only one in the likeliest of their languages."""
        if not self.is_open:
            return self.first()
        languages = {archive.name: archive.language for archive in self.served}
        (likeliest,) = likeliest_languages([text], list(languages.values()))
        fitting = [name for name, language in languages.items() if likeliest in (language, None)]
        if fitting[1:]:
            message = N_(
                "The text's language does not settle which archive it is for. "
                "Give `archive` as one of: %(names)s."
            )
            raise RootdexError(message % {"names": ", ".join(fitting)})
        return self.served[fitting[0]]


def is_empty(archive: Archive | Archives) -> bool:
    return not archive.search(size=0, facets=())["total"]


def live_model(archive: Archive) -> Model:
    """An archive that has no articles is not told to label some."""
    if not archive.model() and is_empty(archive):
        message = N_("%(name)s is empty. Add articles with `rootdex index FILE --index %(name)s`.")
        raise NoModel(message % {"name": archive.name})
    return archive.require_model()


async def _unnamed(request: Request) -> Choice:
    return Choice(request.app.state.archives, "")


async def _chosen(
    request: Request, archive: Annotated[str, Query(description=ARCHIVE_HELP)] = ""
) -> Choice:
    return Choice(request.app.state.archives, archive)


Chosen = Annotated[Choice, Depends(_chosen)]
Unnamed = Annotated[Choice, Depends(_unnamed)]
"""For a route whose query is one model, which FastAPI lets no other parameter stand beside."""
