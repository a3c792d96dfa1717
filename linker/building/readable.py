"""Names for the nodes that have no label, where their IRIs spell one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import unquote

import numpy as np

from kb_store.facts import UNKNOWN_SOURCE, Facts, Rows
from kb_store.identifiers import split_iri
from kb_store.profile import NAME_ROLES, Profile, Readable
from linker.index.arrays import distinct
from linker.index.lexicon import compact
from linker.index.ragged import Ragged
from linker.index.words import key_of, without_humps

_WORDS = re.compile(r"[^\W\d_]{3}[^\d]*")
_MEMBERS_COMPARED = 20


def with_names_from_iris(facts: Facts, profiles: Sequence[Profile]) -> Facts:
    found = dict(_by_example(facts))
    for profile in profiles:
        if profile.readable:
            found |= _by_profile(facts, profile.readable)
    if not found:
        return facts
    labels = Rows(
        np.array(list(found)), len(facts.texts) + np.arange(len(found)), np.full(len(found), UNKNOWN_SOURCE)
    )
    facts.origins["label"]["the IRI"] = len(found)
    return replace(
        facts,
        rows=facts.rows | {"label": Rows.joined([facts.rows["label"], labels])},
        texts=facts.texts + list(found.values()),
        text_languages=np.append(facts.text_languages, np.zeros(len(found), np.int64)),
    )


def _by_profile(facts: Facts, readable: Readable) -> Iterator[tuple[int, str]]:
    labelled, qualifies = facts.having("label") & ~facts.excluded, facts.having(*readable.roles)
    for role in {"relation", "redirect"}.intersection(readable.roles):
        qualifies[facts.rows[role].values] = True
    if not any(readable.iri.fullmatch(facts.iris[node]) for node in labelled.nonzero()[0].tolist()):
        qualifies |= facts.having("anchor", "relation")
    for node in (qualifies & ~labelled & ~facts.excluded).nonzero()[0].tolist():
        if (match := readable.iri.fullmatch(facts.iris[node])) and (name := _spelt(match[1])):
            yield node, name


def _by_example(facts: Facts) -> Iterator[tuple[int, str]]:
    """In any KB, read the IRIs of a class whose labels repeat its IRIs, and of a source with no names."""
    typed, named = facts.rows["type"], facts.having(*NAME_ROLES)
    typed = typed[~facts.excluded[typed.nodes]]
    has_name = named[typed.nodes]
    nameless = typed[~has_name]
    if not len(nameless):
        return
    size, labels = len(facts.iris), facts.rows["label"]
    members = Ragged.of_pairs(typed.values[has_name], typed.nodes[has_name], size)
    labels_of = Ragged.of_pairs(labels.nodes, labels.values, size)

    def repeats_its_iri(node: int) -> bool:
        keys = {compact(key_of(facts.texts[label])) for label in labels_of[node].tolist()}
        return compact(key_of(_last_words(facts.iris[node]))) in keys - {""}

    def is_readable(kind: int) -> bool:
        examples = members[kind][:_MEMBERS_COMPARED].tolist()
        return 2 * sum(map(repeats_its_iri, examples)) > len(examples)

    readable = [kind for kind in distinct(nameless.values).tolist() if is_readable(kind)]
    chosen = np.isin(nameless.values, readable) | ~np.isin(nameless.sources, typed.sources[has_name])
    for node in distinct(nameless.nodes[chosen]).tolist():
        if name := _last_words(facts.iris[node]):
            yield node, name


def _last_words(iri: str) -> str:
    """Return "Margherita Pizza" for …#MargheritaPizza, and nothing for a code such as …/Q42."""
    name = _spelt(split_iri(iri)[1])
    return "" if not _WORDS.fullmatch(name) else name if " " in name else without_humps(name)


def _spelt(part: str) -> str:
    return unquote(part).replace("_", " ").strip()
