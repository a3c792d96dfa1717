"""The four routes under /rest. They store nothing."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from flask import Blueprint, Response
from werkzeug.exceptions import NotAcceptable

from linker.api import Linker
from linker.web.nif_request import FORMAT_OF_MEDIA_TYPE
from linker.web.spotlight.answering import Answer
from linker.web.spotlight.asking import read_request
from linker.web.spotlight.resources import Resources
from linker.web.spotlight.writing import written
from sparql.negotiation import negotiate

TREES = {"application/json": "json", "text/xml": "xml", "application/xml": "xml"}
NIF = {media_type: name for media_type, name in FORMAT_OF_MEDIA_TYPE.items() if name not in ("jsonl", "text")}
LINKS = TREES | {"text/html": "html"} | NIF
OFFERS = {"annotate": LINKS, "disambiguate": LINKS, "spot": TREES | NIF, "candidates": TREES}


def spotlight_blueprint(current_linker: Callable[[], Linker]) -> Blueprint:
    blueprint = Blueprint("spotlight", __name__, url_prefix="/rest")
    resources: WeakKeyDictionary[Linker, Resources] = WeakKeyDictionary()

    def answer(task: str) -> Response:
        media_type, output_format = negotiate(OFFERS[task])
        if output_format is None:
            raise NotAcceptable(
                f"Accept names no format that is served. Use one of: {', '.join(OFFERS[task])}."
            )
        asked = read_request(has_spots=task == "disambiguate")
        linker = current_linker()
        if linker not in resources:
            resources[linker] = Resources(linker.index)
        body = written(Answer(linker, resources[linker], asked, task), output_format)
        return Response(body, mimetype=media_type, headers={"Vary": "Accept"})

    for task in OFFERS:
        blueprint.add_url_rule(
            f"/{task}", task, answer, defaults={"task": task}, methods=["GET", "POST"], strict_slashes=False
        )
    return blueprint
