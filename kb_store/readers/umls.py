"""The UMLS Metathesaurus in Rich Release Format (UMLS Reference Manual, NBK9685, chapter 3)."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from operator import itemgetter
from urllib.parse import quote

from kb_store.readers.files import SourceFile
from kb_store.readers.reading import Rdf, Reading, Tally
from kb_store.readers.triples import DCT, OWL, RDFS, SKOS, TYPE, Triple, as_rdf, literal
from sparql.errors import InputError

_UMLS = "http://bioportal.bioontology.org/ontologies/umls/"
_PREFERRED, _ALTERNATIVE, _BROADER = (f"<{SKOS}{name}>" for name in ("prefLabel", "altLabel", "broader"))
_LANGUAGES = {
    "ARA": "ar", "BAQ": "eu", "CHI": "zh", "CZE": "cs", "DAN": "da", "DUT": "nl", "ENG": "en", "EST": "et",
    "FIN": "fi", "FRE": "fr", "GER": "de", "GRE": "el", "HEB": "he", "HUN": "hu", "ICE": "is", "ISL": "is",
    "ITA": "it", "JPN": "ja", "KOR": "ko", "LAV": "lv", "LIT": "lt", "NOR": "no", "POL": "pl", "POR": "pt",
    "RUS": "ru", "SCR": "hr", "SLK": "sk", "SLO": "sk", "SLV": "sl", "SPA": "es", "SWE": "sv", "TUR": "tr",
    "UKR": "uk",
}  # fmt: skip
_TRANSLATED = ("MSH", "MDR", "SCT")
_USABLE = ("N", "")
_UNRELATED = ("SIB", "XR", "DEL")
_BEST = (False, False, False)
_CODES_LISTED = 12
_CUI = r"C[A-Z]?[0-9]+"

_Rows = Iterable[list[str]]


@dataclass(frozen=True, slots=True)
class _Wanted:
    languages: frozenset[str]
    vocabularies: frozenset[str]
    place: str

    def has_language(self, tag: str) -> bool:
        return not self.languages or tag in self.languages

    def has_vocabulary(self, code: str) -> bool:
        return not self.vocabularies or code.upper() in self.vocabularies

    def require(self, kind: str, asked: Collection[str], found: Counter[str]) -> None:
        if missing := sorted(code for code in asked if code not in found):
            known = ", ".join(code for code, _ in found.most_common(_CODES_LISTED))
            raise InputError(
                f"{self.place}: no row is of the {kind} {', '.join(missing)}. "
                f"Choose among those that it has, such as {known or 'none'}."
            )


def _concept(cui: str) -> str:
    return f"<https://uts.nlm.nih.gov/uts/umls/concept/{cui}>"


def _semantic_type(tui: str) -> str:
    return f"<http://purl.bioontology.org/ontology/STY/{tui}>"


@cache
def _relation(name: str) -> str:
    return f"<urn:doser:umls:{quote(name, safe='')}>"


def _atoms(rows: _Rows, wanted: _Wanted) -> Iterator[tuple[str, str, tuple[bool, ...], str]]:
    """Yield (CUI, language, rank, text). A concept's name has TS=P, STT=PF and ISPREF=Y."""
    languages: Counter[str] = Counter()
    vocabularies: Counter[str] = Counter()
    for row in rows:
        language, vocabulary = _LANGUAGES.get(row[1]) or row[1].lower(), row[11].upper()
        languages[language] += 1
        vocabularies[vocabulary] += 1
        if row[16] in _USABLE and wanted.has_language(language) and wanted.has_vocabulary(vocabulary):
            yield row[0], language, (row[2] != "P", row[4] != "PF", row[6] != "Y"), row[14]
    wanted.require("vocabulary", wanted.vocabularies, vocabularies)
    wanted.require("language", wanted.languages, languages)


def _names(rows: _Rows, wanted: _Wanted) -> Iterator[Triple]:
    """A subset may lack a concept's name, or be out of order, so a stand-in waits for the file's end."""
    named: defaultdict[str, set[str]] = defaultdict(set)
    stand_ins: dict[tuple[str, str], tuple[tuple[bool, ...], str]] = {}
    for cui, atoms in groupby(_atoms(rows, wanted), key=itemgetter(0)):
        concept = _concept(cui)
        yield concept, f"<{_UMLS}cui>", f'"{cui}"'
        for language, group in groupby(sorted(atoms), key=itemgetter(1)):
            ranked = [atom[2:] for atom in group]
            if earlier := stand_ins.pop((cui, language), None):
                ranked = sorted([*ranked, earlier])
            texts = list(dict.fromkeys(text for _, text in ranked))
            if cui not in named[language]:
                del texts[0]
                if ranked[0][0] == _BEST:
                    named[language].add(cui)
                    yield concept, _PREFERRED, literal(ranked[0][1], language)
                else:
                    stand_ins[cui, language] = ranked[0]
            for text in texts:
                yield concept, _ALTERNATIVE, literal(text, language)
    for (cui, language), (_, text) in stand_ins.items():
        yield _concept(cui), _PREFERRED, literal(text, language)


def _definitions(rows: _Rows, wanted: _Wanted) -> Iterator[Triple]:
    for cui, _, _, _, vocabulary, text, suppress, *_ in rows:
        # There is no column for the language, but a translation's code ends with it, as MSHSPA does.
        language = _LANGUAGES.get(vocabulary[3:], "en") if vocabulary.startswith(_TRANSLATED) else "en"
        if suppress in _USABLE and wanted.has_language(language) and wanted.has_vocabulary(vocabulary):
            yield _concept(cui), f"<{SKOS}definition>", literal(text, language)


def _types(rows: _Rows, _: _Wanted) -> Iterator[Triple]:
    types: dict[str, tuple[str, str]] = {}
    for row in rows:
        yield _concept(row[0]), f"<{_UMLS}hasSTY>", _semantic_type(row[1])
        if row[3]:
            types[row[1]] = row[2], row[3]
    by_position = {position: tui for tui, (position, _name) in types.items() if position}
    for tui, (position, name) in types.items():
        yield _semantic_type(tui), TYPE, f"<{OWL}Class>"
        yield _semantic_type(tui), f"<{RDFS}label>", literal(name, "en")
        # A1.4.1 lies under A1.4, A1 and A. The nearest of them that the file has is the parent.
        while position := position.rpartition(".")[0] or position[:-1][:1]:
            if position in by_position:
                yield _semantic_type(tui), f"<{RDFS}subClassOf>", _semantic_type(by_position[position])
                break


def _relations(rows: _Rows, wanted: _Wanted) -> Iterator[Triple]:
    """REL and RELA say what the second concept is to the first."""
    for row in rows:
        first, kind, second = row[0], row[3], row[4]
        if (
            first != second
            and kind not in _UNRELATED
            and row[14] in _USABLE
            and wanted.has_vocabulary(row[10])
        ):
            if kind == "PAR":
                yield _concept(first), _BROADER, _concept(second)
            else:
                yield (
                    _concept(second),
                    _BROADER if kind == "CHD" else _relation(row[7] or kind),
                    _concept(first),
                )


def _successors(rows: _Rows, _: _Wanted) -> Iterator[Triple]:
    for row in rows:
        if row[2] == "SY" and row[5] not in ("", row[0]):
            yield _concept(row[0]), f"<{DCT}isReplacedBy>", _concept(row[5])


@dataclass(frozen=True, slots=True)
class _Table:
    width: int
    start: str
    """A pattern for a row as far as it must go. Extracts often leave out the rest."""
    needs: str
    triples: Callable[[_Rows, _Wanted], Iterator[Triple]]


def _any(fields: int) -> str:
    return r"\|" + r"[^|]*+\|" * fields


_TABLES = {
    "MRCONSO": _Table(18, rf"{_CUI}\|[A-Z]{{3}}{_any(12)}[^|]", "CUI, LAT and STR", _names),
    "MRDEF": _Table(8, rf"{_CUI}{_any(4)}[^|]", "CUI and DEF", _definitions),
    "MRSTY": _Table(6, rf"{_CUI}\|T[0-9]+(\||$)", "CUI and TUI", _types),
    "MRREL": _Table(16, rf"{_CUI}{_any(2)}[A-Z]+\|{_CUI}(\||$)", "CUI1, REL and CUI2", _relations),
    "MRCUI": _Table(7, rf"{_CUI}{_any(4)}({_CUI})?(\||$)", "CUI1, REL and CUI2", _successors),
}


def read(file: SourceFile, reading: Reading) -> Rdf:
    name = file.name.name.upper().partition(".")[0]
    table = _TABLES[name]
    start, padding = re.compile(table.start), [""] * table.width

    def fields(line: bytes) -> list[str]:
        text = line.decode().rstrip("\r\n\t ")
        if not start.match(text):
            raise ValueError(f"the row lacks one of {table.needs}")
        row = text.split("|")
        if any(row[table.width :]):
            raise ValueError(f"the row has more than {table.width} fields")
        return row + padding[len(row) :]

    wanted = _Wanted(
        frozenset(map(str.lower, reading.filters.languages)),
        frozenset(map(str.upper, reading.filters.vocabularies)),
        file.place,
    )
    return as_rdf(table.triples(Tally(file, f"{name}.RRF", reading).rows(fields), wanted))
