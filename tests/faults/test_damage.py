"""Each kind of file, damaged in each way: a message with a mend, and the mend works."""

import json
import os
import random
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from linker import DoserError, Linker, backup, check
from tests.faults.states import ID, export_of, links_of, queried, state_of


def garble(path):
    data, middle = bytearray(path.read_bytes()), path.stat().st_size // 2
    data[middle:] = bytes(byte ^ 0x55 for byte in data[middle:])
    path.write_bytes(data)


def flip_last_bit(path):
    data = path.read_bytes()
    path.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))


HARMS = {
    "missing": Path.unlink,
    "emptied": lambda path: os.truncate(path, 0),
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
    "garbled": garble,
}
each_harm = pytest.mark.parametrize("harm", HARMS.values(), ids=HARMS)


@pytest.fixture
def directory(stocked, tmp_path):
    return shutil.copytree(stocked, tmp_path / "linker")


@pytest.fixture(scope="module")
def sound(stocked, tmp_path_factory):
    return state_of(shutil.copytree(stocked, tmp_path_factory.mktemp("sound") / "linker"))


def largest(directory, pattern):
    return max(directory.glob(f"stages/{pattern}"), key=lambda path: path.stat().st_size)


@pytest.mark.parametrize("harm", [*HARMS.values(), flip_last_bit], ids=[*HARMS, "one bit"])
def test_harm_to_any_kind_of_file_that_is_opened_is_noticed(directory, harm):
    patterns = (
        "*/*.npy",
        "models-*/*.npy",
        "*/*.marisa",
        "*/findings.json",
        "*/store/CURRENT",
        "*/store/MANIFEST*",
    )
    for path in (largest(directory, pattern) for pattern in patterns):
        data = path.read_bytes()
        harm(path)
        with pytest.raises(DoserError, match=rf"damaged \(.*{path.name}.*doser build"):
            Linker.open(directory)
        path.write_bytes(data)

    assert check(directory) == 2


@pytest.mark.parametrize(
    ("pattern", "harm"),
    [
        ("kb_names-*/*.npy", "garbled"),
        ("entities-*/*.marisa", "truncated"),
        ("leanings-*/checksums.json", "emptied"),
        ("store-*/store/*.sst", "garbled"),
        ("store-*/store/CURRENT", "missing"),
        ("corpus-*/rows.jsonl", "truncated"),
        ("table-*/rows.jsonl", "emptied"),
    ],
)
def test_the_build_that_the_message_names_mends_it(directory, sound, run, pattern, harm):
    HARMS[harm](largest(directory, pattern))

    assert f"doser build {directory}" in run("check", directory).stderr
    assert run("build", directory).exit_code == 0
    assert (check(directory), state_of(directory)) == (2, sound)


def test_a_damaged_store_needs_its_sources_as_they_were_or_given_again(build, tmp_path, run):
    directory, source = build(':a rdfs:label "Alder" .').directory, tmp_path / "kb.ttl"
    garble(largest(directory, "store-*/store/*.sst"))
    source.write_text(source.read_text() + ':b rdfs:label "Birch" .')

    assert f"kb.ttl (from {source}). Give each to doser build again" in run("build", directory).stderr
    assert Linker.build(directory, source).summary.entities == 2


def test_decay_that_keeps_a_large_files_time_is_found_by_check_and_then_by_all(directory, sound):
    path = largest(directory, "kb_names-*/*.npy")
    before = path.stat()
    flip_last_bit(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    Linker.open(directory)

    for use in (check, Linker.open):
        with pytest.raises(DoserError, match="other bytes"):
            use(directory)
    assert links_of(Linker.build(directory).directory) == sound[0]


def test_a_copy_with_new_times_opens_and_is_read_whole_only_once(stocked, tmp_path, sound):
    copy = shutil.copytree(stocked, tmp_path / "copy", copy_function=shutil.copyfile)

    assert links_of(copy) == sound[0]
    path = largest(copy, "kb_names-*/*.npy")
    assert path.stat().st_mtime_ns == (stocked / path.relative_to(copy)).stat().st_mtime_ns


@each_harm
def test_without_its_manifest_a_linker_is_built_again_around_its_results(
    stocked, directory, sound, run, harm
):
    harm(directory / "manifest.json")

    for command in ("list", "build"):
        assert run(command, directory).exit_code == 1
    assert "delete what is left of that file" in run("list", directory).stderr
    (directory / "manifest.json").unlink(missing_ok=True)
    inputs = stocked.parent
    Linker.build(directory, inputs / "kb.ttl", names=inputs / "names.csv", corpus=inputs / "corpus.jsonl")
    assert (links_of(directory), export_of(directory)) == sound[:2]


def test_a_manifest_that_is_still_json_cannot_drop_a_stage_unseen(directory):
    manifest = directory / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"leanings":', '"leaninks":'))

    with pytest.raises(DoserError, match="damaged"):
        Linker.open(directory)


@each_harm
def test_a_damaged_journal_is_not_taken_for_an_empty_one_and_both_mends_work(
    directory, tmp_path, sound, run, harm
):
    backup(directory, tmp_path / "backup")
    harm(directory / "results/journal.sqlite")

    for command in ("check", "export", "build"):
        assert f"doser restore BACKUP {directory}" in run(command, directory).stderr
    assert "damaged" in run("backup", directory, tmp_path / "other").stderr
    assert links_of(directory) == sound[0]

    without = shutil.copytree(directory, tmp_path / "without")
    for file in without.glob("results/journal.*"):
        file.unlink()
    assert (check(without), queried(without)) == (0, [])

    assert "could not be read is now in" in run("restore", tmp_path / "backup", directory).stderr
    assert state_of(directory) == sound


def test_no_garbled_byte_of_a_journal_ends_in_anything_but_a_message(directory):
    path, chance = directory / "results/journal.sqlite", random.Random(1)
    data, results, refusals = path.read_bytes(), Linker.open(directory).results, 0
    for place in chance.sample([place for place, byte in enumerate(data) if byte], 150):
        path.write_bytes(data[:place] + bytes([chance.randrange(256)]) + data[place + 1 :])
        try:
            for entry in list(results.entries()):
                results.get(entry.key)
            results.review()
            results.corrections()
            with Path(os.devnull).open("wb") as out:
                results.export(out, all_versions=True)
        except DoserError:
            refusals += 1

    assert refusals


def test_newer_formats_are_refused_and_left_as_they_are(stocked, directory, tmp_path, run):
    with closing(sqlite3.connect(journal := directory / "results/journal.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    before = journal.read_bytes()
    commands = (["list"], ["build"], ["check"], ["delete", "key"], ["backup", tmp_path / "backup"])
    for name, *more in commands:
        assert (
            f"{journal} has format 99, and this DoSeR reads up to 2. Upgrade"
            in run(name, directory, *more).stderr
        )

    assert journal.read_bytes() == before

    journal.write_bytes((stocked / "results/journal.sqlite").read_bytes())
    (directory / "manifest.json").write_text(newer := json.dumps({"format": 99, "parts": []}))
    for name, *more in commands:
        assert "has format 99, and this DoSeR reads up to 4. Upgrade" in run(name, directory, *more).stderr
    assert (directory / "manifest.json").read_text() == newer


@pytest.mark.parametrize(("pattern", "harm"), [("kb_names-*/*.npy", "truncated"), ("*/*.marisa", "emptied")])
def test_a_linker_from_before_the_checksums_is_mended_too(tmp_path, pattern, harm):
    with tarfile.open(Path(__file__).parents[1] / "stored/format-3.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    HARMS[harm](largest(directory := tmp_path / "linker", pattern))

    with pytest.raises(DoserError, match="doser build"):
        Linker.open(directory)
    assert Linker.build(directory).link("Erle", [(0, 4)])[0].entity == ID + "alder"
    assert all((stage / "checksums.json").exists() for stage in directory.glob("stages/*"))
