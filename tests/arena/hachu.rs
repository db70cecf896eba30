//! Whole games against HaChu, from Debian's package `hachu`.

use crate::support::{Scratch, skip};
use funjin_arena::Player;
use funjin_env::{Episode, Game};
use serde_json::Value;

fn is_installed() -> bool {
    let probe = Player::parse("xboard:hachu", &Game::load("chu").unwrap(), 0);
    if let Err(error) = &probe {
        assert!(
            std::env::var("CI").as_deref() != Ok("true"),
            "CI must install HaChu: {error}"
        );
        skip("HaChu is not installed");
    }
    probe.is_ok()
}

/// Plays a match in which no game may be forfeited, and few disputed.
fn clean_match(scratch: &Scratch, most_disputed: u64, arguments: &str) -> Value {
    let pairing = scratch.json(&format!("tournament {arguments} --out t"))["pairings"][0].take();
    let notes: Value = scratch.games("t").iter().map(|game| game["note"].clone()).collect();
    assert!(
        pairing["forfeited"] == 0 && pairing["disputed"].as_u64().unwrap() <= most_disputed,
        "{notes}"
    );
    pairing
}

#[test]
fn depth_two_beats_depth_one() {
    if is_installed() {
        let pairing = clean_match(
            &Scratch::new(),
            2,
            "xboard:hachu,depth=2 xboard:hachu,depth=1 --games 20",
        );
        println!("{pairing}");
        assert!(pairing["score_low"].as_f64().unwrap() > 0.5, "{pairing}");
    }
}

#[test]
fn it_plays_whole_games_of_chu_and_dai() {
    // In Dai its lead over `random` often outgrows its scores before it mates.
    for (game, games, most_disputed) in [("chu", 2, 0), ("dai", 8, 7)].into_iter().filter(|_| is_installed()) {
        let pairing = clean_match(
            &Scratch::new(),
            most_disputed,
            &format!("--game {game} xboard:hachu,depth=1 random --games {games}"),
        );
        assert_eq!(pairing["wins"], games - pairing["disputed"].as_u64().unwrap(), "{game}");
    }
}

#[test]
fn it_starts_from_positions_with_either_side_to_move() {
    for name in ["chu", "dai"].into_iter().filter(|_| is_installed()) {
        let (scratch, game) = (Scratch::new(), Game::load(name).unwrap());
        let (mut episode, mut mover) = (
            Episode::new(game.start()),
            Player::parse("material,depth=1", &game, 0).unwrap().mover(0),
        );
        let positions = (0..8).map(|_| {
            episode.play(mover.choose(&episode).unwrap().action).unwrap();
            format!("{}\n", episode.position())
        });
        scratch.write("book", positions.skip(6).collect::<String>());
        clean_match(
            &scratch,
            0,
            &format!("--game {name} xboard:hachu,depth=1 material,depth=1 --games 4 --openings book --max-plies 40"),
        );
    }
}

#[test]
fn it_neither_answers_a_pass_with_a_pass_nor_refuses_a_repeat() {
    if is_installed() {
        let game = Game::load("chu").unwrap();
        let mut hachu = Player::parse("xboard:hachu,depth=2", &game, 0).unwrap().mover(0);
        let mut episode = Episode::parse(&game, "startpos moves 7j6h 6c7e").unwrap();
        hachu
            .choose(&episode)
            .map(|choice| episode.play(choice.action))
            .unwrap()
            .unwrap();
        for _ in 0..4 {
            episode.play_text("pass").unwrap();
            let action = hachu.choose(&episode).unwrap().action;
            assert_ne!(episode.position().move_text(action), "pass");
            episode.play(action).unwrap();
            if episode.parse_move("pass").is_err() {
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
}
