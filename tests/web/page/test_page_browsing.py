import re

from playwright.sync_api import expect
from rdflib import Graph, Literal

MARKUP = "<img src=x onerror=alert(1)>"
HOSTILE_KB = f"""
<javascript:alert(1)> a ex:Kind ; rdfs:label "Zorblax" ; rdfs:comment "{MARKUP}" .
:q a ex:Kind ; rdfs:label "Quexley" ; rdfs:comment "A friend." ; ex:knows <javascript:alert(1)> .
"""


def downloaded_texts(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).click()
    return set(Graph().parse(download.value.path(), format="turtle").objects())


def test_stored_documents_are_downloaded_exported_and_deleted(site, page, user):
    first, second = "Einstein left Ulm.", "Curie came to Paris."
    site.post_text(first, "http://example.org/1#")
    site.post_text(second, "http://example.org/2#")
    user.visit("Documents")
    texts = {Literal(first), Literal(second)}

    assert texts & downloaded_texts(page, f"Download as NIF: {first}") == {Literal(first)}
    assert texts <= downloaded_texts(page, "Export all")

    user.press(f"Delete: {second}")
    user.press("Cancel")
    user.press(f"Delete: {first}")
    user.press("Delete for good")
    expect(page.get_by_role("main").get_by_role("link")).to_have_text([second])
    assert not site.ask(f'[] nif:isString "{first}"')
    assert site.ask(f'[] nif:isString "{second}"')


def test_every_example_gives_links_or_rows(site, page, user):
    chips = page.locator(".chip")
    expect(chips).to_have_count(4)
    for chip in chips.all():
        chip.click()
        expect(page.locator(".text")).to_have_text(page.get_by_label("Text to link").input_value())
        assert user.marks.count() > 0
    user.marks.first.click()
    user.press("Confirm")
    user.hears("Saved")

    user.visit("SPARQL")
    expect(chips).to_have_count(8)
    for chip in chips.all():
        page.get_by_label("Query").fill("ASK {}")
        user.press("Run")
        expect(page.get_by_label("Answer")).to_have_text("Yes")
        chip.click()
        expect(page.get_by_label("Answer").get_by_role("heading")).to_have_text(re.compile(r"\d+ rows?"))


def test_rows_are_downloaded_as_a_spreadsheet_that_computes_none_of_them(site, page, user):
    user.visit("SPARQL")
    page.get_by_label("Query").fill('SELECT * { VALUES ?text { "=1+1" "Zürich, ZH" -3 } }')
    user.press("Run")
    with page.expect_download() as download:
        user.press("Download CSV")

    assert download.value.path().read_text("utf-8").splitlines() == ["text", "'=1+1", '"Zürich, ZH"', "-3"]


def test_bad_input_is_refused_with_the_servers_reason(site, page, user):
    user.open_file("broken.jsonl", '{"text": "Ulm"}\n{"text": ')
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"broken\.jsonl.*2"))

    user.visit("SPARQL")
    page.get_by_label("Query").fill("SELECT nonsense")
    user.press("Run")
    expect(page.get_by_label("Answer").get_by_role("alert")).to_have_text(site.query("SELECT nonsense").text)


def test_markup_stays_text_and_a_script_iri_is_no_link(serve, build, page, user):
    page.goto(serve(build(HOSTILE_KB).directory).url)
    main = page.get_by_role("main")

    def expect_only_text():
        expect(main).to_contain_text(MARKUP)
        expect(main).to_contain_text("javascript:alert(1)")
        expect(main.locator("img, a[href^=javascript]")).to_have_count(0)

    user.link(f"Zorblax met Quexley. {MARKUP}")
    user.mark("Zorblax").click()
    expect(user.inspector.locator(".entity")).to_contain_text(MARKUP)
    expect_only_text()

    user.visit("KB")
    page.get_by_label("Find an entity").fill("Zorb")
    page.get_by_role("list", name="Search results").get_by_role("button").first.click()
    expect_only_text()

    user.visit("SPARQL")
    user.press("Any triples")
    expect_only_text()


def test_behind_a_path_prefix_the_page_asks_for_the_token_and_sends_it(serve, folder, page, user):
    served = serve(folder, DOSER_TOKEN="a-long-enough-secret-for-a-test")
    strays = []

    def strip_prefix(route):
        if not route.request.url.startswith(f"{served.url}/doser/"):
            strays.append(route.request.url)
        route.continue_(url=route.request.url.replace("/doser/", "/", 1))

    page.route(f"{served.url}/**", strip_prefix)
    page.goto(f"{served.url}/doser/")
    page.get_by_label("Token", exact=True).fill("wrong")
    user.press("Continue")
    expect(page.get_by_role("dialog")).to_contain_text("refused that token")
    page.get_by_label("Token", exact=True).fill("a-long-enough-secret-for-a-test")
    user.press("Continue")

    user.link("Einstein left Ulm.")
    user.press("Store")
    assert Literal("Einstein left Ulm.") in downloaded_texts(page, "Download NIF")
    assert strays == []


def test_no_view_is_wider_than_a_narrow_screen(site, page, user):
    page.set_viewport_size({"width": 320, "height": 640})
    user.link("From Dallas we drove across Texas to Paris. " + "x" * 200)
    user.mark("Paris").click()
    user.press("Confirm")
    user.hears("Saved")
    expect(user.mark("Paris")).to_be_in_viewport()

    for view, sign in [
        ("Review", ".choice"),
        ("Documents", ".listing"),
        ("SPARQL", ".chip"),
        ("KB", ".bar"),
        ("Link", ".text"),
    ]:
        user.visit(view)
        expect(page.locator(sign).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, view


def test_namesakes_without_a_description_are_told_apart_by_their_neighbours(serve, build, page, user):
    gazetteer = """
        :1 rdfs:label "Salem" ; ex:in :3 . :3 rdfs:label "Oregon" .
        :2 rdfs:label "Salem" ; ex:in :4 . :4 rdfs:label "Virginia" ."""
    page.goto(serve(build(gazetteer).directory).url)
    user.link("We flew to Salem, Oregon.")
    user.mark("Salem").click()

    candidates = user.inspector.get_by_role("list", name="Candidates").get_by_role("listitem")
    expect(candidates).to_contain_text(["Oregon", "Virginia"])


def test_a_dropped_nif_file_and_a_pasted_book_are_linked(site, page, user):
    user.visit("KB")
    nif = site.post_text("Einstein left Ulm.", "http://example.org/1#").text
    dropped = page.evaluate_handle(
        "(nif) => { const it = new DataTransfer(); it.items.add(new File([nif], 'a.ttl')); return it; }",
        nif,
    )
    page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(user.marks).to_have_text(["Einstein", "Ulm"])

    page.context.grant_permissions(["clipboard-write"])
    page.evaluate("(text) => navigator.clipboard.writeText(text)", "Marie Curie, " + "and so on, " * 10_000)
    page.get_by_label("Text to link").press("ControlOrMeta+v")
    expect(user.marks).to_have_text(["Marie Curie"])
