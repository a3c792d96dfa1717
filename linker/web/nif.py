"""The NIF routes: link, store, and answer."""

from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from io import BytesIO
from urllib.parse import quote

from flask import Blueprint, Response

from kb_store.versions import Version
from linker.api import Linker
from linker.documents.formats import NIF_SYNTAXES
from linker.documents.model import Document, LinkedDocument
from linker.documents.nif_answer import DescribedAnswer, described_answer
from linker.documents.rdf_serialising import write_descriptions
from linker.documents.storing import stored_form
from linker.documents.writing import write_documents
from linker.stored import Receipt, StoredResults
from linker.stored.versions import version_of
from linker.web.batching import Batches
from linker.web.nif_request import read_nif_request
from linker.web.request_limits import link_documents

# A longer request would keep the short ones waiting for their commit.
MAX_SHORT_CHARACTERS = 20_000
# Proxies commonly refuse a reply whose headers pass 4 KB.
MAX_HEADER_CHARACTERS = 2000


def nif_blueprint(current_linker: Callable[[], Linker]) -> Blueprint:
    blueprint = Blueprint("nif", __name__)
    storing = Batches[Version, Receipt]()

    # Nothing in GERBIL's requests names the task, so the URL does.
    @blueprint.route("/nif", methods=["GET", "POST"], strict_slashes=False)
    @blueprint.route("/nif/<any(d2kb, a2kb):task>", methods=["GET", "POST"], strict_slashes=False)
    def link(task: str | None = None) -> Response:
        asked = read_nif_request()
        linker = current_linker()
        documents = (_for_task(document, task) for document in asked.documents)
        stored = linker.results if asked.store else None
        with stored.kept_open() if stored else nullcontext():
            # Not in a batch with other requests: that can change a confidence's last digit, and a document
            # that is sent again would then not be `unchanged`.
            results = link_documents(linker, documents, asked.link_options)
            # Written first: a request that ends in an error stores nothing.
            if stored is None:
                body, receipts = _written(results, asked.output_format), []
            elif sum(len(result.document.text) + 100 for result in results) <= MAX_SHORT_CHARACTERS:
                body, versions = _reply_and_versions(results, stored, asked.output_format)
                receipts = storing.run(versions, stored.append)
            else:
                body = _written(stored.corrected(results), asked.output_format)
                receipts = stored.add(results)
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


def _reply_and_versions(
    results: list[LinkedDocument], stored: StoredResults, output_format: str
) -> tuple[bytes, list[Version]]:
    answers, shown = list(map(described_answer, results)), stored.corrected(results)
    body = _written(shown, output_format, answers[0] if shown and shown[0] is results[0] else None)
    return body, [version_of(stored_form(*pair)) for pair in zip(results, answers, strict=True)]


def _written(
    results: list[LinkedDocument], output_format: str, first: DescribedAnswer | None = None
) -> bytes:
    """`first` saves describing the first result again."""
    if output_format == "text":
        return "\n".join(result.document.text for result in results).encode()
    out = BytesIO()
    if len(results) == 1 and output_format in NIF_SYNTAXES:  # there is nothing to merge it with
        answer = first or described_answer(results[0])
        write_descriptions([answer.own, answer.other], NIF_SYNTAXES[output_format], out)
    else:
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
