"""The stages of the ranking linkers. Asking for any of the three trains them all: they share these."""

from dataclasses import replace

from kb_store.progress import Progress
from linker.building.stages import Stages
from linker.building.usage import Usage
from linker.index.index import Index
from linker.index.ranking import EntityTexts, RankingWeights, UserData
from linker.methods.ranking.training import learned_weights, names_entities


def build_ranking(stages: Stages, index: Index, usage: Usage, progress: Progress) -> None:
    progress("Counting the words of names and descriptions")
    entities = index.entities
    texts = stages.arrays(
        "entity_texts", stages.keys("entities"), EntityTexts, lambda: EntityTexts.of(entities, index.kb_names)
    )
    if names_entities(corpus := usage.corpus):
        with_corpus = stages.keys("entities", "corpus")
        stages.arrays("user_data", with_corpus, UserData, lambda: UserData.of(corpus, len(entities)))
        stages.arrays(
            "ranking_weights",
            stages.keys("entities", "corpus", "table"),
            RankingWeights,
            lambda: learned_weights(replace(index, entity_texts=texts), corpus, progress),
        )
