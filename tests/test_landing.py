import pytest

from kb_store.landing import written_whole
from sparql.errors import BusyError


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "links.ttl"
    path.write_bytes(b"old")
    return path


def test_a_failed_write_leaves_the_old_file_and_no_draft(old):
    with pytest.raises(KeyboardInterrupt), written_whole(old) as file:
        file.write(b"half")
        raise KeyboardInterrupt

    assert {path: path.read_bytes() for path in old.parent.iterdir()} == {old: b"old"}


def test_a_second_writer_is_refused_and_does_no_harm(old):
    with written_whole(old) as file:
        file.write(b"first")
        file.flush()
        with pytest.raises(BusyError, match=r"links\.ttl"), written_whole(old):
            pass

    assert old.read_bytes() == b"first"


def test_a_killed_writers_draft_is_taken_over(old):
    old.with_name(".links.ttl.partial").write_bytes(b"what a killed process left")

    with written_whole(old) as file:
        file.write(b"new")

    assert {path: path.read_bytes() for path in old.parent.iterdir()} == {old: b"new"}


def test_a_private_file_behind_a_symlink_stays_so(old):
    old.chmod(0o600)
    (link := old.with_name("latest.ttl")).symlink_to(old)

    with written_whole(link) as file:
        file.write(b"new")

    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (True, b"new", 0o600)
