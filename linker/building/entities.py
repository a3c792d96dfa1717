"""From the facts that a profile found to numbered entities and their graph."""

from collections import Counter
from urllib.parse import unquote

import numpy as np
from marisa_trie import Trie

from kb_store.facts import Facts
from linker.building.targets import Targets, named_by, pairs_of
from linker.index.arrays import LOW, Ints, Ragged, Strings, distinct, offsets_of, run_starts
from linker.index.entities import Entities
from linker.index.lexicon import Kind

_LONGEST_DESCRIPTION = 4000


def number_entities(facts: Facts, targets: Targets) -> Entities:
    iris, typed = list(facts.nodes), pairs_of(facts, "type")
    entity_nodes = targets.is_entity.nonzero()[0].tolist()
    trie = Trie(iris[node] for node in entity_nodes)
    size = len(trie)
    entity_of = np.full(len(iris), -1)
    entity_of[entity_nodes] = [trie[iris[node]] for node in entity_nodes]
    class_nodes = sorted(targets.is_type.nonzero()[0].tolist(), key=iris.__getitem__)
    class_of = np.full(len(iris), -1)
    class_of[class_nodes] = np.arange(len(class_nodes))

    subclass_of = class_of[pairs_of(facts, "superclass")]

    languages = _languages(facts)
    names, named, sources = _names(facts, entity_of, size, languages)
    popularity = np.full(len(iris), -1, np.float32)
    popularity[list(facts.popularity)] = np.clip(list(facts.popularity.values()), 0, 1e30)
    node_of = np.empty(size, np.int64)
    node_of[entity_of[entity_nodes]] = entity_nodes
    twins, twin_entities = _twins(facts, iris, entity_of)
    in_degree, graph = _graph(pairs_of(facts, "relation"), iris, entity_of, size)
    return Entities(
        iris=trie,
        labels=Strings.of(names[first] for first in named.offsets[:-1].tolist()),
        descriptions=_descriptions(facts, entity_of, size, languages),
        names=Strings.of(names),
        named=named,
        languages=Strings.of(language or "" for language in languages),
        classes=Strings.of(iris[node] for node in class_nodes),
        types=_rows(entity_of[typed[:, 0]], class_of[typed[:, 1]], size),
        superclasses=_rows(subclass_of[:, 0], subclass_of[:, 1], len(class_nodes)),
        source_graphs=Strings.of(graph.value if graph else "" for graph in facts.graphs),
        sources=sources,
        twins=twins,
        twin_entities=twin_entities,
        popularity=popularity[node_of],
        in_degree=in_degree,
        graph=graph,
    )


def _rows(rows: Ints, values: Ints, size: int) -> Ragged:
    known = (rows >= 0) & (values >= 0)
    return Ragged.of_pairs(rows[known], values[known], size)


def _languages(facts: Facts) -> list[str | None]:
    """Return the tags in the order that labels are shown in: most used first, English on a tie."""
    uses = Counter(facts.texts["label"].languages)
    return sorted(facts.languages, key=lambda tag: (-uses[facts.languages[tag]], tag != "en", tag or ""))


def _language_ranks(facts: Facts, languages: list[str | None]) -> Ints:
    return np.array([languages.index(tag) for tag in facts.languages], np.int64)


def _names(
    facts: Facts, entity_of: Ints, size: int, languages: list[str | None]
) -> tuple[list[str], Ragged, Ragged]:
    """Return the distinct names by entity, the one to show first; their kinds; and their sources."""
    roles = [facts.texts[role] for role in ("label", "title", "alias")]
    values = [value for texts in roles for value in texts.values]
    role = np.arange(3).repeat([len(texts.values) for texts in roles])
    nodes, tags, graphs = (
        np.concatenate([np.array(getattr(texts, column), np.int64) for texts in roles])
        for column in ("nodes", "languages", "sources")
    )
    entities = entity_of[nodes]
    rows = ((entities >= 0) & ~((role == 1) & named_by(facts, "label")[nodes])).nonzero()[0]
    sources = Ragged.of_pairs(entities[rows], graphs[rows], size)
    rows = np.array(sorted(rows.tolist(), key=values.__getitem__))
    rows = rows[np.lexsort((_language_ranks(facts, languages)[tags[rows]], role[rows], entities[rows]))]
    first_row: dict[tuple[int, str], int] = {}
    for row, entity in zip(rows.tolist(), entities[rows].tolist(), strict=True):
        first_row.setdefault((entity, values[row]), row)
    rows = np.array(list(first_row.values()))
    kinds = np.where(role[rows] == 2, Kind.ALIAS, Kind.LABEL).astype(np.uint8)
    kinds[run_starts(entities[rows])] = Kind.LABEL
    return [name for _, name in first_row], Ragged(offsets_of(np.bincount(entities[rows])), kinds), sources


def _descriptions(facts: Facts, entity_of: Ints, size: int, languages: list[str | None]) -> Strings:
    texts = facts.texts["description"]
    entities = entity_of[np.array(texts.nodes, np.int64)].tolist()
    ranks = _language_ranks(facts, languages)[np.array(texts.languages, np.int64)].tolist()
    found: dict[int, dict[str, None]] = {}
    for entity, _, text in sorted(zip(entities, ranks, texts.values, strict=True)):
        found.setdefault(entity, {})[text] = None
    return Strings.of("\n".join(found.get(entity, ()))[:_LONGEST_DESCRIPTION] for entity in range(size))


def _twins(facts: Facts, iris: list[str], entity_of: Ints) -> tuple[Trie, Ints]:
    claims: dict[str, set[int]] = {}
    pairs = pairs_of(facts, "identity")
    pairs = np.concatenate([pairs, pairs[:, ::-1]])
    for node, twin in pairs[(entity_of[pairs[:, 0]] >= 0) & (entity_of[pairs[:, 1]] < 0)].tolist():
        claims.setdefault(unquote(iris[twin]), set()).add(int(entity_of[node]))
    for iri, entity in zip(iris, entity_of.tolist(), strict=True):
        if entity >= 0 and "%" in iri:
            claims[unquote(iri)] = {entity}
    # An IRI that several entities claim is a shared cross-reference, not an identity.
    twins = Trie(iri for iri, claimants in claims.items() if len(claimants) == 1)
    return twins, np.array([min(claims[twins.restore_key(twin)]) for twin in range(len(twins))], np.int32)


def _graph(relations: Ints, iris: list[str], entity_of: Ints, size: int) -> tuple[Ints, Ragged]:
    """A node without a name stays as a hidden node if it lies between others (thesis 6.5.2)."""
    codes = distinct(relations[:, 0] << 32 | relations[:, 1])
    edges = np.stack([codes >> 32, codes & LOW], axis=1)
    edges = edges[edges[:, 0] != edges[:, 1]]
    between = (np.bincount(edges.ravel(), minlength=len(iris)) > 1) & (entity_of < 0)
    hidden = sorted(between.nonzero()[0].tolist(), key=iris.__getitem__)
    number = entity_of.copy()
    number[hidden] = size + np.arange(len(hidden))
    edges = number[edges]
    subjects, objects = edges[(edges >= 0).all(axis=1)].T
    nodes = size + len(hidden)
    ends, other_ends = np.concatenate([subjects, objects]), np.concatenate([objects, subjects])
    graph = Ragged.of_pairs(ends, other_ends, nodes, np.bincount(ends, minlength=nodes))
    return np.bincount(objects, minlength=nodes)[:size].astype(np.int32), graph
