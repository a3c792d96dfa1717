"""The routes, which only translate between HTTP and the linker's reconciler."""

import reprlib
import threading
from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, request

from linker.api import Linker
from linker.reconciliation.messages import read_extension, read_queries
from linker.web.reconciliation.manifest import manifest
from linker.web.reconciliation.pages import entity_page
from sparql.errors import BusyError, InputError
from sparql.limits import DEFAULT_LIMITS, QueryLimits
from sparql.parameters import FORM, request_parameters
from sparql.refusals import refuse_in_plain_text

MAX_PENDING_EXTENSIONS = 4
"""Per worker. They wait for the turns of queries, and must leave the worker's other turns to linking."""
_LARGEST_COUNT = 1000

Json = dict[str, Any]


def reconciliation_blueprint(
    current_linker: Callable[[], Linker], *, limits: QueryLimits = DEFAULT_LIMITS
) -> Blueprint:
    """Serve /reconcile. Data extension runs queries within `limits`."""
    blueprint = Blueprint(
        "reconciliation",
        __name__,
        url_prefix="/reconcile",
        static_folder="static",
        template_folder="templates",
    )
    refuse_in_plain_text(blueprint)
    pending = threading.BoundedSemaphore(MAX_PENDING_EXTENSIONS)

    def extended(linker: Linker, text: str) -> Json:
        extension = read_extension(text)
        if not pending.acquire(blocking=False):
            raise BusyError("Too many requests for data extension are waiting. Try again shortly.")
        try:
            return linker.reconciler.extend(extension, lambda query: linker.results.run(query, limits=limits))
        finally:
            pending.release()

    # People who paste the URL into OpenRefine may end it with a slash.
    @blueprint.route("", methods=["GET", "POST"], strict_slashes=False)
    def manifest_or_queries() -> Json:
        parameters, linker = request_parameters(), current_linker()
        if "queries" in parameters:
            return linker.reconciler.reconcile(read_queries(parameters["queries"]))
        if "extend" in parameters:
            return extended(linker, parameters["extend"])
        if request.method == "POST" or "query" in parameters:
            raise InputError(
                f"The request has neither `queries` nor `extend`. Send one of them as a field of {FORM}, "
                'with JSON such as {"q0": {"query": "Paris"}} for its value.'
            )
        return manifest(linker)

    @blueprint.get("/suggest/entity")
    def suggest_entities() -> Json:
        types = tuple(filter(None, request_parameters().getlist("type")))
        return {
            "result": current_linker().reconciler.suggest_entities(_prefix(), types, _count("cursor") or 0)
        }

    @blueprint.get("/suggest/type")
    def suggest_types() -> Json:
        return {"result": current_linker().reconciler.suggest_types(_prefix(), _count("cursor") or 0)}

    @blueprint.get("/suggest/property")
    def suggest_properties() -> Json:
        return {"result": current_linker().reconciler.suggest_properties(_prefix(), _count("cursor") or 0)}

    @blueprint.get("/properties")
    def proposals() -> Json:
        type_id, limit = request_parameters().get("type", ""), _count("limit")
        answer = {"type": type_id, "properties": current_linker().reconciler.proposals(type_id, limit)}
        return answer if limit is None else answer | {"limit": limit}

    @blueprint.get("/preview")
    def preview() -> Response:
        return entity_page(current_linker(), is_preview=True)

    @blueprint.get("/view")
    def view() -> Response:
        return entity_page(current_linker(), is_preview=False)

    return blueprint


def _prefix() -> str:
    return request_parameters().get("prefix", "")


def _count(name: str) -> int | None:
    if not (given := request_parameters().get(name)):
        return None
    if not (given.isdecimal() and len(given) < 10 and int(given) <= _LARGEST_COUNT):
        raise InputError(
            f"`{name}` is {reprlib.repr(given)}. Use a whole number from 0 to {_LARGEST_COUNT:,}."
        )
    return int(given)
