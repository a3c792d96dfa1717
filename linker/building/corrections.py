"""The user's corrections, as a build learns from them. It keeps no copy: the journal is theirs to erase."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from linker.candidates.passages import Span
from linker.documents.model import Document
from linker.index.corpus import resolve
from linker.index.entities import Entities
from linker.methods.leaning import Reviewed


@dataclass(frozen=True, slots=True)
class Corrections:
    digest: str = ""
    """Empty if there are none."""
    documents: Sequence[Document] = ()
    """Their corrected mentions are annotated, and the others are not."""

    def reviewed(self, entities: Entities) -> Iterator[Reviewed]:
        """One whose entity has left the KB is passed over: it does not say that the name is NIL."""
        for document in self.documents:
            mentions = document.mentions or ()
            held = (m for m in mentions if not m.entities or entities.number(m.entities[0]) is not None)
            if (annotated := resolve(replace(document, mentions=tuple(held)), entities)).annotations:
                yield Reviewed(annotated, tuple(Span(mention.start, mention.end) for mention in mentions))


NO_CORRECTIONS = Corrections()
