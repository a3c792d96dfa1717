import pytest
from click.testing import CliRunner

from linker import Document, Linker
from linker.cli.main import main
from tests.faults.states import ID, KB, TEXTS


@pytest.fixture(scope="session")
def stocked(tmp_path_factory, prefixes):
    """A small linker with each kind of input, a superseded text and a correction. Copy it first."""
    folder = tmp_path_factory.mktemp("stocked")
    (folder / "kb.ttl").write_text(prefixes + KB)
    (folder / "names.csv").write_text(f"name,entity\nwhite lady,{ID}birch\n")
    mention = f'{{"start": 0, "end": 4, "entities": ["{ID}alder"]}}'
    (folder / "corpus.jsonl").write_text(f'{{"text": "Erle", "mentions": [{mention}]}}\n')
    linker = Linker.build(
        folder / "linker", folder / "kb.ttl", names=folder / "names.csv", corpus=folder / "corpus.jsonl"
    )
    for name, text in TEXTS:
        (receipt,) = linker.results.add(linker.link(Document(text, id=name), [(2, 7)]))
    linker.results.correct(receipt.key, ID + "birch", span=(2, 7))
    return Linker.build(linker.directory).directory


@pytest.fixture
def run():
    """Run a command in this process. Any fault but a message is raised."""
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
