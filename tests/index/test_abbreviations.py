import pytest

from linker.index.abbreviations import defined_abbreviations


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Those with severe mitral stenosis (MS) improved.", {"MS": "mitral stenosis"}),
        ("We gave cyclosporin A (CsA; 5 mg).", {"CsA": "cyclosporin A"}),
        ("The WHO (World Health Organization) agreed.", {"WHO": "World Health Organization"}),
        ("Die Europäische Zentralbank (EZB) tagt.", {"EZB": "Europäische Zentralbank"}),
        ("It rose (see above) to 5 (10%) in all.", {}),
        ("They met. (TM) is no name.", {}),
    ],
)
def test_definitions_are_found(text, expected):
    assert defined_abbreviations(text) == expected
