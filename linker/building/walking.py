"""The stages that come of the walks. They need only the entities, so they are made beside the names."""

from contextlib import AbstractContextManager
from functools import partial

from kb_store.progress import Progress
from linker.building.embedding import SkipGram, train_on_walks
from linker.building.knowledge import Knowledge
from linker.building.settings import Settings
from linker.building.stages import Stages
from linker.building.worker import ahead
from linker.index.entities import Entities
from linker.index.vectors import Vectors

_EDGES_WORTH_A_WORKER = 100_000


def build_walks(
    stages: Stages, entities: Entities, settings: Settings, progress: Progress
) -> tuple[SkipGram, Vectors]:
    walked = stages.arrays(
        "walks", _inputs(stages, settings), SkipGram, lambda: train_on_walks(entities, settings, progress)
    )
    return walked, stages.arrays(
        "walk_vectors", stages.keys("walks"), Vectors, lambda: walked.vectors(len(entities))
    )


def walking_ahead(
    stages: Stages, entities: Entities, settings: Settings, progress: Progress
) -> AbstractContextManager[None]:
    is_large = len(entities.graph.values) // 2 >= _EDGES_WORTH_A_WORKER
    is_due = not stages.has("walks", _inputs(stages, settings))
    return ahead(partial(_job, stages, settings), progress, is_long=is_large and is_due)


def _job(stages: Stages, settings: Settings, progress: Progress) -> None:
    build_walks(stages, Knowledge.load(stages.made("entities")).entities, settings, progress)


def _inputs(stages: Stages, settings: Settings) -> object:
    return [stages.keys("entities"), settings]
