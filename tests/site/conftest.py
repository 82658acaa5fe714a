"""The built site, served on loopback and opened in the Chromium that is on PATH."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import sync_playwright
from samples import ROOT


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site():
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(QuietHandler, directory=ROOT / "_docs")
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "Chromium is not on PATH. On Debian: apt install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, site):
    """A phone's window. The test fails on any error, or any request that leaves the site."""
    context = browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True)
    page, problems = context.new_page(), []

    def refuse(route):
        problems.append(f"request to {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith((site, "file:")), refuse)
    page.on(
        "console", lambda message: message.type == "error" and problems.append(message.text)
    )
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.set_default_timeout(20_000)
    yield page
    context.close()
    assert problems == []
