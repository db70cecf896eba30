//! Games whose sides differ, and tournaments that do not swap them.

use crate::support::Scratch;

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
