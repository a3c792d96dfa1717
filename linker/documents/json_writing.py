"""Linked documents as JSON Lines."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import BinaryIO

from linker.documents.model import Candidate, Link, LinkedDocument, Mention

_encoded = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
_BETTER_ESCAPED = re.compile(r"[\x80-\x9f\u2028\u2029\ud800-\udfff]")
"""What steers a terminal, what some readers end a line at, and the lone surrogates that UTF-8 lacks."""


def write_objects(objects: Iterable[Mapping[str, object]], out: BinaryIO) -> None:
    for each in objects:
        try:
            line = _encoded(each)
        except ValueError:  # JSON has no NaN or infinity, which Python's programs write for a missing number
            line = _encoded(json.loads(json.dumps(each), parse_constant=lambda _: None))
        if not line.isascii():
            line = _BETTER_ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
        out.write(line.encode() + b"\n")


def json_object(result: LinkedDocument) -> dict[str, object]:
    document = result.document
    written = dict(document.json_object or {})
    if document.id is not None:
        written.setdefault("id", document.id)
    written["text"] = document.text
    given = [None] * len(result.links) if document.mentions is None else document.mentions
    written["mentions"] = [_mention(mention, link) for mention, link in zip(given, result.links, strict=True)]
    return written


def _mention(mention: Mention | None, link: Link) -> dict[str, object]:
    written = dict(mention.json_object or {}) if mention else {}
    label_key = _label_key(written)
    written |= {"start": link.start, "end": link.end, "text": link.surface}
    if mention and mention.candidates is not None:
        written["candidates"] = list(mention.candidates)
    if mention and mention.entities is not None and not mention.settled:
        written["entities"] = list(mention.entities)
    return with_answer(written, link, label_key)


def with_answer(given: dict[str, object], link: Link, label_key: str = "label") -> dict[str, object]:
    written = given | {"entity": link.entity, "confidence": float(link.confidence), label_key: link.label}
    further = {
        "entity_source": link.source,
        "entity_twins": list(link.twins) or None,
        "corrected": link.corrected or None,
        "ranking": None if link.ranking is None else list(map(_candidate, link.ranking)),
    }
    for key, value in further.items():
        if value is None:
            written.pop(key, None)
        else:
            written[key] = value
    return written


def _label_key(given: dict[str, object]) -> str:
    """Recognisers put a class such as "PER" under "label". Only a label of our own is overwritten."""
    is_our_answer = "entity" in given and "confidence" in given
    return "entity_label" if "entity_label" in given or ("label" in given and not is_our_answer) else "label"


def _candidate(candidate: Candidate) -> dict[str, object]:
    return {
        "entity": candidate.entity,
        "label": candidate.label,
        "confidence": float(candidate.confidence),
        "evidence": {kind: float(weight) for kind, weight in candidate.evidence.items()},
    }
