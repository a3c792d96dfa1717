"""A read-only endpoint: the query operation of https://www.w3.org/TR/sparql11-protocol/"""

import threading
from collections.abc import Callable

from flask import Blueprint, Response, request
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import Forbidden, NotAcceptable, UnsupportedMediaType
from werkzeug.urls import iri_to_uri

from sparql.answer import Answer
from sparql.description import describe_service
from sparql.errors import BusyError, InputError
from sparql.formats import GRAPH_FORMATS, TABLE_FORMATS
from sparql.negotiation import negotiate
from sparql.parameters import FORM, request_parameters
from sparql.query import Query
from sparql.refusals import refuse_in_plain_text
from sparql.spreadsheets import inert_csv

DIRECT = "application/sparql-query"
TABLE_OFFERS = {media_type: name for name, media_type in TABLE_FORMATS.items()} | {
    "application/json": "json",
    "application/xml": "xml",
}
GRAPH_OFFERS = {media_type: name for name, media_type in GRAPH_FORMATS.items()} | {
    "application/x-turtle": "turtle",
    "application/json": "json-ld",
    "application/xml": "rdfxml",
}


def sparql_blueprint(run: Callable[[Query], Answer], *, max_pending: int) -> Blueprint:
    """Serve /sparql. Queries, running or waiting, hold at most `max_pending` of a process's threads."""
    blueprint = Blueprint("sparql", __name__)
    refuse_in_plain_text(blueprint)
    pending = threading.BoundedSemaphore(max_pending)

    @blueprint.route("/sparql", methods=["GET", "POST"])
    def endpoint() -> Response:
        parameters = request_parameters()
        url = iri_to_uri(request.base_url)
        table_type, table_format = negotiate(TABLE_OFFERS)
        graph_type, graph_format = negotiate(GRAPH_OFFERS)
        if request.method != "POST" and not parameters:
            if graph_format is None:
                raise NotAcceptable(f"The service description comes as: {', '.join(GRAPH_OFFERS)}.")
            return _reply(describe_service(url, graph_format), graph_type)
        query = Query(
            _query_text(parameters),
            table_format=table_format,
            graph_format=graph_format,
            default_graphs=_graphs(parameters, "default-graph-uri"),
            named_graphs=_graphs(parameters, "named-graph-uri"),
            base_iri=url,
        )
        if not pending.acquire(blocking=False):
            raise BusyError("Too many queries are waiting. Try again shortly.")
        try:
            answer = run(query)
        finally:
            pending.release()
        if answer.format == "csv" and parameters.get("spreadsheet") == "true":
            return _reply(inert_csv(answer.body), table_type)
        return _reply(answer.body, graph_type if answer.form == "graph" else table_type)

    return blueprint


def _query_text(parameters: MultiDict[str, str]) -> str:
    if "update" in parameters or request.mimetype == "application/sparql-update":
        raise Forbidden("This endpoint is read-only: updates are refused.")
    texts = parameters.getlist("query")
    if request.method == "POST" and request.mimetype == DIRECT:
        try:
            texts.append(request.get_data().decode())
        except UnicodeDecodeError as error:
            raise InputError(f"The query is not UTF-8 at byte {error.start}. Encode it as UTF-8.") from None
    elif request.method == "POST" and request.mimetype != FORM:
        raise UnsupportedMediaType(f"Post a query as {DIRECT} or {FORM}, not as {request.mimetype!r}.")
    if len(texts) != 1:
        raise InputError(
            f"The request holds {len(texts)} queries. Send exactly one, in the parameter `query`."
        )
    return texts[0]


def _graphs(parameters: MultiDict[str, str], name: str) -> tuple[str, ...]:
    # Query forms send the field even when it is left empty.
    return tuple(iri for iri in parameters.getlist(name) if iri)


def _reply(body: bytes, media_type: str | None) -> Response:
    return Response(body, mimetype=media_type, headers={"Vary": "Accept"})
