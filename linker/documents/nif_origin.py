"""What a document remembers of the NIF that it came in, so that the answer can build on it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from pyoxigraph import BlankNode, Literal, NamedNode, Triple

from linker.documents.descriptions import Descriptions

Node = NamedNode | BlankNode
Term = NamedNode | BlankNode | Literal | Triple


@dataclass(frozen=True, slots=True)
class NifOrigin:
    """One context's share of a NIF file. Each triple of the file is in exactly one share."""

    context: NamedNode
    key: str
    """The document's identity, which another text can take over."""
    own: Descriptions
    """About the context, the strings that refer to it, and their annotation units."""
    other: Descriptions
    """About anything else, such as entities and collections."""
    strings: Mapping[tuple[int, int], str]
    """The caller's node for each stretch of the text that has one, mention or not."""
    index_base: int
    """The index that the caller's spans give to the first character of this text."""
    file_subjects: Collection[str]
    """Every node that the file describes. A new span must not take the name of one."""
