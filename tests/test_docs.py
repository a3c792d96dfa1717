import json
import re
from pathlib import Path

import pytest

from linker.index.network import shipped_weights
from linker.methods.auto.features import FIRST_PASS, LATER_PASSES
from linker.methods.spotting.evidence import FEATURES

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("ontologies/*/README.md"))]


@pytest.mark.parametrize("page", ["linking", "corrections"])
def test_the_first_python_example_of_a_page_runs(page):
    example, *_ = re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)

    exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())

    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(("command", "page"), [("build", "building"), ("link", "linking")])
def test_every_option_is_documented(doser, command, page):
    options = set(re.findall(r"--[a-z-]+", doser(command, "--help").stdout)) - {"--help", "--output"}

    assert {option for option in options if option not in (ROOT / f"docs/{page}.md").read_text()} == set()


def test_the_shipped_weights_are_for_the_features_of_the_code():
    stored = {name: network["features"] for name, network in json.loads(shipped_weights()).items()}

    assert stored == {
        "first": FIRST_PASS.names,
        "second": LATER_PASSES.names,
        "third": LATER_PASSES.names,
        "spotter": FEATURES.names,
    }
