"""The routes for what is stored: reading, deleting, reviewing and correcting it."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import islice

from flask import Response, send_file

from linker.api import Linker
from linker.stored import StoredResults
from linker.web import trainer
from linker.web.api import replies, training
from linker.web.api.operations import Operations
from linker.web.api.shapes import stored as shapes
from linker.web.api.shapes.results import Results
from sparql.errors import InputError, NotFoundError
from sparql.formats import GRAPH_FORMATS
from sparql.room import room_for

_TITLE_LENGTH = 160


def add_documents(operations: Operations, current_linker: Callable[[], Linker]) -> None:
    @operations.route("GET", "/documents")
    def list_documents(asked: shapes.ListDocuments) -> shapes.Listing:
        """List the stored documents and tables."""
        results, listed = current_linker().results, []
        with results.kept_open():
            entries, total = list(islice(results.entries(asked.before), asked.limit + 1)), results.count()
            for entry in entries[: asked.limit]:
                with suppress(NotFoundError):  # deleted meanwhile
                    title, is_table = results.title(entry.key)
                    kind: shapes.Kind = "table" if is_table else "text"
                    listed.append(shapes.Listed(entry.key, kind, title[:_TITLE_LENGTH]))
        return shapes.Listing(listed, total, entries[-2].revision if entries[asked.limit :] else None)

    @operations.route("GET", "/document")
    def read_document(asked: shapes.ReadDocument) -> Results:
        """Read a stored document or table."""
        linker = current_linker()
        return replies.stored(linker.results.get(asked.key), linker, explain=asked.explain)

    @operations.route("DELETE", "/document")
    def delete_document(asked: shapes.OneDocument) -> shapes.Deleted:
        """Erase a document or table for good, with its earlier versions and its corrections."""
        current_linker().results.delete(asked.key)
        return shapes.Deleted(asked.key)

    @operations.route("GET", "/document/nif")
    def fetch_nif(asked: shapes.FetchNif) -> Response:
        """Fetch a stored document or table as NIF."""
        return _exported(current_linker().results, [asked.key], asked.format, all_versions=False)

    @operations.route("GET", "/export")
    def export(asked: shapes.Export) -> Response:
        """Fetch everything that is stored as NIF."""
        return _exported(current_linker().results, [], asked.format, all_versions=asked.all_versions)


def add_review(operations: Operations, current_linker: Callable[[], Linker]) -> None:
    @operations.route("GET", "/review")
    def review(asked: shapes.Review) -> shapes.Queue:
        """List the least certain stored links."""
        linker = current_linker()
        return shapes.Queue(
            [replies.doubt(doubt, linker.kb.label) for doubt in linker.results.review(asked.limit)]
        )

    @operations.route("PUT", "/correction")
    def correct(asked: shapes.Correct) -> Results:
        """Correct or confirm a stored link, mark it NIL, or add a mention."""
        linker, (span, cell) = current_linker(), _place(asked)
        linker.results.correct(
            asked.key, asked.entity, span=span, cell=cell, surface=asked.text, repeats=asked.repeats
        )
        return replies.stored(linker.results.get(asked.key, cell if asked.brief else None), linker)

    @operations.route("DELETE", "/correction")
    def undo_correction(asked: shapes.Place) -> Results:
        """Undo a correction."""
        linker, (span, cell) = current_linker(), _place(asked)
        linker.results.undo_correction(asked.key, span=span, cell=cell, repeats=asked.repeats)
        return replies.stored(linker.results.get(asked.key, cell if asked.brief else None), linker)

    @operations.route("POST", "/training")
    def train() -> shapes.Training:
        """Start to learn from the corrections, unless that is under way."""
        trainer.start(current_linker().directory)
        return training.state(current_linker)

    @operations.route("GET", "/training")
    def read_training() -> shapes.Training:
        """Tell whether the linker has learned from the corrections."""
        return training.state(current_linker)


def _place(asked: shapes.Place) -> tuple[tuple[int, int] | None, tuple[int, int] | None]:
    match asked.start, asked.end, asked.row, asked.column:
        case int(start), int(end), None, None:
            return (start, end), None
        case None, None, int(row), int(column):
            return None, (row, column)
    raise InputError("Give `start` and `end` for a text, or `row` and `column` for a table.")


def _exported(results: StoredResults, keys: list[str], output_format: str, *, all_versions: bool) -> Response:
    """It is written whole before it is sent, so that a fault cannot leave a cut reply with status 200."""
    with room_for(tempfile.gettempdir()), ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile())
        results.export(file, *keys, all_versions=all_versions, output_format=output_format)
        size = file.tell()
        file.seek(0)
        reply = send_file(file, GRAPH_FORMATS[output_format])
        reply.content_length = size
        on_failure.pop_all()
    return reply
