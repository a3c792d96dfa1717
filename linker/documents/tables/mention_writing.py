"""Linked documents as CSV or TSV, with a row for each mention."""

import io

from linker.documents.model import Link, LinkedDocument
from linker.documents.tables.answers import Value
from linker.documents.tables.delimited import write_delimited

HEADINGS: list[Value] = ["id", "start", "end", "text", "IRI", "label", "confidence"]


def mention_rows(result: LinkedDocument) -> list[list[Value]]:
    return [
        [result.document.id or "", str(link.start), str(link.end), link.surface, *_answer(link)]
        for link in result
    ]


def _answer(link: Link) -> list[Value]:
    return [link.entity, link.label or "", float(link.confidence)] if link.entity else ["", "", ""]


def delimited(rows: list[list[Value]], output_format: str) -> bytes:
    write_delimited(rows, output_format, out := io.BytesIO())
    return out.getvalue()
