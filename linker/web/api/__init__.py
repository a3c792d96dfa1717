"""The JSON API."""

from collections.abc import Callable

from flask import Blueprint, Response, url_for
from werkzeug.exceptions import HTTPException

from linker.api import Linker
from linker.web.api.documents import add_documents, add_review
from linker.web.api.knowledge import add_knowledge
from linker.web.api.linking import add_linking
from linker.web.api.openapi import describe
from linker.web.api.operations import Operations, json_reply
from linker.web.api.shapes import Refusal
from sparql.errors import DoserError
from sparql.refusals import status_of


def api_blueprint(current_linker: Callable[[], Linker]) -> Blueprint:
    blueprint, operations = Blueprint("api", __name__, url_prefix="/api"), Operations()
    for add in (add_linking, add_documents, add_review, add_knowledge):
        add(operations, current_linker)
    operations.register(blueprint)

    @blueprint.get("/openapi.json")
    def description() -> Response:
        return json_reply(describe(operations, url_for(".description", _external=True).rpartition("/")[0]))

    @blueprint.errorhandler(DoserError)
    def explain_fault(error: DoserError) -> Response:
        return _refusal(str(error), *status_of(error))

    @blueprint.errorhandler(HTTPException)
    def explain_status(error: HTTPException) -> Response:
        return _refusal(error.description or error.name, error.code or 500, error.get_headers())

    return blueprint


def _refusal(message: str, status: int, headers: list[tuple[str, str]]) -> Response:
    # A message may quote input, and input may hold half a surrogate pair.
    return json_reply(Refusal(message.encode(errors="backslashreplace").decode()), status, headers)
