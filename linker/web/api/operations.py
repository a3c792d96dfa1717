"""Routes whose annotations say what they take and give, for checking requests and for the description."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_origin, get_type_hints

import msgspec
from flask import Blueprint, Response, request
from werkzeug.exceptions import UnsupportedMediaType

from sparql.errors import InputError
from sparql.parameters import request_parameters

JSON = "application/json"
FILE = "application/octet-stream"


@dataclass(frozen=True, slots=True)
class Operation:
    method: str
    path: str
    view: Callable[..., Any]
    takes: type[msgspec.Struct] | None
    gives: type
    """Response for RDF."""
    body: str | None
    """Unless it is JSON, what the view takes is in the URL."""

    def serve(self) -> Response:
        reply = self.view(self._read(self.takes)) if self.takes else self.view()
        return reply if isinstance(reply, Response) else json_reply(reply)

    def _read(self, kind: type[msgspec.Struct]) -> msgspec.Struct:
        place = "The request body" if self.body == JSON else "The URL's parameters"
        try:
            if self.body != JSON:
                return msgspec.convert(_parameters(kind), kind, strict=False)
            if request.mimetype != JSON:
                raise UnsupportedMediaType(f"The body must be JSON. Send it with `Content-Type: {JSON}`.")
            return msgspec.json.decode(request.get_data(), type=kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            fields = ", ".join(kind.__struct_fields__)
            raise InputError(f"{place}: {error}. This route takes: {fields}.") from None


class Operations(list[Operation]):
    def route[View: Callable[..., Any]](
        self, method: str, path: str, *, body: str | None = None
    ) -> Callable[[View], View]:
        def add(view: View) -> View:
            hints = get_type_hints(view)
            gives, takes = hints.pop("return"), next(iter(hints.values()), None)
            carried = body or (JSON if takes and method in ("POST", "PUT") else None)
            self.append(Operation(method, path, view, takes, gives, carried))
            return view

        return add

    def register(self, blueprint: Blueprint) -> None:
        for each in self:
            blueprint.add_url_rule(each.path, each.view.__name__, each.serve, methods=[each.method])


def json_reply(value: object, status: int = 200, headers: list[tuple[str, str]] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, mimetype=JSON)


def _parameters(kind: type[msgspec.Struct]) -> dict[str, str | list[str]]:
    lists = {name for name, hint in get_type_hints(kind).items() if get_origin(hint) is list}
    given = request_parameters().lists()
    return {name: values if name in lists or len(values) > 1 else values[0] for name, values in given}
