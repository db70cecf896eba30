import json
import shlex
import signal
import subprocess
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
    assert "move 1, 7i7a" in complaint
    assert answer == "bestmove resign"
    assert unknown == "info string unknown command 'dance'"


def test_another_variant_is_refused():
    answers = talk("setoption name USI_Variant value dai", "position startpos", "go")
    assert "dai" in answers[0] and answers[-1] == "bestmove resign"


def test_it_thinks_in_its_increment():
    report, _ = talk("go btime 0 wtime 0 binc 2000 winc 2000")
    assert int(report.split()[2]) > 5


def test_the_network_runs_on_the_callers_thread():
    script = ENGINE.replace('print("chatter")', "assert threading.current_thread() is threading.main_thread()")
    done = python("-c", "import threading" + script, input="setoption name Threads value 4\ngo\n")
    assert done.stdout.startswith("info nodes 5 ")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("commands", ["isready", "go infinite\nisready"])
def test_ctrl_c_ends_the_engine(commands):
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + ENGINE
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script.replace('print("chatter")', "")], text=True, **pipes) as engine:
        try:
            print(commands, file=engine.stdin, flush=True)
            assert engine.stdout.readline() == "readyok\n"
            engine.send_signal(signal.SIGINT)
            engine.wait(timeout=60)
        finally:
            engine.kill()
        assert "KeyboardInterrupt" in engine.stderr.read()


def test_an_error_in_the_network_ends_the_engine_with_its_traceback():
    done = python("-c", ENGINE.replace('print("chatter")', "1 / 0"), input="go\n", check=False)
    assert done.returncode == 1 and "ZeroDivisionError" in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("limit", ["", ",nodes=3"])
def test_it_enters_a_tournament(tmp_path, limit):
    (tmp_path / "engine.py").write_text(ENGINE)
    engine = "usi:" + shlex.join([sys.executable, str(tmp_path / "engine.py")]) + ",timeout=120" + limit
    done = command("tournament", engine, "random", "--games", 2, "--max-plies", 16, "--threads", 1, "--json")
    assert json.loads(done.stdout)["pairings"][0]["truncated"] == 2
