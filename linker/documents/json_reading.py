"""JSON Lines to documents."""

import json
from collections.abc import Iterable, Iterator, Mapping

from linker.documents.decoding import decode
from linker.documents.guards import check_json
from linker.documents.model import Document, Mention
from linker.documents.unread import Unread
from sparql.errors import InputError

_SHOWN_CHARACTERS = 60


def split_json_lines(lines: Iterable[bytes], name: str) -> Iterator[Unread]:
    """One document a line, as they come. An array or an indented object is read as a whole."""
    lines, first = iter(lines), True
    for number, line in enumerate(lines, start=1):
        if first or not line.startswith(b"{"):
            content = line.decode("utf-8-sig", "replace").strip()
            if not content:
                continue
            if first and (content.startswith("[") or content == "{"):
                yield from _split_whole(decode(line + b"".join(lines), name, first_line=number), name, number)
                return
            first = False
        yield Unread(f"{name}, line {number}", len(line), _line_document, (line, name, number))


def _split_whole(text: str, name: str, first_line: int) -> Iterator[Unread]:
    whole = _parse(text, name, first_line)
    values = whole if isinstance(whole, list) else [whole]
    for position, value in enumerate(values, start=1):
        place = f"{name}, document {position}"
        yield Unread(place, len(text) // len(values), _document_at, (value, place))


def _line_document(line: bytes, name: str, number: int) -> Document:
    value = _parse(decode(line, name, first_line=number).rstrip(), name, number)
    return _document_at(value, f"{name}, line {number}")


def _parse(text: str, name: str, first_line: int) -> object:
    check_json(text, f"{name}, line {first_line}")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {first_line + error.lineno - 1}: this is not valid JSON ({error.msg}, column "
            f'{error.colno}). Write one object a line, such as {{"text": "Rain fell on Ulm"}}.'
        ) from None
    except ValueError:
        raise InputError(f"{name}, line {first_line}: a number is too long. Put it in quotes.") from None


def _shown(value: object) -> str:
    return json.dumps(value)[:_SHOWN_CHARACTERS]


def _document_at(value: object, place: str) -> Document:
    try:
        return _document(value)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _document(value: object) -> Document:
    if not isinstance(value, dict):
        raise InputError(f'{_shown(value)} is not a document. Write an object with the key "text".')
    if "text" not in value:
        raise InputError(f'there is no "text" among the keys {_shown(list(value))}. Put the text under it.')
    text, given, identifier = value["text"], value.get("mentions"), value.get("id")
    if not isinstance(text, str):
        raise InputError(f'"text" is {_shown(text)}. Give a string.')
    if not isinstance(given, list | None):
        raise InputError(f'"mentions" is {_shown(given)}. Give a list, or leave it out to have them found.')
    if not isinstance(identifier, str | None):
        identifier = json.dumps(identifier, sort_keys=True)
    mentions = None if given is None else tuple(_mentions(given, text))
    return Document(text, mentions, identifier, json_object=value)


def _mentions(given: Iterable[object], text: str) -> Iterator[Mention]:
    for position, value in enumerate(given, start=1):
        try:
            yield _mention(value, text)
        except InputError as error:
            raise InputError(f"mention {position}: {error}") from None


def _mention(value: object, text: str) -> Mention:
    if not isinstance(value, dict):
        raise InputError(f'{_shown(value)} is not a mention. Write an object with "start" and "end".')
    start, end = _offset(value, "start"), _offset(value, "end")
    mention = Mention(start, end, _iris(value, "candidates"), _iris(value, "entities"), json_object=value)
    anchor = value.get("text")
    if isinstance(anchor, str) and end <= len(text) and anchor != text[start:end]:
        raise InputError(
            f'its "text" is {_shown(anchor)}, but the text at {start}..{end} is {_shown(text[start:end])}. '
            "Correct the offsets: they count code points from 0, and the end is exclusive."
        )
    return mention


def _offset(mention: Mapping[str, object], key: str) -> int:
    value = mention.get(key)
    # Data frames write whole numbers as 3.0.
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return int(value)
    raise InputError(f'"{key}" is {_shown(value) if key in mention else "missing"}. Give a whole number.')


def _iris(mention: Mapping[str, object], key: str) -> tuple[str, ...] | None:
    value = mention.get(key)
    if value is None:
        return None
    if not isinstance(value, list) or not all(isinstance(iri, str) for iri in value):
        raise InputError(f'"{key}" is {_shown(value)}. Give a list of IRIs, as strings.')
    return tuple(value)
