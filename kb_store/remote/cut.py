"""What belongs to a cut by class: the instances, and the nodes that hold their names and texts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from kb_store.remote.paging import Pager, named
from kb_store.remote.triples import triples
from sparql.errors import InputError
from sparql.terms import is_valid_iri

Triple = tuple[str, str, str]

# MeSH's synonyms lie two steps from a descriptor; a redirect may lead to a redirect to a disambiguation.
MOST_STEPS = 3
_CLASSES_AT_ONCE = 200
_INSTANCE_OF = (
    "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>",
    "<http://www.wikidata.org/prop/direct/P31>",
)
_SUBCLASS_OF = (
    "<http://www.w3.org/2000/01/rdf-schema#subClassOf>",
    "<http://www.wikidata.org/prop/direct/P279>",
)
_OTHER_NAME_OF = (
    "<http://dbpedia.org/ontology/wikiPageRedirects>",
    "<http://dbpedia.org/ontology/wikiPageDisambiguates>",
)
# A closed list of qualifiers, because a "relatedTerm" or a "subdivisionName" is another entity.
# In UniProt a protein is also called by its gene, and told from its namesakes by its organism.
_LEADS_TO_WORDS = re.compile(
    r"[/#:](has)?(pref|preferred|alt|alternative|alternate|hidden|recommended|submitted|official|short|full)?"
    r"(label|name|term|concept|synonym|alias|definition|description|note|scopenote|annotation)>$"
    r"|^<http://purl\.uniprot\.org/core/(encodedby|organism)>$"
)


@dataclass(frozen=True, slots=True)
class Members:
    patterns: list[str]
    """Each binds ?s to some of them."""
    hierarchy: list[Triple]


def members(pager: Pager, classes: Sequence[str]) -> Members:
    """Find the instances of the classes and their subclasses, or of an ontology's branch its terms."""
    patterns, hierarchy = [], []
    for top in classes:
        below, edges = _subclasses(pager, f"<{top}>")
        hierarchy += edges
        for predicates in (_INSTANCE_OF, _SUBCLASS_OF):
            found = [
                pattern for pattern in _pointing_at(pager, predicates, below) if pager.count("?s", pattern)
            ]
            if found:
                break
        else:
            raise InputError(
                f"{pager.url}: the class <{top}> has no instances and no subclasses. Check its IRI."
            )
        patterns += found
        itself = f"{named([f'<{top}>'])} {pager.scope.anywhere('?s ?p ?o')}"
        if predicates == _SUBCLASS_OF and pager.count("?s", itself):
            patterns.append(itself)
    return Members(patterns, hierarchy)


def word_holders(found: Iterable[Triple]) -> set[str]:
    return {value for _, predicate, value in found if _leads_to_words(predicate) and is_valid_iri(value)}


def other_names(pager: Pager, nodes: Sequence[str]) -> list[Triple]:
    """Return the triples by which redirects and disambiguation pages point at the nodes."""
    return list(_incoming(pager, _OTHER_NAME_OF, nodes))


@cache
def _leads_to_words(predicate: str) -> bool:
    return bool(_LEADS_TO_WORDS.search(re.sub("[-_]", "", predicate.lower())))


def _subclasses(pager: Pager, top: str) -> tuple[list[str], list[Triple]]:
    """Level by level, because servers bound the memory and depth of a property path."""
    seen, level, edges = {top}, [top], []
    while level:
        found = list(_incoming(pager, _SUBCLASS_OF, level))
        edges += found
        level = sorted({child for child, _, _ in found if is_valid_iri(child)} - seen)
        seen.update(level)
    return sorted(seen), edges


def _incoming(pager: Pager, predicates: Sequence[str], nodes: Sequence[str]) -> Iterator[Triple]:
    branches = " UNION ".join(f"{{ ?o {each} ?s BIND({each} AS ?p) }}" for each in predicates)
    for answer in pager.answers(triples(pager.scope, f"{branches} FILTER(isIRI(?o))"), nodes):
        yield from ((row["o"].text, row["p"].text, row["s"].text) for row in answer)


def _pointing_at(pager: Pager, predicates: Sequence[str], classes: Sequence[str]) -> Iterator[str]:
    for start in range(0, len(classes), _CLASSES_AT_ONCE):
        values = f"VALUES ?class {{ {' '.join(classes[start : start + _CLASSES_AT_ONCE])} }}"
        for predicate in predicates:
            yield f"{values} {pager.scope.anywhere(f'?s {predicate} ?class')} FILTER(isIRI(?s))"
