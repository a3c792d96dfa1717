"""Several builds and other commands on one folder."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from kb_store import view
from linker import InputError, Linker, check
from linker.building import workplace
from tests.faults.leftovers import names_in, unused_stages
from tests.faults.running import Site
from tests.faults.states import ID, KB, links_of, queried


def test_of_builds_that_start_together_each_lands_whole_or_is_told_to_wait(tmp_path, turtle):
    sources = [turtle(f':{name} rdfs:label "{name}" .', f"kb/{name}.ttl") for name in "abcd"]
    with Site(tmp_path / "site") as site:
        landed = set()
        for pair in (sources[:2], sources[2:]):  # two first builds, then two that add
            for source, build in [(each, site.start("build", site.linker, each)) for each in pair]:
                told = build.stderr.read()
                assert build.wait() == 0 or told.endswith("Wait for it to end.\n"), told
                landed |= set() if build.returncode else {source.stem}

        assert set(Linker.open(site.linker).index.entities.labels) == landed
        assert (names_in(site.folder), unused_stages(site.linker)) == ({"linker", "tmp"}, set())


def test_a_first_build_that_is_overtaken_before_it_has_its_lock_leaves_the_other_alone(
    build, tmp_path, monkeypatch
):
    place_for = workplace._place_for

    def overtaken(directory):
        monkeypatch.undo()
        place = place_for(directory)
        build(KB)
        return place

    monkeypatch.setattr(workplace, "_place_for", overtaken)
    with pytest.raises(InputError, match="Another build"):
        build(KB)

    assert (check(tmp_path / "linker"), names_in(tmp_path)) == (0, {"linker", "kb.ttl"})


def test_a_stage_whose_deletion_was_cut_short_is_not_used_when_its_inputs_come_back(build, monkeypatch):
    before = links_of(build(KB).directory)

    remove = shutil.rmtree

    def cut_short(folder, **options):
        for file in folder.glob("*.npy"):
            file.unlink()
            raise KeyboardInterrupt
        remove(folder, **options)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "rmtree", cut_short)
        build(':yew rdfs:label "Yew" .')

    assert links_of(directory := build(KB).directory) == before
    assert not unused_stages(directory)


def test_a_query_that_a_build_overtakes_runs_on_the_new_kb(stocked, tmp_path, turtle, monkeypatch):
    directory, snapshot = shutil.copytree(stocked, tmp_path / "linker"), view.View.snapshot

    def overtaken(*arguments, **options):
        monkeypatch.undo()
        Linker.build(directory, turtle(':birch rdfs:label "Birke" .', "more.ttl"))
        return snapshot(*arguments, **options)

    monkeypatch.setattr(view.View, "snapshot", overtaken)

    assert ("A Cedar grew.", "Birke") in queried(directory)


def test_a_long_run_of_link_keeps_to_its_linker_and_stores_all_while_that_is_rebuilt(build, tmp_path):
    directory = build(KB).directory
    lines = [json.dumps({"id": f"d{n}", "text": "Alder" + " " * 2000}) + "\n" for n in range(600)]
    command = [
        Path(sys.executable).with_name("doser"),
        "link",
        directory,
        "-",
        "--input-format",
        "jsonl",
        "--store",
    ]
    with (
        (tmp_path / "out").open("w") as out,
        subprocess.Popen(
            [*command, "--workers", "1", "--format", "jsonl"], stdin=subprocess.PIPE, stdout=out, text=True
        ) as link,
    ):
        link.stdin.writelines(lines[:300])  # more than a pipe holds, so it has begun
        build(':other rdfs:label "Alder" .')
        link.stdin.writelines(lines[300:])

    linked = [
        json.loads(line)["mentions"][0]["entity"] for line in (tmp_path / "out").read_text().splitlines()
    ]
    assert (link.returncode, linked, check(directory)) == (0, [ID + "alder"] * 600, 600)
