"""A KB and a journal of bare triples, with their view."""

from pyoxigraph import NamedNode, RdfFormat, Store

from kb_store.results import ResultStore
from kb_store.versions import Version
from kb_store.view import View
from sparql.limits import DEFAULT_LIMITS
from sparql.query import Query


def own_triples(recorded):
    return recorded.version.own_triples


class Results:
    def __init__(self, folder, sources=None):
        self.kb, self.folder = folder / "kb/store", folder / "results/view"
        if sources is not None:
            self.kb.parent.mkdir(parents=True)
            store = Store(self.kb)
            for name, triples in sources.items():
                store.load(triples, RdfFormat.N_TRIPLES, to_graph=NamedNode(f"urn:doser:source:{name}"))
            store.flush()
        self.store = ResultStore(folder / "results", lambda: self.kb, own_triples)
        self.view = View(self.folder, self.kb, self.store.journal, own_triples)

    def put(self, documents):
        self.store.journal.append(
            Version(key, key.partition("#part")[0], "text", key, lines.encode(), lines.encode(), None)
            for key, lines in documents.items()
        )

    def query(self, text, **options):
        return self.store.query(Query(text), limits=DEFAULT_LIMITS, prefixes={}, **options).rows()

    def count(self):
        return self.query("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")[0]["n"]

    def catch_up(self):
        """Return how many documents that took."""
        heard = []
        with self.view.snapshot(progress=lambda step, *_: heard.append(step)):
            return sum("stored results" in step for step in heard)
