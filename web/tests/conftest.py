"""A folder of runs, tournaments and records, a server that shows it, and a browser."""

import os
import shutil

import pytest
from driver import MARKUP, PATIENCE_SECONDS, Viewer, funjin, serving
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=1000 * PATIENCE_SECONDS)


@pytest.fixture(scope="session")
def shown(tmp_path_factory):
    folder = tmp_path_factory.mktemp("viewer") / "shown"
    folder.mkdir()
    settings = "selfplay.games=2 selfplay.plies=8 evaluation.every=1 evaluation.games=2 evaluation.max_plies=20"
    sets = [word for setting in [*settings.split(), "evaluation.simulations=2"] for word in ["--set", setting]]
    funjin("train", "chu", "--out", "run", "--generations", 2, *sets, folder=folder)
    players = ["material,depth=1", f"random,name={MARKUP}", "--checkpoints", "run,count=2,sims=2"]
    funjin("tournament", *players, "--games", 10, "--max-plies", 30, "--out", "ladder", folder=folder)
    return folder


@pytest.fixture(scope="session")
def server(shown):
    with serving(shown) as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH or in $CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def complaints():
    """The console's errors. A test that provokes one must take it out."""
    return []


@pytest.fixture
def viewer(browser, server, complaints):
    """A tab whose console must stay clean, and which must ask nothing of any other host."""
    page = browser.new_page(viewport={"width": 1366, "height": 768}, reduced_motion="reduce")
    page.set_default_timeout(1000 * PATIENCE_SECONDS)
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("dialog", lambda dialog: (complaints.append(f"dialog {dialog.message}"), dialog.dismiss()))
    own = (server.url, "file:", "data:", "blob:")
    page.on("request", lambda request: request.url.startswith(own) or complaints.append(request.url))
    yield Viewer(page, server.url)
    page.close()
    assert complaints == []
