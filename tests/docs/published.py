"""A few made-up entities in the form of each published KB and corpus that the manual names."""

import bz2
import gzip
import io
import lzma
import zipfile
from pathlib import PurePosixPath

import py7zr
from pyoxigraph import RdfFormat, parse, serialize

from kb_store.catalogue import publication
from kb_store.layers import shipped_profiles

_PREFIXES = {name: iri for profile in shipped_profiles() for name, iri in profile.prefixes.items()} | {
    "": "http://shop.example/id/",
    "dbr": "http://dbpedia.org/resource/",
    "mesh": "http://id.nlm.nih.gov/mesh/",
    "protein": "http://purl.uniprot.org/uniprot/",
    "taxon": "http://purl.uniprot.org/taxonomy/",
}
_PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}

DBPEDIA = """dbr:Ulm a dbo:City ; rdfs:label "Ulm"@en . dbr:Etna a dbo:Volcano ; rdfs:label "Etna"@en .
dbo:City rdfs:subClassOf dbo:Place . dbo:Volcano rdfs:subClassOf dbo:Place ."""
WIKIDATA = 'wd:Q1 rdfs:label "Etna"@en ; wdt:P31 wd:Q8072 . wd:Q8072 rdfs:label "volcano"@en .'
GEONAMES = '<https://sws.geonames.org/1/> a gn:Feature ; gn:name "Ulm" .'
_MESH = 'mesh:D000001 a meshv:TopicalDescriptor ; rdfs:label "Quill fever"@en .'
_YAGO = 'yago:Ada_Quill rdfs:label "Ada Quill"@eng .'
_MONDO = 'obo:MONDO_0000001 a owl:Class ; rdfs:label "quill fever" .'
_UNIPROT = """protein:P1 a up:Protein ; up:mnemonic "EPOR_HUMAN" ; up:organism taxon:9606 ;
    up:recommendedName [ a up:Structured_Name ; up:fullName "Erythropoietin receptor" ] .
taxon:9606 a up:Taxon ; up:scientificName "Homo sapiens" ; up:commonName "Human" ."""
_WIKI = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
<siteinfo><base>https://en.wikipedia.org/wiki/Main_Page</base><namespaces><namespace key="0"/></namespaces>
</siteinfo><page><title>Ulm</title><ns>0</ns><id>1</id><revision><id>1</id>
<text>Ulm is a city on the [[Danube]].</text></revision></page>
<page><title>Danube</title><ns>0</ns><id>2</id><revision><id>2</id>
<text>The Danube is a river that passes [[Ulm]].</text></revision></page></mediawiki>"""
_BIOC = """<collection><document><id>2</id><passage><offset>0</offset><text>Quill fever in rats.</text>
<annotation><infon key="MESH">D000001</infon><location offset="0" length="11"/><text>Quill fever</text>
</annotation></passage></document></collection>"""


def rdf(turtle, syntax=RdfFormat.N_TRIPLES):
    header = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in _PREFIXES.items())
    return serialize(parse(header + turtle, RdfFormat.TURTLE), format=syntax)


def packed(name, content):
    content = content.encode() if isinstance(content, str) else content
    return _PACKERS.get(PurePosixPath(name).suffix, bytes)(content)


def downloaded():
    """Return what a user has got from the publishers, by the files' names."""
    return {
        "mesh.nt.gz": rdf(_MESH),
        "subset-truthy.nt.gz": rdf(WIKIDATA),
        "places.nt": rdf(GEONAMES),
        "dbpedia/excerpt.nt": rdf(DBPEDIA),
        "META/MRCONSO.RRF": "C9000001|ENG|P|L1|PF|S1|Y|A1||||MSH|PT|D1|Quill fever|0|N||\n"
        "C9000002|ENG|P|L2|PF|S2|Y|A2||||SNOMEDCT_US|PT|D2|Ink rash|0|N||\n",
        "META/MRSTY.RRF": "C9000001|T047|B2.2.1.2.1|Disease or Syndrome|AT1||\n",
        "SNOMEDCT.ttl": rdf(':rash a owl:Class ; skos:prefLabel "Ink rash"@en ; umls:cui "C9000002" .'),
        "umls_semantictypes.ttl": rdf(
            '<http://purl.bioontology.org/ontology/STY/T047> a owl:Class ; skos:prefLabel "Disease"@en .'
        ),
        "cl.obo": "format-version: 1.2\n\n[Term]\nid: CL:0000001\nname: quill cell\n",
        "thesaurus.rdf": rdf(':radio a skos:Concept ; skos:prefLabel "radio" .', RdfFormat.RDF_XML),
        "enwiki-pages-articles.xml.bz2": _WIKI,
        "simplewiki-pages-articles.xml.bz2": _WIKI,
        "CDR_TrainingSet.PubTator.txt": "1|t|Quill fever in mice.\n1|a|It is rare.\n"
        "1\t0\t11\tQuill fever\tDisease\tD000001\n",
        "CDR_TestSet.BioC.xml": _BIOC,
    }


def mirrored():
    """Return what the publishers serve, by its path below a mirror's address."""
    yago, geonames = io.BytesIO(), io.BytesIO()
    with py7zr.SevenZipFile(yago, "w") as archive:
        archive.writestr(rdf(_YAGO), "yagoLabels.ttl")
    with zipfile.ZipFile(geonames, "w") as archive:
        place = rdf(GEONAMES, RdfFormat.RDF_XML).translate(None, b"\n\t")
        archive.writestr("all-geonames-rdf.txt", b"https://sws.geonames.org/1/\n" + place + b"\n")
    contents = {
        "dbpedia": rdf(DBPEDIA),
        "yago3": yago.getvalue(),
        "geonames": geonames.getvalue(),
        "swissprot": rdf(_UNIPROT, RdfFormat.RDF_XML),
        "mesh": rdf(_MESH),
        "obo:mondo": rdf(_MONDO, RdfFormat.RDF_XML),
    }
    files = {
        f"/{file.replace('*', '1')}": packed(file, content)
        for name, content in contents.items()
        for file in publication(name).files
    }
    return files | {"/": "".join(f'<a href="{path}">' for path in files).encode()}
