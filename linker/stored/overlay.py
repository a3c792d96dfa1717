"""Corrections laid over the linker's answers. Those stay as stored, so a correction can be undone."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from pyoxigraph import Triple

from kb_store.versions import Recorded
from linker.documents import vocabulary as v
from linker.documents.model import Document, Link, LinkedDocument
from linker.documents.naming import USER
from linker.documents.nif_answer import nif_answer
from linker.documents.nif_origin import Term
from linker.documents.tables.model import LinkedTable
from linker.stored.corrections import by_cell, displaced, latest, placed
from linker.stored.reading import documents_in, text_of, triples_of

_FINDINGS = frozenset(
    (
        *(v.TA_IDENT_REF, v.TA_CONFIDENCE, v.TA_IDENT_CONF, v.REJECTED_CONFIDENCE),
        *(v.TA_CLASS_REF, v.TA_SOURCE, v.TA_ANNOTATORS_REF, v.ANNOTATION_UNIT),
    )
)
_OF_A_MENTION = _FINDINGS | {v.ANCHOR_OF, v.REFERENCE_CONTEXT}


@dataclass(frozen=True, slots=True)
class Patch:
    """What the corrections change in a version's triples."""

    removed: set[Triple] = field(default_factory=set)
    added: list[Triple] = field(default_factory=list)

    @classmethod
    def of(cls, recorded: Recorded) -> Self:
        patch, corrections = cls(), by_cell(recorded.corrections)
        for document in documents_in(triples_of(recorded.version.own_triples)) if corrections else ():
            cell = text_of(recorded.version, document).cell
            if links := latest(placed(corrections.get(cell, {}), document.text).values()):
                patch._correct(document, links)
        return patch

    def applied(self, data: bytes) -> list[Triple]:
        triples = triples_of(data)
        return (
            [triple for triple in triples if triple not in self.removed] + self.added
            if self.added
            else triples
        )

    def _correct(self, document: Document, links: Mapping[tuple[int, int], Link]) -> None:
        origin, mentions = document.nif, document.mentions or ()
        assert origin is not None
        losing = _losing(links.values(), {(mention.start, mention.end) for mention in mentions})
        stripped = {mention.nif_node for mention in mentions if (mention.start, mention.end) in losing}
        gone: set[Term | None] = {m.nif_node for m in mentions if (m.start, m.end) in losing - links.keys()}
        gone |= {
            t.object for t in origin.own_triples if t.predicate == v.ANNOTATION_UNIT and t.subject in stripped
        }

        def is_kept(triple: Triple) -> bool:
            if triple.subject not in gone:
                return triple.subject not in stripped or triple.predicate not in _FINDINGS
            # A mention of the whole text shares the context's node.
            is_of_the_text = triple.predicate not in _OF_A_MENTION and triple.object != v.PHRASE
            return triple.subject == origin.context and is_of_the_text

        kept = dict.fromkeys(filter(is_kept, origin.own_triples))
        bare = replace(document, mentions=None, nif=replace(origin, own_triples=tuple(kept)))
        answer = nif_answer(LinkedDocument(bare, tuple(links.values()), USER))
        self.removed.update(triple for triple in origin.own_triples if triple not in kept)
        self.added.extend(triple for triple in answer.own_triples if triple not in kept)


def corrected_triples(recorded: Recorded) -> list[Triple]:
    """Return what queries see."""
    return Patch.of(recorded).applied(recorded.version.own_triples)


def corrected_document(result: LinkedDocument, contents: Mapping[int, str]) -> LinkedDocument:
    """Given mentions get one link each, so there a correction counts only if it has the same span."""
    links = latest(placed(by_cell(contents).get(None, {}), result.document.text).values())
    answers = latest(result.links)
    if result.document.mentions is None:
        losing = _losing(links.values(), answers.keys())
        spans = sorted(answers.keys() - losing | links.keys())
        return replace(result, links=tuple(_over(answers.get(span), links.get(span)) for span in spans))
    return replace(result, links=tuple(_over(link, links.get((link.start, link.end))) for link in result))


def corrected_table(result: LinkedTable, contents: Mapping[int, str]) -> LinkedTable:
    links = {cell: next(reversed(found.values())).link for cell, found in by_cell(contents).items()}
    cells = (replace(cell, link=_over(cell.link, links.get((cell.row, cell.column)))) for cell in result)
    return replace(result, cells=tuple(cells))


def _losing(corrections: Iterable[Link], spans: Collection[tuple[int, int]]) -> set[tuple[int, int]]:
    return {span for correction in corrections for span in displaced(correction, spans)}


def _over(answer: Link | None, correction: Link | None) -> Link:
    """The rivals stay, for the user to choose among again."""
    if correction is None:
        assert answer is not None
        return answer
    return replace(correction, ranking=answer.ranking) if answer else correction
