"""Which format a corpus is in."""

import codecs
from pathlib import Path

from kb_store.compression import open_binary, plain_suffix
from kb_store.readers.corpus_signatures import corpus_format_of

_START = 1 << 20


def corpus_format(path: Path) -> str | None:
    with open_binary(path) as file:
        return corpus_format_of(file.read(_START).removeprefix(codecs.BOM_UTF8), plain_suffix(path))
