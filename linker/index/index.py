"""Everything that the methods read."""

from dataclasses import dataclass

from linker.index.context_vectors import ContextVectors
from linker.index.entities import Entities
from linker.index.lexicon import Lexicon
from linker.index.vectors import Vectors


@dataclass(frozen=True, slots=True)
class Index:
    entities: Entities
    kb_names: Lexicon
    listed_names: Lexicon
    """From the user's tables of names."""
    corpus_names: Lexicon
    vectors: Vectors
    """From walks and annotations."""
    context_vectors: ContextVectors | None
