"""Every method and matcher, from the command line, from Python and from a running server."""

import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import pytest
from click.testing import CliRunner

from linker import Linker, Mention
from linker.cli.main import main
from linker.documents.model import Document
from linker.methods.names import MATCHED_TEXTS, MATCHERS, METHODS

ID = "http://shop.example/id/"
TEXTS = {"town": "Ash market church road Kent", "tree": "Ash bark leaf root Elm"}
WAYS = [
    *({"method": method} for method in METHODS),
    *(
        {"method": "context", "matcher": name, "matcher_over": over}
        for name in MATCHERS
        for over in MATCHED_TEXTS
    ),
    *({"method": "doser", "matcher": name, "context_words": 20} for name in MATCHERS),
    {"method": "entity-centric", "weighting": "bm25", "name_query": "term"},
    {"method": "entity-centric", "matcher": "lda"},
    {"method": "federated", "tau": 2},
]
each_way = pytest.mark.parametrize("options", WAYS, ids=lambda way: " ".join(map(str, way.values())))


def run(*arguments, stdin=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin)
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.fixture(scope="module")
def linker(tmp_path_factory, prefixes):
    folder = tmp_path_factory.mktemp("everything")
    senses = "".join(
        f':{name} rdfs:label "Ash" ; rdfs:comment "{text}, {text}" . ' for name, text in TEXTS.items()
    )
    (folder / "kb.ttl").write_text(prefixes + senses + ':kent rdfs:label "Kent" ; ex:has :town .')
    rows = (
        {"text": text, "mentions": [{"start": 0, "end": 3, "entities": [ID + name]}]}
        for name, text in [*TEXTS.items()] * 5
    )
    (folder / "train.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    matchers = [f"--matcher={name}" for name in MATCHERS]
    methods = [f"--method={name}" for name in METHODS]
    run(
        "build", folder / "linker", folder / "kb.ttl", "--corpus", folder / "train.jsonl", *methods, *matchers
    )
    run("build", folder / "linker", *matchers, "--matcher-over=contexts", "--context-words=20")
    return Linker.open(folder / "linker")


@pytest.fixture(scope="module")
def url(linker):
    command = [Path(sys.executable).with_name("doser"), "serve", linker.directory, "--port=0", "--workers=1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
        finally:
            server.terminate()


@each_way
def test_all_three_give_the_same_ranking(linker, url, options):
    document = json.dumps({"text": TEXTS["town"], "mentions": [{"start": 0, "end": 3}]})
    named = {name.replace("_", "-"): value for name, value in options.items()}
    flags = [f"--{name}={value}" for name, value in named.items()]

    in_python = linker.link(TEXTS["town"], [(0, 3)], explain=True, **options)[0].ranking
    printed = run("link", linker.directory, "-", "--input-format=jsonl", "--explain", *flags, stdin=document)
    address = f"{url}nif?explain&store=false&{urlencode(named)}"
    with urlopen(Request(address, document.encode(), {"Content-Type": "application/x-ndjson"})) as reply:
        served = reply.read()

    assert {candidate.entity for candidate in in_python} <= {ID + "town", ID + "tree"}
    assert in_python[0].evidence
    for output in (printed, served):
        ranking = json.loads(output)["mentions"][0]["ranking"]
        assert [(row["entity"], row["confidence"]) for row in ranking] == [
            (candidate.entity, candidate.confidence) for candidate in in_python
        ]


@each_way
def test_odd_mentions_and_restrictions_are_answered(linker, options):
    def found(text, *mentions, **more):
        return [link.entity for link in linker.link(text, mentions, min_confidence=0, **options, **more)]

    assert found("") == []
    assert found("?!", (0, 2)) == found("qqqq", (0, 4)) == [None]
    assert found("Ash", Mention(0, 3, candidates=())) == [None]
    assert found("?!", Mention(0, 2, candidates=(ID + "kent",))) == [ID + "kent"]
    assert found("Ash", (0, 3), sources="kb.ttl")[0] in (ID + "town", ID + "tree")
    assert all(link.entity for link in linker.link(TEXTS["town"], **options))


@each_way
def test_a_document_gets_the_same_links_alone_and_among_others(linker, options):
    documents = [Document(text, (Mention(0, 3),)) for text in [*TEXTS.values(), "Ash", "Kent Ash"]] * 70

    together = list(linker.link_all(documents, explain=True, **options))

    assert together[-4:] == [linker.link(document, explain=True, **options) for document in documents[-4:]]


def test_the_spacy_component_passes_options_on(linker):
    nlp = pytest.importorskip("spacy").blank("en")
    config = {"directory": str(linker.directory), "method": "context", "options": {"matcher": "bm25"}}
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "X", "pattern": "Ash"}])
    nlp.add_pipe("doser", config=config)

    assert [nlp(text).ents[0].kb_id_ for text in TEXTS.values()] == [ID + name for name in TEXTS]
