"""Running funjin, and working its page as a user does."""

import contextlib
import http.client
import itertools
import json
import os
import subprocess
import sys
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect

# The installed package's command, so that its embedded page is what is tested; or a binary.
COMMAND = [os.environ["FUNJIN_BINARY"]] if "FUNJIN_BINARY" in os.environ else [sys.executable, "-m", "funjin"]
# It only turns a hang into a failure.
PATIENCE_SECONDS = 120
MARKUP = "</script><img src=x onerror=alert(1)>{{data}}"


def funjin(*arguments, folder=None, status=0):
    command = [*COMMAND, *map(str, arguments), "--threads", "1"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert done.returncode == status, done.stderr
    return done


class Server:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        self.host = urlsplit(self.url).netloc

    def ask(self, target, body=None, headers=None, **query):
        """The status and the JSON, or else the bytes, of an answer. With a body it is a POST."""
        body = json.dumps(body) if isinstance(body, dict) else body
        with contextlib.closing(http.client.HTTPConnection(self.host, timeout=PATIENCE_SECONDS)) as connection:
            connection.request("GET" if body is None else "POST", f"{target}?{urlencode(query)}", body, headers or {})
            response = connection.getresponse()
            is_json = response.getheader("content-type") == "application/json"
            return response.status, json.load(response) if is_json else response.read()


@contextlib.contextmanager
def serving(*paths):
    command = [*COMMAND, "serve", "--port", "0", *map(str, paths)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


def position(edge, pieces):
    """Black to move on a square board, with pieces such as `{"7h": "N"}`. Only Chu's cells have no commas."""

    def rank(letter):
        cells = [pieces.get(f"{file}{letter}") for file in range(edge, 0, -1)]
        runs = [list(run) if cell else [str(len(list(run)))] for cell, run in itertools.groupby(cells)]
        return ("" if edge == 12 else ",").join(itertools.chain(*runs))

    return "/".join(rank(chr(ord("a") + row)) for row in range(edge)) + " b - 1"


class Viewer:
    """A browser tab."""

    def __init__(self, page, url):
        self.page, self.url = page, url

    def visit(self, view="", **params):
        self.page.goto("about:blank")
        self.page.goto(f"{self.url}#/{view}?{urlencode(params)}")
        expect(self.page.locator("main h1")).to_be_visible()

    def square(self, name):
        return self.page.locator(f'[data-square="{name}"]')

    def click(self, *squares):
        for name in squares:
            self.square(name).click()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def pieces(self):
        script = "nodes => Object.fromEntries(nodes.map(node => [node.dataset.at, node.dataset.piece]))"
        return self.page.locator("[data-piece]").evaluate_all(script)

    def marked(self, name):
        return set(self.page.locator(f".mark.{name}").evaluate_all("nodes => nodes.map(node => node.dataset.on)"))

    def wait_for_turn(self, plies):
        """Waits until so many plies are played and the user is to move."""
        expect(self.page.locator(".move-list li")).to_have_count(plies)
        expect(self.page.get_by_role("status")).to_have_attribute("data-state", "human")

    def wait_for_ply(self, ply, of):
        expect(self.page.get_by_role("status")).to_contain_text(f"Ply {ply:,} of {of:,}")

    def drop(self, name, content):
        script = """([name, bytes]) => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }"""
        self.page.evaluate(script, [name, list(content)])
