"""What the `stocked` linker holds, and a way to see that a folder still holds it."""

from io import BytesIO

from linker import Linker

ID = "http://shop.example/id/"
KB = """:alder rdfs:label "Alder" ; ex:near :birch . :birch rdfs:label "Birch" ; rdfs:comment "white bark" .
:cedar rdfs:label "Cedar" ; ex:near :alder ."""
TEXTS = (("one", "A Birch fell."), ("one", "A Cedar fell."), ("two", "A Cedar grew."))
NAMES = ("Alder", "Birch", "Cedar", "Erle", "white lady", "Brich")


def links_of(directory):
    linker = Linker.open(directory)
    return [linker.link(name, [(0, len(name))], min_confidence=0)[0] for name in NAMES]


def export_of(directory):
    Linker.open(directory).results.export(out := BytesIO(), all_versions=True, output_format="ntriples")
    return out.getvalue()


def queried(directory):
    query = """SELECT ?text ?name {
        [] nif:referenceContext/nif:isString ?text ; itsrdf:taIdentRef/rdfs:label ?name }"""
    return sorted(tuple(row.values()) for row in Linker.open(directory).results.query(query).rows())


def state_of(directory):
    return links_of(directory), export_of(directory), queried(directory)
