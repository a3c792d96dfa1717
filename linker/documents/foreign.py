"""Files that are not what they would be read as. Read as text, they would give no links, or wrong ones."""

import codecs
import re
from pathlib import PurePath

from kb_store.compression import plain_suffix
from sparql.errors import InputError

_TELLING_BYTES = 1 << 12
_FEW_NULS, _BYTES_PER_NUL = 3, 20
_AS_TEXT, _AS_TABLE, _UNPACK = "Save it as plain text", "Save it as .xlsx or CSV", "Unpack it first"
_MEND_OF_SUFFIX = {
    f".{suffix}": mend
    for mend, suffixes in {
        _AS_TEXT: "pdf doc docx odt rtf pages ppt pptx odp epub msg",
        _AS_TABLE: "xls xlsm xlsb ods numbers parquet",
        _UNPACK: "zip tar tgz 7z rar zst",
        "Give its words as plain text": "png jpg jpeg gif tif tiff webp heic mp3 mp4 wav",
    }.items()
    for suffix in suffixes.split()
}
_KIND_OF_SIGNATURE = {
    b"%PDF-": ("a PDF file", _AS_TEXT),
    b"{\\rtf": ("an RTF file", _AS_TEXT),
    b"PK\3\4": ("a workbook, a Word file or a ZIP archive", "Save it as plain text or CSV, or name it .xlsx"),
    b"\xd0\xcf\x11\xe0": ("a Word or Excel file", "Save it as plain text, CSV or .xlsx"),
    b"\x1f\x8b": ("compressed", "Unpack it first, or end the file's name with .gz"),
}
_IRI = rb"<[a-z][\w+.-]*:[^\s<>]*>"
_DIRECTIVE = rb"@base\s*<|@?prefix\s+\S*:\s*<|base\s*" + _IRI
_TRIPLE = rb'(<[^\s<>]*>|_:\S+)\s+(a\s+%b|%b\s*[<"_])' % (_IRI, _IRI)
_START_OF_FORMAT = {
    "json-ld": re.compile(rb'(\[\s*)?\{\s*"@'),
    "jsonl": re.compile(rb'(\[\s*)?\{\s*"[^"\n]*"\s*:'),
    "html": re.compile(rb"(<\?xml[^>]*>\s*)?<(!doctype html|html|table)\b", re.I),
    "rdfxml": re.compile(rb"<\?xml|<rdf:RDF"),
    "nif": re.compile(rb"(#.*\n\s*)*+(%b|%b)" % (_DIRECTIVE, _TRIPLE), re.I),
    "pubtator": re.compile(rb"\w+\|t\|"),
}


class ForeignFileError(InputError):
    """The file's name says that it holds no documents."""


def is_foreign(path: PurePath) -> bool:
    return plain_suffix(path) in _MEND_OF_SUFFIX


def refuse_foreign_name(path: PurePath) -> None:
    if is_foreign(path):
        suffix = plain_suffix(path)
        raise ForeignFileError(f"{path}: {suffix} files are not read. {_MEND_OF_SUFFIX[suffix]}.")


def refuse_foreign_content(data: bytes, place: str) -> None:
    for signature, (kind, mend) in _KIND_OF_SIGNATURE.items():
        if data.startswith(signature):
            raise InputError(f"{place}: this is {kind}. {mend}.")


def refuse_nuls(data: bytes, place: str) -> None:
    """A few are let pass: text that was taken from a PDF has them for its ligatures."""
    if data.count(0) > max(_FEW_NULS, len(data) // _BYTES_PER_NUL):
        raise InputError(f"{place}: this is not UTF-8 text: it is full of NUL bytes. Save it as UTF-8.")


def apparent_format(data: bytes) -> str | None:
    """Return the format that `data` starts like, unless it may be plain text."""
    start = data[:_TELLING_BYTES].removeprefix(codecs.BOM_UTF8).lstrip()
    return next((name for name, pattern in _START_OF_FORMAT.items() if pattern.match(start)), None)


def refuse_as_text(data: bytes, place: str) -> None:
    """For input that is taken for plain text only because nothing says otherwise."""
    refuse_foreign_content(data, place)
    if found := apparent_format(data):
        option = "html for its tables, or page for its words" if found == "html" else found
        raise InputError(
            f"{place}: this would be read as plain text, but it looks like {found}. "
            f"Give `doser link` --input-format {option}. --input-format text links it as it is."
        )
