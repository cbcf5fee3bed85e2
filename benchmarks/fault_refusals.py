"""For `benchmarks.faults`: commands that must fail clearly, and faults that its check must see."""

import os
import time
from collections.abc import Iterator
from typing import Any

from benchmarks.fault_checks import Subject, start
from rootdex.classifier.model.model_file import MARK
from rootdex.indexer.cluster import Action, bulk
from tests.support.proxy import Answer, FaultyProxy

_QUICK_SECONDS = 10
_PASSWORD = "not-the-password"


def refusals(subject: Subject, url: str) -> Iterator[tuple[str, list[str]]]:
    cluster, name, file = subject.cluster, subject.name, subject.corpus.file
    jobs = [[*job, "--index", name] for job in (["index", str(file)], ["refresh"], ["rebuild"])]

    cluster.request("PUT", name, "_block", "write")
    for job in jobs:
        yield _refused(f"{job[0]}: a write-blocked index", "write-blocked", *job, "--url", url)
    cluster.request("PUT", name, "_settings", body={"index.blocks.write": None})

    # The embedded node has no security plugin, so a proxy refuses in its place.
    with FaultyProxy(url, lambda request: Answer(401)) as proxy:
        for job in jobs:
            login = ["--url", proxy.url, "--user", "editor"]
            yield _refused(f"{job[0]}: wrong credentials", "credentials", *job, *login)

    model = file.with_name("live.model")
    start("models", "--save", str(model), "--index", name, "--url", url).communicate()
    whole = model.read_bytes()
    classify = ["classify", str(file), "--model", str(model)]
    model.write_bytes(whole[: len(whole) // 2])
    yield _refused("classify: a damaged model file", "damaged", *classify)
    model.write_bytes(MARK + b"\x7f" + whole[len(MARK) + 1 :])
    yield _refused("classify: a model file of a newer format", "Upgrade rootdex", *classify)
    yield "the archive after those refusals", subject.faults()


def sabotage(subject: Subject) -> list[str]:
    """Spoils the archive, and gives the faults that the check overlooks."""
    cluster, name, corpus = subject.cluster, subject.name, subject.corpus
    lost, relabelled, rooted, *_ = [a.id for a in corpus.articles if f" {corpus.word} " in a.text]
    emptied: dict[str, Any] = {"title": "", "text": "", "roots": None}
    actions = [
        Action("delete", lost),
        Action("index", "second copy", {"text": subject.expected[lost].text}),
        Action("update", relabelled, {"doc": {"topic": "wrong"}}),
        Action("update", rooted, {"doc": emptied}),
    ]
    bulk(cluster, name, actions)
    cluster.request("PUT", f"{name}-spare")
    spoiled = {"refresh_interval": "-1", "blocks.write": True, "default_pipeline": None}
    cluster.request("PUT", name, "_settings", body={"index": spoiled})
    found = "; ".join(subject.faults())
    planted = ["1 lost", "1 doubled", "1 changed", "1 wrongly", "1 not found", "refresh is off"]
    planted += ["write-blocked", "spare index", "pipeline"]
    return [f"missed {fault!r}" for fault in planted if fault not in found]


def _refused(label: str, cause: str, *arguments: str) -> tuple[str, list[str]]:
    started = time.monotonic()
    process = start(*arguments, env=os.environ | {"ROOTDEX_PASSWORD": _PASSWORD})
    _, errors = process.communicate()
    seconds = time.monotonic() - started
    is_clear = cause in errors and "Traceback" not in errors and _PASSWORD not in errors
    faults = (
        [] if process.returncode == 1 and is_clear else [f"exit {process.returncode}: {errors}"]
    )
    return f"{label}, refused in {seconds:.1f} s", faults + ["slow"] * (seconds > _QUICK_SECONDS)
