"""From the settled nodes to numbered entities and their graph."""

from collections.abc import Mapping
from urllib.parse import unquote

import numpy as np
from marisa_trie import Trie

from kb_store.facts import Facts, Rows
from kb_store.sources import source_graph
from linker.building.nodes import Nodes
from linker.building.phrases import Phrases
from linker.building.targets import types_of
from linker.index.arrays import LOW, Ints, distinct, offsets_of, run_starts
from linker.index.entities import Entities
from linker.index.lexicon import Kind
from linker.index.ragged import Ragged, Strings
from linker.index.relations import Relations

_LONGEST_DESCRIPTION = 4000
_KIND_OF_ROLE = {"label": Kind.LABEL, "title": Kind.LABEL, "alias": Kind.ALIAS, "related": Kind.RELATED}


def number_entities(nodes: Nodes) -> tuple[Entities, Ints]:
    """Also return for each node the entity that it is or is merged into, or -1."""
    facts, iris = nodes.facts, nodes.facts.iris
    entity_nodes = nodes.is_entity.nonzero()[0].tolist()
    trie = Trie(iris[node] for node in entity_nodes)
    size = len(trie)
    entity_of = np.full(len(iris), -1)
    entity_of[entity_nodes] = [trie[iris[node]] for node in entity_nodes]
    node_of = np.empty(size, np.int64)
    node_of[entity_of[entity_nodes]] = entity_nodes
    entity_of = entity_of[nodes.leaders]

    is_type = types_of(facts, nodes.is_entity | nodes.is_schema)
    class_nodes = sorted(is_type.nonzero()[0].tolist(), key=iris.__getitem__)
    class_of = np.full(len(iris), -1)
    class_of[class_nodes] = np.arange(len(class_nodes))
    typed, subclasses, sources = facts.rows["type"], facts.rows["superclass"], nodes.origins.sources

    languages, language_ranks = _languages(facts)
    names, named = _names(nodes, entity_of, language_ranks)
    twins, twin_entities = _twins(iris, entity_of[nodes.ends], nodes)
    in_degree, graph = _graph(facts.rows["relation"], iris, entity_of, size)
    counts_as_source = np.where(nodes.is_named | nodes.is_entity, entity_of, -1)
    entities = Entities(
        iris=trie,
        labels=Strings.of(names[first] for first in named.offsets[:-1].tolist()),
        descriptions=_descriptions(facts, entity_of, size, language_ranks),
        names=Strings.of(names),
        named=named,
        languages=Strings.of(languages),
        classes=Strings.of(iris[node] for node in class_nodes),
        types=_rows(entity_of[typed.nodes], class_of[typed.values], size),
        superclasses=_rows(class_of[subclasses.nodes], class_of[subclasses.values], len(class_nodes)),
        source_graphs=Strings.of(source_graph(name).value for name in nodes.survey.sources),
        sources=_rows(counts_as_source[sources.owners()], sources.values, size),
        twins=twins,
        twin_entities=twin_entities,
        popularity=facts.popularity[node_of],
        in_degree=in_degree,
        graph=graph,
    )
    return entities, entity_of


def phrases_of(
    role: str, nodes: Nodes, entity_of: Ints, repeats: Mapping[tuple[int, str, str], int]
) -> Phrases:
    """`repeats` has the counts above 1, by source number, the IRI as stated, and text."""
    facts, rows = nodes.facts, nodes.facts.rows[role]
    entities = entity_of[nodes.ends[rows.nodes]]
    rows, entities = rows[entities >= 0], entities[entities >= 0]
    texts = [facts.texts[text] for text in rows.values.tolist()]
    keys = zip(rows.sources.tolist(), map(facts.iris.__getitem__, rows.nodes.tolist()), texts, strict=True)
    return Phrases(Strings.of(texts), entities, np.array([repeats.get(key, 1) for key in keys], np.float32))


def relations_of(nodes: Nodes, entity_of: Ints) -> Relations:
    meant = entity_of[nodes.ends]

    def pairs(parts: list[Rows]) -> Ints:
        rows = Rows.joined(parts)
        subjects, objects = meant[rows.nodes], meant[rows.values]
        return distinct((subjects << 32 | objects)[(subjects >= 0) & (objects >= 0) & (subjects != objects)])

    return Relations.of((iri, pairs(parts)) for iri, parts in nodes.facts.relations.items())


def _rows(rows: Ints, values: Ints, size: int) -> Ragged:
    known = (rows >= 0) & (values >= 0)
    return Ragged.of_pairs(rows[known], values[known], size)


def _languages(facts: Facts) -> tuple[list[str], Ints]:
    """Return the tags, the labels' commonest first and English on a tie; and each text's place there."""
    uses = np.bincount(facts.text_languages[facts.rows["label"].values], minlength=len(facts.languages))
    order = sorted(
        distinct(facts.text_languages).tolist(),
        key=lambda number: (-uses[number], facts.languages[number] != "en", facts.languages[number]),
    )
    ranks = np.zeros(len(facts.languages), np.int64)
    ranks[order] = np.arange(len(order))
    return [facts.languages[number] for number in order], ranks[facts.text_languages]


def _names(nodes: Nodes, entity_of: Ints, language_ranks: Ints) -> tuple[list[str], Ragged]:
    """Return the distinct names by entity, the one to show first, and their kinds."""
    facts = nodes.facts
    parts = [facts.rows[role] for role in _KIND_OF_ROLE]
    rows, role = Rows.joined(parts), np.arange(len(parts)).repeat([len(part) for part in parts])
    is_idle_title = (role == 1) & facts.having("label")[rows.nodes]
    kept = ((entity_of[rows.nodes] >= 0) & nodes.is_named[rows.nodes] & ~is_idle_title).nonzero()[0]
    rows, role = rows[kept], role[kept]
    values, entities = [facts.texts[text] for text in rows.values.tolist()], entity_of[rows.nodes]
    order = np.array(sorted(range(len(values)), key=values.__getitem__))
    keys = (language_ranks[rows.values], ~nodes.is_entity[rows.nodes], role, entities)
    order = order[np.lexsort([key[order] for key in keys])]
    first_row: dict[tuple[int, str], int] = {}
    for row, entity in zip(order.tolist(), entities[order].tolist(), strict=True):
        first_row.setdefault((entity, values[row]), row)
    order = np.array(list(first_row.values()))
    kinds = np.array(list(_KIND_OF_ROLE.values()), np.uint8)[role[order]]
    kinds[run_starts(entities[order])] = Kind.LABEL
    return [name for _, name in first_row], Ragged(offsets_of(np.bincount(entities[order])), kinds)


def _descriptions(facts: Facts, entity_of: Ints, size: int, language_ranks: Ints) -> Strings:
    rows = facts.rows["description"]
    rows = rows[entity_of[rows.nodes] >= 0]
    texts = map(facts.texts.__getitem__, rows.values.tolist())
    found: dict[int, dict[str, None]] = {}
    for entity, _, text in sorted(
        zip(entity_of[rows.nodes].tolist(), language_ranks[rows.values].tolist(), texts, strict=True)
    ):
        found.setdefault(entity, {})[text] = None
    return Strings.of("\n".join(found.get(entity, ()))[:_LONGEST_DESCRIPTION] for entity in range(size))


def _twins(iris: list[str], meant: Ints, nodes: Nodes) -> tuple[Trie, Ints]:
    """Return the other IRIs that stand for an entity, unescaped, and the entity of each."""
    claims: dict[str, int] = {}
    known = (meant >= 0).nonzero()[0]
    known = known[nodes.is_entity[known].argsort(kind="stable")]
    columns = (known.tolist(), meant[known].tolist(), nodes.is_entity[known].tolist())
    for node, entity, is_own in zip(*columns, strict=True):
        if not is_own or "%" in iris[node]:
            claims[unquote(iris[node])] = entity
    twins = Trie(claims)
    return twins, np.array([claims[twins.restore_key(twin)] for twin in range(len(twins))], np.int32)


def _graph(relations: Rows, iris: list[str], entity_of: Ints, size: int) -> tuple[Ints, Ragged]:
    """A node that is no entity stays as a hidden node if it lies between others (thesis 6.5.2)."""
    codes = distinct(relations.nodes << 32 | relations.values)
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
