"""The OpenAPI 3.1 description of the JSON API."""

from collections.abc import Sequence
from importlib.metadata import version
from inspect import getdoc
from typing import Any

from flask import Response
from msgspec.json import schema_components

from linker.web.api.operations import JSON, Operation
from linker.web.api.shapes import Refusal
from sparql.formats import GRAPH_FORMATS

_Schema = dict[str, Any]
_REFERENCE = "#/components/schemas/{name}"
_TEXT = {"schema": {"type": "string"}}


def describe(operations: Sequence[Operation], url: str) -> _Schema:
    kinds = {kind for each in operations for kind in (each.takes, each.gives) if kind not in (None, Response)}
    _, schemas = schema_components([Refusal, *sorted(kinds, key=str)], ref_template=_REFERENCE)
    paths: dict[str, _Schema] = {}
    for each in operations:
        paths.setdefault(each.path, {})[each.method.lower()] = {
            "operationId": each.view.__name__,
            "summary": getdoc(each.view),
            **_input(each, schemas),
            "responses": _responses(each),
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "DoSeR", "version": version("doser")},
        "servers": [{"url": url}],
        # Only a server that was started with a token asks for it.
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _json(kind: type) -> _Schema:
    return {JSON: {"schema": {"$ref": _REFERENCE.format(name=kind.__name__)}}}


def _input(operation: Operation, schemas: dict[str, _Schema]) -> _Schema:
    if operation.takes is None:
        return {}
    if operation.body == JSON:
        return {"requestBody": {"required": True, "content": _json(operation.takes)}}
    schema = schemas[operation.takes.__name__]
    parameters = [
        {"name": name, "in": "query", "required": name in schema["required"], "schema": _without_null(field)}
        for name, field in schema["properties"].items()
    ]
    body: _Schema = {"requestBody": {"content": {operation.body: {}}}} if operation.body else {}
    return {"description": schema.get("description", ""), "parameters": parameters, **body}


def _without_null(schema: _Schema) -> _Schema:
    """In a URL, a parameter is left out instead."""
    return next((choice for choice in schema.get("anyOf", ()) if choice != {"type": "null"}), schema)


def _responses(operation: Operation) -> _Schema:
    is_rdf = operation.gives is Response
    content = {name: {} for name in GRAPH_FORMATS.values()} if is_rdf else _json(operation.gives)
    # What never reaches a route, such as an unknown method, is refused in plain text.
    refusal = _json(Refusal) | {"text/plain": _TEXT}
    return {
        "200": {"description": "Done.", "content": content},
        "4XX": {"description": "The request is refused, and nothing has changed.", "content": refusal},
        "503": {"description": "The linker cannot be opened just now.", "content": refusal},
        "507": {"description": "The disk is full. Nothing that was stored is lost.", "content": refusal},
    }
