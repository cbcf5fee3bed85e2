"""Accuracy from few labels or none, and what the review queue saves a simulated editor.

python -m benchmarks.few_labels DATA_FOLDER [labels|hints|queue ...]
All of train is present, and only some of it has labels. Scores are on dev.
"""

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.accuracy import counted
from benchmarks.peers import Record, ScikitLearn, read_records, whole_texts
from rootdex.analysis.counts import WordCounts
from rootdex.classifier import Model, Settings, train
from rootdex.classifier.training.review_order import CANDIDATES, review_order

SAMPLES, BATCH = 5, 50
CATCH_ALLS = ("genel", "guncel", "turkiye", "yasam", "planet")
# Model-written, both before any was tried.
HINTS = {
    "dunya": ("abd suriye rusya", "ülke savaş avrupa"),
    "ekonomi": ("borsa faiz şirket", "dolar enflasyon banka"),
    "kultur-sanat": ("sergi tiyatro festival", "film kitap müze"),
    "magazin": ("ünlü sevgili şarkıcı", "oyuncu aşk dizi"),
    "saglik": ("hastalık tedavi doktor", "hasta kanser ilaç"),
    "siyaset": ("parti meclis başbakan", "seçim milletvekili chp"),
    "spor": ("maç gol takım", "futbol lig basketbol"),
    "teknoloji": ("internet telefon yazılım", "bilgisayar apple uygulama"),
    "Ekonomia": ("langile enpresa greba",),
    "Euskara": ("hizkuntza euskaldun ikastola",),
    "Gizartea": ("hezkuntza osasun emakume",),
    "Historia": ("mende arkeologo frankismo",),
    "Ingurumena": ("hondakin klima energia",),
    "Iritzia": ("uste artikulu nire",),
    "Komunikazioa": ("hedabide irrati kazetari",),
    "Kultura": ("musika liburu film",),
    "Nazioartea": ("aeb siria gerra",),
    "Politika": ("alderdi hauteskunde preso",),
    "Zientzia": ("ikerketa zientzialari planeta",),
}


@dataclass
class Desk:
    name: str
    records: list[Record]
    counts: WordCounts
    dev: list[Record]
    dev_counts: WordCounts

    @classmethod
    def read(cls, folder: Path) -> "Desk":
        known, new = (
            [
                r
                for r in read_records(folder / f"{part}.jsonl.gz")
                if r["category"] not in CATCH_ALLS
            ]
            for part in ("train", "dev")
        )
        language = folder.name.split("-")[0]
        return cls(folder.name, known, counted(language, known), new, counted(language, new))

    def drawn(self, size: int, seed: int) -> list[int]:
        return np.random.RandomState(seed).permutation(len(self.records))[:size].tolist()

    def trained(self, rows: Collection[int], **settings: object) -> Model:
        labels = [()] * len(self.records)
        for row in rows:
            labels[row] = (self.records[row]["category"],)
        return train(self.counts, labels, Settings(self.counts.language, **settings))

    def accuracy(self, answers: Sequence[str | None]) -> float:
        return float(np.mean([a == r["category"] for a, r in zip(answers, self.dev, strict=True)]))

    def scores(self, model: Model) -> list[float]:
        """Accuracy, what the holdout promised, and the mean confidence."""
        found, promised = (
            model.probabilities_of(self.dev_counts),
            model.report["holdout"]["accuracy"],
        )
        confidence = np.mean([each or 0 for each in found.confidences])
        return [
            self.accuracy(found.categories),
            np.nan if promised is None else promised,
            confidence,
        ]


def show(desk: Desk, case: str, samples: Sequence[Sequence[float]]) -> None:
    cells = "".join(f"{value:12.1%}" for value in np.mean(samples, axis=0))
    print(f"{desk.name:9}{case:24}{cells}", flush=True)


def from_labels(desk: Desk) -> None:
    for size in (100, 300, 600):
        samples = []
        for seed in range(SAMPLES):
            rows, peer = desk.drawn(size, seed), ScikitLearn(desk.counts.language)
            some = [desk.records[row] for row in rows]
            peer.fit(whole_texts(some), [record["category"] for record in some])
            plain = desk.scores(desk.trained(rows, max_unlabelled=0))[0]
            others = plain, desk.accuracy(peer.predict(whole_texts(desk.dev)))
            samples.append([*desk.scores(desk.trained(rows)), *others])
        show(desk, f"{size} labels", samples)


def from_hints(desk: Desk) -> None:
    names = sorted({record["category"] for record in desk.records})
    show(desk, "names alone", [desk.scores(desk.trained((), categories=names))])
    for at in range(len(HINTS[names[0]])):
        lines = [f"{name}: {HINTS[name][at] if name in HINTS else ''}" for name in names]
        show(desk, f"hints, set {at + 1}", [desk.scores(desk.trained((), categories=lines))])


def from_queue(desk: Desk) -> None:
    """The editor labels a random batch, and then the queue's first, with a refresh after each."""
    samples = []
    for seed in range(SAMPLES):
        rows = desk.drawn(BATCH, seed)
        while len(rows) < 300:
            model = desk.trained(rows)
            confidences = model.probabilities_of(desk.counts).answers[1].copy()
            confidences[rows] = np.inf
            least_sure = np.argsort(confidences, kind="stable")[:CANDIDATES]
            rows += least_sure[review_order(desk.counts.take(least_sure), model)[:BATCH]].tolist()
        samples.append(desk.scores(desk.trained(rows)))
    show(desk, "300 from the queue", samples)


def main(data: str, *parts: str) -> None:
    headings = ("accuracy", "holdout", "confidence", "labels only", "sklearn")
    print(" " * 33 + "".join(f"{heading:>12}" for heading in headings))
    for desk in (Desk.read(Path(data, name)) for name in ("tr-news", "eu-bhtc")):
        for name, run in {"labels": from_labels, "hints": from_hints, "queue": from_queue}.items():
            if name in parts or not parts:
                run(desk)


if __name__ == "__main__":
    main(*sys.argv[1:])
