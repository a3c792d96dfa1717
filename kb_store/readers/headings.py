"""What the headings of a vocabulary's table mean."""

import re
from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    """Each value lists the role's headings, the likeliest first."""

    ID = "iri uri id identifier curie entity conceptid termid classid code key notation accession url"
    NAME = "preferredlabel preflabel preferredname preferredterm prefname name label term concept title"
    SYNONYM = (
        "synonym syn exactsynonym alias altlabel alternativelabel alternatelabel hiddenlabel altname "
        "alternativename alternatename othername alternativeterm alsoknownas aka variant "
        "abbreviation acronym synonyme sinónimo"
    )
    DESCRIPTION = (
        "description desc definition def scopenote comment abstract summary "
        "beschreibung définition descripción"
    )
    PARENT = (
        "parent parentid parentcode parentiri parenturi parentname parentlabel parentterm broader broaderid "
        "broaderterm broaderconcept isa subclassof superclass"
    )
    TYPE = "type class category semantictype kind"


_MEANINGS = {heading: (role, rank) for role in Role for rank, heading in enumerate(role.split())}
_PLURALS = {heading + ("es" if heading.endswith("s") else "s"): heading for heading in _MEANINGS}
_LANGUAGE = re.compile(r"(.+?)(?:\s*@|_|\s*[(\[])((?!id)[a-z]{2}(?:-[a-z]{2,4})?)[)\]]?")
_DECORATION = re.compile(r"^(?:skos|rdfs?|dc|dct|schema):|\((?!e?s\)).*\)|[\W\d_]")
_LONGEST_HEADING = 200
_SEVERAL_HEADINGS = re.compile(r"[^(\[]*[\t,;|，；]")
"""A row that was split at the wrong separator: "city,name" is not the name of a city."""
_OF_SOMETHING = re.compile(r"([a-z]{1,20}?)(?:name|label)")


@dataclass(frozen=True, slots=True)
class Column:
    index: int
    role: Role
    rank: int
    language: str
    is_plural: bool


def header_score(headings: list[str]) -> int:
    """Two known headings settle it, so that no later row can do better. A lone "Terms" may be a title."""
    columns = columns_of(headings)
    if len(columns) == 1:
        return 1 if columns[0].is_plural else 2
    return 3 if columns else 0


def columns_of(headings: list[str]) -> list[Column]:
    """Return the columns that have a role, or none if no column holds names."""
    split = [_split(heading) for heading in headings]
    columns = _columns(split, "")
    if any(column.role is Role.NAME for column in columns):
        return columns
    # Headings often say what the rows are, as in "Disease name" and "Disease ID".
    subjects = {
        found[1] for word, _ in split if word not in _MEANINGS and (found := _OF_SOMETHING.fullmatch(word))
    }
    return _columns(split, subjects.pop()) if len(subjects) == 1 else []


def _split(heading: str) -> tuple[str, str]:
    if len(heading) > _LONGEST_HEADING or _SEVERAL_HEADINGS.match(heading):
        return "", ""
    word, language = found.groups() if (found := _LANGUAGE.fullmatch(heading)) else (heading, "")
    whole = _DECORATION.sub("", heading)
    return (whole, "") if "_" in heading and whole in _MEANINGS else (_DECORATION.sub("", word), language)


def _columns(split: list[tuple[str, str]], subject: str) -> list[Column]:
    columns = []
    for index, (heading, language) in enumerate(split):
        word = heading.removeprefix(subject)
        if meaning := _MEANINGS.get(_PLURALS.get(word, word)):
            columns.append(Column(index, *meaning, language, word in _PLURALS))
    return columns
