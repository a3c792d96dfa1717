"""What the sources of a KB have in common."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from pyoxigraph import NamedNode, Store, Variable

from kb_store.progress import Progress
from sparql.dataset import solutions

MANY_SUBJECTS = 1000


@dataclass(slots=True, eq=False)
class Source:
    graph: NamedNode
    size: int = 0
    """In triples. The only source is not counted."""
    partners: set[NamedNode] = field(default_factory=set)
    """The sources that share a triple with it."""
    subjects: set[str] = field(default_factory=set)
    """Of those triples, as SPARQL writes them, up to MANY_SUBJECTS."""

    def note(self, partner: NamedNode, subject: NamedNode) -> None:
        self.partners.add(partner)
        if len(self.subjects) < MANY_SUBJECTS:
            self.subjects.add(str(subject))


def compared_sources(store: Store, progress: Progress) -> list[Source]:
    """Return them by size, the largest first. Only predicates that several use are looked into."""
    sources = {graph: Source(graph) for graph in store.named_graphs() if isinstance(graph, NamedNode)}
    if len(sources) < 2:
        return list(sources.values())
    users: dict[NamedNode, Counter[Source]] = defaultdict(Counter)
    for done, source in enumerate(sources.values()):
        progress("Counting the triples of each source", done, len(sources))
        text = f"SELECT ?p (COUNT(*) AS ?n) {{ GRAPH {source.graph} {{ ?s ?p ?o }} }} GROUP BY ?p"
        for predicate, count in solutions(store, text):
            users[predicate][source] = int(count.value)
            source.size += int(count.value)
    # What the chief user of a predicate shares is found from the other side.
    suspects = [(predicate, *use) for predicate in users for use in users[predicate].most_common()[1:]]
    done, total = 0, sum(count for *_, count in suspects)
    for predicate, source, count in suspects:
        progress("Looking for triples that sources share", done, total)
        text = f"""SELECT ?p ?s ?other {{
            GRAPH {source.graph} {{ ?s ?p ?o }}
            LATERAL {{ GRAPH ?other {{ ?s ?p ?o }} }} FILTER(?other != {source.graph})
        }}"""
        for _, subject, other in solutions(store, text, substitutions={Variable("p"): predicate}):
            source.note(other, subject)
            sources[other].note(source.graph, subject)
        done += count
    return sorted(sources.values(), key=lambda source: (-source.size, source.graph.value))
