"""What kills may leave on the disk, in DIR, beside it and in TMPDIR."""

import json
from collections import Counter

MOST_SNAPSHOTS = 10
_FILES_OF_A_SERVER = 9


def names_in(folder):
    return {path.name for path in folder.iterdir()} if folder.exists() else set()


def unused_stages(directory):
    manifest = directory / "manifest.json"
    used = json.loads(manifest.read_bytes())["stages"].values() if manifest.exists() else ()
    return names_in(directory / "stages") - set(used)


def assert_bounded(site):
    """Between kills: a build keeps one attempt at each stage, to resume from, and a backup one draft."""
    for directory in (site.linker, site.folder / ".first.building"):
        attempts = Counter(name.partition("-")[0] for name in unused_stages(directory))
        assert max(attempts.values(), default=0) <= 1, f"stages pile up: {unused_stages(directory)}"
    assert names_in(site.linker) <= {"manifest.json", ".manifest.json.partial", "stages", "results"}
    assert (
        len(
            beside := names_in(site.folder)
            - {"linker", "tmp", "shops.nt", "first", ".first.building", "backup"}
        )
        <= 1
    ), beside
    assert len(snapshots := names_in(site.linker / "results/view")) <= MOST_SNAPSHOTS, snapshots
    assert len(temporary := list(site.temporary.rglob("*"))) <= 1 + _FILES_OF_A_SERVER, f"TMPDIR: {temporary}"


def assert_none(site):
    assert not unused_stages(site.linker)
    assert names_in(site.linker) == {"manifest.json", "stages", "results"}
    assert names_in(site.folder) == {"linker", "tmp", "shops.nt", "first", "backup"}
    assert not names_in(site.temporary)
    assert not [path for path in site.linker.rglob("*") if path.suffix in (".partial", ".gone")]
    assert not [each for each in site.linker.glob("results/view/*/") if not (each / "snapshot.json").exists()]
