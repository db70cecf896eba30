"""Stepping through records in the browser."""

import json

import pytest
from driver import CHU_RECORD, MARKUP, funjin, position
from playwright.sync_api import expect

KIF = f"""先手\uff1a{MARKUP}
後手\uff1a山田
手数----指手---------消費時間--
* {MARKUP}
   1手目   7八歩兵 \uff08←7九\uff09
   2手目   7五獅子 \uff08←6三\uff09
   3手目   投了
"""


def test_stepping_through_a_tai_record_shows_the_engines_positions(viewer, shown):
    funjin(
        "selfplay", "--game", "tai", "--player", "random", "--games", 1, "--max-plies", 900, "--out", shown / "t.jsonl"
    )
    moves = json.loads((shown / "t.jsonl").read_text())["moves"]
    viewer.visit("games", path="shown/t.jsonl")
    viewer.page.get_by_label("Analyst").select_option("nobody")
    end = len(moves)
    keys = {"ArrowRight": 1, "ArrowDown": 11, "PageDown": 111, "End": end, "ArrowLeft": end - 1, "PageUp": end - 101}
    for key, ply in {**keys, "Home": 0}.items():
        viewer.page.keyboard.press(key)
        viewer.wait_for_ply(ply, end)
        shown_by_engine = funjin(
            "show", "--game", "tai", "--json", "--position", " ".join(["startpos moves", *moves[:ply]])
        )
        assert position(25, viewer.pieces()).split()[0] == json.loads(shown_by_engine.stdout)["position"].split()[0]
        if ply:
            [landed] = viewer.marked("landed")
            assert moves[ply - 1].endswith(landed)


def test_a_record_of_6000_plies_draws_few_rows_and_steps_without_the_server(viewer, shown):
    def tour(home, ranks, length):
        squares = [f"{file}{rank}" for rank in ranks for file in range(1, 26)]
        stops = [home, *(squares[step % length] for step in range(3000))]
        return [stops[step] + stops[step + 1] for step in range(3000)]

    # The Emperors' rounds have coprime lengths, so no position comes twice.
    moves = [move for pair in zip(tour("13y", "nop", 61), tour("13a", "jkl", 59), strict=True) for move in pair]
    (shown / "long.moves").write_text(" ".join(moves))
    viewer.visit("replay", path="shown/long.moves", game="tai")
    viewer.page.get_by_label("Analyst").select_option("nobody")
    viewer.page.route("**/api/**", lambda route: None)
    viewer.page.locator(".chances .u-over").click()
    expect(viewer.page.get_by_role("status")).not_to_contain_text("Ply 0 of")
    viewer.page.keyboard.press("End")
    viewer.wait_for_ply(6000, 6000)
    expect(viewer.page.locator(".move-list [aria-current]")).to_contain_text("6000Emperor")
    assert viewer.page.locator(".move-list li").count() < 40


def test_a_self_play_game_shows_its_recorded_chances_and_arrows(viewer, shown):
    player = "untrained,sims=16"
    funjin("selfplay", "--game", "chu", "--player", player, "--games", 1, "--max-plies", 12, "--out", shown / "s.jsonl")
    target = json.loads((shown / "s.jsonl").read_text())["targets"][5]
    viewer.visit("replay", path="shown/s.jsonl", ply=5)
    best = sorted(target["policy"], key=lambda entry: -entry[1])[:3]
    expect(viewer.page.locator(".arrow.preferred")).to_have_count(sum(move != "pass" for move, _ in best))
    favourite = viewer.page.locator(".preferences strong").first.inner_text()
    assert abs(int(favourite[:-1]) - 100 * best[0][1]) < 0.6
    # White is to move at ply 5.
    white = viewer.page.locator(".chances .caption strong").inner_text().split()[-1]
    assert abs(int(white[:-1]) - 50 * (1 + target["value"]["score"])) < 0.6


def test_a_dropped_kif_keeps_names_as_text_and_an_agent_analyses_it(viewer):
    viewer.visit()
    viewer.drop("game.kif", KIF.encode("shift_jis"))
    expect(viewer.page.locator(".plate strong")).to_have_text(["山田", MARKUP])
    expect(viewer.page.locator(".result")).to_have_text("White wins: resignation")
    viewer.page.get_by_label("Analyst").select_option(label="shown/run@2")
    expect(viewer.page.locator(".chances")).to_contain_text("As shown/run@2 sees them")
    expect(viewer.page.locator(".arrow.best")).to_have_count(1)
    viewer.button("Forward (→)").click()
    viewer.button("Play on").click()
    viewer.wait_for_turn(1)
    assert viewer.pieces()["7h"] == "P"


def test_a_dropped_move_list_of_another_game_names_its_fault_and_can_be_read_as_that(viewer):
    viewer.visit()
    viewer.drop("two.usi", b"position startpos moves 8k8j\nposition startpos moves 7k7j 7e7f\n")
    expect(viewer.page.get_by_role("alert")).to_contain_text("two.usi, line 1: move 1, 8k8j")
    viewer.page.get_by_label("Read as").select_option("dai")
    viewer.page.get_by_role("link", name="Game 2").click()
    viewer.wait_for_ply(0, 2)


@pytest.fixture
def long_game(shown):
    path = shown / "long.jsonl"
    funjin("selfplay", "--game", "chu", "--player", "random", "--games", 1, "--max-plies", 120, "--out", path)
    return path


def test_a_file_that_is_no_move_list_gets_its_cause_and_no_advice_about_those(viewer):
    files = {
        "torn.kif": (KIF.replace("7五獅子", "1一獅子").encode(), "line 6"),
        "chess.pgn": (b'[Event "Open"]\n\n1. e4 e5 2. Nf3 *\n', "chess.pgn"),
        "letter.txt": (b"Dear Sir,\nthank you for the game.\n", "letter.txt"),
    }
    viewer.visit()
    for name, (content, cause) in files.items():
        viewer.drop(name, content)
        expect(viewer.page.get_by_role("alert")).to_contain_text(cause)
        expect(viewer.page.get_by_label("Read as")).to_have_count(0)


@pytest.mark.parametrize("whole_games", [1, 2])
def test_a_file_cut_short_says_so(viewer, whole_games):
    line = json.dumps(CHU_RECORD) + "\n"
    viewer.visit()
    viewer.drop("cut.jsonl", (whole_games * line + line[:30]).encode())
    expect(viewer.page.locator(".games tbody tr")).to_have_count(whole_games)
    expect(viewer.page.locator(".games .fault")).to_contain_text(f"Game {whole_games + 1} is cut short")


def test_a_dropped_record_keeps_its_ply_its_analyst_and_its_side(viewer, long_game):
    def expect_the_same_view():
        viewer.wait_for_ply(100, 120)
        expect(viewer.page.get_by_label("Analyst")).to_have_value("material")
        expect(viewer.page.get_by_label("Strength")).to_have_value("1")
        assert not viewer.is_black_at_the_bottom()

    viewer.visit()
    viewer.drop("long.jsonl", long_game.read_bytes())
    viewer.page.get_by_label("Analyst").select_option("material")
    viewer.page.get_by_label("Strength").select_option("1")
    viewer.page.keyboard.press("f")
    viewer.page.keyboard.press("PageDown")
    viewer.reload()
    expect_the_same_view()

    viewer.button("Play on").click()
    expect(viewer.page.get_by_label("Opponent")).to_have_value("material")
    assert not viewer.is_black_at_the_bottom()
    viewer.page.go_back()
    expect_the_same_view()


def test_the_keys_work_whichever_control_has_the_focus(viewer, long_game):
    viewer.visit("replay", path="shown/long.jsonl", analyst="nobody")
    analyst = viewer.page.get_by_label("Analyst")
    analyst.focus()
    for key, ply in [("ArrowDown", 10), ("ArrowUp", 0), ("ArrowRight", 1), ("Home", 0)]:
        viewer.page.keyboard.press(key)
        viewer.wait_for_ply(ply, 120)
        expect(analyst).to_have_value("nobody")

    viewer.button("End (End)").click()
    viewer.button("Back (←)").click()
    viewer.wait_for_ply(119, 120)
    viewer.page.keyboard.press("Space")
    viewer.wait_for_ply(120, 120)


def test_a_review_marks_a_blunder_as_analyze_does_and_jumps_to_it(viewer, shown):
    (shown / "lion.usi").write_text("7j7h 8d8e 7h7f 1d1e 7f7e 7d7e 1i1h")
    player = "pretrained,sims=800,temperature=0"
    output = funjin("analyze", shown / "lion.usi", "--player", player, "--lines", 3, "--json").stdout
    reviewed = [json.loads(line) for line in output.splitlines()]
    marked = [entry["ply"] for entry in reviewed if entry["mark"]]
    assert 5 in marked

    viewer.visit("replay", path="shown/lion.usi")
    expect(viewer.page.locator(".chances")).to_contain_text("As pretrained sees them")
    expect(viewer.page.locator(".chances .dot")).to_have_count(len(marked))
    expect(viewer.page.locator(".move-list li").nth(4).locator(".badge")).to_have_text("??")
    for ply in marked[: marked.index(5) + 1]:
        viewer.page.keyboard.press("n")
        viewer.wait_for_ply(ply, 7)
    expect(viewer.page.get_by_role("status")).to_contain_text("Better:")

    # White is to move, and the reading is that of the first line below it.
    white = round(100 * reviewed[5]["chance"])
    expect(viewer.page.locator(".chances .caption strong")).to_contain_text(f"White {white}%")
    expect(viewer.page.locator(".preferences strong").first).to_have_text(f"{white}% chance")
