import json
from html.parser import HTMLParser
from importlib.resources import files

import pytest

from linker import Document, InputError, Mention, evaluate, write_documents
from linker.evaluation.page import to_html
from linker.evaluation.terminal import to_text

SHOP = "http://shop.example/id/"
KB = "http://example.org/kb/"
SAMPLE_GOLD = files("ontologies") / "sample/documents.jsonl"


def whole(text, *entities, candidates=None):
    return Document(text, (Mention(0, len(text), candidates, entities),))


def forced_accuracy(linker, gold):
    return evaluate(linker, gold, methods="prior").methods["prior"].measures["forced"]["accuracy"].value


def test_links_in_nif_gold_do_not_reach_the_linker(sample, tmp_path):
    wrongly_linked = Document("Dallas", (Mention(0, 6, entities=(KB + "Troy",), settled=True),))
    with (tmp_path / "gold.ttl").open("wb") as out:
        write_documents(sample.link_all([wrongly_linked, "Tbilisi", "and so on"], method="prior"), "nif", out)

    assert forced_accuracy(sample, tmp_path / "gold.ttl") == 1 / 2
    assert evaluate(sample, tmp_path / "gold.ttl", methods="prior").gold.documents == 3


def test_given_candidates_do_reach_it(sample):
    assert forced_accuracy(sample, whole("Paris", KB + "Paris_Texas")) == 0
    assert forced_accuracy(sample, whole("Paris", KB + "Paris_Texas", candidates=(KB + "Paris_Texas",))) == 1


def test_other_spellings_of_the_answer_are_right_and_unknown_gold_is_shown(build):
    linker = build("""
        :Köln rdfs:label "Cologne" ; owl:sameAs <http://other.example/Cologne> .
        :Coeln <http://dbpedia.org/ontology/wikiPageRedirects> :Köln .
    """)
    spellings = [SHOP + "K%C3%B6ln", SHOP + "Coeln", "http://other.example/Cologne", SHOP + "Atlantis"]

    report = evaluate(linker, [whole("Cologne", iri) for iri in spellings])

    assert report.methods["auto"].measures["given"]["accuracy"].value == 3 / 4
    assert (report.gold.not_in_kb, report.gold.not_in_kb_examples) == (1, [SHOP + "Atlantis"])
    assert f"counted as an error: 1, such as {SHOP}Atlantis" in to_text(report)


@pytest.mark.parametrize(
    ("gold", "options", "message"),
    [
        ([], {}, "No mention in the gold is annotated"),
        (Document("Paris", (Mention(0, 5),)), {}, "No mention in the gold is annotated"),
        (SAMPLE_GOLD, {"methods": ["prior", "best"]}, "'best' is unknown"),
        (SAMPLE_GOLD, {"methods": []}, "no method"),
        (SAMPLE_GOLD, {"k": 0}, "1 or more"),
        (SAMPLE_GOLD, {"min_confidence": 50}, "from 0 to 1"),
    ],
)
def test_mistakes_are_refused_before_any_linking(sample, gold, options, message):
    steps = []
    with pytest.raises(InputError, match=message):
        evaluate(sample, gold, progress=lambda *step: steps.append(step[0]), **options)

    assert not any(step.startswith("Linking") for step in steps)


def test_progress_counts_the_documents(sample):
    steps = []
    evaluate(sample, [whole("Paris")] * 2, methods="prior", progress=lambda *step: steps.append(step))

    assert [step[1:] for step in steps if step[0] == "Linking with prior"] == [(0, 2), (1, 2), (2, 2)]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_text_from_documents_and_the_kb_stays_text(build):
    linker = build(r':a rdfs:label "<kbd>Ulm</kbd>\u001B[2J" .')
    mention = Mention(6, 22, (SHOP + "a",), ("<var>\x1b[1m",))
    document = Document("<dfn> <cite>[red]\x1b[31m <samp>", (mention,), id="<abbr>")

    report = evaluate(linker, document, methods="prior")

    page, text = Page(to_html(report)), to_text(report)
    for tag in ("kbd", "var", "dfn", "cite", "samp", "abbr"):
        assert tag not in page.tags
        assert f"<{tag}>" in page.text
    assert "\x1b" not in text
    assert r"<cite>[red]\x1b[31m" in text


def test_the_command_writes_text_json_and_a_page_that_loads_nothing(doser, sample_dir, tmp_path):
    arguments = ("evaluate", sample_dir, SAMPLE_GOLD, "--method", "prior", "--method", "doser", "-k", "2")

    text = doser(*arguments).stdout
    report = json.loads(doser(*arguments, "--format", "json", "--min-confidence", "0.25").stdout)
    doser(*arguments, "-o", tmp_path / "report.html", check=True)

    gain = report["methods"]["doser"]["difference"]["forced"]["accuracy"]
    cell = "{:+.1f} [{:+.1f}, {:+.1f}]".format(*(100 * gain[key] for key in ("value", "low", "high")))
    page = Page((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert gain["value"] > 0
    assert report["min_confidence"] == 0.25
    assert all(words in shown for words in (cell, "MRR at 2") for shown in (text, page.text))
    assert page.tags.count("svg") == 5
    assert not page.attributes & {"src", "href"}


def test_the_command_names_a_file_without_annotations(doser, sample_dir, tmp_path):
    (tmp_path / "bare.jsonl").write_text('{"text": "Paris", "mentions": [{"start": 0, "end": 5}]}')

    done = doser("evaluate", sample_dir, SAMPLE_GOLD, "bare.jsonl", "-o", "report.html", cwd=tmp_path)

    assert done.returncode == 1
    assert done.stderr.startswith("Error: No mention in bare.jsonl is annotated")
    assert not (tmp_path / "report.html").exists()


def test_gold_that_the_linker_has_learned_from_is_pointed_out(build, corpus):
    linker = build(':ash rdfs:label "Ash" .', corpus=corpus([("Ash grew here.", {"Ash": "ash"})]))
    gold = corpus([("Ash  grew HERE.", {"Ash": "ash"}), ("Ash fell.", {"Ash": "ash"})], "gold.jsonl")

    report = evaluate(linker, gold)

    assert (report.gold.documents, report.gold.in_corpus) == (2, 1)
    assert "also in the linker's corpus: 1." in to_text(report)
