"""What a request to /nif asks for, by the NIF web API 1.0's parameters and by ours."""

from collections.abc import Iterable
from dataclasses import dataclass

from flask import request
from werkzeug.exceptions import NotAcceptable, UnsupportedMediaType

from linker.api import LinkOptions
from linker.documents.model import Document
from linker.documents.reading import text_document
from linker.documents.uploads import uploaded_documents
from linker.web.nif_parameters import MULTIPART, NifParameters
from sparql.errors import InputError
from sparql.negotiation import negotiate
from sparql.parameters import FORM

# The first media type of a format is the one that a reply has when `outformat` chose it.
FORMAT_OF_MEDIA_TYPE = {
    "text/turtle": "turtle",
    "application/x-turtle": "turtle",
    "application/n-triples": "ntriples",
    "application/rdf+xml": "rdfxml",
    "application/ld+json": "json-ld",
    "application/x-ndjson": "jsonl",
    "application/jsonl": "jsonl",
    "text/plain": "text",
}
FORMATS = tuple(dict.fromkeys(FORMAT_OF_MEDIA_TYPE.values()))
OTHER_CHARSETS = ("us-ascii", "iso-8859-1", "windows-1252", "utf-16")


@dataclass(frozen=True, slots=True)
class NifRequest:
    documents: Iterable[Document]
    """They are parsed as they are taken."""
    link_options: LinkOptions
    store: bool
    output_format: str
    media_type: str


def read_nif_request() -> NifRequest:
    parameters = NifParameters()
    if parameters.one("intype") not in (None, "direct"):
        raise InputError(
            "Only intype=direct is served: no URL is fetched and no file is read. Send the content."
        )
    data, name = _input(parameters)
    parameters.refuse_unknown()
    input_format = _input_format(parameters)
    media_type, output_format = _output(parameters, input_format)
    documents: Iterable[Document] = uploaded_documents(data, input_format, name)
    if input_format == "text":
        scheme = parameters.one("urischeme") or "RFC5147String"
        documents = [text_document(d.text, prefix=parameters.one("prefix"), scheme=scheme) for d in documents]
    return NifRequest(
        documents,
        link_options=link_options(parameters),
        store=parameters.flag("store", default=True) and request.method == "POST",
        output_format=output_format,
        media_type=media_type,
    )


def link_options(parameters: NifParameters) -> LinkOptions:
    return {
        "method": parameters.one("method") or "auto",
        "min_confidence": parameters.probability("min-confidence"),
        "types": parameters.all("type"),
        "sources": parameters.all("source"),
        "explain": parameters.flag("explain", default=False),
        "matcher": parameters.one("matcher"),
        "matcher_over": parameters.one("matcher-over"),
        "context_words": parameters.whole_number("context-words"),
        "weighting": parameters.one("weighting"),
        "name_query": parameters.one("name-query"),
        "tau": parameters.whole_number("tau"),
    }


def _input(parameters: NifParameters) -> tuple[bytes, str]:
    """The input in UTF-8, and what messages call it."""
    given = parameters.one("input")
    body = b"" if request.method != "POST" or request.mimetype in (FORM, MULTIPART) else request.get_data()
    if given and body:
        raise InputError("The request has both a body and the parameter `input`. Send one of them.")
    if given:
        return given.encode(), "the parameter `input`"
    if body:
        return in_utf8(body), "the request body"
    if request.mimetype == FORM and request.content_length:
        raise InputError(
            "The request has no input: its body was sent as a form, as curl -d does, without the field "
            "`input`. To send text, add -H 'Content-Type: text/plain'; for NIF, use text/turtle."
        )
    raise InputError(
        "The request has no input. Give it in the parameter `input`, or post it as the body, "
        "with a Content-Type such as text/turtle or text/plain."
    )


def in_utf8(body: bytes) -> bytes:
    charset = request.mimetype_params.get("charset", "utf-8").lower()
    if charset in ("utf-8", "utf8"):
        return body
    if charset not in OTHER_CHARSETS:
        raise UnsupportedMediaType(f"The charset {charset!r} is not supported. Send UTF-8.")
    try:
        return body.decode(charset).encode()
    except UnicodeDecodeError as error:
        raise InputError(
            f"The request body is not {charset} at byte {error.start}. Name its real charset."
        ) from None


def _input_format(parameters: NifParameters) -> str:
    if named := parameters.choice("informat", FORMATS):
        return named
    if request.mimetype in ("", FORM, MULTIPART):
        return "turtle"
    readable = FORMAT_OF_MEDIA_TYPE | {"application/json": "jsonl"}
    if request.mimetype not in readable:
        raise UnsupportedMediaType(
            f"The Content-Type {request.mimetype!r} is not supported. Use one of: {', '.join(readable)}."
        )
    return readable[request.mimetype]


def _output(parameters: NifParameters, input_format: str) -> tuple[str, str]:
    if named := parameters.choice("outformat", FORMATS):
        return next(offer for offer in FORMAT_OF_MEDIA_TYPE.items() if offer[1] == named)
    favourite = {"application/x-ndjson": "jsonl"} if input_format == "jsonl" else {}
    media_type, output_format = negotiate(favourite | FORMAT_OF_MEDIA_TYPE)
    if media_type is None or output_format is None:
        raise NotAcceptable(
            f"Accept names no format that is served. Use one of: {', '.join(FORMAT_OF_MEDIA_TYPE)}."
        )
    return media_type, output_format
