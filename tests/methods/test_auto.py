from itertools import product

import pytest

from linker import Linker

ID = "http://shop.example/id/"
KB = "http://example.org/kb/"
PEOPLE = """
:voss rdfs:label "Mara Voss" ; rdfs:comment "German rower who won the single sculls at the regatta." .
:cellist rdfs:label "Tom Orrin" ; skos:altLabel "Orrin" ; rdfs:comment "Cellist and chamber musician." .
:keeper rdfs:label "Jan Orrin" ; skos:altLabel "Orrin" ; rdfs:comment "Goalkeeper who saves penalties." .
:firm rdfs:label "Brindle Ltd" . :bank rdfs:label "Harbour Bank" . :museum rdfs:label "Harbour Bank Museum" .
"""
VARIED = """
:zurich rdfs:label "Zürich" . :crohn rdfs:label "Crohn Disease" . :cancer rdfs:label "Neoplasms, Breast" .
:il1b rdfs:label "interleukin-1 beta" . :il1a rdfs:label "interleukin-1 alpha" .
:two rdfs:label "Glycogen Storage Disease Type II" . :three rdfs:label "Glycogen Storage Disease Type III" .
:mercury rdfs:label "Mercury (planet)" . :peru rdfs:label "Peru" . :kenya rdfs:label "Kenya" .
:cal rdfs:label "California" . :tacro rdfs:label "tacrolimus" . :oedema rdfs:label "pulmonary edema" .
:moscow rdfs:label "Москва" . :failure rdfs:label "kidney failure" . :heart rdfs:label "heart failure" .
:c rdfs:label "C" . :cpp rdfs:label "C++" .
""" + "".join(
    f':{noun} rdfs:label "kidney {noun}" ; skos:altLabel "renal {noun}" . '
    for noun in ("cyst", "stone", "injury", "tumor", "biopsy")
)


def fixture_of(triples):
    @pytest.fixture(scope="module")
    def linker(tmp_path_factory, prefixes):
        folder = tmp_path_factory.mktemp("kb")
        (folder / "kb.ttl").write_text(prefixes + triples, encoding="utf-8")
        return Linker.build(folder / "linker", folder / "kb.ttl")

    return linker


people, varied = fixture_of(PEOPLE), fixture_of(VARIED)


def link(linker, marked, **options):
    """Link the spans in [brackets]."""
    text, spans = "", []
    for number, piece in enumerate(marked.replace("]", "[").split("[")):
        spans += [(len(text), len(text) + len(piece))] * (number % 2)
        text += piece
    return linker.link(text, spans, **options)


def found(linker, text):
    return [(link.surface, link.entity.rpartition("/")[2]) for link in linker.link(text)]


@pytest.mark.parametrize(
    ("name", "entity"),
    [
        ("ZURICH", "zurich"),
        ("Crohn's diseases", "crohn"),
        ("breast neoplasm", "cancer"),
        ("Interleukin 1β", "il1b"),
        ("interleukin-1a", "il1a"),
        ("type 3 glycogen storage disease", "three"),
        ("Mercury", "mercury"),
        ("Peruvian", "peru"),
        ("Kenyan", "kenya"),
        ("Calif.", "cal"),
        ("tacrolimis", "tacro"),
        ("pulmonary oedema", "oedema"),
        ("Москве", "moscow"),
        ("renal failure", "failure"),
        ("C++", "cpp"),
    ],
)
def test_a_variant_of_a_name_finds_its_entity(varied, name, entity):
    assert link(varied, f"[{name}]")[0].entity == ID + entity


def test_an_abbreviation_means_what_the_text_defines(sample):
    links = link(sample, "She has mitral stenosis (MS). In Mississippi, [MS] is rare.")

    assert links[0].entity == KB + "Mitral_stenosis"


def test_a_surname_means_the_full_name_before_it(sample):
    for name in ("Louis", "Neil"):
        assert (
            link(sample, f"[{name} Armstrong] came. [Armstrong] left.")[1].entity == f"{KB}{name}_Armstrong"
        )


def test_a_neighbouring_mention_outweighs_the_more_popular_sense(sample):
    assert found(sample, "We drove to Paris.") == [("Paris", "Paris")]
    assert found(sample, "We drove to Paris, Texas.") == [("Paris", "Paris_Texas"), ("Texas", "Texas")]


def test_one_name_may_have_two_senses_in_a_text(sample):
    links = link(sample, "From [Paris], [Texas] he flew to [Paris], [France].")

    assert [links[0].entity, links[2].entity] == [KB + "Paris_Texas", KB + "Paris"]


@pytest.mark.parametrize(
    ("text", "entity"),
    [
        ("[Java] is a programming language.", "Java_language"),
        ("[Mercury] is the closest planet to the Sun.", "Mercury_planet"),
        ("[Washington] was the first American president.", "George_Washington"),
    ],
)
def test_a_description_outweighs_popularity(sample, text, entity):
    assert link(sample, text)[0].entity == KB + entity


def test_descriptions_tell_namesakes_apart(people):
    assert found(people, "Orrin played the cello.") == [("Orrin", "cellist")]
    assert found(people, "Orrin saved a penalty.") == [("Orrin", "keeper")]


def test_one_candidate_is_not_certainty(people):
    baking = link(people, "[Mara Voss], a pastry chef, opened a bakery.")[0]
    rowing = link(people, "[Mara Voss] took up rowing and entered a regatta.")[0]

    assert baking.confidence < rowing.confidence - 0.15


@pytest.mark.parametrize("name", ["Zork Ltd", "British Museum", "Deutsche Bank", "Mara Smith", "Quito", "?"])
def test_a_name_that_the_kb_lacks_is_nil(people, name):
    assert link(people, f"They wrote to [{name}] today.")[0].entity is None


def test_a_tie_shows_in_the_confidence_and_keeps_its_order(build):
    linker = build(':a rdfs:label "cold" . :b rdfs:label "cold" . :c rdfs:label "cold" .')

    alone = link(linker, "[cold]", explain=True)[0].ranking
    among_others = list(linker.link_all([link(linker, "[cold]").document] * 7, explain=True))

    assert len({candidate.confidence for candidate in alone}) == 1
    assert 0.15 < alone[0].confidence <= 1 / 3
    assert all(result[0].ranking == alone for result in among_others)


def test_the_evidence_names_what_decided(sample):
    best, *rivals = link(sample, "We drove to [Paris], [Texas].", explain=True)[0].ranking
    capital = next(rival for rival in rivals if rival.entity == KB + "Paris")

    assert best.evidence["other mentions"] > capital.evidence["other mentions"] + 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw the Harbour Bank\nMuseum.", [("Harbour Bank\nMuseum", "museum")]),
        ("They reached the harbour. Bank holidays are long.", []),
        ("Brindle Ltd's staff met (Mara Voss).", [("Brindle Ltd", "firm"), ("Mara Voss", "voss")]),
        ("Then Mara Voss came, and later Voss left.", [("Mara Voss", "voss"), ("Voss", "voss")]),
    ],
)
def test_spans_are_exact(people, text, expected):
    assert found(people, text) == expected


def test_an_inflected_name_is_spotted(varied):
    assert found(varied, "Мы живём в Москве.") == [("Москве", "moscow")]


def test_no_common_word_is_taken_for_an_acronym_or_a_place(build):
    linker = build("""
        :who rdfs:label "WHO" . :band rdfs:label "The Who" . :us rdfs:label "US" . :aids rdfs:label "AIDS" .
        :reading rdfs:label "Reading" . :nice rdfs:label "Nice" .
    """)

    assert found(linker, "Those who aids us are reading nice books.") == []
    assert found(linker, "It is so in Nice, says the WHO.") == [("Nice", "nice"), ("WHO", "who")]


def test_a_corpus_teaches_a_sense_and_what_to_spot(build, corpus):
    triples = (
        ':big rdfs:label "Ash" ; ex:population 90000 . :small rdfs:label "Ash" . :elm rdfs:label "Elm" .'
    )
    text = "We left Ash with Elm."
    assert found(build(triples), text) == [("Ash", "big"), ("Elm", "elm")]

    linker = build(
        triples, corpus=corpus([(f"On day {n} they saw Ash and Elm.", {"Ash": "small"}) for n in range(60)])
    )

    assert found(linker, text) == [("Ash", "small")]


@pytest.mark.parametrize("gold", [{"Ash": "ash"}, {"Ash": "ash", "Oak": None}])
def test_a_corpus_of_one_document_does_no_harm(build, corpus, gold):
    linker = build(
        ':ash rdfs:label "Ash" . :elm rdfs:label "Elmwood" .', corpus=corpus([("Ash and Oak", gold)])
    )

    assert found(linker, "We left Elmwood.") == [("Elmwood", "elm")]


def test_an_abbreviation_that_is_defined_otherwise_is_not_the_kbs(build):
    linker = build(
        ':epilepsy rdfs:label "Rolandic Epilepsy" ; skos:altLabel "ECT" . :pain rdfs:label "pain" .'
    )

    assert found(linker, "The child had ECT.") == [("ECT", "epilepsy")]
    assert found(linker, "We gave electroconvulsive therapy (ECT). ECT was safe.") == []


def test_no_span_runs_out_of_a_bracket_or_its_sentence(build):
    linker = build(':pain rdfs:label "Hyperalgesia" ; skos:altLabel "Hyperalgesia, Secondary" .')

    links = linker.link("It hurt (primary hyperalgesia). Secondary effects followed.")

    assert [link.surface for link in links] == ["hyperalgesia"]


def test_a_low_threshold_also_finds_the_names_that_are_doubtful_as_mentions(build):
    linker = build(':a rdfs:label "report" . :b rdfs:label "Brindle Ltd" .')
    text = "They use self-report-based forms at Brindle Ltd."

    every = linker.link(text, min_confidence=0)

    assert [link.surface for link in every] == ["report", "Brindle Ltd"]
    assert [link.surface for link in linker.link(text)] == ["Brindle Ltd"]
    assert len(linker.link(text, min_confidence=every[0].confidence + 0.001)) == 1


def test_a_near_match_in_the_corpuss_kb_yields_to_an_exact_name_in_another(build, turtle, corpus):
    names = [
        "".join(parts)
        for parts in product(
            ["Bal", "Cor", "Dun", "Fen"], ["a", "e", "i", "o", "u"], ["lex", "mor", "tig", "vus"]
        )
    ]
    notes = corpus([(f"A case of {name}.", {name: name}) for name in names])
    ills = "".join(f':{name} rdfs:label "{name} syndrome" . ' for name in [*names, "Turner"])
    directory = build(ills, corpus=notes).directory
    linker = Linker.build(directory, turtle('<http://art.example/turner> rdfs:label "Turner" .', "art.ttl"))

    exact, near = link(linker, "[Turner]", explain=True)[0].ranking[:2]

    assert (exact.entity, near.entity) == ("http://art.example/turner", ID + "Turner")
    assert exact.confidence > 400 * near.confidence
    assert link(linker, "[Turner's syndrome]")[0].entity == ID + "Turner"
