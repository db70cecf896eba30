"""The command, and what the server refuses. These need no browser."""

import contextlib
import json
import os
import shutil
import signal
import socket

import pytest
from driver import CHU_RECORD, SHO, TIMEOUT_SECONDS, funjin, serving


def test_it_prints_a_loopback_url_and_stops_at_ctrl_c():
    with serving() as server:
        assert server.url.startswith("http://127.0.0.1:")
        status, library = server.ask("/api/library")
        assert (status, len(library["games"]), library["items"]) == (200, 11, [])
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(TIMEOUT_SECONDS) == 130


def test_bad_arguments_are_named(tmp_path):
    (tmp_path / "torn.safetensors").write_text("torn")
    (tmp_path / "odd.toml").write_text("files = 'many'")
    for name in ["missing", "torn.safetensors", "odd.toml"]:
        assert name in funjin("serve", tmp_path / name, status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in funjin("serve", "--port", taken.getsockname()[1], status=2).stderr


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "funjin.example"},
        {"Host": "localhost.example:80"},
        {"Origin": "http://funjin.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert server.ask("/api/library", headers=headers)[0] == 403
    assert server.ask("/api/moves", CHU_RECORD, headers)[0] == 403
    assert server.ask("/api/moves", CHU_RECORD, {"Origin": server.url[:-1]})[0] == 200


def test_nothing_outside_the_given_paths_is_read(shown, tmp_path):
    inside = tmp_path / "inside"
    secret = tmp_path / "secret.jsonl"
    inside.mkdir()
    for file in [secret, inside / "open.jsonl"]:
        file.write_text(json.dumps(CHU_RECORD))
    (inside / "link.jsonl").symlink_to(secret)
    (inside / "run").symlink_to(shown / "run")
    (inside / "hollow").mkdir()
    (inside / "hollow/checkpoints").symlink_to(shown / "run/checkpoints")
    os.mkfifo(inside / "pipe.jsonl")
    with serving(inside) as server:
        assert server.ask("/api/game", path="inside/open.jsonl")[0] == 200
        for path in [str(secret), "secret.jsonl", "inside/../secret.jsonl", f"inside/{secret}", "inside/link.jsonl"]:
            assert [server.ask(f"/api/{route}", path=path)[0] for route in ["game", "games", "run"]] == [404] * 3
        assert server.ask("/api/game", path="inside/pipe.jsonl")[0] == 400
        for run in ["run", "hollow"]:
            assert (
                server.ask("/api/think", CHU_RECORD, player=f"file:inside/{run}/checkpoints/000001.safetensors")[0]
                == 404
            )
        assert server.ask("/api/run", path="inside/hollow")[1]["checkpoints"] == []
        assert server.ask("/../Cargo.toml")[0] == server.ask("/%2e%2e/Cargo.toml")[0] == 404
        assert server.ask("/api/game", b"7g7f", game=str(SHO))[0] == 404
        for record in [{**CHU_RECORD, "game": str(SHO)}, {**CHU_RECORD, "definition": f"extends = '{SHO}'"}]:
            status, answer = server.ask("/api/moves", record)
            assert status == 400 and "built-in game" in answer["error"]


def test_no_request_starts_a_program_or_spells_its_own_search(server, shown, tmp_path):
    trace = tmp_path / "started"
    for player in [f"usi:touch {trace}", f"xboard:touch {trace}", "material,depth=60", str(shown / "run")]:
        status, answer = server.ask("/api/think", CHU_RECORD, player=player)
        assert status == 400 and "`player` must be" in answer["error"]
    assert not trace.exists()
    for key, value in [("level", 5), ("level", 0), ("level", "1,ms=99999"), ("lines", 1000)]:
        status, answer = server.ask("/api/think", CHU_RECORD, player="material", **{key: value})
        assert status == 400 and f"`{key}` must be 1 to" in answer["error"]


def test_requests_are_bounded(server):
    too_long = b" " * ((1 << 20) + 1)
    assert server.ask("/api/moves", too_long)[0] == 413
    assert server.ask("/api/moves", b"", {"Content-Length": str(1 << 60)})[0] == 413
    assert server.ask("/api/game", too_long * 32)[0] == 413
    assert server.ask("/", headers={"Cookie": "x" * 9000})[0] == 400
    assert server.ask("/")[0] == 200


def test_faulty_games_get_their_cause(server):
    faults = {
        "holds no game": b"",
        "move 1, 7i7a": {**CHU_RECORD, "moves": ["7i7a"]},
        "bad position": {**CHU_RECORD, "start": "12/12 b"},
        "line 1": b"\xff\x00{",
    }
    for cause, body in faults.items():
        status, answer = server.ask("/api/moves", body)
        assert status == 400 and cause in answer["error"]
    status, answer = server.ask("/api/game", path="shown/ladder", number=61)
    assert status == 400 and "no game 61" in answer["error"]


def test_a_copy_of_a_runs_checkpoints_alone_can_be_played(shown, tmp_path):
    shutil.copytree(shown / "run/checkpoints", tmp_path / "copy/checkpoints")
    with serving(tmp_path / "copy") as server:
        names = [player["name"] for player in server.ask("/api/players", CHU_RECORD)[1]["players"]]
        assert names[-2:] == ["copy@2", "copy@1"]
        assert "copy" not in str(server.ask("/api/players", {**CHU_RECORD, "game": "dai"})[1])


def test_a_networks_advice_puts_the_best_move_first(server):
    for first in server.ask("/api/moves", CHU_RECORD)[1]["legal"]["moves"][:8]:
        advice = server.ask("/api/think", {**CHU_RECORD, "moves": [first]}, player="untrained", level=2, lines=5)[1]
        shares = [preference["share"] for preference in advice["moves"]]
        assert shares == sorted(shares, reverse=True)
        assert sum(shares) <= 1.003


def test_a_game_file_can_be_played():
    with serving(SHO) as server:
        game = server.ask("/api/library")[1]["games"][-1]
        assert (game["id"], game["files"]) == ("file:sho.toml", 9)
        reply = server.ask("/api/think", game["record"], player="material")[1]["moves"][0]["move"]
        assert reply in server.ask("/api/moves", game["record"])[1]["legal"]["moves"]


def test_a_folders_game_files_are_offered_or_show_their_fault_but_read_no_other_file(tmp_path):
    shutil.copy(SHO, tmp_path)
    (tmp_path / "faulty.toml").write_text("extends = 'chu'\n[promotion]\nzone = 'deep'\n")
    (tmp_path / "prying.toml").write_text(f"extends = '{SHO}'\n[promotion]\nzone = 2\n")
    (tmp_path / "Cargo.toml").write_text("[package]\n")
    with serving(tmp_path) as server:
        faulty, prying, sho = server.ask("/api/library")[1]["items"]
    assert "faulty.toml, line 3" in faulty["fault"]
    assert "only a built-in game" in prying["fault"]
    assert sho["game"].endswith("/sho.toml")


def test_connections_that_send_nothing_keep_nobody_out():
    with serving() as server, contextlib.ExitStack() as idle:
        for _ in range(200):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        # Sooner than the idle ones are dropped.
        with socket.create_connection(("127.0.0.1", server.port), timeout=45) as connection:
            connection.sendall(f"GET / HTTP/1.0\r\nHost: {server.host}\r\n\r\n".encode())
            assert connection.recv(12).endswith(b"200")
