"""Corpora share the endings .txt, .xml and .json, so a file's start has to tell its format."""

import codecs
import json
import re
from contextlib import suppress
from pathlib import Path

from kb_store.compression import open_binary, plain_suffix

_START = 1 << 20
_XML_ROOT = re.compile(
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
_RDF = b"http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_PUBTATOR_TITLE = re.compile(rb"[^|\t\n<]+\|t\|")
_ENTITY_TAG = re.compile(rb"<e\s[^<>]*?\bid\s*=")
_BIOC_KEYS = [re.compile(rb'"%b"\s*:' % key) for key in (b"passages", b"offset", b"infons")]


def corpus_format(path: Path) -> str | None:
    with open_binary(path) as file:
        start = file.read(_START).removeprefix(codecs.BOM_UTF8).lstrip()
    if start.startswith((b"{", b"[")) and all(key.search(start) for key in _BIOC_KEYS):
        return None if _is_our_json(start) else "bioc-json"
    if plain_suffix(path) in (".json", ".jsonl", ".ndjson"):
        return None
    if _PUBTATOR_TITLE.match(start):
        return "pubtator"
    has_tags = _ENTITY_TAG.search(start) is not None
    if xml := _XML_ROOT.match(start):
        if _RDF in start[xml.end() :].partition(b">")[0]:
            return None
        if xml["root"] in _FORMAT_OF_ROOT and not (has_tags and xml["root"] == b"collection"):
            return _FORMAT_OF_ROOT[xml["root"]]
        is_named_xml = plain_suffix(path) == ".xml" and xml["root"] not in (b"e", b"s", b"w")
        if has_tags and (xml["prolog"] or is_named_xml):
            return "iexml"
    return "markup" if has_tags else None


def _is_our_json(start: bytes) -> bool:
    """Our own documents keep any further keys, so one may have been made from BioC."""
    with suppress(ValueError, RecursionError):
        first, _ = json.JSONDecoder().raw_decode(start.decode(errors="replace").lstrip("[ \t\r\n"))
        return isinstance(first, dict) and "text" in first
    return False
