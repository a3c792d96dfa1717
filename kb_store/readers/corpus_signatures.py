"""Corpora share the endings .txt, .xml and .json, so a file's start has to tell its format."""

import json
import re
from contextlib import suppress

XML_ROOT = re.compile(
    rb"(?P<prolog>(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>\s*)*+)<(?P<root>[\w:.-]+)",
    re.DOTALL,
)
_FORMAT_OF_ROOT = {
    b"mediawiki": "mediawiki",
    b"collection": "bioc-xml",
    **dict.fromkeys(
        (b"MedlineCitation", b"MedlineCitationSet", b"PubmedArticle", b"PubmedArticleSet"), "iexml"
    ),
}
RDF_NAMESPACE = b"http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_PUBTATOR_TITLE = re.compile(rb"[^|\t\n<]+\|t\||(?:[^<\n]*+\n){1,9}\d+\|t\|")  # or below a heading
_ENTITY_TAG = re.compile(rb"<e\s[^<>]*?\bid\s*=", re.IGNORECASE)
_BIOC_KEYS = [re.compile(rb'"%b"\s*:' % key) for key in (b"passages", b"offset", b"infons")]


def corpus_format_of(start: bytes, ending: str) -> str | None:
    start = start.lstrip()
    if start.startswith((b"{", b"[")) and all(key.search(start) for key in _BIOC_KEYS):
        return None if _is_our_json(start) else "bioc-json"
    if ending in (".json", ".jsonl", ".ndjson"):
        return None
    if _PUBTATOR_TITLE.match(start):
        return "pubtator"
    has_tags = _ENTITY_TAG.search(start) is not None
    if xml := XML_ROOT.match(start):
        if RDF_NAMESPACE in start[xml.end() :].partition(b">")[0]:
            return None
        if xml["root"] in _FORMAT_OF_ROOT and not (has_tags and xml["root"] == b"collection"):
            return _FORMAT_OF_ROOT[xml["root"]]
        is_named_xml = ending == ".xml" and xml["root"] not in (b"e", b"s", b"w")
        if has_tags and (xml["prolog"] or is_named_xml):
            return "iexml"
    return "markup" if has_tags else None


def _is_our_json(start: bytes) -> bool:
    """Our own documents keep any further keys, so one may have been made from BioC."""
    with suppress(ValueError, RecursionError):
        first, _ = json.JSONDecoder().raw_decode(start.decode(errors="replace").lstrip("[ \t\r\n"))
        return isinstance(first, dict) and "text" in first
    return False
