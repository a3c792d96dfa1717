import json
import shutil

import pytest

from linker import DoserError, InputError, Linker

ID = "http://shop.example/id/"
KB = ':a rdfs:label "Alder" ; ex:near :b . :b rdfs:label "Birch" .'


def entity(linker, name):
    return linker.link(name, [(0, len(name))], method="prior")[0].entity


def interrupt_at(step):
    def progress(name, *_):
        if name.startswith(step):
            raise KeyboardInterrupt

    return progress


def test_a_failed_build_leaves_the_previous_linker(build, turtle):
    directory = build(KB).directory

    with pytest.raises(InputError):
        Linker.build(directory, [turtle(':c rdfs:label "Cedar" .', "good.ttl"), turtle("broken", "bad.ttl")])

    assert [entity(Linker.open(directory), name) for name in ("Alder", "Cedar")] == [ID + "a", None]


def test_an_interrupted_build_leaves_the_previous_linker(build, turtle):
    directory = build(KB).directory

    with pytest.raises(KeyboardInterrupt):
        Linker.build(
            directory, turtle(':c rdfs:label "Cedar" .', "more.ttl"), progress=interrupt_at("Training")
        )

    assert [entity(Linker.open(directory), name) for name in ("Alder", "Cedar")] == [ID + "a", None]


def test_an_interrupted_first_build_leaves_no_linker_and_resumes(build, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        build(KB, progress=interrupt_at("Training"))
    assert not (tmp_path / "linker").exists()

    assert entity(build(KB, progress=interrupt_at("Loading")), "Alder") == ID + "a"
    assert {path.name for path in tmp_path.iterdir()} == {"kb.ttl", "linker"}


def test_two_builds_of_one_folder_do_not_run_at_once(build):
    with pytest.raises(InputError, match="Another build"):
        build(KB, progress=lambda *_: build(KB))


def test_a_moved_linker_takes_a_corpus_without_its_sources(build, corpus, tmp_path):
    shutil.move(build(KB).directory, tmp_path / "moved")
    (tmp_path / "kb.ttl").unlink()

    linker = Linker.build(
        tmp_path / "moved",
        corpus=corpus([("Erle und Birke", {"Erle": "a", "Birke": "b"})]),
        progress=interrupt_at("Loading"),
    )

    assert entity(linker, "Erle") == ID + "a"


def test_a_corpus_outlives_its_file_and_a_change_of_the_kb(build, corpus):
    path = corpus([("Erle", {"Erle": "a"})])
    build(KB, corpus=path)
    path.unlink()

    assert entity(build(':z rdfs:label "Yew" . ' + KB), "Erle") == ID + "a"


def test_an_open_linker_works_on_after_a_rebuild_and_can_catch_up(build):
    before = build(KB)
    build(':c rdfs:label "Cedar" .')

    assert entity(before, "Alder") == ID + "a"
    assert entity(before.latest(), "Cedar") == ID + "c"


def test_two_builds_give_the_same_vectors(tmp_path, turtle):
    source = turtle(KB + ':c rdfs:label "Cedar" ; ex:near :a, :b ; rdfs:comment "a tree, a tall tree" .')
    one, other = (Linker.build(tmp_path / name, source, methods="doser").index for name in ("one", "other"))

    assert len(one.vectors) == 3
    assert (one.vectors.matrix == other.vectors.matrix).all()
    assert (one.context_vectors.outputs == other.context_vectors.outputs).all()


def test_a_newer_or_damaged_linker_says_what_to_do(build):
    directory = build(KB).directory
    next(directory.glob("stages/entities-*/index.popularity.npy")).unlink()
    with pytest.raises(DoserError, match=r"damaged.*doser build"):
        Linker.open(directory)

    (directory / "manifest.json").write_text(json.dumps({"format": 999}))
    with pytest.raises(DoserError, match="Upgrade DoSeR"):
        Linker.open(directory)
