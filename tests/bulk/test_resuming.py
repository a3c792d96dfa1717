import bz2
import gzip
import io
import lzma
import shutil

import pytest

from linker import InputError, Linker
from linker.bulk import link_corpus

BAD = b'{"text": 1}\n'


@pytest.fixture(autouse=True)
def _frequent_checkpoints(monkeypatch):
    monkeypatch.setattr("linker.bulk.run._SECONDS_BETWEEN_CHECKPOINTS", -1)


@pytest.fixture
def given(lines, tmp_path):
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress(BAD + lines(160)))
    return tmp_path / "in.jsonl.gz"


def run(linker, inputs, output, stop_after=None, **options):
    """Return the messages, how many batches were linked, and the tally."""
    messages, steps = [], []

    def progress(step, *_):
        steps.extend([step] * step.startswith("Linking"))
        if len(steps) == stop_after:
            raise KeyboardInterrupt

    try:
        tally = link_corpus(
            linker, inputs, output, workers=1, progress=progress, report=messages.append, **options
        )
    except KeyboardInterrupt:
        tally = None
    return "\n".join(messages), len(steps), tally


@pytest.mark.parametrize(
    ("name", "unpack"),
    [
        ("o.jsonl", bytes),
        ("o.ttl.gz", gzip.decompress),
        ("o.rdf.bz2", bz2.decompress),
        ("o.jsonld.xz", lzma.decompress),
    ],
)
def test_a_resumed_run_gives_the_same_bytes_and_repeats_no_work(sample, given, tmp_path, name, unpack):
    whole, output = tmp_path / f"whole-{name}", tmp_path / name
    _, batches, tally = run(sample, given, whole)
    run(sample, given, output, stop_after=2)
    run(sample, given, output, stop_after=1)
    assert not output.exists()
    with (tmp_path / f".{name}.unfinished/output").open("ab") as draft:
        draft.write(b"half a docu" * 100_000)

    messages, rest, resumed = run(sample, given, output)

    assert unpack(output.read_bytes()) == unpack(whole.read_bytes())
    assert (rest, resumed) == (batches - 3, tally)
    assert messages.count("Skipped") == 1
    assert not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("change", ["input", "options", "linker"])
def test_a_change_starts_the_run_over(sample_dir, given, turtle, tmp_path, change):
    linker, options = Linker.open(shutil.copytree(sample_dir, tmp_path / "linker")), {}
    run(linker, given, tmp_path / "o.nt", stop_after=3)
    if change == "input":
        given.write_bytes(gzip.compress(gzip.decompress(given.read_bytes()).replace(b"Ulm", b"Rom", 1)))
    elif change == "options":
        options = {"method": "prior"}
    else:
        linker = Linker.build(linker.directory, turtle(':a rdfs:label "drove" .'))

    messages, *_ = run(linker, given, tmp_path / "o.nt", **options)

    run(linker, given, tmp_path / "whole.nt", **options)
    assert "Starting over" in messages
    assert (tmp_path / "o.nt").read_bytes() == (tmp_path / "whole.nt").read_bytes()


def test_a_file_that_was_cut_short_is_carried_on_once_it_is_whole(sample, given, alone, tmp_path):
    data = given.read_bytes()
    given.write_bytes(data[: len(data) * 3 // 4])
    with pytest.raises(InputError, match="cut short"):
        run(sample, given, tmp_path / "o.jsonl")
    given.write_bytes(data)

    messages, *_ = run(sample, given, tmp_path / "o.jsonl")

    assert "Resuming" in messages
    assert (tmp_path / "o.jsonl").read_bytes() == alone(gzip.decompress(data))


def test_another_stream_is_never_joined_to_the_interrupted_one(sample, lines, alone, tmp_path):
    def link(data, stop_after=None):
        run(sample, io.BytesIO(data), tmp_path / "o.jsonl", stop_after, input_format="jsonl")

    link(lines(100), stop_after=2)

    with pytest.raises(InputError, match="send the input again"):
        link(lines(100, start=1))
    link(lines(100, start=1))
    assert (tmp_path / "o.jsonl").read_bytes() == alone(lines(100, start=1))


def test_two_runs_cannot_write_one_file(sample, given, tmp_path):
    with pytest.raises(InputError, match="Another run"):
        link_corpus(
            sample,
            given,
            tmp_path / "o.nt",
            progress=lambda *_: run(sample, given, tmp_path / "o.nt"),
            workers=1,
        )
