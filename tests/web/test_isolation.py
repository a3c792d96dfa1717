"""No input makes the service open a connection or read a local file."""

import json
import os
import socket
from io import BytesIO
from urllib.parse import urlencode
from zipfile import ZipFile

import pytest
import requests
from openpyxl import Workbook

SECRET = "Waco-Xyzzy"
NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
RDF = f'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:nif="{NIF}"'
XINCLUDE = 'xmlns:xi="http://www.w3.org/2001/XInclude"'


def doctypes(root, target):
    return (
        f'<!DOCTYPE {root} [<!ENTITY e SYSTEM "{target}">]>',
        f'<!DOCTYPE {root} SYSTEM "{target}">',
        f'<!DOCTYPE {root} [<!ENTITY % p SYSTEM "{target}"> %p;]>',
    )


def workbooks(target):
    """Each part of a real workbook in turn refers to the target."""
    workbook = Workbook()
    for row in (["City"], ["Waco"], [f'=WEBSERVICE("{target}")'], ["PLACE"]):
        workbook.active.append(row)
    workbook.active["A2"].hyperlink = target
    workbook.save(clean := BytesIO())
    with ZipFile(clean) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for changed in parts:
        with ZipFile(out := BytesIO(), "w") as archive:
            for name, xml in parts.items():
                head, mark, rest = xml.rpartition("?>")
                loaded = head + mark + doctypes("a", target)[0] + rest.replace("PLACE", "&e;")
                archive.writestr(name, loaded if name == changed else xml)
        yield out.getvalue()


def files(target):
    """Each with its suffix and its name in `informat`."""
    context = {"@id": target, NIF + "isString": "Waco"}
    for loaded in (target, [target], {"@import": target}, {"t": {"@id": "a:t", "@context": target}}):
        yield "jsonld", "json-ld", json.dumps({"@context": loaded} | context)
    yield "ttl", "turtle", f'@base <{target}> . <> <{NIF}isString> "Waco"; <{NIF}sourceUrl> <{target}> .'
    yield "ttl", "turtle", f"<{target}> a <{NIF}Context>; <{NIF}contextStringRef> <{target}> ."
    described = f"<rdf:RDF {RDF}><nif:Context><nif:isString>%s</nif:isString></nif:Context></rdf:RDF>"
    for doctype in doctypes("rdf:RDF", target):
        yield "rdf", "rdfxml", doctype + described % "&e;"
    yield "rdf", "rdfxml", described % f'<xi:include {XINCLUDE} href="{target}" parse="text"/>'
    mention = {"start": 0, "end": 4, "candidates": [target]}
    yield "jsonl", "jsonl", json.dumps({"id": target, "text": "Waco", "mentions": [mention]})
    yield "txt", "text", target
    yield "csv", "csv", f"City\n{target}\n"
    embedded = f'&e;<img src="{target}"><iframe src="{target}"></iframe><link rel=stylesheet href="{target}">'
    for doctype in doctypes("html", target):
        yield "html", "html", f"{doctype}<p>Waco {embedded}"
        yield "html", "html", f"{doctype}<table><tr><th>City<th>More<tr><td>Waco<td>{embedded}</table>"
    yield from (("xlsx", "xlsx", content) for content in workbooks(target))


def calls(target):
    for suffix, name, content in files(target):
        routes = ["/table"] if name in ("csv", "html", "xlsx") else ["/nif", "/nif/a2kb", "/nif/d2kb"]
        for route in routes:
            yield "POST", f"{route}?informat={name}", {"data": content}
        yield "POST", f"/api/file?name=file.{suffix}", {"data": content}
    yield "POST", "/table", {"files": {"file": (target, "")}}
    yield "POST", "/api/file?" + urlencode({"name": target}), {}
    for intype in ("url", "file", "direct"):
        yield "GET", "/nif", {"params": {"input": target, "intype": intype, "informat": "text"}}
    yield "POST", "/api/link", {"json": {"text": target, "id": target, "store": True}}
    yield "POST", "/api/link", {"json": {"text": "Waco", "types": [target], "sources": [target]}}
    yield "POST", "/api/batch", {"json": {"documents": [{"text": target, "id": target}]}}
    for rows in (target, [["City"], [target]]):
        yield "POST", "/api/table", {"json": {"rows": rows, "name": target}}
    yield "POST", "/api/edges", {"json": {"entities": [target]}}
    yield "PUT", "/api/correction", {"json": {"key": target + "#", "start": 0, "end": 4, "entity": target}}
    for route, name in {"document": "key", "document/nif": "key", "entity": "iri", "entities": "q"}.items():
        yield "GET", f"/api/{route}", {"params": {name: target}}
    yield "GET", "/api/export", {"params": {"format": "json-ld"}}
    for task in ("annotate", "spot", "candidates", "disambiguate"):
        yield "POST", f"/rest/{task}", {"data": {"url": target}}
        yield "POST", f"/rest/{task}", {"data": {"text": target, "types": target}}
    for doctype in doctypes("annotation", target):
        yield "POST", "/rest/disambiguate", {"data": {"text": f'{doctype}<annotation text="&e;"/>'}}
    query = {"query": target, "properties": [{"pid": target, "v": {"id": target}}]}
    yield "POST", "/reconcile", {"data": {"queries": json.dumps({"a": query, "b": {"type": target}})}}
    yield (
        "POST",
        "/reconcile",
        {"data": {"extend": json.dumps({"ids": [target], "properties": [{"id": target}]})}},
    )
    for route in ("preview", "view", "properties", "suggest/entity", "suggest/type", "suggest/property"):
        yield "GET", f"/reconcile/{route}", {"params": {"prefix": target, "type": target, "id": target}}
    for text in (
        f"SELECT * {{ SERVICE <{target}> {{ ?s ?p ?o }} }}",
        f"SELECT * {{ sErViCeSILENT<{target}> {{ ?s ?p ?o }} }}",
        f"SELECT * FROM <{target}> {{ ?s ?p ?o }}",
        f"DESCRIBE <{target}>",
        f"LOAD <{target}>",
    ):
        yield "POST", "/sparql", {"data": {"query": text}}
    yield "POST", "/sparql", {"data": {"query": "SELECT * { ?s ?p ?o }", "default-graph-uri": target}}
    yield "POST", "/sparql", {"data": {"update": f"LOAD <{target}>"}}


def test_no_route_connects_to_an_address_in_its_input(server):
    with socket.create_server(("127.0.0.1", 0)) as listener, requests.Session() as session:
        listener.setblocking(False)
        for method, route, options in calls(f"http://127.0.0.1:{listener.getsockname()[1]}/a"):
            assert session.request(method, server.url + route, timeout=30, **options).status_code < 500, route
            with pytest.raises(BlockingIOError):
                listener.accept()


def test_no_route_reads_a_file_that_its_input_names(server, tmp_path):
    """The pipe has no writer, so whoever opened it would wait for good, even to show nothing of it."""
    (secret := tmp_path / "secret.csv").write_text(f"City\n{SECRET}\n")
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with requests.Session() as session:
        for target in (secret.as_uri(), pipe.as_uri(), str(pipe)):
            for method, route, options in calls(target):
                reply = session.request(method, server.url + route, timeout=30, **options)
                assert reply.status_code < 500, route
                assert SECRET not in reply.text
        for folder in ("/static", "/reconcile/static"):
            assert server.call("GET", f"{folder}/{'../' * 20}{secret}").status == 404
