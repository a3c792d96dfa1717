import json
import re

from playwright.sync_api import expect

KB = "http://example.org/kb/"
YOURS = "itsrdf:taAnnotatorsRef <urn:doser:annotator:user>"
ANY_DOCUMENT = "[] nif:isString ?text"


def test_a_correction_holds_in_a_new_document_after_retraining(site, page, user):
    new_document = "Next spring my sister is moving to Paris."
    user.link(new_document)
    user.mark("Paris").click()
    expect(user.inspector.get_by_role("link")).to_have_text(f"{KB}Paris")

    user.link("We spent the weekend in Paris.")
    user.mark("Paris").click()
    user.choose("Candidates", "Texas")
    user.hears("Stored the document. Saved “Paris”")
    assert site.ask(f"[] itsrdf:taIdentRef <{KB}Paris_Texas> ; {YOURS}")
    user.press("Retrain")
    expect(page.get_by_role("banner")).to_contain_text("Trained on 1 correction")

    user.link(new_document)
    user.mark("Paris").click()
    expect(user.inspector.get_by_role("link")).to_have_text(f"{KB}Paris_Texas")
    expect(user.mark("Paris")).not_to_have_class(re.compile("corrected"))


def test_a_link_is_explained_and_nothing_is_stored_until_asked(site, page, user):
    user.link("From Dallas we drove across Texas to Paris.")
    user.mark("Paris").click()

    expect(user.inspector.get_by_role("link")).to_have_text(f"{KB}Paris_Texas")
    expect(user.inspector.get_by_role("list", name="Candidates")).to_contain_text("France")
    expect(user.inspector.get_by_role("row", name="other mentions")).to_contain_text("+")
    expect(page.get_by_role("img", name="3 entities")).to_be_visible()
    expect(page.get_by_role("listitem").filter(has_text=re.compile("Paris → .* → Texas"))).to_be_visible()
    assert not site.ask(ANY_DOCUMENT)

    user.press("Store")
    user.hears("Stored the document.")
    assert site.ask(ANY_DOCUMENT)


def test_the_keyboard_alone_links_marks_nil_and_undoes(site, page, user):
    page.get_by_label("Text to link").fill("Einstein left Ulm.")
    page.keyboard.press("Control+Enter")
    expect(user.marks).to_have_count(2)
    for key in ["Tab", "Tab", "Tab", "ArrowRight", "Enter", "n"]:
        page.keyboard.press(key)

    expect(user.mark("Ulm")).to_have_accessible_name("Ulm: no entity, set by you")
    assert not site.ask(f"[] itsrdf:taIdentRef <{KB}Ulm>")

    page.keyboard.press("u")
    user.hears("Undone")
    assert site.ask(f"[] itsrdf:taIdentRef <{KB}Ulm>")
    page.keyboard.press("Escape")
    expect(user.mark("Ulm")).to_be_focused()


def test_missed_mentions_are_added_at_their_code_points(site, page, user):
    text = "😀𝒳 Einstein left 😀 Ulm for the hometown of jazz and the old 😀 burg."
    user.link(text)
    expect(user.marks).to_have_text(["Einstein", "Ulm"])

    page.locator(".text").evaluate(
        """({ lastChild: node }) => {
            const at = node.data.indexOf(" hometown");
            getSelection().setBaseAndExtent(node, at, node, at + " hometown of jazz ".length);
        }"""
    )
    user.inspector.get_by_label("Link to an entity").fill("New Orl")
    user.choose("Search results", "New Orleans")
    user.hears("Saved “hometown of jazz”")

    user.press("Add a mention")
    page.get_by_label("Words in the text").fill("BURG")
    user.press("Find its entity")
    user.inspector.get_by_label("Link to an entity").fill("Troy")
    user.choose("Search results", "Troy")

    expect(user.marks).to_have_text(["Einstein", "Ulm", "hometown of jazz", "burg"])
    for words in ["hometown of jazz", "burg"]:
        assert site.ask(f'[] nif:anchorOf "{words}" ; nif:beginIndex {text.index(words)} ; {YOURS}')


def test_a_cell_on_a_later_page_of_a_table_is_corrected(site, page, user):
    user.open_file("towns.csv", "City,State,Visits\n" + "Waco,Texas,3\n" * 120 + "Paris,Texas,77\n")
    expect(page.get_by_role("row")).to_have_count(51)
    page.get_by_role("spinbutton", name="Page").fill("3")
    page.keyboard.press("Enter")
    user.mark("Paris").click()
    user.choose("Candidates", "France")

    expect(user.mark("Paris")).to_have_accessible_name("Paris: Paris, set by you")
    expect(page.get_by_role("cell", name="77")).to_be_visible()
    assert site.ask(f"[] doser:row 121 ; itsrdf:taIdentRef <{KB}Paris> ; {YOURS}")

    user.visit("Documents")
    page.get_by_role("link", name="towns").click()
    expect(page.get_by_role("columnheader", name="State")).to_be_visible()
    expect(user.marks).to_have_count(100)


def test_the_pages_of_a_long_text_hold_all_of_it(site, page, user):
    text = "😀 Einstein left Ulm. " * 900
    user.open_file("book.txt", text)
    expect(page.get_by_text("1,800 links")).to_be_visible()

    shown, marks = "", []
    for _ in range(int(page.get_by_role("spinbutton", name="Page").get_attribute("max"))):
        shown += page.locator(".text").text_content()
        marks.append(user.marks.all_text_contents())
        page.get_by_role("button", name="Next page").click(force=True)

    assert shown == text
    assert len(marks) > 2
    assert [words for on_page in marks for words in on_page] == ["Einstein", "Ulm"] * 900


def test_the_second_document_of_a_file_is_corrected(site, page, user):
    nested = [{"start": 0, "end": 12}, {"start": 7, "end": 12}]
    documents = [
        {"id": "a", "text": "Einstein left Ulm."},
        {"id": "b", "text": "Paris, Texas", "mentions": nested},
    ]
    user.open_file("news.jsonl", "\n".join(map(json.dumps, documents)))
    user.press("Next document")
    expect(user.marks).to_have_text(["Paris, Texas", "Texas"])
    user.marks.last.click()
    user.press("Confirm")

    user.hears("Stored 2 documents.")
    assert site.ask(f'[] nif:anchorOf "Texas" ; itsrdf:taIdentRef <{KB}Texas> ; {YOURS}')


def test_the_queue_is_worked_off_from_the_least_certain_link(site, page, user):
    site.post_text("The Greeks sailed after Achilles.", "http://example.org/story#")
    user.visit("Review")
    expect(user.inspector.get_by_role("heading", level=2)).to_contain_text("Greeks")
    expect(user.inspector.get_by_role("list", name="Candidates")).to_contain_text("Greece")

    page.keyboard.press("y")
    expect(user.inspector.get_by_role("heading", level=2)).to_contain_text("Achilles")
    assert site.ask(f'[] nif:anchorOf "Greeks" ; {YOURS}')

    user.press("Load the next links")
    expect(page.get_by_role("list", name="Links to review").get_by_role("listitem")).to_have_count(1)
    page.get_by_role("link", name="Open the document").click()
    expect(user.mark("Achilles")).to_have_attribute("aria-current", "true")


def test_a_decision_holds_for_repeats_only_where_the_box_is_ticked(site, page, user):
    user.link("Ulm is old. Ulm is small. Ulm is calm. Ulm is far.")
    user.marks.first.click()
    user.press("No entity")
    user.hears("Saved “Ulm”: no entity")
    expect(page.locator(".text .corrected")).to_have_count(1)

    user.marks.last.click()
    user.inspector.get_by_label("In all 3 places").check()
    user.press("Confirm")
    expect(page.locator(".text .corrected:not(.nil)")).to_have_count(3)
    user.inspector.get_by_label("In all 3 places").check()
    user.press("Undo")
    expect(page.locator(".text .corrected")).to_have_count(1)

    user.visit("Review")
    expect(user.inspector.get_by_label("In all 3 places")).to_be_checked()
    user.press("No entity")
    user.hears("Saved “Ulm” in 3 places: no entity")
    assert not site.ask(f"[] itsrdf:taIdentRef <{KB}Ulm>")
