from linker import Linker

PLACES = """
@prefix gn: <http://www.geonames.org/ontology#> .
<https://sws.geonames.org/1/> gn:name "Alderton" ; gn:featureClass <https://www.geonames.org/ontology#P> ;
    gn:featureCode <https://www.geonames.org/ontology#P.PPLC> .
"""


def test_geonames_codes_are_shown_in_words(tmp_path):
    (tmp_path / "places.ttl").write_text(PLACES)

    linker = Linker.build(tmp_path / "linker", [tmp_path / "places.ttl"])

    assert {usage.term.label for usage in linker.kb.classes()} == {"city or village", "capital city"}
