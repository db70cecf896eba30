import json
import shlex
import sys

import pytest
from support import WIN_IN_ONE, command, python

from funjin import State

ENGINE = """
import numpy as np
import funjin

def evaluate(planes, legal):
    print("chatter")
    return -legal / 100, np.zeros(len(legal))

funjin.serve_usi(evaluate, "chu", name="mine", simulations=5)
"""


def talk(*commands):
    return python("-c", ENGINE, input="\r\n".join(commands)).stdout.splitlines()


def test_a_conversation():
    assert talk("usi", "isready", "usinewgame", f"position sfen {WIN_IN_ONE}", "go", "quit", "usi") == [
        "id name mine",
        "usiok",
        "readyok",
        "info nodes 0 pv 12l12a",
        "bestmove 12l12a",
    ]


def test_each_limit_gives_a_legal_move():
    limits = ["go", "go nodes 9", "go movetime 5", "go btime 50 wtime -3 byoyomi 5", "go infinite\nstop", "go ponder"]
    answers = [line.split() for line in talk("position startpos moves 7i7h", *limits)]
    assert [words[2] for words in answers[:4:2]] == ["5", "9"]
    moves = [words[1] for words in answers if words[0] == "bestmove"]
    assert len([State("chu", f"startpos moves 7i7h {move}") for move in moves]) == len(limits)


def test_a_bad_position_is_named_and_gets_no_move():
    complaint, answer, unknown = talk("position startpos moves 7i7a", "go", "dance")
    assert "move 1, 7i7a" in complaint and (answer, unknown) == (
        "bestmove resign",
        "info string unknown command 'dance'",
    )


def test_an_error_in_the_network_ends_the_engine_with_its_traceback():
    done = python("-c", ENGINE.replace('print("chatter")', "1 / 0"), input="go\n", check=False)
    assert done.returncode == 1 and "ZeroDivisionError" in done.stderr


@pytest.mark.parametrize("limit", ["", ",nodes=3"])
def test_it_enters_a_tournament(tmp_path, limit):
    (tmp_path / "engine.py").write_text(ENGINE)
    engine = "usi:" + shlex.join([sys.executable, str(tmp_path / "engine.py")]) + ",timeout=120" + limit
    done = command("tournament", engine, "random", "--games", 2, "--max-plies", 16, "--threads", 1, "--json")
    assert json.loads(done.stdout)["pairings"][0]["truncated"] == 2
