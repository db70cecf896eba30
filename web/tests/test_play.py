"""Playing in the browser."""

import json
import subprocess

import pytest
from driver import COMMAND, SHO, funjin, position, serving
from playwright.sync_api import expect

# White's pieces are too far away to disturb what Black is about to do.
CHU = {"12a": "k", "11a": "g", "10a": "s", "1l": "K", "2l": "G", "7h": "N", "7g": "p", "6f": "i", "2e": "P"}


def start(viewer, game, edge, pieces, **params):
    viewer.visit("play", game=game, position=position(edge, pieces), level=1, **params)
    viewer.wait_for_turn(0)


def without(pieces, *squares):
    return {square: piece for square, piece in pieces.items() if square not in squares}


def test_a_lion_takes_two_and_a_pawn_promotes_and_the_agent_replies(viewer, tmp_path):
    start(viewer, "chu", 12, CHU)
    viewer.click("7h")
    assert (viewer.marked("capture"), len(viewer.marked("step"))) == ({"7g", "6f"}, 22)
    viewer.click("7g")
    viewer.square("6f").hover()
    assert viewer.marked("taken") == {"7g", "6f"}
    expect(viewer.page.locator(".prompt")).to_contain_text("takes Pawn, Go-between")
    viewer.click("6f")
    viewer.wait_for_turn(2)
    viewer.click("2e", "2d")
    viewer.page.get_by_role("button", name="Promote").click()
    viewer.wait_for_turn(4)

    pieces = viewer.pieces()
    assert (pieces["6f"], pieces["2d"], len(pieces)) == ("N", "+P", len(CHU) - 2)
    for label in ["KIF", "USI", "JSONL"]:
        game = json.loads(funjin("replay", viewer.download(label, tmp_path), "--json").stdout)
        assert game["moves"][::2] == ["7h7g6f", "2e2d+"]
        assert game["position"].split()[0] == position(12, pieces).split()[0]


def test_stopping_capturing_in_place_passing_declining_and_undoing(viewer):
    start(viewer, "chu", 12, CHU, side="both")
    courses = [
        (["7h", "7g"], "Stop here", {**without(CHU, "7h"), "7g": "N"}),
        (["7h", "7g", "7g"], None, {**without(CHU, "7h"), "7g": "N"}),
        (["7h", "7g"], "Capture in place", without(CHU, "7g")),
        (["7h", "7g", "7h"], None, without(CHU, "7g")),
        ([], "Pass", CHU),
        (["2e", "2d"], "Decline", {**without(CHU, "2e"), "2d": "P"}),
    ]
    for squares, button, after in courses:
        viewer.click(*squares)
        if button:
            viewer.page.get_by_role("button", name=button).click()
        viewer.wait_for_turn(1)
        assert viewer.pieces() == after
        viewer.button("Undo").click()
        viewer.wait_for_turn(0)
        assert viewer.pieces() == CHU
    viewer.click("7h", "7g")
    viewer.page.keyboard.press("Escape")
    assert viewer.pieces() == CHU


def test_a_lion_dog_takes_three_in_a_line(viewer):
    pieces = {"25a": "cp", "24a": "g", "1y": "CP", "13m": "LD", "13l": "p", "13k": "s", "13j": "c"}
    start(viewer, "tai-standard", 25, pieces, side="both")
    viewer.click("13m", "13l", "13k", "13j")
    viewer.wait_for_turn(1)
    assert set(viewer.pieces()) == {"25a", "24a", "1y", "13j"}


def test_a_fire_demon_burns_and_so_does_the_other_sides(viewer):
    pieces = {"16a": "k", "1p": "K", "8k": "FD", "9g": "p", "8g": "g", "7g": "p", "3c": "fd", "3p": "R"}
    start(viewer, "tenjiku", 16, pieces, side="both")
    viewer.click("3p")
    assert viewer.marked("fatal") == {"3d"}
    viewer.click("8k")
    viewer.square("8h").hover()
    assert "8h" in viewer.marked("burning") and viewer.marked("burned") == {"9g", "8g", "7g"}
    expect(viewer.page.locator(".prompt")).to_contain_text("Gold General")
    viewer.click("8h")
    viewer.wait_for_turn(1)
    assert viewer.pieces() == {**without(pieces, "8k", "9g", "8g", "7g"), "8h": "FD"}
    viewer.button("Undo").click()
    viewer.wait_for_turn(0)
    viewer.click("3p", "3d")
    viewer.wait_for_turn(1)
    assert viewer.pieces() == without(pieces, "3p")


def test_a_sweep_shows_the_friends_and_enemies_that_it_will_remove(viewer):
    pieces = {"36a": "k", "1aj": "K", "20ad": "GG", "20ab": "P", "20z": "g", "20x": "p", "20v": "gg"}
    start(viewer, "taikyoku", 36, pieces, side="both")
    viewer.click("20ad")
    viewer.square("20w").hover()
    assert "20w" in viewer.marked("sweeping") and viewer.marked("taken") == {"20ab", "20z", "20x"}
    expect(viewer.page.locator(".prompt")).to_contain_text("sweeps Gold General, Pawn; sweeps its own Pawn")
    viewer.click("20w")
    viewer.wait_for_turn(1)
    assert viewer.pieces() == {"36a": "k", "1aj": "K", "20w": "GG", "20v": "gg"}
    viewer.button("Undo").click()
    viewer.wait_for_turn(0)
    assert viewer.pieces() == pieces


def test_the_page_works_while_the_agent_thinks_and_drops_a_stale_reply(viewer):
    held = []
    viewer.page.route("**/api/think?*", lambda route: held.append(route))
    start(viewer, "chu", 12, CHU)
    with viewer.page.expect_request("**/api/think?*"):
        viewer.click("7h", "5h")
    viewer.click("12a")
    expect(viewer.page.locator(".piece-card h3")).to_have_text("King")
    assert viewer.marked("step") == {"12b", "11b"}
    viewer.button("Undo").click()
    viewer.wait_for_turn(0)
    with viewer.page.expect_response("**/api/think?*"):
        held[0].continue_()
    viewer.page.unroute_all()
    viewer.click("7h", "9h")
    viewer.wait_for_turn(2)
    assert (len(held), viewer.pieces()["9h"]) == (1, "N")


def test_a_checkpoint_opens_against_white_and_a_reload_keeps_the_game(viewer):
    viewer.visit("play", game="chu", player="file:shown/run", side="w", level=1)
    viewer.wait_for_turn(1)
    expect(viewer.page.locator(".plate").first).to_contain_text("shown/run@2")
    assert not viewer.is_black_at_the_bottom()
    viewer.type_move("1d1e")
    viewer.wait_for_turn(3)
    pieces = viewer.pieces()
    viewer.page.reload()
    viewer.wait_for_turn(3)
    assert viewer.pieces() == pieces
    viewer.resign()
    viewer.button("Review").click()
    expect(viewer.page.locator(".result")).to_have_text("Black wins: resignation")


def test_the_dialog_starts_another_game_with_its_options(viewer):
    viewer.visit("play")
    viewer.button("New game…").click()
    viewer.page.get_by_text("Position and rule options").click()
    viewer.page.get_by_label("bare-king=off").check()
    viewer.page.get_by_label("Position", exact=True).fill(position(12, {"12a": "k", "1l": "K", "12l": "R"}))
    viewer.button("Start").click()
    expect(viewer.page.locator("h1")).to_contain_text("bare-king=off")
    viewer.wait_for_turn(0)
    viewer.click("12l", "12a")
    viewer.page.get_by_role("button", name="Decline").click()
    expect(viewer.page.get_by_role("status")).to_contain_text("Black wins: last royal taken")


def test_a_piece_tells_its_moves_and_the_sides_differ_in_shape(viewer):
    viewer.visit("play", game="chu")
    viewer.square("7k").hover()
    card = viewer.page.locator(".piece-card")
    expect(card).to_contain_text("Kirin")
    expect(card).to_contain_text("It promotes to Lion")
    assert [card.locator(".diagram").first.locator(sign).count() for sign in [".step", ".jump"]] == [4, 4]
    black = viewer.page.locator('[data-at="7j"] .piece')
    white = viewer.page.locator('[data-at="6c"] .piece')
    expect(black).to_have_text("獅子")
    viewer.button("Letters").click()
    expect(black).to_have_text("N")
    assert [piece.get_attribute("transform") for piece in [black, white]] == [None, "rotate(180)"]
    viewer.visit("pieces", game="tai")
    expect(viewer.page.locator(".piece-card")).to_have_count(93)


@pytest.mark.parametrize("game", [game["name"] for game in json.loads(funjin("games", "--json").stdout)])
def test_every_rule_set_has_the_shipped_agent_by_default_if_there_is_one(viewer, game):
    command = [*COMMAND, "analyze", "--game", game, "--position", "startpos", "--player", "pretrained,sims=1"]
    is_shipped = subprocess.run(command, capture_output=True).returncode == 0
    viewer.visit("play", game=game, side="w", level=1)
    viewer.wait_for_turn(1)
    opponents = viewer.page.get_by_label("Opponent")
    expect(opponents).to_have_value("pretrained" if is_shipped else "material")
    assert ("pretrained" in opponents.locator("option").all_inner_texts()) == is_shipped


@pytest.mark.parametrize(
    ("game", "rule", "move", "labels"),
    [("chu", "pawn-waits", "7i7h", ["KIF", "USI", "JSONL"]), ("dai", "", "8k8j", ["USI", "JSONL"])],
)
def test_a_download_dropped_back_has_its_game_its_options_and_its_result(viewer, tmp_path, game, rule, move, labels):
    viewer.visit("play", game=game, side="both", **({"rule": rule} if rule else {}))
    viewer.wait_for_turn(0)
    viewer.type_move(move)
    viewer.wait_for_turn(1)
    viewer.resign()
    heading = viewer.page.locator("h1").text_content()
    expect(viewer.page.locator(".settings .row button")).to_have_text(labels)

    for path in [viewer.download(label, tmp_path) for label in labels]:
        viewer.drop(path.name, path.read_bytes())
        expect(viewer.page.locator("h1")).to_have_text(f"{heading}{path.name}, game 1")
        expect(viewer.page.locator(".result")).to_have_text("Black wins: resignation")
        viewer.wait_for_ply(0, 1)


def test_resigning_is_confirmed_and_outlasts_reloads(viewer):
    start(viewer, "chu", 12, CHU)
    viewer.button("Resign").click()
    viewer.button("Play on").click()
    viewer.wait_for_turn(0)
    viewer.resign()
    for _ in range(2):
        viewer.reload()
        expect(viewer.page.get_by_role("status")).to_contain_text("White wins: resignation")


def test_the_question_whether_to_promote_waits_for_a_deliberate_answer(viewer):
    pieces = {**CHU, "8e": "R"}
    start(viewer, "chu", 12, pieces, side="both")
    question = viewer.page.get_by_role("dialog", name="Promotion")
    promote = question.get_by_role("button", name="Promote")
    viewer.click("8e")
    viewer.square("8d").dblclick()
    expect(promote).to_be_enabled()

    # However late the second click of a double click comes, and wherever a stray one falls.
    promote.dispatch_event("click", {"detail": 2})
    corner = viewer.square("12l").bounding_box()
    viewer.page.mouse.click(corner["x"] + 5, corner["y"] + 5)
    expect(question).to_be_visible()
    viewer.wait_for_turn(0)

    viewer.button("Cancel").click()
    expect(question).to_have_count(0)
    assert viewer.pieces() == pieces


def test_a_game_goes_on_after_a_look_at_its_pieces(viewer):
    viewer.visit("play", game="chu", side="both", rule="pawn-waits")
    viewer.wait_for_turn(0)
    viewer.click("7i", "7h")
    viewer.wait_for_turn(1)
    viewer.page.get_by_role("link", name="Pieces").click()
    expect(viewer.page.locator(".gallery")).to_contain_text("after that only on the last rank")
    viewer.reload()
    viewer.page.get_by_role("link", name="Play").click()
    viewer.wait_for_turn(1)
    assert viewer.pieces()["7h"] == "P"


def test_a_game_file_offers_its_options_and_tells_its_fault(viewer, tmp_path):
    file = tmp_path / "sho.toml"
    file.write_text(SHO.read_text() + '\n[options.deep]\nabout = "a zone of four ranks"\nset.promotion.zone = 4\n')
    with viewer.serving(file):
        viewer.visit("play", game="file:sho.toml")
        viewer.button("New game…").click()
        viewer.page.get_by_text("Position and rule options").click()
        viewer.page.get_by_label("a zone of four ranks").check()
        viewer.button("Start").click()
        expect(viewer.page.locator("h1 small")).to_have_text("deep")
        expect(viewer.page.locator(".piece-card")).to_contain_text("the far 4 ranks")
        expect(viewer.page.locator(".settings .row button")).to_have_text(["USI", "JSONL"])

        file.write_text("files = 'many'")
        viewer.visit()
        expect(viewer.page.locator(".file-list .fault")).to_contain_text("sho.toml, line 1")
        viewer.page.get_by_role("link", name="sho.toml").click()
        expect(viewer.page.locator("main").get_by_role("alert")).to_contain_text("sho.toml, line 1")


def test_an_opponent_that_is_gone_is_named(viewer):
    viewer.visit("play", game="chu", player="file:shown/run/checkpoints/000099.safetensors")
    words = "000099.safetensors is no longer on offer for this game, so pretrained takes its place"
    expect(viewer.page.get_by_role("alert")).to_contain_text(words)


def test_moves_and_positions_are_read_as_the_command_line_reads_them(viewer):
    viewer.visit("play", game="chu", side="both", position="startpos moves 7j7h 6c6e")
    viewer.wait_for_turn(2)
    viewer.type_move("7h1a")
    expect(viewer.page.locator(".prompt .fault")).to_contain_text("Lion")
    viewer.type_move("7H8G8F")
    viewer.wait_for_turn(3)
    assert viewer.pieces()["8f"] == "N"


def test_a_pieces_card_is_in_sight_on_a_phone(viewer):
    viewer.page.set_viewport_size({"width": 390, "height": 844})
    viewer.visit("play", game="tai", side="both")
    viewer.wait_for_turn(0)
    viewer.click("13y")
    expect(viewer.page.locator(".piece-card h3")).to_have_text("Emperor")
    expect(viewer.page.locator(".board")).to_be_in_viewport(ratio=0.99)
    expect(viewer.page.locator(".piece-card .diagram")).to_be_in_viewport(ratio=0.99)


def test_cards_tell_the_powers_of_a_promoted_piece_and_promise_none_that_a_game_lacks(viewer):
    viewer.visit("play", game="tenjiku")
    viewer.square("11n").hover()
    expect(viewer.page.locator(".piece-card")).to_contain_text("As Fire Demon: It may instead take up to 3 king steps")
    viewer.visit()
    expect(viewer.page.locator(".game-card", has_text="Dai Dai", has_not_text="Maka")).not_to_contain_text("Hook")


def test_the_page_goes_on_when_its_server_is_back(viewer):
    notice = viewer.page.locator("#offline")
    with serving() as first:
        viewer.url = first.url
        start(viewer, "chu", 12, CHU)
    viewer.click("7h", "5h")
    expect(notice).to_contain_text("The server does not answer")
    with serving(port=first.port):
        viewer.wait_for_turn(2)
        expect(notice).to_be_hidden()
