import os
import shutil
from pathlib import Path
from threading import Thread

import pytest

from strsim.reports.live.server import ReviewServer

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


PROGRAMS = {"chromium": ("chromium", "chromium-browser", "google-chrome"), "firefox": ("firefox", "firefox-esr")}


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request):
    path = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    if path is None:
        (pytest.fail if "STRSIM_NEEDS_BROWSER" in os.environ else pytest.skip)(f"no {request.param} on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        if request.param == "chromium":
            yield playwright.chromium.launch(executable_path=path, args=QUIET)
        else:
            yield playwright.firefox.launch(executable_path=path, channel="moz-firefox")


@pytest.fixture
def show(browser):
    """Opens a file or a live page. Afterwards, checks that it raised no error, opened no dialog and fetched nothing."""
    faults, contexts = [], []

    def show(path, beside=None, **options):
        """`beside` is a page whose window gets a new tab."""
        contexts.append(beside.context if beside else browser.new_context(**options))
        page, is_live = contexts[-1].new_page(), str(path).startswith("http")
        address = path if is_live else Path(path).resolve().as_uri()
        own = "http://127.0.0.1:" if is_live else address, "data:", "blob:"
        page.set_default_timeout(60_000)
        for event in ("pageerror", "dialog"):
            page.on(event, lambda fault: faults.append(fault))
        page.on(
            "console", lambda message: ("Failed to load" in message.text and is_live) or faults.append(message.text)
        )
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request))
        page.goto(address)
        return page

    yield show
    for context in set(contexts):
        context.close()
    assert not faults


@pytest.fixture
def serve(cli, monkeypatch):
    """Runs `strsim review` until the test ends, and returns the page's address. `serve.stop()` ends it sooner."""
    servers, run = [], ReviewServer.run

    def run_on_a_thread(server):
        servers.append(server)
        Thread(target=run, args=[server], daemon=True).start()

    def serve(*arguments):
        done = cli("review", *arguments, "--no-browser")
        assert done.code == 0, done.err
        return done.out.strip()

    def stop():
        while servers:
            servers.pop().stop()

    serve.stop = stop
    monkeypatch.setattr(ReviewServer, "run", run_on_a_thread)
    yield serve
    stop()
