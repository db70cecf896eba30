"""Tournaments and runs, served and as report.html."""

import json
import shutil

import pytest
from driver import MARKUP, funjin, position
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
    assert page.locator("img").count() == 0


def test_a_tournament_of_10000_games_in_progress_is_rated_and_shown_a_page_at_a_time(viewer, shown):
    first = json.loads((shown / "ladder/games.jsonl").read_text().splitlines()[0])
    lines = [json.dumps({**first, "round": number}) + "\n" for number in range(10_000)]
    (shown / "big").mkdir()
    shutil.copy(shown / "ladder/tournament.json", shown / "big")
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
    expect(viewer.page.locator(".legend li")).to_have_text(["against material", "against untrained"])
    viewer.button("CPU minutes").click()
    expect(viewer.page.locator(".elo-curve canvas")).to_have_count(1)
    viewer.page.locator(".chips a").first.click()
    expect(viewer.page.locator(".move-list li, .games tbody tr").first).to_be_visible()
    viewer.page.go_back()
    viewer.page.get_by_role("link", name="1", exact=True).click()
    expect(viewer.page.locator(".plate").first).to_contain_text("shown/run@1")
