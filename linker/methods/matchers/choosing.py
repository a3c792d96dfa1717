"""From a matcher's name to the matcher."""

from linker.index.index import Index
from linker.index.paragraphs import ParagraphVectors, Topics
from linker.index.term_counts import TermCounts
from linker.methods.matchers.doc2vec import Doc2VecMatcher
from linker.methods.matchers.matcher import ContextMatcher
from linker.methods.matchers.overlap import FORMULAS, WordMatcher
from linker.methods.matchers.thematic import ThematicMatcher
from linker.methods.names import Matching
from sparql.errors import InputError


def matcher_of(index: Index, matching: Matching) -> ContextMatcher:
    match index.matchers.get(matching.model):
        case TermCounts() as texts:
            return WordMatcher(texts, FORMULAS[matching.name])
        case ParagraphVectors() as vectors:
            return Doc2VecMatcher(vectors)
        case Topics() as topics:
            return ThematicMatcher(topics)
    corpus = " --corpus FILE" if matching.over == "contexts" and not len(index.precedents) else ""
    if matching.over == "descriptions" and not len(index.entities.descriptions.utf8.values):
        raise InputError(
            f"This linker's KB has no descriptions for the {matching.name} matcher. "
            "Add a source that has some, or a corpus and --matcher-over contexts."
        )
    raise InputError(
        f"This linker has no {matching.name} matcher over {matching.over}. "
        f"Train it with: doser build DIR --matcher {matching.name} --matcher-over {matching.over}{corpus}"
    )
