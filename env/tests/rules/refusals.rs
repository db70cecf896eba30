//! What a player is told about an illegal move or a malformed position.

use crate::support::{Play, SHO, assert_mentions, game, with};
use funjin_env::{Action, Episode, Position};

#[test]
fn an_illegal_move_is_explained() {
    let tetrarchs = "+CS 7g, p 7f";
    for (rules, pieces, text, reason) in [
        ("chu", "R 7h", "6h6g", "there is no piece on 6h"),
        (
            "chu",
            "r 7h",
            "7h7g",
            "the piece on 7h is White's, and Black is to move",
        ),
        ("chu", "R 7h, P 7g", "7h7g", "Black's own piece stands on 7g"),
        (
            "chu",
            "R 7h, P 7g",
            "7h7e",
            "the Rook on 7h is blocked on its way to 7e",
        ),
        ("chu", "R 7h", "7h6g", "the Rook on 7h does not move that way"),
        ("chu", "R 7h", "7h7h", "does not move that way"),
        ("chu", "R 7h", "pass", "no piece can pass"),
        ("chu", "R 7h", "7h7g7f", "no enemy to capture in passing on 7g"),
        ("chu", "R 7h, p 7g", "7h7g7f", "does not move that way"),
        ("chu", "R 7h", "7h7g+", "cannot promote outside the promotion zone"),
        (
            "chu",
            "R 7c",
            "7c7b+",
            "only by capturing, or by leaving and coming back",
        ),
        ("chu", "Q 7h", "7h7b+", "does not promote"),
        ("chu", "N 7h, n 7f, g 7e", "7h7f", "the Lion on 7f is protected"),
        ("chu", "N 7h, p 7g, n 7f, g 7e", "7h7g7f", "tsukegui"),
        ("tenjiku", "RG 7h, p 7g", "7h7f", "may jump over pieces only to capture"),
        (
            "tenjiku",
            "RG 1h, p 1g",
            "1h1a",
            "may not jump over pieces to capture a royal",
        ),
        ("tenjiku", "RG 7h, gg 7g, p 7f", "7h7f", "is blocked"),
        ("tenjiku", "R 7h, fd 6b", "7h7c+", "is burned before it can promote"),
        (
            "tenjiku",
            tetrarchs,
            "7g7f",
            "captures next to itself only without moving: 7g7f7g",
        ),
        ("tenjiku", tetrarchs, "7g6g", "does not move that way"),
        ("daidai", "R 7h, p 7c", "7h7c+", "promotes by itself when it captures"),
        ("chu", "R 7h", "7h13h", "the board has no square 13h"),
        ("chu", "R 7h", "7h", "a move is two to five squares"),
        ("chu", "R 7h", "P*7g", "a move is two to five squares"),
        ("chu", "R 7h", "７h歩", "a move is two to five squares"),
        ("chu", "R 7h", "", "a move is two to five squares"),
    ] {
        assert_mentions(
            &with(rules, &format!("K 12l, k 1a, P 10k, p 11b, {pieces}")).refusal(text),
            reason,
        );
    }
    assert_mentions(
        &with("tai", "E 7h, cp 1a, p 1b").refusal("7h1b"),
        "is protected, so an Emperor may not take it",
    );
    assert_mentions(&with(SHO, "K 9i, k 1a, P 5b, p 2c").refusal("5b5a"), "must promote");
    assert_mentions(
        &with("chu", "K 12l, G 6h, k 1a").refusal("6h6g"),
        "the game is over: Black wins (bare-king)",
    );
}

#[test]
fn the_counter_strike_is_explained() {
    let lion_taken = with("chu", "K 12l, k 1a, R 7h, n 7f, N 4j, r 4c").after("7h7f");
    assert_mentions(&lion_taken.refusal("4c4j"), "counter-strike rule");
}

#[test]
fn lishogi_spellings_are_read() {
    let episode = with("chu", "K 12l, k 1a, p 11b, N 7h, R 3h");
    for (spelled, canonical) in [
        ("7h7g7f", "7h7f"),
        ("7h7g7h", "pass"),
        ("3h3c=", "3h3c"),
        (" 3H3C+ ", "3h3c+"),
    ] {
        assert_eq!(
            episode.position().move_text(episode.parse_move(spelled).unwrap()),
            canonical
        );
    }
    assert_eq!(
        episode.parse_move(&episode.position().lishogi_move_text(Action::PASS)),
        Ok(Action::PASS)
    );
}

#[test]
fn every_illegal_action_is_refused_and_changes_nothing() {
    let mixed = game("games/mixed.toml");
    let mut episode = Episode::new(mixed.start());
    let legal = episode.legal_actions().to_vec();
    let actions = (0..mixed.action_count() as u32 + 2).chain([u32::MAX]).map(Action);
    for action in actions.filter(|action| !legal.contains(action)) {
        assert_mentions(
            &episode.play(action).unwrap_err().to_string(),
            &format!("action {}", action.0),
        );
    }
    assert_eq!((episode.position(), episode.plies()), (&mixed.start(), 0));
}

#[test]
fn a_number_beyond_the_table_is_no_pass() {
    let start = game("chu").start();
    assert_eq!(start.move_text(Action::PASS), "pass");
    assert_eq!(start.move_text(Action(15_965)), "action 15965");
    assert_eq!(start.lishogi_move_text(Action(u32::MAX)), "action 4294967295");
}

#[test]
fn a_bad_move_in_a_list_is_numbered() {
    let error = Episode::parse(&game("chu"), "startpos moves 7i7h 6d6e 7h7f").unwrap_err();
    assert_mentions(
        &error.to_string(),
        "move 3, 7h7f: the Pawn on 7h does not move that way",
    );
}

/// A Chu position whose first rank and last three fields are given.
fn chu_text(first_rank: &str, fields: &str) -> String {
    format!("{first_rank}/{}11K {fields}", "12/".repeat(10))
}

#[test]
fn a_malformed_position_is_explained() {
    let tenjiku = |first_rank: &str, fields: &str| format!("{first_rank}/{}15,K {fields}", "16/".repeat(14));
    for (rules, text, cause) in [
        ("chu", String::new(), "expected `startpos` or `BOARD SIDE MARK PLY`"),
        ("chu", chu_text("k11", "b - 1 extra"), "expected `startpos`"),
        (
            "chu",
            "k11/11K b - 1".into(),
            "chu has 12 ranks, but the board here has 2",
        ),
        ("chu", chu_text("k10", "b - 1"), "rank a has 11 squares, not 12"),
        ("chu", chu_text("k12", "b - 1"), "rank a has 13 squares, not 12"),
        ("chu", chu_text("", "b - 1"), "rank a has 0 squares"),
        ("chu", chu_text("k0p10", "b - 1"), "rank a: bad count `0`"),
        ("chu", chu_text("k99999999999999999999", "b - 1"), "rank a: bad count"),
        ("chu", chu_text("kz10", "b - 1"), "rank a: unknown piece `z`"),
        ("chu", chu_text("k+k10", "b - 1"), "unknown piece `+k`"),
        ("chu", chu_text("k10+", "b - 1"), "unknown piece `+`"),
        ("chu", chu_text("k歩10", "b - 1"), "unknown piece `歩`"),
        ("chu", chu_text("kR*10", "b - 1"), "unknown piece `R*`"),
        (
            "chu promotion=armed",
            chu_text("kr*10", "b - 1"),
            "the Rook on 11a is armed outside its promotion zone",
        ),
        ("chu", chu_text("k11", "black - 1"), "the side to move is `b` or `w`"),
        ("chu", chu_text("k11", "b 13a 1"), "the lion mark is a square or `-`"),
        ("chu", chu_text("k11", "b 7f! 1"), "counter-strike=any"),
        ("chu", chu_text("k11", "b - 0"), "the ply is a number from 1"),
        ("chu", chu_text("k11", "b - 4294967295"), "the ply is a number from 1"),
        ("tenjiku", tenjiku("k,15", "b 7f 1"), "no lion mark"),
        ("tenjiku", tenjiku("k,,15", "b - 1"), "unknown piece ``"),
        ("tenjiku", tenjiku("k,Fd,14", "b - 1"), "unknown piece `Fd`"),
        (
            "tenjiku",
            tenjiku("k,FD,14", "b - 1"),
            "the Fire Demon on 15a stands next to an enemy",
        ),
    ] {
        assert_mentions(&Position::parse(&game(rules), &text).unwrap_err().to_string(), cause);
    }
}

#[test]
fn a_position_may_be_pasted_loosely() {
    let chu = game("chu");
    let tidy = chu_text("k11", "b - 1");
    for text in [
        chu_text("k11", "b"),
        format!("\u{feff}sfen {tidy}\r\n"),
        tidy.replace(' ', " \t "),
    ] {
        assert_eq!(Position::parse(&chu, &text).unwrap().to_string(), tidy);
    }
}
