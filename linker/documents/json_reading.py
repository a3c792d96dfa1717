"""JSON Lines to documents."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import BinaryIO

from kb_store.nesting import check_json
from linker.documents.decoding import decode
from linker.documents.json_splitting import json_values
from linker.documents.model import Document, Mention
from linker.documents.unread import Unread
from sparql.errors import InputError

_SHOWN_CHARACTERS = 60


def split_json(file: BinaryIO, name: str) -> Iterator[Unread]:
    for data, line, number in json_values(file, name):
        place = f"{name}, line {line}" if number is None else f"{name}, document {number}"
        yield Unread(place, len(data), _read, (data, name, line, place))


def _read(data: bytes, name: str, line: int, place: str) -> Document:
    value = _parse(decode(data, name, first_line=line).rstrip(), name, line)
    try:
        return _document(value)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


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


def _by_small_keys(value: dict[str, object], needed: str) -> Mapping[str, object]:
    """Beside a `needed` key in lower case, "ID" or "Mentions" is the caller's own, and may mean anything."""
    return value if needed in value else {key.lower(): each for key, each in value.items()} | value


def _document(value: object) -> Document:
    if not isinstance(value, dict):
        raise InputError(f'{_shown(value)} is not a document. Write an object with the key "text".')
    fields = _by_small_keys(value, "text")
    if "text" not in fields:
        is_json_ld = any(key in value for key in ("@id", "@context", "@graph"))
        mend = (
            "If this is NIF in JSON-LD, end the file's name with .jsonld"
            if is_json_ld
            else "Put the text under it"
        )
        raise InputError(f'there is no "text" among the keys {_shown(list(value))}. {mend}.')
    text, given, identifier = fields["text"], fields.get("mentions"), fields.get("id")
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
    fields = _by_small_keys(value, "start")
    start, end = _offset(fields, "start"), _offset(fields, "end")
    mention = Mention(start, end, _iris(fields, "candidates"), _iris(fields, "entities"), json_object=value)
    anchor = fields.get("text")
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
    if isinstance(value, str) and value.isdecimal() and len(value) < 19:  # as converted from a table
        return int(value)
    raise InputError(f'"{key}" is {_shown(value) if key in mention else "missing"}. Give a whole number.')


def _iris(mention: Mapping[str, object], key: str) -> tuple[str, ...] | None:
    value = mention.get(key)
    if value is None:
        return None
    if not isinstance(value, list) or not all(isinstance(iri, str) for iri in value):
        raise InputError(f'"{key}" is {_shown(value)}. Give a list of IRIs, as strings.')
    return tuple([iri.strip().removeprefix("<").removesuffix(">") for iri in value])
