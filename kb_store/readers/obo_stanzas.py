"""The stanzas of an OBO flat file.

The lines are parsed here because a parser that holds to the grammar refuses whole published ontologies,
for such things as a space in a definition's reference.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from kb_store.iris import mended_iri
from kb_store.readers.files import SourceFile
from kb_store.readers.reading import Reading, Tally

URL = re.compile(r"[a-z]+://|urn:")

_PHRASES = frozenset({"name", "comment", "namespace"})
_QUOTATIONS = frozenset(
    {"def", "synonym", "exact_synonym", "narrow_synonym", "broad_synonym", "related_synonym"}
)
_IDS_NEEDED = dict.fromkeys(
    "id is_a equivalent_to disjoint_from instance_of replaced_by subset domain range inverse_of "  # noqa: SIM905
    "intersection_of union_of".split(),
    1,
) | dict.fromkeys(["relationship", "property_value", "idspace"], 2)

_HEADING = re.compile(r"\[\s*(\w+)\s*\]\s*(?:!.*)?")
_CLAUSE = re.compile(r"([\w-]+)\s*:\s*(.*)")
_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_WORD = re.compile(rf"{_QUOTED}|(?:[^\s\\]++|\\.)++")
_QUOTED_START = re.compile(_QUOTED)
_MODIFIERS = rf'\{{[\w:/#.-]++\s*+=(?:[^{{}}"]++|{_QUOTED}|")*+\}}'
_QUOTED_OR_TRAILER = re.compile(rf'{_QUOTED}|\\"|(?<!\s)(\s++(?:{_MODIFIERS}\s*+(?:!.*)?$|!.*))')
_NOT_FOR_EVERY_MEMBER = re.compile(r"\b(gci_relation|all_only|(max)?[cC]ardinality=\"?0)")
_WHAT_FOLLOWS_QUOTES = re.compile(r"\s(?:\[\]|(?:EXACT|NARROW|BROAD|RELATED)(?: \[[^\[\]]*\])?)\Z")
_SPACE_IN_ID = re.compile(r"(?<=\w:)\s+(?=\w)")
_ESCAPE = re.compile(r"\\(.)")
_ESCAPED = {"n": "\n", "t": "\t", "W": " "}


@dataclass(slots=True)
class Stanza:
    kind: str
    line: int = 1
    clauses: defaultdict[str, list[list[str]]] = field(default_factory=lambda: defaultdict(list))
    """For each tag, the words of each of its lines. Quoted words keep their quotes."""

    def first(self, tag: str) -> str:
        return text_of(self.clauses[tag][0][0]) if tag in self.clauses else ""


def stanzas_of(file: SourceFile, reading: Reading) -> Iterator[Stanza]:
    stanza, tally = Stanza("header"), Tally(file, "OBO", reading)

    def finished() -> Stanza:
        if "name" in stanza.clauses and "id" not in stanza.clauses and stanza.kind != "header":
            tally.skip(stanza.line, "the stanza has no id")
        return stanza

    for tag, words in tally.rows(_clause):
        if not tag:
            yield finished()
            stanza = Stanza(words[0], tally.line)
            continue
        if tag == "id" and (
            "id" in stanza.clauses or stanza.kind == "header"
        ):  # its heading is missing or bad
            yield stanza
            stanza = Stanza("term" if stanza.kind == "header" else stanza.kind, tally.line)
        stanza.clauses[tag].append(words)
    yield finished()


def text_of(word: str) -> str:
    text = word[1:-1] if word[0] == word[-1] == '"' else word
    return _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), text) if "\\" in text else text


def _clause(line: bytes) -> tuple[str, list[str]] | None:
    """Return the tag and its words. A stanza's heading has an empty tag."""
    text = line.decode().strip()
    if not (clause := _CLAUSE.fullmatch(text)):
        if heading := _HEADING.fullmatch(text):
            return "", [heading[1].lower()]
        if text.startswith("!"):
            return None
        raise ValueError("the line is neither a heading such as [Term] nor a tag with a value")
    tag, value = clause[1].lower(), clause[2]
    if "{" in value or "!" in value:
        if tag in ("is_a", "relationship") and _NOT_FOR_EVERY_MEMBER.search(value.partition("{")[2]):
            return None
        value = _QUOTED_OR_TRAILER.sub(lambda found: "" if found[1] else found[0], value)
    words = _words(tag, value)
    return (tag, words) if value and words else None


def _words(tag: str, value: str) -> list[str]:
    if tag in _QUOTATIONS and value.startswith('"'):
        if not _QUOTED_START.match(value):
            raise ValueError("the quote is not closed")
    elif tag in _QUOTATIONS and (value.startswith(("“", "„")) or _WHAT_FOLLOWS_QUOTES.search(value)):
        raise ValueError(f'the {tag} needs straight quotes: {tag}: "..."')
    elif tag in _QUOTATIONS or tag in _PHRASES:
        return [f'"{value}"']
    if tag not in _IDS_NEEDED:
        return _WORD.findall(value)
    words = _WORD.findall(value if '"' in value or tag == "idspace" else _SPACE_IN_ID.sub("", value))
    if len(words) < _IDS_NEEDED[tag]:
        raise ValueError(f"{tag} lacks a value")
    for address in filter(URL.match, words) if "//" in value else ():
        NamedNode(mended_iri(text_of(address)))  # raises ValueError
    return words
