"""The endpoint's account of itself: https://www.w3.org/TR/sparql11-service-description/"""

import pyoxigraph as ox

from sparql.formats import GRAPH_FORMATS

DESCRIPTION = """
@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
@prefix formats: <http://www.w3.org/ns/formats/> .

[] a sd:Service ;
    sd:endpoint <> ;
    sd:supportedLanguage sd:SPARQL11Query ;
    sd:feature sd:UnionDefaultGraph ;
    sd:resultFormat formats:SPARQL_Results_JSON, formats:SPARQL_Results_XML, formats:SPARQL_Results_CSV,
        formats:SPARQL_Results_TSV, formats:Turtle, formats:N-Triples, formats:RDF_XML, formats:JSON-LD .
"""


def describe_service(endpoint: str, graph_format: str) -> bytes:
    triples = ox.parse(DESCRIPTION, ox.RdfFormat.TURTLE, base_iri=endpoint)
    return ox.serialize(triples, format=ox.RdfFormat.from_media_type(GRAPH_FORMATS[graph_format])) or b""
