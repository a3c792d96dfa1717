"""Training the context matchers, in memory or as a build's stages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from kb_store.progress import Progress
from linker.building.doc2vec import train_paragraph_vectors
from linker.building.lda import train_topics
from linker.building.manifest import Manifest
from linker.building.opening import matcher_kind
from linker.building.settings import Settings
from linker.building.stages import Stages
from linker.index.corpus import Annotated
from linker.index.entities import Entities
from linker.index.paragraphs import (
    MatcherModel,
    Paragraph,
    context_paragraphs,
    counted,
    description_paragraphs,
)
from linker.methods.names import MATCHER_MODELS, Matching
from sparql.errors import InputError


def check_texts(entities: Entities, corpus: Sequence[Annotated], matching: Matching) -> None:
    if not _has_texts(entities, corpus, matching):
        lack = "the KB has none" if matching.over == "descriptions" else "no corpus gives any"
        raise InputError(
            f"The matcher {matching.name} cannot be trained over {matching.over}: {lack}. Train it on "
            f"annotated documents: doser build DIR --matcher {matching.name} --matcher-over contexts "
            "--corpus FILE"
        )


def build_matchers(
    stages: Stages, entities: Entities, corpus: Sequence[Annotated], manifest: Manifest, progress: Progress
) -> None:
    """A matcher whose texts were removed waits for new ones."""
    for matching in Matching.among(manifest.methods):
        if _has_texts(entities, corpus, matching):
            texts = [stages.keys("corpus"), matching.words] if matching.over == "contexts" else []
            stages.arrays(
                f"matcher:{matching.model}",
                [stages.keys("entities"), matching.model, texts, manifest.settings],
                matcher_kind(matching.model),
                partial(_trained, entities, corpus, manifest.settings, matching, progress),
            )


def _has_texts(entities: Entities, corpus: Sequence[Annotated], matching: Matching) -> bool:
    return any(words for _, words in _paragraphs(entities, corpus, matching))


def _paragraphs(entities: Entities, corpus: Sequence[Annotated], matching: Matching) -> Iterator[Paragraph]:
    if matching.over == "descriptions":
        return description_paragraphs(entities)
    return context_paragraphs(corpus, matching.words // 2)


def _trained(
    entities: Entities,
    corpus: Sequence[Annotated],
    settings: Settings,
    matching: Matching,
    progress: Progress,
) -> MatcherModel:
    progress(f"Reading the {matching.over} for {matching.name}")
    paragraphs = _paragraphs(entities, corpus, matching)
    match MATCHER_MODELS[matching.name]:
        case "counts":
            return counted(paragraphs, len(entities))
        case "lda":
            return train_topics(counted(paragraphs, len(entities)), settings.seed, progress)
    settings = replace(settings, context_word_order=matching.name == "pv-dm")
    return train_paragraph_vectors(list(paragraphs), len(entities), settings, progress)
