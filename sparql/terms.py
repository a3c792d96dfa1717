"""The RDF terms in another server's answers. They are kept as they came, valid or not."""

import re
from typing import Any, NamedTuple, Self

from pyoxigraph import NamedNode

from sparql.errors import InputError

_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\\ud800-\udfff]')
_NOT_IN_STRING = re.compile(r'[\x00-\x1f"\\\ud800-\udfff]')
_NOT_IN_LANGUAGE = re.compile(r"[^A-Za-z0-9-]")
_STRING = "http://www.w3.org/2001/XMLSchema#string"


class Term(NamedTuple):
    value: str
    """The IRI, the literal's text, or the blank node's label."""
    text: str
    """As N-Triples. An invalid term is escaped so that it spoils its own line, and no other."""

    @classmethod
    def from_json(cls, term: dict[str, Any]) -> Self:
        value = term["value"]
        match term["type"]:
            case "uri":
                return cls(value, iri_text(value))
            case "bnode":
                # The label means something only in its own answer: who writes the node gives it one.
                return cls(value, "_:")
            case "literal" | "typed-literal":
                text = f'"{_escaped(_NOT_IN_STRING, value)}"'
                if language := term.get("xml:lang"):
                    text += f"@{_escaped(_NOT_IN_LANGUAGE, language).lower()}"
                elif (datatype := term.get("datatype", _STRING)) != _STRING:
                    text += f"^^{iri_text(datatype)}"
                return cls(value, text)
            case "triple":
                parts = (cls.from_json(value[part]).text for part in ("subject", "predicate", "object"))
                return cls("", f"<<( {' '.join(parts)} )>>")
        raise ValueError("unknown type of term")

    @property
    def is_blank(self) -> bool:
        return self.text == "_:"


def iri_text(iri: str) -> str:
    return f"<{_escaped(_NOT_IN_IRI, iri)}>"


def is_valid_iri(text: str) -> bool:
    """Tell whether a term's text is an IRI that can be written into a query."""
    try:
        return str(NamedNode(text[1:-1])) == text
    except ValueError:
        return False


def check_iri(role: str, iri: str) -> None:
    if not is_valid_iri(f"<{iri}>"):
        raise InputError(f"The {role} {iri!r} is not an IRI. Write it in full, without angle brackets.")


def _escaped(forbidden: re.Pattern[str], text: str) -> str:
    return forbidden.sub(lambda found: f"\\u{ord(found[0]):04X}", text)
