"""`doser link -o` on a full disk, and killed while it writes."""

import resource
import signal
import subprocess
import sys

import pytest

LIMIT = 100_000
JOBS = [("in.jsonl", "out.jsonl"), ("in.jsonl", "out.ttl"), ("in.csv", "out.csv"), ("in.csv", "out.nt")]
# Python ignores the signal of a file that is too large. Its default action is a kill amid the write.
PROGRAM = "import signal; signal.signal(signal.SIGXFSZ, signal.{}); from linker.cli.main import main; main()"


@pytest.fixture
def link(sample_dir, tmp_path):
    (tmp_path / "in.jsonl").write_text("".join(f'{{"id": {n}, "text": "Ulm"}}\n' for n in range(900)))
    (tmp_path / "in.csv").write_text("City,Notes\n" + f"Ulm,{'1' * 1000}\n" * 200)

    def run(given, output, action=None):
        def confine():
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (LIMIT, LIMIT))

        command = [sys.executable, "-B", "-c", PROGRAM.format(action or "SIG_IGN"), "link", sample_dir, given]
        return subprocess.run(
            [*command, "-o", output],
            cwd=tmp_path,
            preexec_fn=action and confine,
            capture_output=True,
            text=True,
        )

    return run


@pytest.mark.parametrize(("given", "output"), JOBS)
def test_a_full_disk_or_a_kill_spares_the_output_and_leaves_one_draft_at_most(link, tmp_path, given, output):
    (tmp_path / output).write_text("earlier")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    killed = link(given, output, "SIG_DFL")
    assert killed.returncode == -signal.SIGXFSZ
    assert len(list(tmp_path.glob(".*"))) == 1

    full = link(given, output, "SIG_IGN")
    assert full.returncode == 1
    assert f"no room to write {output}" in full.stderr
    assert "Traceback" not in full.stderr
    assert {path: path.read_bytes() for path in before} == before

    assert link(given, output).returncode == 0
    assert (tmp_path / output).stat().st_size > LIMIT
    assert set(tmp_path.iterdir()) == before.keys()
