"""The stages that make the Index, each named after its field there, and the models."""

from dataclasses import replace
from functools import cache
from itertools import chain

from kb_store.progress import Progress
from linker.building.doc2vec import train_context_vectors
from linker.building.embedding import train_on_annotations
from linker.building.gaps import with_gaps_filled
from linker.building.knowledge import Knowledge
from linker.building.manifest import Manifest
from linker.building.matchers import build_matchers
from linker.building.names import kb_names
from linker.building.ranking import build_ranking
from linker.building.stages import Stages
from linker.building.usage import Usage
from linker.building.walking import build_walks, walking_ahead
from linker.index.blas import one_blas_thread
from linker.index.context_vectors import ContextVectors
from linker.index.corpus import annotated_names
from linker.index.everyday import EverydayWords
from linker.index.index import Index
from linker.index.leanings import Leanings
from linker.index.lexicon import Lexicon
from linker.index.network import Models, shipped_weights
from linker.index.precedents import Precedents
from linker.index.qualifiers import Qualifiers
from linker.index.thesaurus import Thesaurus
from linker.index.traits import Traits
from linker.index.vectors import Vectors
from linker.methods.adapting import adapted_to_kb, fitted_to_corpus
from linker.methods.correcting.learning import learn
from linker.methods.names import RANKING_METHODS

_FEW_ANCHORS = 50_000
"""So few are indexed with the tables' names, at each change of those. More get a lexicon of their own."""


@one_blas_thread()
def build_trained(
    stages: Stages, knowledge: Knowledge, usage: Usage, manifest: Manifest, progress: Progress
) -> None:
    """Make all that derives from the entities and the corpus, for the manifest's methods."""
    index = build_index(stages, knowledge, usage, manifest, progress)
    models = build_models(stages, index, knowledge, usage, manifest, progress)
    if usage.reviewed:
        inputs = [stages.keys("models", "adapted", "table"), usage.corrections.digest]
        stages.arrays("leanings", inputs, Leanings, lambda: learn(usage.reviewed, index, models, progress))
    build_matchers(stages, knowledge.entities, usage.corpus, manifest, progress)
    if any(method in RANKING_METHODS for method in manifest.methods):
        build_ranking(stages, index, usage, progress)


def build_models(
    stages: Stages, index: Index, knowledge: Knowledge, usage: Usage, manifest: Manifest, progress: Progress
) -> Models:
    progress("Adapting the ranker to the KB")
    weights = shipped_weights()
    adapted = stages.arrays(
        "adapted",
        [stages.keys("walks"), weights],
        Models,
        lambda: adapted_to_kb(Models.from_json(weights), index, manifest.settings.seed),
    )
    stages.folders["models"] = stages.folders["adapted"]
    learns_tables = usage.lists_many_names()

    def fitted() -> Models:
        if not (corpus := usage.fully_annotated()):
            return adapted
        known = index
        if usage.name_tables and not learns_tables:
            anchors = () if index.anchor_names else knowledge.anchors.as_names()
            known = replace(index, listed_names=Lexicon.of(anchors, index.prominence()))
        models = fitted_to_corpus(adapted, known, corpus, progress)
        # Where the KB's names were taken from the corpus, no fold is held out, and every name seems right.
        return replace(models, ranker=adapted.ranker) if manifest.is_corpus_alone() else models

    if not usage.corpora:
        return adapted
    inputs = stages.keys("adapted", "corpus", *["table"] * learns_tables)
    return stages.arrays("models", inputs, Models, fitted)


def build_index(
    stages: Stages, knowledge: Knowledge, usage: Usage, manifest: Manifest, progress: Progress
) -> Index:
    entities, settings, domains = knowledge.entities, manifest.settings, knowledge.federation.domains()
    prominence = cache(lambda: entities.prominence(domains))
    kb, with_corpus = stages.keys("entities"), stages.keys("entities", "corpus")

    with walking_ahead(stages, entities, settings, progress):
        progress("Indexing names")
        names = stages.arrays("kb_names", kb, Lexicon, lambda: Lexicon.of(kb_names(entities), prominence()))
        progress("Learning from the KB's synonyms and descriptions")
        thesaurus = stages.arrays("thesaurus", kb, Thesaurus, lambda: Thesaurus.of(names, domains))
        everyday = stages.arrays(
            "everyday_words", kb, EverydayWords, lambda: EverydayWords.of(entities.languages)
        )
        traits = stages.arrays(
            "traits",
            kb,
            Traits,
            lambda: Traits.of(with_gaps_filled(entities), domains, names, thesaurus.words, everyday),
        )
        progress("Indexing further names")
        anchors, anchor_names = knowledge.anchors.as_names(), None
        if len(knowledge.anchors.texts) > _FEW_ANCHORS:
            anchor_names = stages.arrays(
                "anchor_names", kb, Lexicon, lambda: Lexicon.of(anchors, prominence())
            )
        listed = stages.arrays(
            "listed_names",
            stages.keys("entities", "table", "anchor_names"),
            Lexicon,
            lambda: Lexicon.of(chain(() if anchor_names else anchors, usage.listed_names()), prominence()),
        )
    # A corrected document is annotated in part: it gives names and precedents, but fits no model.
    corrected = [each.document for each in usage.reviewed if each.document.annotations]
    with_corrections = [*with_corpus, usage.corrections.digest] if corrected else with_corpus
    annotated = stages.arrays(
        "corpus_names",
        with_corrections,
        Lexicon,
        lambda: Lexicon.of(chain(usage.annotated_names(), annotated_names(corrected)), prominence()),
    )
    qualifiers, phrases = None, knowledge.qualifiers
    if len(phrases.texts):
        qualifiers = stages.arrays(
            "qualifiers",
            kb,
            Qualifiers,
            lambda: Qualifiers.of(phrases.texts, phrases.entities, len(entities)),
        )
    precedents = stages.arrays(
        "precedents",
        with_corrections,
        Precedents,
        lambda: Precedents.of([*usage.corpus, *corrected], traits, everyday),
    )

    walked, walk_vectors = build_walks(stages, entities, settings, progress)
    vectors = walk_vectors
    stages.folders["vectors"] = stages.folders["walk_vectors"]
    if sequences := [
        sequence for document in usage.corpus if len(sequence := document.entity_sequence()) > 1
    ]:
        vectors = stages.arrays(
            "vectors",
            stages.keys("walks", "corpus"),
            Vectors,
            lambda: train_on_annotations(entities, walked, sequences, settings, progress).vectors(
                len(entities)
            ),
        )
    contexts = None
    if "doser" in manifest.methods:
        contexts = stages.arrays(
            "context_vectors",
            [with_corpus, settings],
            ContextVectors,
            lambda: train_context_vectors(entities, usage.corpus, settings, progress),
        )
    return Index(
        entities,
        knowledge.federation,
        knowledge.relations,
        names,
        listed,
        annotated,
        thesaurus,
        everyday,
        traits,
        qualifiers,
        precedents,
        walk_vectors,
        vectors,
        contexts,
        anchor_names=anchor_names,
    )
