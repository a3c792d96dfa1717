"""What is taken out of wikitext before it is parsed."""

import re
from collections import Counter

# MediaWiki also takes these out first, and they are a third of the work.
_COMMENT_OR_REFERENCE = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<ref\b[^<>]*>(?:[^<]++|<(?!/?ref\b))*+</ref\s*>",
    re.DOTALL | re.IGNORECASE,
)
_TAG = re.compile(r"<(?P<closing>/?)(?P<name>[^\s<>/]++)(?P<rest>[^<>]*+>)?")
_NEVER_CLOSED = frozenset({"br", "wbr", "hr", "img", "meta", "link"})
_MOST_UNCLOSED = 100


def prepared(wikitext: str) -> str:
    return _without_many_unclosed_tags(_COMMENT_OR_REFERENCE.sub("", wikitext))


def _without_many_unclosed_tags(wikitext: str) -> str:
    """The parser seeks the end of each through the whole rest of the page."""
    if wikitext.count("<") <= _MOST_UNCLOSED:
        return wikitext
    unclosed = Counter[str]()
    for closing, name, rest in _TAG.findall(wikitext):
        if not rest or not (name.lower() in _NEVER_CLOSED or rest.endswith("/>")):
            unclosed[name.lower()] = max(0, unclosed[name.lower()] + (-1 if closing and rest else 1))
    if unclosed.total() <= _MOST_UNCLOSED:
        return wikitext

    def harmless(tag: re.Match[str]) -> str:
        if not unclosed[tag["name"].lower()]:
            return tag[0]
        return " " if tag["rest"] else f"&lt;{tag[0][1:]}"

    return _TAG.sub(harmless, wikitext)
