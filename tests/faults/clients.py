"""Callers of a server that keep their own record of what it has acknowledged."""

import random
from itertools import count
from typing import NamedTuple

import requests

from tests.faults.running import KB

NAMES = ("Paris", "Dallas", "Berlin")
ENTITIES = (KB + "Paris_Texas", KB + "London", KB + "Waco")


class Held(NamedTuple):
    """What is stored under a key. None stands for nothing."""

    text: str
    correction: str | None = None
    """Of its first name."""


class Client:
    """Its keys are its own, so their history has one order."""

    def __init__(self, name, seed):
        self._name, self._random, self._numbers = name, random.Random(f"{seed} {name}"), count()
        self._held = {}
        self._in_doubt = []
        """The changes of each request that got no reply."""
        self.acknowledged = dict.fromkeys(("documents", "corrections", "deletions", "queries"), 0)
        self.unanswered = 0

    def work(self, server, stop):
        steps = [self._post, self._post_several, self._supersede, self._correct, self._correct]
        while not stop.is_set():
            try:
                self._random.choice([*steps, self._delete, self._query] if self._keys() else steps[:2])(
                    server
                )
            except requests.ConnectionError, requests.exceptions.ChunkedEncodingError:
                self.unanswered += 1
                stop.wait(0.2)

    def audit(self, stored):
        """A request without a reply must have done all of its work, or none."""
        for changes in self._in_doubt:
            found = {key: stored.get(key) for key in changes}
            assert found in (changes, {key: self._held.get(key) for key in changes}), f"half stored: {found}"
            self._held |= found
        self._in_doubt.clear()
        own = {key for key in (*stored, *self._held) if key.startswith(self._prefix())}
        for key in own:
            assert stored.get(key) == self._held.get(key), (
                f"{key}: {stored.get(key)}, not {self._held.get(key)}"
            )

    def _post(self, server, key=None):
        key, text = key or self._new_key(), self._new_text()
        options = {"params": {"prefix": key}, "data": text, "headers": {"Content-Type": "text/plain"}}
        self._change(server, {key: Held(text)}, "documents", "POST", "/nif", **options)

    def _supersede(self, server):
        self._post(server, self._random.choice(self._keys()))

    def _post_several(self, server):
        changes = {self._new_key(): Held(self._new_text()) for _ in range(3)}
        documents = [{"id": key, "text": held.text} for key, held in changes.items()]
        self._change(
            server, changes, "documents", "POST", "/api/batch", json={"documents": documents, "store": True}
        )

    def _correct(self, server):
        key, entity = self._random.choice(self._keys()), self._random.choice(ENTITIES)
        text = self._held[key].text
        place = {"key": key, "start": (start := text.index(NAMES[0])), "end": start + len(NAMES[0])}
        if self._held[key].correction == entity:
            self._change(server, {key: Held(text)}, "corrections", "DELETE", "/api/correction", params=place)
        else:
            body = place | {"entity": entity}
            self._change(
                server, {key: Held(text, entity)}, "corrections", "PUT", "/api/correction", json=body
            )

    def _delete(self, server):
        key = self._random.choice(self._keys())
        self._change(server, {key: None}, "deletions", "DELETE", "/api/document", params={"key": key})

    def _query(self, server):
        text = self._held[self._random.choice(self._keys())].text
        query = f"ASK {{ [] nif:referenceContext/nif:isString '{text}' ; itsrdf:taIdentRef/rdfs:label [] }}"
        reply = server.call("GET", "/sparql", params={"query": query})
        if reply.status_code != 503:
            assert reply.ok and reply.json()["boolean"], f"a query missed {text!r}: {reply.text}"
            self.acknowledged["queries"] += 1

    def _change(self, server, changes, kind, *call, **options):
        self._in_doubt.append(changes)
        reply = server.call(*call, **options)
        self._in_doubt.pop()
        if reply.status_code != 503:
            assert reply.ok, f"{call}: {reply.status_code} {reply.text}"
            self._held |= changes
            self.acknowledged[kind] += len(changes)

    def _keys(self):
        doubtful = {key for changes in self._in_doubt for key in changes}
        return [key for key, held in self._held.items() if held and key not in doubtful]

    def _prefix(self):
        return f"http://example.org/{self._name}/"

    def _new_key(self):
        return f"{self._prefix()}{next(self._numbers)}#"

    def _new_text(self):
        """The number is so near the first name that no correction follows into another text."""
        return "On trip {}{} we drove from {} to {}, and flew to {}.".format(
            self._name, next(self._numbers), *NAMES
        )


def stored_in(results):
    """Read every document, and see that it has all of its links."""
    stored = {}
    for entry in results.entries():
        (text,) = results.get(entry.key).texts
        links = {link.surface: link for link in text.links}
        assert links.keys() >= set(NAMES), f"half stored: {text}"
        stored[entry.key] = Held(text.text, links[NAMES[0]].entity if links[NAMES[0]].corrected else None)
    return stored
