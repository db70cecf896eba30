"""The mate solver, and chances."""

import json

import pytest
from support import command, played

import funjin
from funjin import Agent, State

MATE_IN_THREE = "3ks7/3fe2+D4/4g1N5/12/12/12/12/12/12/2CF6F1/3ST1ET1C2/5K2S3 b - 569"
KINGLESS = "12/k11/12/12/12/12/12/12/12/12/2+G9/3+G8 b - 1"


@pytest.mark.parametrize("position", [MATE_IN_THREE, KINGLESS, "startpos"])
def test_it_gives_what_the_command_does(position):
    solution = funjin.solve(State("chu", position), seconds=60)
    assert solution == json.loads(command("solve", "--position", position, "--seconds", 60, "--json").stdout)
    assert solution["result"] == ("no-mate" if position == "startpos" else "mate")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"state": "startpos"}, "takes a State"),
        ({"seconds": 0}, "seconds"),
        ({"seconds": float("nan")}, "seconds"),
        ({"seconds": "1"}, "seconds"),
        ({"memory_mb": 0}, "memory_mb"),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        funjin.solve(**{"state": State("chu"), **arguments})


def test_an_agent_proves_a_mate_unless_its_solver_is_off():
    agent, state = Agent.pretrained("chu"), State("chu", MATE_IN_THREE)
    assert agent.search(state, simulations=200).values == 1
    assert agent.search(state, simulations=200, mate_nodes=0).values < 1


def test_an_agents_search_gives_the_chances_that_analyze_shows():
    position = played("chu", 40, seed=2).position
    shown = command("analyze", "--position", position, "--player", "pretrained,temperature=0", "--json")
    best = json.loads(shown.stdout)["lines"][0]
    found = Agent.pretrained("chu").search(State("chu", position), temperature=0)
    assert found.values == pytest.approx(best["win"] - best["loss"], abs=1e-5)
