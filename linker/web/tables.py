"""POST /table: link a table, and answer with it, with JSON or with RDF."""

import reprlib
from collections.abc import Callable
from io import BytesIO
from pathlib import PurePath

from flask import Blueprint, Response, request
from werkzeug.datastructures import FileStorage, ImmutableMultiDict
from werkzeug.exceptions import NotAcceptable, UnsupportedMediaType

from kb_store.compression import plain_suffix
from linker.api import Linker
from linker.documents.formats import NIF_SYNTAXES, TABLE_FORMAT_OF_SUFFIX, TABLE_FORMATS
from linker.documents.json_writing import write_objects
from linker.documents.tables.arguments import chosen_tables
from linker.documents.tables.json_writing import tables_object
from linker.documents.tables.model import Table
from linker.documents.tables.reading import header_choice
from linker.documents.tables.writing import check_capacity
from linker.documents.uploads import uploaded_tables
from linker.documents.writing import write_tables
from linker.web.nif import storage_headers
from linker.web.nif_parameters import KNOWN, LONG_NAMES, MULTIPART, NifParameters
from linker.web.nif_request import FORMAT_OF_MEDIA_TYPE, in_utf8, link_options
from linker.web.request_limits import check_cells_as_rdf, check_tables, link_tables
from sparql.errors import InputError
from sparql.negotiation import negotiate
from sparql.parameters import FORM, request_parameters

TABLE_MEDIA_TYPES = {
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
    "text/html": "html",
}
ANSWER_MEDIA_TYPES = (
    TABLE_MEDIA_TYPES
    | {"application/json": "json"}
    | {media_type: name for media_type, name in FORMAT_OF_MEDIA_TYPE.items() if name != "text"}
)
SHARED_WITH_NIF = tuple(name for name in KNOWN if name not in LONG_NAMES.values())
PARAMETERS = ("columns", "header", "sheet", "name", "informat", "outformat", *SHARED_WITH_NIF)
_HEADERS_LISTED = 100


def table_blueprint(current_linker: Callable[[], Linker]) -> Blueprint:
    blueprint = Blueprint("table", __name__)

    @blueprint.post("/table", strict_slashes=False)
    def link() -> Response:
        upload = _take_upload()
        parameters = _parameters()
        options, store = link_options(parameters), parameters.flag("store", default=False)
        input_format = parameters.choice("informat", TABLE_FORMATS) or _input_format(upload)
        media_type, output_format = _output(parameters, input_format)
        tables = _tables(upload, input_format, parameters)
        check_tables(tables, parameters.all("columns"))
        chosen = chosen_tables(tables, parameters.all("sheet"), parameters.all("columns"))
        check_capacity([table for table, _ in chosen], output_format)
        linker = current_linker()
        results = link_tables(linker, chosen, options)
        if output_format in NIF_SYNTAXES:
            check_cells_as_rdf(results)
        # Written first: a request that ends in an error stores nothing.
        shown, out = linker.results.corrected(results) if store else results, BytesIO()
        if output_format == "json":
            write_objects([tables_object(shown)], out)
        else:
            write_tables(shown, output_format, out)
        headers = {
            "Vary": "Accept",
            # A page goes back with its scripts, which must not run as this server's own.
            "Content-Security-Policy": "sandbox",
            "Doser-Header-Row": _header_rows([table for table, _ in chosen]),
            **storage_headers(linker.results.add(results) if store else []),
        }
        return Response(out.getvalue(), mimetype=media_type, headers=headers)

    return blueprint


def _header_rows(tables: list[Table]) -> str:
    rows = [str(table.header).lower() for table in tables]
    return ", ".join(rows if len(rows) <= _HEADERS_LISTED else [*rows[:_HEADERS_LISTED], "..."])


def _take_upload() -> FileStorage:
    if request.mimetype == FORM:
        raise UnsupportedMediaType(
            "The body was sent as a form, as curl -d does. "
            "Add -H 'Content-Type: text/csv' to --data-binary, or upload with -F file=@FILE."
        )
    if request.mimetype != MULTIPART:
        is_text = TABLE_MEDIA_TYPES.get(request.mimetype) != "xlsx"
        body = in_utf8(request.get_data()) if is_text else request.get_data()
        return FileStorage(BytesIO(body), content_type=request.mimetype)
    files = [file for _, file in request.files.items(multi=True)]
    if len(files) != 1:
        raise InputError(f"The form has {len(files)} files. Upload one, as curl -F file=@FILE does.")
    request.files = ImmutableMultiDict()  # NifParameters would read it as a parameter's text
    with files[0].stream as stream:
        return FileStorage(BytesIO(stream.read()), files[0].filename, content_type=files[0].mimetype)


def _parameters() -> NifParameters:
    for name in (*request_parameters(), *request.form):
        if name not in PARAMETERS:
            raise InputError(f"The parameter {reprlib.repr(name)} is unknown. Use: {', '.join(PARAMETERS)}.")
    return NifParameters()


def _input_format(upload: FileStorage) -> str:
    by_name = TABLE_FORMAT_OF_SUFFIX.get(plain_suffix(PurePath(upload.filename or "")))
    if found := by_name or TABLE_MEDIA_TYPES.get(upload.mimetype):
        return found
    raise UnsupportedMediaType(
        f"The Content-Type {upload.mimetype!r} is not a table's. Use one of: {', '.join(TABLE_MEDIA_TYPES)}; "
        "or name the format in `informat`."
    )


def _output(parameters: NifParameters, input_format: str) -> tuple[str, str]:
    if named := parameters.choice("outformat", dict.fromkeys(ANSWER_MEDIA_TYPES.values())):
        return next(offer for offer in ANSWER_MEDIA_TYPES.items() if offer[1] == named)
    in_kind = {media_type: name for media_type, name in TABLE_MEDIA_TYPES.items() if name == input_format}
    media_type, output_format = negotiate(in_kind | ANSWER_MEDIA_TYPES)
    if media_type is None or output_format is None:
        raise NotAcceptable(
            f"Accept names no format that is served. Use one of: {', '.join(ANSWER_MEDIA_TYPES)}."
        )
    return media_type, output_format


def _tables(upload: FileStorage, input_format: str, parameters: NifParameters) -> list[Table]:
    path, place = PurePath(upload.filename or "table"), upload.filename or "the request body"
    name, header = parameters.one("name"), header_choice(parameters.one("header"))
    return uploaded_tables(upload.read(), path, input_format, place=place, name=name, header=header)
