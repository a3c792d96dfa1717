"""What the words of a passage say about each candidate, whatever the other mentions turn out to mean."""

import numpy as np

from linker.index.arrays import Floats, Ints, among, distinct, group_sum
from linker.index.index import Index
from linker.index.ragged import Ragged
from linker.index.terms import Bags, term
from linker.index.traits import CHANNELS, LABEL_WORD
from linker.methods.auto.links import Links
from linker.methods.auto.named import named_columns
from linker.methods.auto.slate import Slate
from linker.methods.auto.voting import precedent_columns


def context_columns(slate: Slate, links: Links, index: Index) -> dict[str, Floats]:
    form_terms = _form_terms(slate)
    columns: dict[str, Floats] = {
        "described": (index.traits.descriptions.terms.lengths(slate.entities) > 0).astype(np.float32)
    }
    columns["label_spoken"] = (
        links.spoken / np.array([max(key.count(" "), 1) for key in slate.keys])[slate.forms]
    )
    columns["label_unspoken"] = np.log1p(links.cell_rarity[LABEL_WORD :: len(CHANNELS)])
    sizes = np.bincount(slate.wording.stems >> 32, minlength=len(slate.passages))[slate.passage_of_row]
    columns["brevity"] = 20 / (sizes + 10.0)
    # A word shared with a short text says more than one shared with a long text.
    brevity = (100 / (sizes + 10.0)) ** 0.35
    for name, bags in (("description", index.traits.descriptions), ("name_words", index.traits.name_words)):
        overlap, own = _overlap(slate, bags, form_terms)
        overlap *= brevity
        columns[f"mention_in_{name}"] = (
            own / np.bincount(form_terms >> 32, minlength=len(slate.keys)).clip(min=1)[slate.forms]
        )
        columns |= {name: np.sqrt(overlap), f"{name}_share": overlap / (slate.highest(overlap) + 0.15)}
    # Only a text that says something can fail to echo the description.
    others = sizes - np.array([key.count(" ") for key in slate.keys])[slate.forms]
    silent = (columns["description"] + columns["name_words"]) < 0.15
    columns["unechoed"] = columns["described"] * silent * (others / 5).clip(0, 1) * columns["brevity"]
    return columns | named_columns(slate, links, index) | precedent_columns(slate, links, index)


def description_overlap(slate: Slate, index: Index) -> Floats:
    """Return the weight of the words that each candidate's description shares with the passage."""
    return _overlap(slate, index.traits.descriptions, _form_terms(slate))[0]


def _form_terms(slate: Slate) -> Ints:
    return distinct(Ragged.of_rows([list(map(term, key.split())) for key in slate.keys]).codes())


def _overlap(slate: Slate, bags: Bags, form_terms: Ints) -> tuple[Floats, Floats]:
    """Return the weight of each candidate's terms around the mention, and the number within it."""
    rows, places = bags.terms.places(slate.entities)
    terms = bags.terms.values[places]
    hits = among(slate.wording.terms, (slate.passage_of_row << 32)[rows] | terms)
    rows, places, terms = rows[hits], places[hits], terms[hits]
    own = among(form_terms, slate.forms[rows] << 32 | terms)
    return group_sum(rows, bags.weights[places] * ~own, len(slate.entities)), group_sum(
        rows, own, len(slate.entities)
    )
