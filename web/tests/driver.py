"""Running funjin, and working its page as a user does."""

import contextlib
import http.client
import itertools
import json
import os
import string
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from playwright.sync_api import expect

# The installed package's command, so that its embedded page is what is tested; or a binary.
COMMAND = [os.environ["FUNJIN_BINARY"]] if "FUNJIN_BINARY" in os.environ else [sys.executable, "-m", "funjin"]
# It only turns a hang into a failure.
TIMEOUT_SECONDS = 120
MARKUP = "</script><img src=x onerror=alert(1)>{{data}}"

SHO = Path(__file__).parents[2] / "examples/sho.toml"
CHU_RECORD = {"format": 1, "game": "chu", "start": "startpos", "moves": []}
TINY_RUN = {
    "selfplay.games": 2,
    "selfplay.plies": 8,
    "evaluation.every": 1,
    "evaluation.games": 2,
    "evaluation.max_plies": 20,
    "evaluation.simulations": 2,
}


def funjin(*arguments, folder=None, status=0):
    command = [*COMMAND, *map(str, arguments), "--threads", "1"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
    assert done.returncode == status, done.stderr
    return done


def train(folder, generations, settings=None):
    """Trains a run of a few plies a generation, or resumes it."""
    arguments = []
    for key, value in {**TINY_RUN, **(settings or {})}.items():
        arguments += ["--set", f"{key}={value}"]
    funjin("train", "chu", "--out", folder, "--generations", generations, *arguments)


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_lines(path, values):
    path.write_text("".join(json.dumps(value) + "\n" for value in values))


class Server:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        self.host = urlsplit(self.url).netloc
        self.port = urlsplit(self.url).port

    def ask(self, target, body=None, headers=None, **query):
        """The status and the JSON, or else the bytes, of an answer. With a body it is a POST."""
        body = json.dumps(body) if isinstance(body, dict) else body
        with contextlib.closing(http.client.HTTPConnection(self.host, timeout=TIMEOUT_SECONDS)) as connection:
            connection.request("GET" if body is None else "POST", f"{target}?{urlencode(query)}", body, headers or {})
            response = connection.getresponse()
            is_json = response.getheader("content-type") == "application/json"
            return response.status, json.load(response) if is_json else response.read()


@contextlib.contextmanager
def serving(*paths, port=0):
    command = [*COMMAND, "serve", "--port", str(port), *map(str, paths)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


def position(edge, pieces):
    """Black to move on a square board, with pieces such as `{"7h": "N"}`. Only Chu's cells have no commas."""

    def rank(letter):
        cells = [pieces.get(f"{file}{letter}") for file in range(edge, 0, -1)]
        words = []
        for piece, run in itertools.groupby(cells):
            count = len(list(run))
            words += [piece] * count if piece else [str(count)]
        return ("" if edge == 12 else ",").join(words)

    letters = [*string.ascii_lowercase, *("a" + letter for letter in string.ascii_lowercase)]
    return "/".join(rank(letter) for letter in letters[:edge]) + " b - 1"


class Viewer:
    """A browser tab."""

    def __init__(self, page, url):
        self.page = page
        self.url = url
        self.complaints = []
        page.on("console", self._note_console)
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("dialog", self._note_dialog)
        page.on("request", self._note_request)

    def _note_console(self, message):
        # Chromium logs each request that fails. The page must say why itself, and tests look for that.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.complaints.append(message.text)

    def _note_dialog(self, dialog):
        self.complaints.append(f"dialog {dialog.message}")
        dialog.dismiss()

    def _note_request(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:", "about:")):
            self.complaints.append(request.url)

    @contextlib.contextmanager
    def serving(self, *paths):
        """Points the tab at a server of its own."""
        with serving(*paths) as server:
            self.url = server.url
            yield server
            self.page.goto("about:blank")

    def visit(self, view="", **params):
        self.page.goto("about:blank")
        self.page.goto(f"{self.url}#/{view}?{urlencode(params)}")
        expect(self.page.locator("main h1")).to_be_visible()

    def reload(self):
        self.page.reload()
        expect(self.page.locator("main h1")).to_be_visible()

    def square(self, name):
        return self.page.locator(f'[data-square="{name}"]')

    def click(self, *squares):
        for name in squares:
            self.square(name).click()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def type_move(self, text):
        self.page.get_by_label("Type a move").fill(text)
        self.page.keyboard.press("Enter")

    def resign(self):
        self.button("Resign").click()
        self.button("Yes, resign").click()

    def download(self, label, folder):
        if self.page.context.browser.browser_type.name == "firefox":
            return self.catch_download(label, folder)
        with self.page.expect_download() as download:
            self.button(label).click()
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def catch_download(self, label, folder):
        """Firefox tells its driver of no download, so the file is taken from the link that the page clicks."""
        self.page.evaluate("""() => {
            let blob;
            URL.createObjectURL = (made) => { blob = made; return "blob:caught"; };
            window.caught = new Promise((resolve) => {
                HTMLAnchorElement.prototype.click = async function () { resolve([this.download, await blob.text()]); };
            });
        }""")
        self.button(label).click()
        name, text = self.page.evaluate("window.caught")
        (folder / name).write_text(text, encoding="utf-8")
        return folder / name

    def is_black_at_the_bottom(self):
        return self.square("1a").bounding_box()["y"] < self.square("1b").bounding_box()["y"]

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
