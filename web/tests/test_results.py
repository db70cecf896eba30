"""Tournaments and runs, served and as report.html."""

import json
import re
import shutil

import pytest
from driver import MARKUP, funjin, position, read_lines, train, write_lines
from playwright.sync_api import expect


@pytest.mark.parametrize("source", ["server", "report"])
def test_a_cross_table_leads_to_its_games(viewer, shown, tmp_path, source):
    page = viewer.page
    if source == "server":
        viewer.visit()
        page.get_by_role("link", name="shown/ladder").click()
    else:
        viewer.url = (tmp_path / "alone.html").as_uri()
        shutil.copy(shown / "ladder/report.html", tmp_path / "alone.html")
        viewer.visit()
    players = json.loads((shown / "ladder/standings.json").read_text())["players"]
    players.sort(key=lambda player: -player["elo"])
    expect(page.locator(".ratings tbody th")).to_have_text([player["name"] for player in players])
    ratings = [int(text.replace("\u2212", "-")) for text in page.locator(".ratings .elo").all_inner_texts()]
    assert ratings == pytest.approx([player["elo"] for player in players], abs=0.5)
    expect(page.locator(".elo-curve canvas")).to_be_visible()

    page.get_by_title(f"{MARKUP} against material,depth=1").click()
    expect(page.locator(".games tbody tr")).to_have_count(10)
    assert page.locator(".ratings tbody tr").first.bounding_box()["height"] < 40
    last = page.locator(".games tbody a").last
    number = last.inner_text().split()[1]
    last.click()
    game = json.loads(funjin("replay", shown / "ladder/games.jsonl", "--number", number, "--json").stdout)
    viewer.wait_for_ply(0, len(game["moves"]))
    assert set(page.locator(".plate strong").all_inner_texts()) == {MARKUP, "material,depth=1"}
    page.keyboard.press("End")
    assert position(12, viewer.pieces()).split()[0] == game["position"].split()[0]
    page.go_back()
    expect(page.locator(".games tbody tr")).to_have_count(10)
    expect(last).to_be_in_viewport()
    assert page.locator("img").count() == 0

    last.click()
    page.locator("h1 a").click()
    expect(page.locator(".games tbody tr")).to_have_count(10)
    expect(last).to_be_in_viewport()


def test_a_tournament_of_10000_games_in_progress_is_rated_and_shown_a_page_at_a_time(viewer, shown):
    first = json.loads((shown / "ladder/games.jsonl").read_text().splitlines()[0])
    lines = [json.dumps({**first, "round": number}) + "\n" for number in range(10_000)]
    (shown / "big").mkdir()
    conditions = json.loads((shown / "ladder/tournament.json").read_text())
    del conditions["schedule"]  # Then every game counts, as in a folder of 0.1.0.
    (shown / "big/tournament.json").write_text(json.dumps(conditions))
    (shown / "big/games.jsonl").write_text("".join(lines) + lines[0][:100])
    viewer.visit("games", path="shown/big")
    expect(viewer.page.locator(".ratings tbody tr").first).to_contain_text("10,000")
    expect(viewer.page.locator(".games tbody tr")).to_have_count(20)
    viewer.button("The last page").click()
    viewer.page.get_by_role("link", name="Game 10000").click()
    viewer.wait_for_ply(0, len(first["moves"]))


def test_a_run_shows_its_curve_its_games_and_its_checkpoints(viewer):
    viewer.visit()
    viewer.page.get_by_role("link", name="shown/run").click()
    expect(viewer.page.locator(".legend li")).to_have_text(["on the run\u2019s own scale"])
    viewer.button("CPU minutes").click()
    expect(viewer.page.locator(".elo-curve canvas")).to_have_count(1)
    viewer.page.locator(".chips a").first.click()
    expect(viewer.page.locator(".move-list li, .games tbody tr").first).to_be_visible()
    viewer.page.go_back()
    viewer.page.get_by_role("link", name="1", exact=True).click()
    expect(viewer.page.locator(".plate").first).to_contain_text("shown/run@1")


def test_a_tournament_is_followed_from_its_start_on_its_own_anchor(viewer, shown, tmp_path):
    ladder = tmp_path / "ladder"
    ladder.mkdir()
    shutil.copy(shown / "ladder/tournament.json", ladder)
    games = read_lines(shown / "ladder/games.jsonl")
    final = json.loads((shown / "ladder/standings.json").read_text())["players"]
    heading = viewer.page.locator("h1")
    write_lines(ladder / "games.jsonl", [])
    with viewer.serving(ladder):
        viewer.visit("games", path="ladder")
        expect(heading).to_contain_text("unfinished, 0 of 60 games")

        write_lines(ladder / "games.jsonl", games[:23])
        expect(heading).to_contain_text("unfinished, 23 of 60 games")
        expect(viewer.page.locator(".ratings tr", has_text="anchor").locator("th")).to_have_text(final[0]["anchor"])

        write_lines(ladder / "games.jsonl", games)
        expect(heading).to_contain_text("4 players · 60 games")
        expect(viewer.page.locator(".pager")).to_contain_text("60 games")


def test_a_run_entered_twice_has_two_curves_and_games_left_over_are_explained(viewer, shown, tmp_path):
    def enter(*runs):
        checkpoints = [word for run in runs for word in ["--checkpoints", f"{shown / 'run'},count=2,{run}"]]
        funjin("tournament", *checkpoints, "--games", 2, "--max-plies", 10, "--out", tmp_path / "ladder")

    enter("sims=4")
    enter("sims=2", "sims=3")
    with viewer.serving(tmp_path / "ladder"):
        viewer.visit("games", path="ladder")
        expect(viewer.page.locator(".legend li")).to_have_text(["run", "run #2"])
        expect(viewer.page.locator("h1")).to_contain_text("4 players · 12 games")
        expect(viewer.page.locator(".unrated")).to_contain_text("2 more games, not rated here")


def test_enter_turns_page_after_page(viewer):
    viewer.visit("games", path="shown/ladder")
    viewer.button("The next page").focus()
    for page in [2, 3, 3]:
        viewer.page.keyboard.press("Enter")
        expect(viewer.page.locator(".pager")).to_contain_text(f"page {page} of 3")
    expect(viewer.button("The next page")).to_be_focused()


def test_a_run_is_followed_and_says_why_its_curve_is_missing_or_only_a_bound(viewer, tmp_path):
    run = tmp_path / "run"
    train(run, generations=1, settings={"evaluation.every": 2})
    curve = viewer.page.locator(".elo-curve")
    with viewer.serving(run) as server:
        viewer.visit("run", path="run")
        expect(curve).to_contain_text("The first evaluation matches come after generation 2")

        train(run, generations=2, settings={"evaluation.every": 2})
        expect(viewer.page.locator("h1")).to_contain_text("2 generations")
        metrics = read_lines(run / "metrics.jsonl")
        metrics[-1]["evaluation"]["previous"]["score"]["value"] = 1
        write_lines(run / "metrics.jsonl", metrics)
        expect(curve).to_contain_text("marks a lower bound")

        for file in (run / "games").iterdir():
            file.unlink()
        expect(viewer.page.locator(".card", has_text="Self-play games")).to_contain_text("None yet")
        assert "is gone" in server.ask("/api/games", path=f"run/games/{file.name}")[1]["error"]


def test_names_and_sides_are_legible_in_the_dark(viewer):
    viewer.page.emulate_media(color_scheme="dark")
    viewer.visit("replay", path="shown/ladder", analyst="file:shown/run")
    script = "icon => [getComputedStyle(icon).fill, getComputedStyle(icon).backgroundColor]"
    colours = viewer.page.locator(".plate .side-icon.b").evaluate(script)
    piece, ground = (sum(map(int, re.findall(r"\d+", colour)[:3])) for colour in colours)
    assert ground - piece > 300
    assert viewer.page.get_by_label("Analyst").bounding_box()["width"] > 180
