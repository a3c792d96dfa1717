"""Wikitext as plain text, with its links as spans."""

import html
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from urllib.parse import unquote

import mwparserfromhell
from mwparserfromhell.nodes import ExternalLink, Heading, HTMLEntity, Node, Tag, Template, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from linker.documents.corpora.wikitext_preparing import prepared

_STYLE_OR_SWITCH = re.compile(r"'{5}|'{2,3}(?!')|__[A-Z]+__")
_HIDDEN_TAGS = frozenset(
    "ref references table gallery imagemap timeline math chem ce score graph mapframe maplink hiero "  # noqa: SIM905
    "syntaxhighlight source templatedata inputbox categorytree includeonly indicator".split()
)
_LINE_TAGS = frozenset({"br", "p", "div", "li", "dd", "dt", "hr", "blockquote"})
_MEDIA_FILE = re.compile(r"[^:]+:.+\.(?:jpe?g|png|svg|gif|tiff?|webp|og[gav]|webm|pdf)$", re.IGNORECASE)
_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)*|simple")
# These work on every Wikimedia wiki, and a dump lists none of them.
_OTHER_PREFIXES = frozenset(
    "talk user project wp wt help template special portal mediawiki w wikipedia wikt wiktionary "  # noqa: SIM905
    "s wikisource q wikiquote b wikibooks n wikinews v wikiversity voy wikivoyage c commons d wikidata "
    "m meta mw species wikispecies doi hdl arxiv bugzilla phab".split()
)
_LINK_IN_TEMPLATE = re.compile(r"\[\[([^\[\]|{}<>\n]+)(?:\||\]\])")


@dataclass(frozen=True, slots=True)
class Namespaces:
    """A wiki's names for them, in lower case."""

    embedded: frozenset[str]
    """Of files and categories, whose links are not shown in the text."""
    others: frozenset[str]


@dataclass(slots=True)
class Prose:
    namespaces: Namespaces
    anchors: list[tuple[int, int, str]] = field(default_factory=list)
    """Each with the title of the article that it leads to."""
    unseen_links: list[str] = field(default_factory=list)
    """The articles that infoboxes and tables lead to."""
    templates: list[str] = field(default_factory=list)
    lead_end: int | None = None
    _pieces: list[str] = field(default_factory=list)
    _length: int = 0

    @classmethod
    def of(cls, wikitext: str, namespaces: Namespaces) -> Prose:
        prose = cls(namespaces)
        prose._render(_parsed(prepared(wikitext)))
        return prose

    @property
    def text(self) -> str:
        return "".join(self._pieces).rstrip()

    def _write(self, text: str) -> None:
        text = re.sub(r"(?<!\s)\s*\n\s*", "\n", re.sub(r"[ \t]+", " ", _STYLE_OR_SWITCH.sub("", text)))
        last = self._pieces[-1][-1] if self._pieces else "\n"
        if text := text.lstrip(" \n" if last == "\n" else " " if last == " " else ""):
            self._pieces.append(text)
            self._length += len(text)

    def _render(self, code: Wikicode) -> None:
        nodes: list[Node] = code.nodes
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            if isinstance(node, Text):
                self._write(node.value)
            elif isinstance(node, Wikilink):
                self._link(node, following.value if isinstance(following, Text) else "")
            elif isinstance(node, Template):
                self.templates.append(str(node.name).strip().replace("_", " "))
                if self.templates[-1].lower().startswith("infobox"):
                    self._note_links(node.params)
            elif isinstance(node, Tag):
                self._tag(node)
            elif isinstance(node, Heading):
                self.lead_end = self._length if self.lead_end is None else self.lead_end
                self._write("\n")
                self._render(_parsed(str(node.title).strip()))
            elif isinstance(node, HTMLEntity):
                self._write(html.unescape(str(node)).replace("\xa0", " "))
            elif isinstance(node, ExternalLink) and node.title:
                self._render(node.title)

    def _tag(self, node: Tag) -> None:
        tag = str(node.tag).lower()
        if tag == "table":
            self._note_links([node])
        elif tag not in _HIDDEN_TAGS:
            if tag in _LINE_TAGS:
                self._write("\n")
            if node.contents:
                self._render(node.contents)

    def _note_links(self, nodes: Iterable[object]) -> None:
        targets = (target for node in nodes for target in _LINK_IN_TEMPLATE.findall(str(node)))
        self.unseen_links += filter(None, map(self.article, targets))

    def _link(self, link: Wikilink, following: str) -> None:
        target = str(link.title).strip()
        # A leading colon shows a link that would be embedded. Without words of its own, it is no prose.
        prefix, colon, _ = (target if link.text else target.removeprefix(":")).partition(":")
        if colon and (
            _folded(prefix) in self.namespaces.embedded
            or _MEDIA_FILE.match(target)
            or (_LANGUAGE.fullmatch(prefix) and prefix not in _OTHER_PREFIXES and link.text is None)
        ):
            return
        start, first_piece = self._length, len(self._pieces)
        if link.text:
            self._render(link.text)
        elif "{{" not in target:
            self._write(html.unescape(target.removeprefix(":")))
        shown = "".join(self._pieces[first_piece:])
        if shown.strip() and (title := self.article(target)):
            # The letters that follow belong to the anchor: [[bridge]]s.
            trail = 0 if shown[-1].isspace() else len(list(takewhile(str.islower, following)))
            start += len(shown) - len(shown.lstrip())
            self.anchors.append((start, start + len(shown.strip()) + trail, title))

    def article(self, target: str) -> str | None:
        """Return the title of the article that a link leads to; None for any other page."""
        title = " ".join(unquote(html.unescape(target)).partition("#")[0].replace("_", " ").split())
        title = title.strip("\u200e\u200f").removeprefix(":").strip()
        prefix, colon, _ = title.partition(":")
        spaces = (self.namespaces.embedded, self.namespaces.others, _OTHER_PREFIXES)
        if colon and (any(_folded(prefix) in names for names in spaces) or _LANGUAGE.fullmatch(prefix)):
            return None
        return None if re.search(r"[{}<>\[\]|]", title) or _MEDIA_FILE.match(title) else title or None


def _parsed(wikitext: str) -> Wikicode:
    # Unbalanced quotes are common, and would make the parser give up on the links around them.
    return mwparserfromhell.parse(wikitext, skip_style_tags=True)


def _folded(prefix: str) -> str:
    return prefix.strip().replace("_", " ").lower()
