import csv
import json
import xml.etree.ElementTree as ElementTree

import pytest

from linker import InputError, Linker, evaluate
from linker.building.kept import rows
from linker.studies.corpora import with_errors
from linker.studies.running import study
from linker.studies.terminal import to_text


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("study")


@pytest.fixture
def run(towns, folder):
    def run(name, **options):
        linker = Linker.open(towns / "linker")
        return study(linker, towns / "gold.jsonl", folder, studies=name, **options).studies[name]

    return run


def accuracies(finding, series):
    return {level: figure.accuracy.value for level, figure in finding.by_series()[series].items()}


def contents(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def test_no_annotation_and_all_of_it_score_as_real_builds_do(run, towns, tmp_path):
    linkers = {0: Linker.build(tmp_path / "alone", towns / "kb.ttl"), 100: Linker.open(towns / "linker")}

    finding = run("amount", amounts=0, methods=["prior", "auto"])

    for level, linker in linkers.items():
        for method, report in evaluate(
            linker, towns / "gold.jsonl", methods=["prior", "auto"]
        ).methods.items():
            assert finding.by_series()[method][level].accuracy == report.measures["forced"]["accuracy"]
    assert finding.answers[0].startswith("Is more annotation worth it? Yes")


def test_wrong_annotations_reach_the_counts_of_names(run):
    finding = run("annotation-noise", noise=100, methods="prior")

    assert accuracies(finding, "prior") == {0: 1, 100: 0}
    assert "At 100%, the corpus is worse than none" in " ".join(finding.answers)


def test_wrong_relations_reach_the_method_that_relies_on_them(build, corpus, tmp_path):
    linker = build(
        "".join(
            f':{side}{n} rdfs:label "Town{n}" ; ex:in :{side} . '
            for n in range(20)
            for side in ("east", "west")
        )
        + ':east rdfs:label "Eastland" . :west rdfs:label "Westland" .'
    )
    gold = corpus(
        (f"Town{n}, {side.title()}land", {f"Town{n}": f"{side}{n}", f"{side.title()}land": side})
        for n in range(20)
        for side in ("east", "west")
    )

    results = study(linker, gold, tmp_path / "study", studies="relation-noise", noise=100, methods="auto")

    found = accuracies(results.studies["relation-noise"], "auto")
    assert found[0] == 1
    assert found[100] < 0.9


def test_a_matcher_that_reads_the_descriptions_beats_chance(run):
    finding = run("descriptions", context_lengths=20)

    assert accuracies(finding, "bm25") == {20: 1}
    assert len(finding.by_series()) == 7


def test_chance_shares_the_mark_among_the_candidates(towns, tmp_path):
    linker = Linker.build(tmp_path / "alone", towns / "kb.ttl")

    results = study(
        linker, towns / "gold.jsonl", tmp_path / "study", studies="descriptions", context_lengths=20
    )

    assert accuracies(results.studies["descriptions"], "chance") == {20: 0.5}


def test_embeddings_are_trained_by_architecture_dimension_and_walk(run):
    finding = run("embeddings", dimensions=8, methods="doser-w2v")

    assert {series: list(figures) for series, figures in finding.by_series().items()} == {
        "doser-w2v, skip-gram": [8, 64],
        "doser-w2v, CBOW": [8, 64],
        "doser-w2v, DeepWalk": [64],
    }
    assert finding.answers[0].startswith("The best is doser-w2v, ")


def test_an_added_kb_leaves_the_linker_alone_and_its_name_stays_text(run, towns, turtle, folder):
    before = contents(towns / "linker")
    other = turtle('<http://other.example/ash> rdfs:label "Ashford" .', "<b>\x1b.ttl")

    finding = run("added-kbs", add=other, methods="auto")

    assert accuracies(finding, "auto") == {"none": 1, "1: <b>\x1b.ttl": 1}
    assert contents(towns / "linker") == before
    assert "1: <b>\\x1b.ttl" in ElementTree.parse(folder / "added-kbs.svg").getroot().itertext()


def test_an_interrupted_study_resumes_and_a_further_method_trains_nothing_again(towns, tmp_path):
    def run(methods, stop_at="never"):
        steps = []

        def progress(step, *_):
            steps.append(step)
            if stop_at in step:
                raise KeyboardInterrupt

        options = {"studies": "amount", "amounts": 50, "methods": methods, "progress": progress}
        study(Linker.open(towns / "linker"), towns / "gold.jsonl", tmp_path, **options)
        return " ".join(steps)

    with pytest.raises(KeyboardInterrupt):
        run("auto", stop_at="auto at 100")

    assert "Learning from the corpus" not in run(["auto", "prior"])
    assert "Indexing names" not in run(["auto", "prior"])


def test_the_seed_alone_decides_the_errors(towns):
    linker = Linker.open(towns / "linker")

    def corpus(seed):
        return list(
            with_errors(0.5, seed, linker)(lambda: rows(list(linker.directory.glob("stages/corpus-*"))))
        )

    assert corpus(1) == corpus(1) != corpus(2)


def test_a_study_says_what_the_linker_lacks(build, corpus, tmp_path):
    linker = build(':a rdfs:label "Ash" .')

    results = study(linker, corpus([("Ash", {"Ash": "a"})]), tmp_path / "study")

    assert not any(finding.figures for finding in results.studies.values())
    for words in ("no corpus", "no relations", "no descriptions", "--add SOURCE", "under 20 documents"):
        assert words in to_text(results)


def test_gold_that_is_in_the_corpus_is_left_out_or_refused(towns, folder):
    linker, options = Linker.open(towns / "linker"), {"studies": "amount", "amounts": 100, "methods": "prior"}

    results = study(linker, [towns / "gold.jsonl", towns / "corpus.jsonl"], folder, **options)

    assert results.documents == 20
    assert results.warnings == ["Documents of the gold that are also in the corpus, and are left out: 40."]
    with pytest.raises(InputError, match="also in the linker's corpus"):
        study(linker, towns / "corpus.jsonl", folder, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"noise": 101}, "0 to 100"), ({"studies": "size"}, "unknown"), ({"dimensions": 0}, "from 1")],
)
def test_a_bad_level_is_refused(towns, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        study(Linker.open(towns / "linker"), towns / "gold.jsonl", tmp_path, **options)


def test_the_folder_may_not_be_in_the_linker(towns):
    with pytest.raises(InputError, match="within the linker"):
        study(Linker.open(towns / "linker"), towns / "gold.jsonl", towns / "linker/study")


def test_the_command_prints_a_table_and_writes_figures_and_a_plot(doser, towns, folder):
    done = doser(
        "study", towns / "linker", towns / "gold.jsonl", "--study", "amount", "--amount", 0, "-o", folder
    )

    assert done.returncode == 0, done.stderr
    assert "100.0 [100.0, 100.0]" in done.stdout
    assert "federated at 0: The method needs a corpus." in done.stdout
    figures = list(csv.DictReader((folder / "figures.csv").read_text().splitlines()))
    assert {row["level"] for row in figures} == {"0", "100"}
    assert len(json.loads((folder / "results.json").read_text())["studies"]["amount"]["figures"]) == len(
        figures
    )
    assert "prior" in ElementTree.parse(folder / "amount.svg").getroot().itertext()
