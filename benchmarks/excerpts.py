"""Small KBs and short texts, cut from the large ones: many users bring nothing bigger."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from linker import Linker
from linker.index.corpus import Annotated, Annotation
from linker.index.cutting import words_in
from linker.index.entities import Entities
from linker.index.index import Index
from linker.index.words import key_of
from linker.methods.auto.practice import as_written, mention_odds

GOLD_KEPT = 0.65
NAMESAKES_KEPT = 0.3
PART_KEPT = 0.6
"""The chance that an excerpt has aliases; likewise descriptions, edges and popularity."""
ECHOES = 0.6
SOMEONE_ELSE = 0.55
"""How often a text that shares no word with the description is about someone else."""


def excerpt(
    index: Index, documents: Sequence[Annotated], folder: Path, seed: int
) -> tuple[Index, list[Annotated]]:
    """Build a KB of some of the documents' entities. The others' mentions become NIL."""
    random, whole, names = np.random.default_rng(seed), index.entities, index.kb_names
    gold = sorted(
        {
            entity
            for document in documents[: len(documents) * 3 // 4 + 1]
            for entity in document.entity_sequence()
        }
    )
    keys = sorted({key_of(d.text[start:end]) for d in documents for start, end, _ in d.annotations})
    namesakes = [e for key in keys if key in names.keys for e in names.senses[names.keys[key]][:4].tolist()]
    kept = {entity for entity in gold if random.random() < GOLD_KEPT}
    # A namesake never stands in for its missing gold: that would teach that an exact name is often wrong.
    lost = {key_of(d.text[s:e]) for d in documents for s, e, right in d.annotations if not kept & set(right)}
    decoys = {e for key in lost if key in names.keys for e in names.senses[names.keys[key]].tolist()}
    kept |= {entity for entity in namesakes if random.random() < NAMESAKES_KEPT and entity not in decoys}
    kept |= set(random.integers(len(whole), size=len(kept) // 2 + 2).tolist())
    folder.mkdir(parents=True, exist_ok=True)
    serialize(_triples(whole, kept, random.random(4) < PART_KEPT), folder / "kb.nt", RdfFormat.N_TRIPLES)
    small = Linker.build(folder / "linker", folder / "kb.nt").index

    def renumbered(annotation: Annotation) -> Annotation:
        found = tuple(
            small.entities.number(whole.iri(entity)) for entity in annotation.entities if entity in kept
        )
        return annotation._replace(entities=found)

    return small, [Annotated(d.text, tuple(map(renumbered, d.annotations))) for d in documents]


def _triples(entities: Entities, kept: set[int], parts: Sequence[bool]) -> Iterator[Triple]:
    aliases, descriptions, edges, popularity = parts

    def node(number: int) -> NamedNode:
        return NamedNode(entities.iri(number) if number < len(entities) else f"urn:hidden:{number}")

    for entity in sorted(kept):
        label, end = entities.named.offsets[entity : entity + 2].tolist()
        facts = [("label", Literal(entities.labels[entity]))]
        facts += [("alias", Literal(entities.names[name])) for name in range(label + 1, end) if aliases]
        facts += [("description", Literal(entities.descriptions[entity]))] * bool(descriptions)
        facts += [("popularity", Literal(float(entities.popularity[entity])))] * bool(
            popularity and entities.popularity[entity] >= 0
        )
        neighbours = entities.graph[entity].tolist() if edges else []
        facts += [("related", node(other)) for n, other in enumerate(neighbours) if other in kept or n < 2]
        yield from (Triple(node(entity), NamedNode(f"urn:excerpt:{role}"), value) for role, value in facts)


def sentences(documents: Sequence[Annotated]) -> Iterator[Annotated]:
    """Yield each sentence that has a mention, as a document of its own."""
    for document in documents:
        cuts = [
            0,
            *(end.end() for end in re.finditer(r"\n|(?<=[a-z]{3})\. ", document.text)),
            len(document.text),
        ]
        for first, last in pairwise(cuts):
            inside = [a for a in document.annotations if first <= a.start and a.end <= last]
            if inside:
                moved = (Annotation(a.start - first, a.end - first, a.entities) for a in inside)
                yield Annotated(document.text[first:last], tuple(moved))


def impostors(index: Index, documents: Sequence[Annotated], seed: int) -> Iterator[Annotated]:
    """Yield sentences in which a name has one word exchanged for a stranger's, and so is NIL.

    In a small KB such a near miss is usually all that an unknown name finds.
    """
    random = np.random.default_rng(seed)
    strangers = sorted({word for d in documents for word in re.findall(r"\b[A-Z][a-z]{3,}\b", d.text)})
    strangers = [word for word in strangers if key_of(word).strip() not in index.kb_names.words]
    for sentence in sentences(documents) if strangers else ():
        start, end, right = sentence.annotations[random.integers(len(sentence.annotations))]
        words = sentence.text[start:end].split()
        if right and 1 < len(words) < 4 and all(word.istitle() for word in words):
            words[random.integers(len(words))] = strangers[random.integers(len(strangers))]
            name = " ".join(words)
            yield Annotated(
                sentence.text[:start] + name + sentence.text[end:],
                (Annotation(start, start + len(name), ()),),
            )


def described_documents(index: Index, count: int, seed: int) -> list[Annotated]:
    """Return short texts of one name amid words of descriptions: some of its own, or only of others.

    Real corpora are long texts about well-known things, and never show what a few words are worth.
    """
    random, entities = np.random.default_rng(seed), index.entities
    described = index.traits.descriptions.terms.lengths().nonzero()[0]
    if len(described) < 3:
        return []
    odds = mention_odds(index)[described]
    documents = []
    for entity, other in random.choice(described, (count, 2), p=odds / odds.sum()).tolist():
        label, end = entities.named.offsets[entity : entity + 2].tolist()
        name = as_written(entities.names[int(random.integers(label, end))])
        own, foreign = (
            [w for w in words_in(entities.descriptions[e]) if w.islower()] for e in (entity, other)
        )
        echoes = random.random() < ECHOES
        first = random.integers(max(len(own) - 3, 1))
        words = [*own[first : first + random.integers(2, 6) * echoes], *foreign[: random.integers(2, 8)]]
        means_it = echoes or random.random() > SOMEONE_ELSE
        documents.append(
            Annotated(" ".join([name, *words]), (Annotation(0, len(name), (entity,) * means_it),))
        )
    return documents
