import json

import pytest

from kb_store.layers import Layers
from linker import InputError, Linker, Settings


@pytest.mark.parametrize(
    "entry",
    [
        'predicates = ["<http://x.example/knownAs>"]',
        'predicates = [" http://x.example/knownAs "]',
        'local_names = ["knownAs"]',
        'local_names = ["has_known_as"]',
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_predicate_may_be_written_as_in_the_kb(entry, end):
    assert Layers.read(f"[qualifier]{end}{entry}{end}").role(["http://x.example/knownAs"]) == "qualifier"


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        ('[alias]\npredicates = ["exx:name"]', r"'exx:name' in \[alias\] has no known prefix"),
        ('[alias]\npredicates = ["name"]', r"'name' in \[alias\] has no known prefix"),
        ('[prefixes]\nex = "example.org"', r"'ex' in \[prefixes\] must be an IRI"),
        ('[alias.patterns]\nold = "?entity exx:name ?value"', r"'old' in \[alias\].*a prefix is not"),
        (f'[alias.patterns]\nold = "{"{" * 10_000}"', "over 1,000 brackets"),
        ('[excluded]\niris = ["a{99999999999}"]', "is not a regular expression"),
        ("a = " + "[" * 5000, "not a valid profile"),
    ],
    ids=lambda text: text[:30],
)
def test_a_slip_is_explained(profile, message):
    with pytest.raises(InputError, match=message):
        Layers.read(profile, "p.toml")


def test_a_slip_that_an_earlier_release_kept_is_mended_by_giving_the_profile_again(build, tmp_path):
    directory = build(':a rdfs:label "Alder" ; ex:nick "Erle" .').directory
    manifest, profile = directory / "manifest.json", tmp_path / "p.toml"
    kept = {"profile": '[alias]\npredicates = ["exx:nick"]'}
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | kept))
    profile.write_text('[alias]\nlocal_names = ["nick"]')

    with pytest.raises(InputError, match=r"^The profile that .* has kept .*'exx:nick'.* --profile FILE"):
        Linker.build(directory)
    assert Linker.build(directory, profile=profile).link("Erle", [(0, 4)])[0].entity


@pytest.mark.parametrize("value", ["64", 64.5, None, 0])
def test_a_setting_is_a_whole_number(value):
    with pytest.raises(InputError, match=r"dimensions is .* Use a whole number from 1"):
        Settings(dimensions=value)
