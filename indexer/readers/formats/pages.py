"""Saved news pages: the article, without the menus."""

import re
import warnings
from collections.abc import Iterator

from rootdex.indexer.readers import dates, limits
from rootdex.indexer.readers.records import BadFileError, Record
from rootdex.indexer.readers.sources import Source

with warnings.catch_warnings(action="ignore"):
    # It warns of missing proxy support, although nothing is fetched here.
    import trafilatura

_PUBLISHED = (
    '//meta[@property="article:published_time" or @name="datePublished"'
    ' or @itemprop="datePublished"]/@content'
)
_ADDRESS = '//link[@rel="canonical"]/@href | //meta[@property="og:url"]/@content'
_NO_ARTICLE = "No article was found in the page. Save it again once it has loaded."
_PUBLISHED_IN_SCRIPT = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
# Sites end the article with a list of its tags.
_TRAILING_TAGS = re.compile(
    r"^\W*(?:Etiketler|Etiketak|Gaiak|Tags)\W*(?:\n.{0,60})*\Z", re.M | re.I
)
_URL_SECTION = re.compile(r"https?://[^/]+/(?:\w\w/)?(?:albisteak/)?([a-z]{3,}(?:-[a-z]+)?)/.")
_NOT_SECTIONS = {"haber", "haberler", "haberi", "detay", "news", "article", "articles", "story"}
_NOT_SECTIONS |= {"albisteak", "albistea", "artikulua", "paperekoa", "amp", "post", "content"}


def read_page(source: Source) -> Iterator[Record]:
    markup = source.text.whole(limits.PAGE_SIZE)
    if markup.count("<") > 2 * limits.PAGE_TAGS:
        raise BadFileError(
            f"The page has over {limits.PAGE_TAGS:,} elements. Save only the article."
        )
    tree = trafilatura.load_html(markup if "<html" in markup.lower() else f"<html>{markup}</html>")
    if tree is None:
        raise BadFileError(_NO_ARTICLE)
    stated = tree.xpath(_PUBLISHED) + _PUBLISHED_IN_SCRIPT.findall(markup)
    address = next((str(url) for url in tree.xpath(_ADDRESS) if url.startswith("http")), None)
    page = trafilatura.bare_extraction(
        tree,
        with_metadata=True,
        include_comments=False,
        # The wide search would take any year on the page for the article's date.
        date_extraction_params={"original_date": True, "extensive_search": False},
    )
    if not isinstance(page, trafilatura.settings.Document) or not page.text:
        raise BadFileError(_NO_ARTICLE)
    title = page.title or ""
    paragraphs = _TRAILING_TAGS.sub("", page.text).strip().split("\n")
    exact = (str(date) for date in stated if "" in dates.readings(date.strip(), None))
    fields = {
        "title": title,
        "text": "\n".join(line for line in paragraphs if line != title),
        "category": page.categories[0] if page.categories else _url_section(address),
        "date": next(exact, page.date),
        "url": address,
        "author": page.author,
        "file": "/".join(source.path.parts),
    }
    yield Record(None, fields, guessed_category=True)


def _url_section(url: str | None) -> str | None:
    match = _URL_SECTION.match(url or "")
    return match[1] if match and match[1] not in _NOT_SECTIONS else None
