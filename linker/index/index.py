"""Everything that the methods read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from linker.index.arrays import Floats
from linker.index.context_vectors import ContextVectors
from linker.index.entities import Entities
from linker.index.everyday import EverydayWords
from linker.index.federation import Federation
from linker.index.leanings import Leanings
from linker.index.lexicon import Lexicon
from linker.index.paragraphs import MatcherModel
from linker.index.precedents import Precedents
from linker.index.qualifiers import Qualifiers
from linker.index.ranking import EntityTexts, RankingWeights, UserData
from linker.index.relations import Relations
from linker.index.thesaurus import Thesaurus
from linker.index.traits import Traits
from linker.index.vectors import Vectors

KB, LISTED, CORPUS = range(3)


@dataclass(frozen=True, slots=True)
class Index:
    entities: Entities
    federation: Federation
    relations: Relations
    kb_names: Lexicon
    listed_names: Lexicon
    """From the KB's anchor texts and the user's tables of names."""
    corpus_names: Lexicon
    thesaurus: Thesaurus
    everyday_words: EverydayWords
    traits: Traits
    qualifiers: Qualifiers | None
    precedents: Precedents
    walk_vectors: Vectors
    """From walks alone: vectors that had seen the corpus would flatter the ranker's training on it."""
    vectors: Vectors
    """From walks and annotations."""
    context_vectors: ContextVectors | None
    entity_texts: EntityTexts | None = None
    user_data: UserData | None = None
    ranking_weights: RankingWeights | None = None
    leanings: Leanings | None = None
    matchers: Mapping[str, MatcherModel] = field(default_factory=dict)
    """The trained context matchers, each under its kind and its texts, such as "lda:contexts"."""
    anchor_names: Lexicon | None = None
    """The KB's anchor texts, where they are so many that they are kept apart from `listed_names`."""

    def prominence(self) -> Floats:
        return self.entities.prominence(self.federation.domains())

    @property
    def sourced_lexicons(self) -> list[tuple[int, Lexicon]]:
        """Each with its source of names. The KB's own comes first, and the corpus's last."""
        anchors = [] if self.anchor_names is None else [(LISTED, self.anchor_names)]
        return [(KB, self.kb_names), *anchors, (LISTED, self.listed_names), (CORPUS, self.corpus_names)]

    @property
    def lexicons(self) -> list[Lexicon]:
        return [names for _, names in self.sourced_lexicons]
