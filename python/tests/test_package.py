import ast
import contextlib
import doctest
import json
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import ROOT, SHO, TINY_RUN, command, python

import funjin
from funjin import _funjin

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")


def test_the_command_passes_on_its_output_and_status():
    assert command("perft", "--game", "chu", "--depth", 1).stdout.split()[-1] == "36"
    assert command("--version").stdout == f"funjin {funjin.__version__}\n"
    assert command("perft", "--game", "nonesuch", "--depth", 1, check=False).returncode == 2


@contextlib.contextmanager
def running(*arguments):
    with subprocess.Popen(
        [sys.executable, "-m", "funjin", *map(str, arguments)],
        text=True,
        # A test run in the background inherits a disposition to ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@needs_signals
def test_ctrl_c_ends_a_command_that_is_waiting():
    with running("moves", "--json") as process:
        print("startpos", file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["ending"] is None
        process.send_signal(signal.SIGINT)
        assert (process.wait(timeout=60), process.stderr.read()) == (-signal.SIGINT, "")


@needs_signals
def test_ctrl_c_lets_training_tidy_up(tmp_path):
    with running("train", SHO, "--out", tmp_path, "--minutes", 1, "--threads", 1, *TINY_RUN) as process:
        while process.poll() is None and not list(tmp_path.glob("checkpoints/000001.*")):
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode == 130


def public(names):
    return {name for name in names if not name.startswith("_")}


def test_the_stubs_list_what_the_extension_has():
    stubs = ast.parse(Path(_funjin.__file__).with_name("_funjin.pyi").read_text())
    classes = {node.name: node for node in stubs.body if isinstance(node, ast.ClassDef)}
    assert classes.keys() == {name for name, value in vars(_funjin).items() if isinstance(value, type)}
    for name, node in classes.items():
        methods = [item.name for item in node.body if isinstance(item, ast.FunctionDef)]
        assert public(methods) == public(vars(getattr(_funjin, name))), name


def test_everything_public_has_a_docstring():
    for name in public(funjin.__all__) - {"ENCODING_VERSION"}:
        item = getattr(funjin, name)
        assert item.__doc__ and all(getattr(item, member).__doc__ for member in public(vars(item))), name
    assert doctest.testmod(funjin) == (0, 5)


def run_examples(page):
    """Runs a page's Python, and returns the names that it made."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    names = {}
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example, names)
    return names


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert {"env", "search", "samples", "run", "record", "mate"} <= run_examples("python.md").keys()


def test_the_guide_reaches_its_answer_and_its_figure(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    elo = run_examples("guide.md")["ratings"]["elo"]
    assert elo["bonus"] > elo["plain"]
    assert "bonus" in Path("runs/guide/figure.svg").read_text(encoding="utf-8")


def test_the_random_rollout_example():
    printed = python(ROOT / "examples" / "random_rollout.py", "--envs", 8, "--steps", 1000).stdout
    assert "observations (8, 84, 12, 12)" in printed and "(royals-lost)" in printed
