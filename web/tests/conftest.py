"""A folder of runs, tournaments and records, a server that shows it, and the browsers."""

import os
import shutil

import pytest
from driver import MARKUP, TIMEOUT_SECONDS, Viewer, funjin, serving, train
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=1000 * TIMEOUT_SECONDS)


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    train(folder / "run", generations=2)
    players = ["material,depth=1", f"random,name={MARKUP}", "--checkpoints", "run,count=2,sims=2"]
    funjin("tournament", *players, "--games", 10, "--max-plies", 30, "--out", "ladder", folder=folder)
    return folder


@pytest.fixture
def shown(trained, tmp_path_factory):
    """A copy for each test, since tests add files, and run once in each browser."""
    return shutil.copytree(trained, tmp_path_factory.mktemp("viewer") / "shown", symlinks=True)


@pytest.fixture
def server(shown):
    with serving(shown) as server:
        yield server


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


def find_browser(name, *commands):
    """The system's own browser, since Playwright's patched builds are a download from elsewhere."""
    variable = name.upper()
    for program in [os.environ.get(variable), *map(shutil.which, commands)]:
        if program:
            return program
    give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    give_up(f"{name} is not on PATH or in ${variable}")


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser(request, playwright):
    if request.param == "chromium":
        program = find_browser("Chromium", "chromium", "chromium-browser")
        browser = playwright.chromium.launch(executable_path=program)
    else:
        # This channel drives an unpatched Firefox, by WebDriver BiDi.
        program = find_browser("Firefox", "firefox-esr", "firefox")
        preferences = {"ui.prefersReducedMotion": 1}
        browser = playwright.firefox.launch(
            channel="moz-firefox", executable_path=program, firefox_user_prefs=preferences
        )
    yield browser
    browser.close()


@pytest.fixture
def viewer(browser, server):
    """A tab whose console must stay clean, and which must ask nothing of any other host."""
    page = browser.new_page(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    page.set_default_timeout(1000 * TIMEOUT_SECONDS)
    viewer = Viewer(page, server.url)
    yield viewer
    page.close()
    assert viewer.complaints == []
