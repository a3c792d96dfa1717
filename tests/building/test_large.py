"""What only a large KB sets off, on small ones."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linker import Linker
from linker.building import embedding, indexing, walking, worker
from linker.index import terms, trigrams, vectors
from linker.index.blocks import side_by_side
from linker.index.ragged import Ragged

ID = "http://shop.example/id/"
GROUPS = "".join(
    f':e{n} rdfs:label "Item {n}" ; rdfs:comment "kind{n % 7} of sort{n % 5}" ; ex:category :c{n % 3} . '
    for n in range(30)
)
SCRIPT = """
import sys
from linker import Linker, Settings
from linker.building import walking, worker

walking._EDGES_WORTH_A_WORKER, worker.cores = 0, lambda: 2
Linker.build(
    *sys.argv[1:], settings=Settings(epochs=10_000), progress=lambda step, *_: print(step, flush=True)
)
"""


@pytest.fixture
def eager_worker(monkeypatch):
    monkeypatch.setattr(walking, "_EDGES_WORTH_A_WORKER", 0)
    monkeypatch.setattr(worker, "cores", lambda: 2)


def arrays_of(linker):
    files = linker.directory.glob("stages/*/*.npy")
    return {file.relative_to(linker.directory): file.read_bytes() for file in files}


def test_a_worker_started_from_a_thread_makes_the_same_linker_and_tells_of_it(
    tmp_path, turtle, monkeypatch, request
):
    source, steps = turtle(GROUPS), []
    alone = Linker.build(tmp_path / "alone", source)
    request.getfixturevalue("eager_worker")
    monkeypatch.delattr(walking, "train_on_walks")

    with ThreadPoolExecutor() as threads:
        options = {"progress": lambda step, *_: steps.append(step)}
        helped = threads.submit(Linker.build, tmp_path / "helped", source, **options).result()

    assert arrays_of(helped) == arrays_of(alone)
    assert "Training entity vectors on walks" in steps


def test_the_build_does_the_job_of_a_worker_that_dies(build, eager_worker, monkeypatch):
    monkeypatch.setattr(worker, "__name__", "no_such_module")

    assert len(build(GROUPS).index.vectors) == 30


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_script_without_a_guard_that_is_ended_leaves_no_worker(tmp_path, turtle, ending):
    (script := tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, script, tmp_path / "linker", turtle(GROUPS)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as build:
        assert any(line.startswith("Training") for line in build.stdout)
        (helper,) = psutil.Process(build.pid).children()
        os.kill(build.pid, ending)

    deadline = time.monotonic() + 20
    with pytest.raises((psutil.NoSuchProcess, ProcessLookupError)):
        while time.monotonic() < deadline:
            if helper.status() == psutil.STATUS_ZOMBIE:
                raise ProcessLookupError
            time.sleep(0.05)


@pytest.mark.parametrize("step", ["Loading b.ttl", "Compacting"])
def test_an_interrupted_load_goes_on_after_the_last_whole_source(tmp_path, turtle, step):
    directory, steps = tmp_path / "linker", []
    Linker.build(
        directory, [turtle(':z rdfs:label "Yew" .', "z.ttl"), turtle(':x rdfs:label "X" .', "a.ttl")]
    )
    sources = [turtle(':a rdfs:label "Alder" .', "a.ttl"), turtle(':b rdfs:label "Birch" .', "b.ttl")]

    def interrupt(name, *_):
        if name.startswith(step):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Linker.build(directory, sources, progress=interrupt)
    linker = Linker.build(directory, sources, progress=lambda name, *_: steps.append(name))

    assert sorted(linker.index.entities.labels) == ["Alder", "Birch", "Yew"]
    assert "Loading a.ttl" not in steps


def test_vectors_learned_in_batches_relate_a_group_and_are_repeatable(tmp_path, turtle, monkeypatch):
    monkeypatch.setattr(embedding, "_MOST_STEPS_ONE_BY_ONE", 0)
    monkeypatch.setattr(embedding, "_LEAST_ENTITIES_FOR_BATCHES", 0)
    monkeypatch.delattr(embedding, "_train")
    source = turtle("".join(f':e{n} rdfs:label "E{n}" ; ex:category :c{n % 100} . ' for n in range(1000)))

    one, other = (Linker.build(tmp_path / name, source).index for name in ("one", "other"))

    found = one.vectors[np.array([one.entities.number(f"{ID}e{n}") for n in range(1000)])]
    nearest = (found @ found.T - 2 * np.eye(1000)).argmax(axis=1)
    assert (nearest % 100 == np.arange(1000) % 100).mean() > 0.95
    assert (one.vectors.matrix == other.vectors.matrix).all()


def test_the_size_of_blocks_changes_nothing(tmp_path, turtle, monkeypatch):
    source = turtle(GROUPS)
    whole = Linker.build(tmp_path / "whole", source)
    for module, name in ((terms, "_BLOCK_ROWS"), (vectors, "_BLOCK_ROWS"), (trigrams, "_BLOCK_KEYS")):
        monkeypatch.setattr(module, name, 7)

    assert arrays_of(Linker.build(tmp_path / "blocks", source)) == arrays_of(whole)


@settings(derandomize=True)
@given(st.lists(st.lists(st.lists(st.integers(0, 9)), min_size=3, max_size=3)))
def test_rows_side_by_side_are_joined_in_order(parts):
    joined = side_by_side(list(map(Ragged.of_rows, parts)), 3)

    assert [joined[row].tolist() for row in range(3)] == [
        [value for part in parts for value in part[row]] for row in range(3)
    ]


@pytest.mark.parametrize(("count", "refits"), [(1, False), (1001, True)])
def test_only_a_long_table_of_names_fits_the_models_again(build, corpus, tmp_path, count, refits):
    annotated, steps = corpus([("Item 1 and Item 2", {"Item 1": "e1", "Item 2": "e2"})] * 5), []
    directory = build(GROUPS, corpus=annotated).directory
    (table := tmp_path / "names.csv").write_text("name,entity\n" + f"sugar sickness,{ID}e7\n" * count)

    linker = Linker.build(directory, names=table, progress=lambda step, *_: steps.append(step))

    assert ("Learning from the corpus" in steps) == refits
    assert linker.link("sugar sickness", [(0, 14)])[0].entity == ID + "e7"
    at_once = Linker.build(tmp_path / "at-once", tmp_path / "kb.ttl", corpus=annotated, names=table)
    assert arrays_of(at_once) == arrays_of(linker)


def test_a_name_is_added_without_indexing_many_anchor_texts_again(build, tmp_path, monkeypatch):
    anchored = GROUPS + ':e1 <http://dbpedia.org/ontology/wikiPageWikiLinkText> "the first" , "number one" .'
    directory = build(anchored).directory
    monkeypatch.setattr(indexing, "_FEW_ANCHORS", 1)
    assert len(Linker.build(directory).index.listed_names) == 0
    before = {path: path.stat().st_ino for path in directory.glob("stages/anchor_names-*/*")}
    (table := tmp_path / "names.csv").write_text(f"name,entity\nsugar sickness,{ID}e7\n")

    linker = Linker.build(directory, names=table)

    assert before and before == {path: path.stat().st_ino for path in before}
    assert (len(linker.index.anchor_names), len(linker.index.listed_names)) == (2, 1)
    links = linker.link("sugar sickness, number one", [(0, 14), (16, 26)], min_confidence=0)
    assert [link.entity for link in links] == [ID + "e7", ID + "e1"]
