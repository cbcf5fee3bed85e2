"""The web app on a loopback port, over archives made from the bundled samples."""

import threading
from contextlib import contextmanager
from uuid import uuid4

import httpx

from rootdex.indexer import Archive, Article
from rootdex.web import server
from support.servers import delete_named

MARKUP_CATEGORY = "<img src=x onerror=\"window.ran=1\"> & 'co'"
MARKUP = Article(
    id="../a b/ç?#%2F&\"<'",
    title="Zürafa <script>window.ran=1</script> &Ccedil;orum\x92da",
    text=(
        "<p>\x93Z&uuml;rafalar\x94 <b>Ankara</b>\x92ya geldi.</p>"
        '<p>Zürafa <img src=x onerror="window.ran=1"> </mark><svg onload=window.ran=1> 3 < 5</p>'
    ),
    categories=(MARKUP_CATEGORY,),
    url="javascript:window.ran=1",
    extra={"author": "<i onclick=window.ran=1>Ajans</i>"},
)
MISLABELLED = Article(
    id="mislabelled",
    title="Forvet iki gol attı",
    text="Takım ligde maçı kazandı. Teknik direktör oyuncuları, taraftarlar golleri alkışladı.",
    categories=("ekonomi",),
    url="https://news.example/mac?a=1&b=2",
)


@contextmanager
def temporary_archive(cluster, articles, language="tr"):
    archive = Archive(f"test-{uuid4().hex[:12]}", cluster)
    try:
        archive.index(articles, language)
        yield archive
    finally:
        delete_named(cluster, archive.name)


@contextmanager
def serving(archive, token=None):
    """Gives a client whose `base_url` is the server's."""
    running = server.http_server(archive, token)
    with server.listen("127.0.0.1", 0) as listener:
        url = server.url_of(listener)
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        try:
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield client
        finally:
            running.should_exit = True
            thread.join()
