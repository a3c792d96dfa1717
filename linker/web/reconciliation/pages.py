"""An entity as a page of HTML."""

from urllib.parse import unquote

from flask import Response, render_template, request

from linker.api import Linker


def entity_page(linker: Linker, *, is_preview: bool) -> Response:
    # OpenRefine leaves `&` and `+` in an id as they are, so the id is all the rest of the URL.
    given = unquote(f"&{request.query_string.decode(errors='replace')}".partition("&id=")[2])
    number = linker.kb.identified(given)
    entity = None if number is None else linker.kb.numbered(number)
    page = render_template("reconciliation/entity.html", entity=entity, given=given, is_preview=is_preview)
    return Response(page, 200 if entity else 404, mimetype="text/html")
