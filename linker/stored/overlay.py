"""Corrections laid over the linker's answers. Those stay as stored, so a correction can be undone."""

from collections.abc import Mapping
from dataclasses import replace

from kb_store.versions import Recorded
from linker.documents import spelling as s
from linker.documents.descriptions import Descriptions, described, from_ntriples, statements_of, to_ntriples
from linker.documents.model import Document, Link, LinkedDocument
from linker.documents.naming import USER
from linker.documents.nif_answer import described_answer
from linker.documents.tables.model import LinkedTable
from linker.stored.corrections import Correction, by_cell, displaced, in_force, latest, placed
from linker.stored.reading import documents_in, is_table, lines_of_cell

_FINDINGS = frozenset(
    (
        *(s.TA_IDENT_REF, s.TA_CONFIDENCE, s.TA_IDENT_CONF, s.REJECTED_CONFIDENCE),
        *(s.TA_CLASS_REF, s.TA_SOURCE, s.TA_ANNOTATORS_REF, s.ANNOTATION_UNIT),
    )
)
_OF_A_MENTION = _FINDINGS | {s.ANCHOR_OF, s.REFERENCE_CONTEXT}


def corrected_triples(recorded: Recorded) -> bytes:
    """Return what queries see, as N-Triples. Of a table, only the corrected cells are parsed."""
    data, corrections = recorded.version.own_triples, by_cell(recorded.corrections)
    if not corrections:
        return data
    if not is_table(recorded.version):
        return with_corrections(data, corrections.get(None, {}))
    pieces: list[bytes] = []
    done = 0
    for cell in sorted(filter(None, corrections)):
        lines = lines_of_cell(data, cell)
        pieces += data[done : lines.start], with_corrections(data[lines], corrections[cell])
        done = lines.stop
    return b"".join([*pieces, data[done:]])


def with_corrections(data: bytes, corrections: Mapping[int, Correction]) -> bytes:
    """`data` is the N-Triples of one text or cell."""
    if not corrections:
        return data
    graph = dict(from_ntriples(data))
    for document in documents_in(graph):
        spans = {(mention.start, mention.end) for mention in document.mentions or ()}
        if document.nif and (links := in_force(placed(corrections, document.text).values(), spans)):
            graph |= {node: {} for node in document.nif.own}
            graph |= _corrected(document, links)
    return to_ntriples(graph)


def _corrected(document: Document, links: Mapping[tuple[int, int], Link]) -> Descriptions:
    origin = document.nif
    assert origin is not None
    nodes = [((mention.start, mention.end), str(mention.nif_node)) for mention in document.mentions or ()]
    losing, context = displaced(links, {span for span, _ in nodes}), str(origin.context)
    stripped = {node for span, node in nodes if span in losing}
    gone = {node for span, node in nodes if span in losing and span not in links}
    gone |= {unit for node in stripped for unit in origin.own[node].get(s.ANNOTATION_UNIT, ())}

    def is_kept(subject: str, predicate: str, value: str) -> bool:
        if subject not in gone:
            return predicate not in _FINDINGS
        # A mention of the whole text shares the context's node.
        return subject == context and predicate not in _OF_A_MENTION and value != s.PHRASE

    changing = {node: about for node, about in origin.own.items() if node in stripped or node in gone}
    kept = {node: about for node, about in origin.own.items() if node not in changing}
    kept |= described(statement for statement in statements_of(changing) if is_kept(*statement))
    bare = replace(document, mentions=None, nif=replace(origin, own=kept))
    return described_answer(LinkedDocument(bare, tuple(links.values()), USER)).own


def corrected_document(result: LinkedDocument, contents: Mapping[int, str]) -> LinkedDocument:
    """Given mentions get one link each: there none is added, and one that a correction displaces is NIL."""
    answers = latest(result.links)
    links = in_force(placed(by_cell(contents).get(None, {}), result.document.text).values(), answers.keys())
    losing = displaced(links, answers.keys())
    if result.document.mentions is None:
        spans = sorted(answers.keys() - losing | links.keys())
        return replace(result, links=tuple(_over(answers.get(span), links.get(span)) for span in spans))
    links = {span: Link(*span, answers[span].surface, None, 0.0, corrected=True) for span in losing} | links
    return replace(result, links=tuple(_over(link, links.get((link.start, link.end))) for link in result))


def corrected_table(result: LinkedTable, contents: Mapping[int, str]) -> LinkedTable:
    links = {cell: next(reversed(found.values())).link for cell, found in by_cell(contents).items()}
    cells = (replace(cell, link=_over(cell.link, links.get((cell.row, cell.column)))) for cell in result)
    return replace(result, cells=tuple(cells))


def _over(answer: Link | None, correction: Link | None) -> Link:
    """The rivals stay, for the user to choose among again."""
    if correction is None:
        assert answer is not None
        return answer
    return replace(correction, ranking=answer.ranking) if answer else correction
