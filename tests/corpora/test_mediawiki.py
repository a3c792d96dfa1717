import pytest
from hypothesis import given
from hypothesis import strategies as st

from linker import InputError

WIKI = "https://en.wikipedia.org/wiki/"
ARTICLE = """{{Infobox town|river=[[Blau]]}}<!-- [[Hidden]] -->
[[File:Ulm.jpg|thumb|The [[Minster]]]] [[Bild:Ulm.png|mini]]
'''Ulm''' has [[bridge]]s over the ''[[Danube#Course|river]]''.<ref name="a">[[Atlas]]</ref><ref name="a"/>
== Trade ==
* [[AT&amp;T]]<nowiki/>s and [[wikt:mill|mills]], [[Benutzer:Ada|Ada]], [http://x.example shops]
{| class="wikitable"
| [[Linen]] || 7
|}
[[Kategorie:Towns]] [[:Category:Ports]] [[fr:Ulm]] __NOTOC__"""


def test_an_article_is_its_prose_with_its_anchors(read, gold, dump):
    (record,) = read(dump({"Ulm": ARTICLE, "Kategorie:Towns": "[[Ulm]]"}), "wiki.xml.gz")

    assert record.document.text == "Ulm has bridges over the river.\nTrade\nAT&Ts and mills, Ada, shops"
    assert gold(record) == [
        ("bridges", (WIKI + "Bridge",)),
        ("river", (WIKI + "Danube",)),
        ("AT&T", (WIKI + "AT&T",)),
    ]
    assert (record.page.iri, record.page.lead) == (WIKI + "Ulm", "Ulm has bridges over the river.")
    assert record.page.links == tuple(WIKI + title for title in ("Bridge", "Danube", "AT&T", "Blau", "Linen"))


def test_redirects_and_disambiguation_pages_are_no_documents(read, dump):
    senses = (
        "'''Ash''' may be:\n* [[Fraxinus]], a [[tree]]\n* [[Ash (band)]]\n==See also==\n* [[Ember]]\n{{dab}}"
    )
    records = read(dump({"Donau": "->Danube", "Old": "#REDIRECT [[new#Top]]", "Ash": senses}), "wiki.xml")

    assert [record.document for record in records] == [None] * 3
    assert [record.page.redirect for record in records] == [WIKI + "Danube", WIKI + "New", None]
    assert records[2].page.senses == (WIKI + "Fraxinus", WIKI + "Ash_(band)")


def test_a_dump_that_is_cut_short_or_misshapen_is_refused(read, dump):
    with pytest.raises(InputError, match=r"wiki\.xml: this is not well-formed XML .*line 1"):
        read(dump({"Ulm": "[[Danube]]"})[:-20], "wiki.xml")
    with pytest.raises(InputError, match=r"wiki\.xml: this is not a valid MediaWiki dump"):
        read("<mediawiki><page/></mediawiki>", "wiki.xml")


scraps = st.sampled_from(
    [*"[]{}|'=*<> \n:aβ𝔸", "[[a]]", "[[b|", "]]", "''", "&nbsp;", "<br>", "<ref>", "\xa0"]
)


@given(st.lists(scraps, max_size=30).map("".join))
def test_anchors_stay_in_place_whatever_came_before(read, gold, dump, wikitext):
    (record,) = read(dump({"Page": f"So {wikitext}\n\nThe [[Ulm|Ülm 𝔸]] end"}), "wiki.xml")

    assert all(surface == surface.strip() for surface, _ in gold(record))
    assert {surface for surface, ids in gold(record) if ids == (WIKI + "Ulm",)} <= {"Ülm 𝔸"}


@pytest.mark.parametrize("tag", ["<li>", "<a "])
def test_thousands_of_unclosed_tags_leave_the_links(read, gold, dump, tag):
    (record,) = read(dump({"Mill": "By the [[river]]. " + f"{tag}x" * 3000}), "wiki.xml")

    assert gold(record) == [("river", ("https://en.wikipedia.org/wiki/River",))]
