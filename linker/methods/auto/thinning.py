"""An index in which some entities have lost their edges and their popularity.

Annotated entities are mostly well described ones. A ranker trained on them as they are concludes
that a bare entity is never meant, and takes a famous near miss over an exact name.
"""

from dataclasses import replace

import numpy as np

from linker.index.arrays import offsets_of
from linker.index.index import Index
from linker.index.ragged import Ragged
from linker.index.traits import NEIGHBOUR

_STRENGTH = 0.5


def thinned(index: Index, seed: int) -> Index:
    """Strip obscure entities in proportion to how many the KB has bare already, and fewer of the famous."""
    entities, traits = index.entities, index.traits
    share = _STRENGTH * traits.bare_share
    chances = share * (1.9 - 0.5 * traits.fame[:, :2].max(axis=1)).clip(0.1, 1)
    bare = np.zeros(len(traits.link_weights), bool)
    bare[: len(entities)] = np.random.default_rng(seed).random(len(entities)) < chances
    owners, links = traits.links.owners(), traits.links.values
    kept = ~((bare[owners] & (traits.channels(links) == NEIGHBOUR)) | bare[links])
    stripped = bare[: len(entities)]
    fame = np.array(traits.fame)
    fame[stripped, :2] = fame[:, :2].min(axis=0)
    offsets = offsets_of(np.bincount(owners[kept], minlength=len(entities)))
    return replace(
        index,
        entities=replace(entities, popularity=np.where(stripped, -1, entities.popularity)),
        traits=replace(traits, fame=fame, links=Ragged(offsets, links[kept])),
        walk_vectors=replace(index.walk_vectors, rows=index.walk_vectors.rows * ~stripped),
    )
