"""Keeping the stored documents in step with the texts of the user's store."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from itertools import count, islice
from typing import NamedTuple

from rapidfuzz.distance import Indel

from linker.api import Linker, LinkOptions
from linker.documents.model import Document
from linker.documents.naming import digest
from linker.enrichment.ledger import Ledger
from linker.enrichment.records import list_stored
from linker.enrichment.report import Report
from linker.enrichment.vocabulary import is_text_key, text_key
from sparql.errors import NotFoundError

_LEAST_LIKENESS = 0.4
_COMPARED_WORDS = 2000
_MOST_COMPARED = 50


class _Known(NamedTuple):
    """What the ledger has of a text. Without a digest, only the journal can tell which text it is."""

    digest: str | None = None
    linked_by: str | None = None
    job: str | None = None
    gone: bool = False


@dataclass
class InPlace:
    linker: Linker
    options: LinkOptions
    ledger: Ledger
    job: str
    report: Report
    relink: bool

    def __post_init__(self) -> None:
        self._db, self._results = self.ledger.db, self.linker.results
        self._linked_by = digest(
            json.dumps([version("doser"), self.linker.stages, self.options], sort_keys=True).encode()
        )
        list_stored(self._results, self.ledger)

    def take(self, batch: dict[str, list[str]]) -> None:
        """Link and store those texts that are new or changed, or that another build or option linked."""
        due = [pair for resource, texts in batch.items() for pair in self._due(resource, texts)]
        self.report.texts_read += sum(map(len, batch.values()))
        self.report.texts_linked += len(due)
        if not due:
            return
        # If the run dies after storing them, the ledger must not vouch for the texts that they replaced.
        with self._db:
            keys = [[document.iri_prefix] for _, document in due]
            self._db.executemany("UPDATE texts SET digest = NULL WHERE key = ?", keys)
        linked = list(self.linker.link_all((document for _, document in due), **self.options))
        for (resource, _), links in zip(due, linked, strict=True):
            self.report.texts_naming_themselves += any(link.entity == resource for link in links)
        receipts = self._results.add(linked)
        with self._db:
            for (resource, document), receipt in zip(due, receipts, strict=True):
                self._db.execute(
                    "INSERT INTO texts VALUES (?, ?, ?, ?, ?, ?, 0) ON CONFLICT (key) DO UPDATE SET "
                    "digest = excluded.digest, linked_by = excluded.linked_by",
                    (
                        receipt.key,
                        resource,
                        _digest(document.text),
                        self._linked_by,
                        self.job,
                        receipt.outcome == "stored",
                    ),
                )

    def finish(self, *, pruning: bool) -> None:
        """After a complete read, the texts that it lacked are gone. Their corrections are kept."""
        with self._db:
            self._db.execute(
                "UPDATE texts SET job = ?1, gone = 0 WHERE key IN seen AND (gone OR job != ?1)", [self.job]
            )
            self._db.execute("UPDATE texts SET gone = 1 WHERE job = ? AND key NOT IN seen", [self.job])
        if not pruning:
            return
        gone = self._db.execute("SELECT key, disposable FROM texts WHERE gone").fetchall()
        self._results.delete(*(key for key, disposable in gone if disposable and self._is_uncorrected(key)))
        with self._db:
            forgotten = ([key] for key, _ in gone if not self._results.entry(key))
            self._db.executemany("DELETE FROM texts WHERE key = ?", forgotten)

    def _due(self, resource: str, texts: list[str]) -> Iterator[tuple[str, Document]]:
        rows = self._db.execute("SELECT key FROM stored WHERE resource = ?", [resource])
        stored = {key for (key,) in rows if is_text_key(key.removeprefix(resource))}
        rows = self._db.execute(
            "SELECT key, digest, linked_by, job, gone FROM texts WHERE resource = ?", [resource]
        )
        known = dict.fromkeys(sorted(stored), _Known()) | {key: _Known(*fields) for key, *fields in rows}
        for text, key in self._keys(resource, texts, known, stored).items():
            self._db.execute("INSERT OR IGNORE INTO seen VALUES (?)", [key])
            before = known.get(key, _Known())
            is_same = before.digest == _digest(text) and not self.relink
            if is_same and key not in stored and not before.gone:
                self.report.texts_deleted += 1
            elif not (is_same and key in stored and before.linked_by == self._linked_by):
                yield resource, Document(text, iri_prefix=key)

    def _keys(
        self, resource: str, texts: list[str], known: dict[str, _Known], stored: set[str]
    ) -> dict[str, str]:
        """Give each text its earlier key. An edited text gets its old version's, with the corrections."""
        by_digest = {each.digest or _digest(self._text(key)): key for key, each in known.items()}
        keys = {text: key for text in texts if (key := by_digest.get(_digest(text)))}
        taken = set(keys.values())
        # Another job's text may still be in use, so its key is taken only for the sake of its corrections.
        free = (
            key
            for key in sorted(stored - taken)
            if known[key].gone or known[key].job in (None, self.job) or not self._is_uncorrected(key)
        )
        new = [text for text in texts if text not in keys]
        old = {key: _words(self._text(key)) for key in islice(free, _MOST_COMPARED)} if new else {}
        likenesses = [
            (Indel.normalized_similarity(_words(text), words), text, key)
            for text in new[:_MOST_COMPARED]
            for key, words in old.items()
        ]
        for likeness, text, key in sorted(likenesses, reverse=True):
            if likeness >= _LEAST_LIKENESS and text not in keys and key not in taken:
                keys[text] = key
                taken.add(key)
                self._db.execute("UPDATE texts SET disposable = 0 WHERE key = ?", [key])
        unused = (key for number in count(1) if (key := text_key(resource, number)) not in known)
        return keys | {text: next(unused) for text in new if text not in keys}

    def _text(self, key: str) -> str:
        with suppress(NotFoundError):
            return self._results.title(key)[0]
        return ""

    def _is_uncorrected(self, key: str) -> bool:
        with suppress(NotFoundError):
            return not any(link.corrected for text in self._results.get(key).texts for link in text.links)
        return False


def _digest(text: str) -> str:
    return digest(text.encode())


def _words(text: str) -> list[str]:
    return text.split()[:_COMPARED_WORDS]
