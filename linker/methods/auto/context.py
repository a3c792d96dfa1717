"""What the words of a passage say about each candidate, whatever the other mentions turn out to mean."""

from itertools import chain

import numpy as np

from linker.candidates.passages import Passage
from linker.index.arrays import (
    Floats,
    Ints,
    Ragged,
    Tally,
    among,
    best_of_groups,
    distinct,
    group_max,
    group_sum,
    look_up,
    places_in,
)
from linker.index.index import Index
from linker.index.lexicon import Case, Kind
from linker.index.occurrences import occurrences
from linker.index.surroundings import cues_around
from linker.index.terms import Bags, term
from linker.index.traits import CHANNELS, LABEL_WORD, NEIGHBOUR, TYPE
from linker.methods.auto.links import Links
from linker.methods.auto.slate import Slate

_SENSES_OF_A_NAMED_THING = 3
_SIMILAR_DOCUMENTS = 8
_SPANS_READ = 4
_DOCUMENTS_OF_A_TERM = 30


def context_columns(slate: Slate, links: Links, index: Index) -> dict[str, Floats]:
    ranges = [passage.text.words_of(passage.start, passage.end) for passage in slate.passages]
    stems = [
        set(passage.text.stems[slice(*words)]) for passage, words in zip(slate.passages, ranges, strict=True)
    ]
    passage_terms = _coded([list(map(term, found)) for found in stems])
    form_terms = _coded([list(map(term, key.split())) for key in slate.keys])
    columns = {"described": (index.traits.descriptions.terms.lengths(slate.entities) > 0).astype(np.float32)}
    columns["label_spoken"] = (
        links.spoken / np.array([max(key.count(" "), 1) for key in slate.keys])[slate.forms]
    )
    columns["label_unspoken"] = np.log1p(links.cell_rarity[LABEL_WORD :: len(CHANNELS)])
    sizes = np.array([len(found) for found in stems])[slate.passage_of_row]
    columns["brevity"] = 20 / (sizes + 10.0)
    # A word shared with a short text says more than one shared with a long text.
    brevity = (100 / (sizes + 10.0)) ** 0.35
    for name, bags in (("description", index.traits.descriptions), ("name_words", index.traits.name_words)):
        overlap, own = _overlap(slate, bags, passage_terms, form_terms)
        overlap *= brevity
        columns[f"mention_in_{name}"] = (
            own / np.bincount(form_terms >> 32, minlength=len(slate.keys)).clip(min=1)[slate.forms]
        )
        columns |= {name: np.sqrt(overlap), f"{name}_share": overlap / (slate.highest(overlap) + 0.15)}
    # Only a text that says something can fail to echo the description.
    others = sizes - np.array([key.count(" ") for key in slate.keys])[slate.forms]
    silent = (columns["description"] + columns["name_words"]) < 0.15
    columns["unechoed"] = columns["described"] * silent * (others / 5).clip(0, 1) * columns["brevity"]
    return (
        columns
        | _named_columns(slate, links, index, ranges)
        | _precedent_columns(slate, links, index, passage_terms)
    )


def _coded(rows: list[list[int]]) -> Ints:
    ragged = Ragged.of_rows(rows)
    return distinct(ragged.owners().astype(np.int64) << 32 | ragged.values)


def _overlap(slate: Slate, bags: Bags, passage_terms: Ints, form_terms: Ints) -> tuple[Floats, Floats]:
    """Return the weight of each candidate's terms around the mention, and the number within it."""
    rows, places = bags.terms.places(slate.entities)
    terms = bags.terms.values[places]
    hits = among(passage_terms, (slate.passage_of_row << 32)[rows] | terms)
    rows, places, terms = rows[hits], places[hits], terms[hits]
    own = among(form_terms, slate.forms[rows] << 32 | terms)
    return group_sum(rows, bags.weights[places] * ~own, len(slate.entities)), group_sum(
        rows, own, len(slate.entities)
    )


def _named_columns(
    slate: Slate, links: Links, index: Index, ranges: list[tuple[int, int]]
) -> dict[str, Floats]:
    """Relate the candidates to the things that the text names outside its mentions, such as a species."""
    names, size = index.kb_names, len(slate.entities)
    found = [
        _free_names(passage, words, index) for passage, words in zip(slate.passages, ranges, strict=True)
    ]
    passages = np.arange(len(found)).repeat([len(rows) for rows in found])
    keys, is_lower, commonness = np.array(list(chain.from_iterable(found))).reshape(-1, 3).T
    keys = keys.astype(np.int64)
    owners, rows = names.senses.places(keys, _SENSES_OF_A_NAMED_THING)
    capitals = names.capitals[rows] != Case.LOWER
    fits = np.where(
        is_lower[owners] > 0,
        ~capitals,
        1 - 0.7 * capitals * (commonness[owners] > 0.4),
    )
    kept = (fits * (names.kinds[rows] != Kind.COMMA_HEAD)).nonzero()[0]
    owners, entities = owners[kept], names.senses.values[rows[kept]]
    likelihood = 10 ** index.traits.fame[entities].mean(axis=1)
    weights = fits[kept] * likelihood / group_sum(owners, likelihood, len(keys))[owners]
    named = Tally.of(passages[owners] << 32 | entities, weights)
    holders, neighbours = index.entities.graph.gather(named.codes & 0xFFFFFFFF, 8)
    around = Tally.of(named.codes[holders] >> 32 << 32 | neighbours, named.sums[holders].clip(max=1))

    own = slate.passage_of_row << 32 | slate.entities
    rows, codes, rarity = (
        links.rows[links.neighbours],
        links.in_passage[links.neighbours],
        links.rarity[links.neighbours],
    )
    above = named[codes]
    return {
        "named_itself": np.log1p(named[own]),
        "named_above": np.log1p(group_sum(rows, above.clip(max=1) * np.sqrt(rarity), size)),
        "named_hub": np.log1p(group_max(rows, above, size)),
        "named_below": np.log1p(around[own]),
        "named_beside": np.log1p(group_sum(rows, around[codes].clip(max=1) * rarity**2, size)),
    }


def _free_names(passage: Passage, words: tuple[int, int], index: Index) -> list[tuple[int, bool, float]]:
    """Return (key, whether it is in lower case, commonness) for the longest names outside the mentions."""
    text, matches = passage.text, occurrences(passage.text, index.kb_names)
    taken = {
        word
        for form in passage.forms
        for span in form.spans
        for word in range(*text.words_of(span.start, span.end))
    }
    longest = {
        first: (length, key)
        for first, length, key in matches[slice(*matches[:, 0].searchsorted(words))].tolist()
    }
    found, free_from = [], 0
    for first, (length, key) in longest.items():
        if first >= free_from and first not in taken and first + length - 1 not in taken:
            word = text.words[first]
            commonness = index.everyday_words.commonness(text.stems[first]) if length == 1 else 0.0
            if length > 1 or (commonness < 0.68 and len(word) > 1 and not word.isdigit()):
                found.append((key, word.islower() and text.words[first + length - 1].islower(), commonness))
                free_from = first + length
    return found


def _precedent_columns(slate: Slate, links: Links, index: Index, passage_terms: Ints) -> dict[str, Floats]:
    """Let the corpus's most similar documents vote, for entities and for what entities have in common."""
    known, size = index.precedents, len(slate.entities)
    term_rows = places_in(known.terms, passage_terms & 0xFFFFFFFF)
    passages, term_rows = passage_terms[term_rows >= 0] >> 32, term_rows[term_rows >= 0]
    owners, places = known.term_documents.places(term_rows, _DOCUMENTS_OF_A_TERM)
    cosines = Tally.of(
        passages[owners] << 32 | known.term_documents.values[places], known.term_weights[places] ** 2
    )
    nearest = best_of_groups(cosines.codes >> 32, cosines.sums, _SIMILAR_DOCUMENTS)
    passages, documents, say = (
        cosines.codes[nearest] >> 32,
        cosines.codes[nearest] & 0xFFFFFFFF,
        cosines.sums[nearest] ** 2,
    )
    say = say / (group_sum(passages, say, len(slate.passages)) + 0.005)[passages]
    owners, entities = known.document_entities.gather(documents)
    for_entities = Tally.of(passages[owners] << 32 | entities, say[owners])
    owners, places = known.document_links.places(documents)
    for_links = Tally.of(
        passages[owners] << 32 | known.document_links.values[places], say[owners] * known.link_shares[places]
    )

    columns = {"precedent": np.sqrt(for_entities[slate.passage_of_row << 32 | slate.entities])}
    usual = look_up(known.links, known.overall_shares, links.in_passage & 0xFFFFFFFF)
    for name, shares in (("precedent", for_links[links.in_passage]), ("usual", usual)):
        strength = np.log1p(200 * shares) / 4
        best = group_max(links.cells, strength, size * len(CHANNELS)).reshape(size, len(CHANNELS))
        mean = links.mean(strength)
        columns |= {
            f"{name}_neighbours": best[:, NEIGHBOUR],
            f"{name}_types": mean[:, TYPE],
            f"{name}_words": mean[:, LABEL_WORD],
        }
    cues = (
        [
            sorted(
                {
                    cue
                    for span in form.spans[:_SPANS_READ]
                    for cue in cues_around(passage.text, span.start, span.end)
                }
            )
            for passage in slate.passages
            for form in passage.forms
        ]
        if len(known)
        else [[]] * len(slate.keys)
    )
    affinity = links.mean(
        known.surroundings.affinity(
            Ragged.of_rows(cues), slate.forms[links.rows], links.in_passage & 0xFFFFFFFF
        )
    )
    columns |= zip(("setting_neighbours", "setting_types", "setting_words"), affinity.T, strict=True)
    return columns
