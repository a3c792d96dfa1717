"""The NIF routes: link, store, and answer."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from urllib.parse import quote

from flask import Blueprint, Response

from linker.api import Linker
from linker.documents.model import Document, LinkedDocument
from linker.documents.writing import write_documents
from linker.stored import Receipt
from linker.web.nif_request import read_nif_request

# Proxies commonly refuse a reply whose headers pass 4 KB.
MAX_HEADER_CHARACTERS = 2000


def nif_blueprint(current_linker: Callable[[], Linker]) -> Blueprint:
    blueprint = Blueprint("nif", __name__)

    # Nothing in GERBIL's requests names the task, so the URL does.
    @blueprint.route("/nif", methods=["GET", "POST"], strict_slashes=False)
    @blueprint.route("/nif/<any(d2kb, a2kb):task>", methods=["GET", "POST"], strict_slashes=False)
    def link(task: str | None = None) -> Response:
        asked = read_nif_request()
        linker = current_linker()
        documents = [_for_task(document, task) for document in asked.documents]
        results = list(linker.link_all(documents, **asked.link_options))
        # Written first: a request that ends in an error stores nothing.
        body = _written(linker.results.corrected(results) if asked.store else results, asked.output_format)
        receipts = linker.results.add(results) if asked.store else []
        return Response(
            body, mimetype=asked.media_type, headers={"Vary": "Accept", **storage_headers(receipts)}
        )

    return blueprint


def _for_task(document: Document, task: str | None) -> Document:
    match task:
        case "d2kb":
            return replace(document, mentions=document.mentions or ())
        case "a2kb":
            return replace(document, mentions=None)
    return document


def _written(results: list[LinkedDocument], output_format: str) -> bytes:
    if output_format == "text":
        return "\n".join(result.document.text for result in results).encode()
    out = BytesIO()
    write_documents(results, output_format, out)
    return out.getvalue()


def storage_headers(receipts: list[Receipt]) -> dict[str, str]:
    counts = Counter(receipt.outcome for receipt in receipts)
    headers = {
        "Doser-Storage": ", ".join(f"{outcome}={count}" for outcome, count in counts.items()) or "none"
    }
    keys = ", ".join(
        f"<{quote(receipt.key, safe=':/?#[]@!$&()*+,;=%')}>"
        for receipt in receipts
        if receipt.outcome == "superseded"
    )
    if whole_keys := keys[: keys.rfind(">", 0, MAX_HEADER_CHARACTERS) + 1]:
        headers["Doser-Superseded"] = whole_keys
    return headers
