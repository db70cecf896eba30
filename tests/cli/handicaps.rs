//! Games whose sides differ, and tournaments that do not swap them.

use crate::support::Scratch;
use funjin_arena::Openings;
use funjin_env::{Episode, Game};

const ROOK_ODDS: &str = r#"
format = 2
files = 5
ranks = 6
start = "g,1,k,1,g/p,p,p,p,p/5/5/P,P,P,P,P/R,G,K,G,R b"

[pieces]
K = { moves = "K", royal = true }
G = { moves = "WfF" }
R = { moves = "R" }
P = { moves = "fW" }
"#;

#[test]
fn with_fixed_sides_the_first_player_is_black_and_no_opening_is_played_twice() {
    let scratch = Scratch::new();
    scratch.write("odds.toml", ROOK_ODDS);
    let play = "tournament --game odds.toml material,depth=1,name=first random --fixed-sides --out out --games";
    scratch.json(&format!("{play} 3"));
    let result = scratch.json(&format!("{play} 7"));
    assert_eq!(result["players"][0]["games"], 7);
    assert_eq!(result["pairings"][0]["pairs"], serde_json::json!([0, 0, 0, 0, 0]));
    assert_eq!(scratch.json("rate out")["pairings"], result["pairings"]);

    let games = scratch.json_lines("out/games.jsonl");
    assert!(games.iter().all(|game| game["black"]["name"] == "first"), "{games:?}");
    let mut rounds = Vec::from_iter(games.iter().map(|game| game["round"].as_u64().unwrap()));
    rounds.sort_unstable();
    assert_eq!(rounds, [0, 1, 2, 3, 4, 5, 6]);
}

#[test]
fn a_sequential_test_ends_with_fixed_sides() {
    let scratch = Scratch::new();
    scratch.write("odds.toml", ROOK_ODDS);
    let result = scratch.json("tournament --game odds.toml material random --fixed-sides --sprt 0,100");
    assert_eq!(result["sprt"]["verdict"], "H1");
    assert!(result["players"][0]["games"].as_u64().unwrap() < 100);
}

#[test]
fn the_shipped_agent_plays_a_handicap_form_of_its_game() {
    let scratch = Scratch::new();
    scratch.write(
        "lions.toml",
        "extends = \"chu\"\nstart = \"kn10/12/12/12/12/12/12/12/12/12/12/9NNK w\"",
    );
    let play = "tournament --game lions.toml pretrained,sims=8 random --fixed-sides --games 1 --max-plies 10";
    scratch.notes_that(play, "was trained on chu");
}

#[test]
fn the_openings_of_a_game_with_sweeps_remove_nothing() {
    let game = Game::load("taikyoku").unwrap();
    let opening = Openings::generate(&game, 4, 0).get(0).unwrap().clone();
    let mut episode = Episode::new(opening.start);
    for action in opening.moves {
        episode.play(action).unwrap();
    }
    assert_eq!((episode.plies(), episode.position().pieces().count()), (4, 804));
}
