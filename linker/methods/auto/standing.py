"""The first pass's features beyond a single match: the mention's looks, its other names, and its rivals."""

import numpy as np

from linker.candidates.passages import Form
from linker.candidates.rewrites import Rewrite
from linker.index.arrays import Floats, look_up
from linker.index.index import Index
from linker.methods.auto.slate import Slate


def mention_columns(slate: Slate, forms: list[Form], index: Index) -> dict[str, Floats]:
    commonness = index.everyday_words.commonness
    shapes = np.array(
        [
            (
                form.surface.isupper() and len(form.surface) < 6,
                form.surface[0].isupper(),
                " " in form.surface,
                commonness(key[:-1]),
            )
            for form, key in zip(forms, slate.keys, strict=True)
        ],
        np.float32,
    )
    return dict(
        zip(("acronym", "capitalised", "several_words", "commonness"), shapes[slate.forms].T, strict=True)
    )


def standing_columns(slate: Slate, index: Index) -> dict[str, Floats]:
    """Compare each candidate with its rivals: those whose names match about as well as the best."""
    similarity, precedents = slate.columns["similarity"], index.precedents
    gap = similarity - slate.highest(similarity)
    is_rival = gap > -0.05
    rivals = slate.total(is_rival)
    columns = {
        "similarity_gap": 2 * gap,
        "query_share_gap": slate.columns["query_share"] - slate.highest(slate.columns["query_share"]),
        "best_similarity": (similarity - gap) ** 2,
        "popularity_known": slate.highest((index.entities.popularity[slate.entities] >= 0) * is_rival),
        "label_rival": slate.highest(slate.columns["is_label"]),
        "conflict": 2
        * (1 - np.maximum(slate.columns["query_share"], slate.columns["name_share"])).clip(min=0)
        * (1 - slate.columns["edit"] ** 8),
        "alias_dilution": np.log(index.entities.named.lengths(slate.entities))
        / 3
        * (1 - slate.columns["label_similarity"].clip(min=0) ** 2),
        "rivals": np.log(rivals) / 2,
        "sole_match": is_rival / rivals,
        "corpus_size": np.full(len(gap), np.log1p(len(precedents)) / 6),
        "annotated": np.log1p(look_up(precedents.entities, precedents.entity_documents, slate.entities)) / 2,
    }
    for name, fame in zip(
        ("popularity", "degree", "name_count"), index.traits.fame[slate.entities].T, strict=True
    ):
        columns[name] = fame / 3
        columns[f"{name}_gap"] = (fame - slate.highest(fame * is_rival)).clip(max=1) / 2
    return columns


def rewrite_columns(slate: Slate, by_kind: Floats, best_of_kind: Floats) -> dict[str, Floats]:
    missed = best_of_kind[slate.forms] ** 3 - by_kind**3
    longest = best_of_kind[slate.forms, Rewrite.LONGER_MENTION]
    return {
        "own_similarity": by_kind[:, Rewrite.NONE],
        "long_form": by_kind[:, Rewrite.LONG_FORM],
        "long_form_miss": missed[:, Rewrite.LONG_FORM],
        "short_form": by_kind[:, Rewrite.SHORT_FORM],
        "longer_mention": by_kind[:, Rewrite.LONGER_MENTION] ** 3,
        "longer_mention_miss": missed[:, Rewrite.LONGER_MENTION],
        "longer_unknown": (longest > 0) * (1 - longest**3),
        "spelt_within": by_kind[:, Rewrite.SPELT_WITHIN],
        "place": by_kind[:, Rewrite.PLACE],
        "expansion": by_kind[:, Rewrite.EXPANSION],
    }
