"""The web app on a loopback port, over archives made from the bundled samples."""

import asyncio
import ssl
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import replace
from io import BytesIO
from uuid import uuid4

import httpx
import trustme
from python_calamine import CalamineWorkbook

from rootdex.indexer import Archive, Article
from rootdex.web import server
from support.archives import samples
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
TOKEN = "a token for the tests"
WIRE_STORY = (
    "Meteoroloji, kuzey kıyılarında fırtına uyarısı yaptı. Balıkçı tekneleri limanda kaldı, "
    "vapur seferleri iptal edildi ve yetkililer yurttaşlardan dikkatli olmalarını istedi."
)


def desk_articles():
    """The samples, mostly unlabelled, with a newsroom's columns and three copies of a story."""
    for number, article in enumerate(samples()):
        columns = {"author": f"Yazar {number % 11}", "city": ["İzmir", "Iğdır", "Van"][number % 3]}
        columns |= {"tags": ["gündem", f"dosya {number % 2}"]} if number % 5 == 0 else {}
        yield replace(article, categories=article.categories[: number < 40], extra=columns)
    for number in range(3):
        yield Article(f"wire-{number}", WIRE_STORY, "Fırtına uyarısı", date="2025-06-01")


def rows_in(workbook):
    book = CalamineWorkbook.from_filelike(BytesIO(workbook))
    names, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    return [dict(zip(names, row, strict=True)) for row in rows]


def eventually(ask):
    deadline = time.monotonic() + 60
    while not (answer := ask()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return answer


@contextmanager
def temporary_archive(cluster, articles, language="tr", **options):
    archive = Archive(f"test-{uuid4().hex[:12]}", cluster)
    try:
        archive.index(articles, language, **options)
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


@contextmanager
def tls_proxy(port):
    """Gives the https address of a proxy that ends TLS and passes the bytes on to that port."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("localhost").configure_cert(context)

    async def pour(reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                writer.write(data)
        writer.close()

    async def relay(reader, writer):
        upstream_reader, upstream = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(pour(reader, upstream), pour(upstream_reader, writer))

    async def serve():
        async with await asyncio.start_server(relay, "127.0.0.1", 0, ssl=context) as listening:
            ports.append(listening.sockets[0].getsockname()[1])
            await asyncio.to_thread(ended.wait)

    ports, ended = [], threading.Event()
    threading.Thread(target=asyncio.run, args=[serve()], daemon=True).start()
    try:
        yield f"https://localhost:{eventually(lambda: ports)[0]}"
    finally:
        ended.set()
