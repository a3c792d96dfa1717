"""Checks made before parsing, against nesting that would overflow a parser's stack or stall it."""

import re
from collections.abc import Callable, Generator, Iterable
from itertools import accumulate, chain

from sparql.errors import InputError

MAX_NESTING = 64

# Closing quotes are optional and repeats possessive, so that unterminated input is scanned only once.
_JSON_BUT_BRACKETS = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++)++', re.DOTALL)
_DEPTH_CHANGE = {"[": 1, "{": 1, "]": -1, "}": -1}
# It stops short of a token that the text's end may have cut.
_TURTLE_UP_TO_A_BRACKET = re.compile(
    rb"""
    (?: [^<>"'\#\\]++
    | <(?!<)[^>]*+>
    | "(?!"")(?:[^"\\]++|\\.)*+"(?=.)
    | '(?!'')(?:[^'\\]++|\\.)*+'(?=.)
    | \"\"\"(?:[^"\\]++|\\.|"(?!""))*+\"\"\"
    | '''(?:[^'\\]++|\\.|'(?!''))*+'''
    | \#[^\r\n]*+[\r\n]
    | \\.
    | >(?=[^>])
    )*+
    """,
    re.DOTALL | re.VERBOSE,
)


def too_deep(place: str, what: str, deepest: int = MAX_NESTING) -> InputError:
    return InputError(f"{place}: {what} nested more than {deepest} deep. Flatten the input.")


def check_json(text: str, place: str) -> None:
    if text.count("{") + text.count("[") > MAX_NESTING:
        changes = map(_DEPTH_CHANGE.__getitem__, _JSON_BUT_BRACKETS.sub("", text))
        if max(accumulate(changes, initial=0)) > MAX_NESTING:
            raise too_deep(place, "the JSON is")


def check_turtle(data: bytes, place: str) -> None:
    """Also for N-Triples, N-Quads and TriG."""
    if data.count(b"<<") > MAX_NESTING:
        check_turtle_chunks([data], place)


def checked_turtle(
    chunks: Iterable[bytes], whole: Callable[[], Iterable[bytes]], place: str
) -> Generator[bytes]:
    """Pass the chunks on. Most files have too few `<<` to nest deep; of another, the `whole` is checked."""
    openings, last, rest = 0, b"", iter(chunks)
    for chunk in rest:
        openings += chunk.count(b"<<") + (last + chunk[:1] == b"<<")
        last = chunk[-1:] or last
        if openings > MAX_NESTING:
            check_turtle_chunks(whole(), place)
            yield from chain([chunk], rest)
            return
        yield chunk


def check_turtle_chunks(chunks: Iterable[bytes], place: str) -> None:
    depth, line, cut_token, rest = 0, 1, b"", iter(chunks)
    for chunk in rest:
        while len(chunk) < len(cut_token) and (more := next(rest, b"")):  # so that it is seldom scanned anew
            chunk += more
        text, position = cut_token + chunk, 0
        while between := _TURTLE_UP_TO_A_BRACKET.match(text, position):
            position = between.end()
            if not text.startswith((b"<<", b">>"), position):
                break
            depth = depth + 1 if text.startswith(b"<<", position) else max(depth - 1, 0)
            position += 2
            if depth > MAX_NESTING:
                line += text.count(b"\n", 0, position)
                raise too_deep(f"{place}, line {line}", "triples in << >> are")
        line, cut_token = line + text.count(b"\n", 0, position), text[position:]
