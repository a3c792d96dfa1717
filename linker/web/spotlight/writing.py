"""An answer as JSON, XML, HTML or NIF."""

import json
import re
from html import escape
from io import BytesIO
from xml.etree.ElementTree import Element, tostring

from linker.documents.model import LinkedDocument
from linker.documents.writing import write_documents
from linker.web.spotlight.answering import Answer

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def written(answer: Answer, output_format: str) -> bytes:
    match output_format:
        case "json":
            return json.dumps(_json(answer.element()), ensure_ascii=False).encode()
        case "xml":
            # One character for another, so that the offsets hold.
            xml = _NOT_IN_XML.sub("\ufffd", tostring(answer.element(), encoding="unicode"))
            return f'<?xml version="1.0" encoding="utf-8"?>\n{xml}'.encode()
        case "html":
            return _html(answer.result).encode()
    out = BytesIO()
    write_documents([answer.result], output_format, out)
    return out.getvalue()


def _json(root: Element) -> dict[str, object]:
    """Where lists and objects differ from Spotlight's, it is to suit both of its Python clients."""
    if root.tag == "Annotation":
        # Spotlight leaves an empty list out, at which pyspotlight raises.
        return _attributes(root) | {"Resources": list(map(_attributes, root.iter("Resource")))}
    # spacy-dbpedia-spotlight needs a list even of one, and pyspotlight crashes on a list of none.
    forms = {"surfaceForm": list(map(_surface_form, root))} if len(root) else {}
    return {"annotation": _attributes(root) | forms}


def _surface_form(form: Element) -> dict[str, object]:
    resources = list(map(_attributes, form))
    if not resources:
        return _attributes(form)
    return _attributes(form) | {"resource": resources if len(resources) > 1 else resources[0]}


def _attributes(element: Element) -> dict[str, object]:
    return {f"@{name}": value for name, value in element.items()}


def _html(result: LinkedDocument) -> str:
    text, parts, done = result.document.text, [], 0
    for link in sorted(result, key=lambda link: (link.start, -link.end)):
        if link.start < done:  # given spans may overlap, and anchors cannot
            continue
        iri = escape(str(link.entity))
        # A KB's IRI may be javascript:, which must not become something to click.
        target = f' href="{iri}" target="_blank"' if iri.startswith(("http://", "https://")) else ""
        parts += [escape(text[done : link.start]), f'<a{target} title="{iri}">{escape(link.surface)}</a>']
        done = link.end
    body = "".join([*parts, escape(text[done:])]).replace("\n", "<br/>")
    return (
        '<!DOCTYPE html>\n<html>\n<head><meta charset="utf-8"/><title>DoSeR annotation</title></head>\n'
        f"<body>\n<div>\n{body}\n</div>\n</body>\n</html>\n"
    )
