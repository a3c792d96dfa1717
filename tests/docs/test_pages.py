import json
import re

import click
import pytest

from linker.cli.main import main
from linker.index.network import shipped_weights
from linker.methods.auto.features import FIRST_PASS, LATER_PASSES
from linker.methods.spotting.evidence import FEATURES
from tests.docs.pages import PAGES, ROOT


@pytest.mark.parametrize("page", PAGES)
def test_links_between_pages_lead_somewhere(page):
    def is_there(file, heading):
        target = (ROOT / page).parent / file if file else ROOT / page
        return target.exists() and (not heading or heading in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text())

    assert [link for link in links if not is_there(*link)] == []


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()

    assert [page for page in PAGES if page.startswith("docs/") and f"({page})" not in readme] == []


@pytest.mark.parametrize("name", main.list_commands(click.Context(main)))
def test_every_option_is_documented(name):
    command = main.get_command(click.Context(main), name)
    manual = "".join(text for page in PAGES if f"doser {name}" in (text := (ROOT / page).read_text()))
    options = [each.opts for each in command.params if isinstance(each, click.Option)]

    assert manual
    assert [names for names in options if not re.search(rf"({'|'.join(names)})(?![\w-])", manual)] == []


def test_the_architecture_names_only_what_exists_and_every_package():
    page = (ROOT / "docs/architecture.md").read_text()
    named = set(re.findall(r"`((?:linker|kb_store|sparql|ontologies|tests|benchmarks)/[\w./]*)`", page))
    packages = {f"{path.parent.relative_to(ROOT)}/" for path in ROOT.glob("linker/*/__init__.py")}

    assert ([path for path in named if not (ROOT / path).exists()], packages - named) == ([], set())


def test_the_shipped_weights_are_for_the_features_of_the_code():
    stored = {name: network["features"] for name, network in json.loads(shipped_weights()).items()}

    assert stored == {
        "first": FIRST_PASS.names,
        "second": LATER_PASSES.names,
        "third": LATER_PASSES.names,
        "spotter": FEATURES.names,
    }
