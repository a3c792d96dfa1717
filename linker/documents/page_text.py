"""What a browser shows of an HTML page."""

import re

from lxml import etree

from linker.documents.decoding import decode
from sparql.errors import InputError

Element = etree._Element
UNSEEN = frozenset({"script", "style", "template", "noscript", "title"})
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_BLOCKS = frozenset(
    re.findall(
        r"\w+",
        "br hr p div li dt dd td th tr caption h1 h2 h3 h4 h5 h6 blockquote pre section article aside header "
        "footer nav main figcaption address option",
    )
)
_BREAK = "\0"
"""The parser lets no NUL into a text."""


def parsed_page(data: bytes, place: str) -> Element | None:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, default_doctype=False)
    root: Element | None = etree.fromstring(decode(data, place).encode() or b" ", parser)
    if root is not None and (faults := parser.error_log.filter_from_fatals()):
        raise InputError(
            f"{place}, line {faults[0].line}: the page cannot be read to its end "
            f"({faults[0].message.strip()}). Close its tags, or save it as plain text or CSV."
        )
    if root is not None:  # a browser goes on after </html>, where this parser starts another tree
        for later in list(root.itersiblings("html")):
            root.append(later)
            later.tag = "div"
    return root


def page_text(data: bytes, place: str) -> str:
    """A line for each paragraph or other block."""
    root = parsed_page(data, place)
    blocks = [] if root is None else _shown(root, _BREAK).split(_BREAK)
    return "\n".join(filter(None, (" ".join(block.split()) for block in blocks)))


def element_text(element: Element) -> str:
    return " ".join(_shown(element, " ").split())


def _shown(element: Element, between_blocks: str) -> str:
    pieces = [element.text or ""]
    waiting: list[Element | str] = list(reversed(element)) if len(element) else []
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            pieces.append(node)
        else:
            gap = between_blocks * (node.tag in _BLOCKS)
            waiting.append(gap + (node.tail or ""))
            if _is_seen(node):
                waiting += [*reversed(node), gap + (node.text or "")]
    return "".join(pieces)


def _is_seen(node: Element) -> bool:
    if not isinstance(node.tag, str) or node.tag in UNSEEN:
        return False
    is_footnote_mark = node.tag == "sup" and node.find("a") is not None
    return not (is_footnote_mark or "hidden" in node.attrib or _HIDDEN.search(node.get("style", "")))
