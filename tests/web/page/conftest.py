import os
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]


# Not for the session: Playwright's event loop would still be running in other tests.
@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as driver,
        closing(driver.chromium.launch(executable_path=chromium, args=QUIET)) as it,
    ):
        yield it


@pytest.fixture
def page(browser):
    """A tab in which an uncaught error, or a breach of the content security policy, fails the test."""
    faults = []
    with closing(browser.new_context(viewport={"width": 1280, "height": 900})) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        yield page
    assert faults == []


@pytest.fixture
def folder(sample_dir, tmp_path):
    return shutil.copytree(sample_dir, tmp_path / "linker")


@pytest.fixture
def site(serve, folder, page):
    served = serve(folder)
    page.goto(served.url)
    return served


class User:
    def __init__(self, page):
        self.page = page
        self.marks = page.get_by_label("Linked document").locator("mark[role=button]")
        self.inspector = page.get_by_role("region", name="Selected link")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def visit(self, name):
        self.page.get_by_role("navigation").get_by_role("link", name=name).click()

    def link(self, text):
        self.page.get_by_label("Text to link").fill(text)
        self.press("Link")
        expect(self.page.locator(".text")).to_have_text(text)

    def open_file(self, name, content):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": content.encode()}
        self.page.locator("input[type=file]").set_input_files(file)

    def mark(self, words):
        return self.marks.filter(has_text=words).first

    def choose(self, choices, words):
        self.inspector.get_by_role("list", name=choices).get_by_role("button", name=words).first.click()

    def hears(self, words):
        expect(self.page.locator("#news")).to_contain_text(words)


@pytest.fixture
def user(page):
    return User(page)
