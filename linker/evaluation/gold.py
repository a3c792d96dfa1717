"""Annotated documents, split into what the linker may see and what it is scored against."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from linker.arguments import File
from linker.documents.model import Document, Mention
from linker.documents.reading import HOW_TO_ANNOTATE, read_corpus
from linker.index.entities import Entities
from sparql.errors import InputError


@dataclass(frozen=True, slots=True)
class Gold:
    """An annotated mention."""

    start: int
    end: int
    iris: tuple[str, ...]
    """As the annotation spells them. None at all is NIL."""
    right: frozenset[str]
    """Those that the KB has, as the KB spells them."""

    @property
    def is_lacking(self) -> bool:
        return bool(self.iris) and not self.right

    def accepts(self, entity: str | None) -> bool:
        return entity in self.right if self.iris else entity is None


@dataclass(frozen=True, slots=True)
class GoldDocument:
    name: str
    question: Document
    """All that the linker sees: the text, the spans and their candidates."""
    gold: tuple[Gold | None, ...]
    """For each mention of the question; None where it has no annotation."""


def read_gold(sources: Iterable[File | Document], entities: Entities) -> list[GoldDocument]:
    """Return the documents that can be scored. A file without any annotation is a mistake."""
    documents: list[Document] = []
    for source in sources:
        if isinstance(source, Document):
            documents.append(source)
        else:
            in_file = [record.document for record in read_corpus(Path(source)) if record.document]
            _require_annotation(in_file, str(source))
            documents += in_file
    _require_annotation(documents, "the gold")
    return [
        _split(document, document.id or f"document {position}", entities)
        for position, document in enumerate(documents, start=1)
        if _is_annotated(document) or _names_nothing(document)
    ]


def unlearned(documents: Sequence[GoldDocument], corpus: Iterable[str]) -> list[GoldDocument]:
    """Return the documents whose text, but for case and spaces, is not among the corpus's."""
    texts = [_plain(document.question.text) for document in documents]
    learned = set(texts).intersection(map(_plain, corpus))
    return [document for document, text in zip(documents, texts, strict=True) if text not in learned]


def _plain(text: str) -> str:
    return "".join(text.casefold().split())


def _is_annotated(document: Document) -> bool:
    return any(mention.entities is not None for mention in document.mentions or ())


def _names_nothing(document: Document) -> bool:
    """NIF has no way to write an empty list of mentions, so a bare context stands for one."""
    return document.mentions == () or (document.mentions is None and document.nif is not None)


def _require_annotation(documents: Iterable[Document], name: str) -> None:
    if not any(map(_is_annotated, documents)):
        raise InputError(
            f"No mention in {name} is annotated, so there is nothing to score against. {HOW_TO_ANNOTATE}"
        )


def _split(document: Document, name: str, entities: Entities) -> GoldDocument:
    mentions = document.mentions or ()
    question = Document(document.text, tuple(Mention(m.start, m.end, m.candidates) for m in mentions))
    return GoldDocument(name, question, tuple(_gold(mention, entities) for mention in mentions))


def _gold(mention: Mention, entities: Entities) -> Gold | None:
    if mention.entities is None:
        return None
    numbers = map(entities.number, mention.entities)
    right = frozenset(entities.iri(number) for number in numbers if number is not None)
    return Gold(mention.start, mention.end, mention.entities, right)
