//! Whole games against HaChu, from Debian's package `hachu`.

use crate::support::{Scratch, installed};
use funjin_arena::Player;
use funjin_env::{Action, Episode, Game};
use serde_json::Value;

/// Plays a match in which no game may be forfeited, and few disputed.
fn clean_match(scratch: &Scratch, max_disputed: u64, arguments: &str) -> Value {
    let pairing = scratch.pairing(&format!("{arguments} --out t"));
    let notes: Value = scratch.games("t").iter().map(|game| game["note"].clone()).collect();
    assert_eq!(pairing["forfeited"], 0, "{notes}");
    assert!(pairing["disputed"].as_u64().unwrap() <= max_disputed, "{notes}");
    pairing
}

#[test]
fn depth_two_beats_depth_one() {
    let Some(_) = installed("hachu") else { return };
    let pairing = clean_match(
        &Scratch::new(),
        2,
        "xboard:hachu,depth=2 xboard:hachu,depth=1 --games 20",
    );
    assert!(pairing["score_low"].as_f64().unwrap() > 0.5, "{pairing}");
}

#[test]
fn it_plays_whole_games_of_chu_and_dai() {
    let Some(_) = installed("hachu") else { return };
    // In Dai its lead over `random` often outgrows its scores before it mates.
    for (game, games, max_disputed) in [("chu", 2, 0), ("dai", 8, 7)] {
        let arguments = format!("--game {game} xboard:hachu,depth=1 random --games {games}");
        let pairing = clean_match(&Scratch::new(), max_disputed, &arguments);
        assert_eq!(pairing["wins"], games - pairing["disputed"].as_u64().unwrap(), "{game}");
    }
}

#[test]
fn it_starts_from_positions_with_either_side_to_move() {
    let Some(_) = installed("hachu") else { return };
    for name in ["chu", "dai"] {
        let game = Game::load(name).unwrap();
        let mut episode = Episode::new(game.start());
        let mut mover = Player::parse("material,depth=1", &game, 0).unwrap().mover(0);
        let mut positions = Vec::new();
        for _ in 0..8 {
            episode.play(mover.choose(&episode).unwrap().action).unwrap();
            positions.push(episode.position().to_string());
        }

        let scratch = Scratch::new();
        scratch.write("book", positions[6..].join("\n"));
        let players = "xboard:hachu,depth=1 material,depth=1";
        clean_match(
            &scratch,
            0,
            &format!("--game {name} {players} --games 4 --openings book --max-plies 40"),
        );
    }
}

#[test]
fn it_neither_answers_a_pass_with_a_pass_nor_refuses_a_repeat() {
    let Some(_) = installed("hachu") else { return };
    let game = Game::load("chu").unwrap();
    let mut hachu = Player::parse("xboard:hachu,depth=2", &game, 0).unwrap().mover(0);
    let mut episode = Episode::parse(&game, "startpos moves 7j6h 6c7e").unwrap();
    episode.play(hachu.choose(&episode).unwrap().action).unwrap();
    for _ in 0..4 {
        episode.play(Action::PASS).unwrap();
        let reply = hachu.choose(&episode).unwrap().action;
        assert_ne!(reply, Action::PASS);
        episode.play(reply).unwrap();
        if episode.check(Action::PASS).is_err() {
            break;
        }
    }

    let scratch = Scratch::new();
    scratch.write("book", "7j6h 6c7e pass pass pass pass");
    clean_match(
        &scratch,
        0,
        "xboard:hachu,depth=1 random --games 2 --openings book --max-plies 12",
    );
    scratch.refuses("tournament xboard:hachu,nodes=100 random", "no limit on nodes");
}
