//! XBoard's PGN and FEN.

use crate::support::*;
use funjin_env::Episode;
use funjin_records::notation::{XboardView, read_xboard_position};

/// Two games between random players as XBoard 4.9 saved them, the second from a position.
const SAVED: &str = include_str!("xboard.pgn");
/// The first game's moves as the engines sent them.
const SENT: &str = include_str!("xboard.moves");
const TAGS: &str = "[Event \"Club night\"]\n[White \"A\"]\n[Black \"B\"]\n[Result \"*\"]\n[Variant \"chu\"]\n\n";

#[test]
fn games_that_xboard_saved_have_the_moves_that_were_sent() {
    let chu = game("chu");
    let sent = SENT
        .split_whitespace()
        .map(|text| XboardView::default().read_move(&chu, text).unwrap());
    let records = read_all(SAVED);
    assert_eq!(records[0].move_texts().unwrap(), sent.collect::<Vec<_>>());
    assert_eq!(ending(&records[0]), "White wins (illegal-move)");
    assert_eq!(read(SENT).moves, records[0].moves);

    assert_eq!(
        final_position(&records[1]),
        "k8r1p/12/3op7/12/1+h2n7/7R4/6p5/4P7/12/7N4/4O3+D3/R3G1G4K w - 26"
    );
    assert_eq!(ending(&records[1]), "draw (as-recorded)");
}

#[test]
fn xboards_white_is_our_black() {
    let record = read(format!(
        "{TAGS}1. h5 Ng8 2. h6 $1 (2. a5 {{or :)}} a8) 2... Nxh6 ; a8\n{{White resigns}} 0-1"
    ));
    assert_eq!(moves(&record), "5i5h 6c6e 5h5g 6e5g");
    assert_eq!(names(&record), ["A", "B"]);
    assert_eq!(ending(&record), "White wins (resignation)");
    assert_eq!(names(&read(format!("{TAGS}*"))), ["A", "B"]);
}

#[test]
fn a_comment_gives_the_reason_for_a_result() {
    for (end, expected) in [
        ("{White wins on time} 1-0", "Black wins (time)"),
        ("#\n{White mates}\n1-0", "Black wins (mate)"),
        ("{Draw agreed} 1/2-1/2", "draw (agreement)"),
        ("{he should resign} a8\n0-1", "White wins (as-recorded)"),
    ] {
        assert_eq!(ending(&read(format!("{TAGS}1. h5{end}"))), expected, "{end}");
    }
}

#[test]
fn the_variant_names_the_game() {
    for variant in ["dai", "15x15+0_dai"] {
        let record = read(format!("[Variant \"{variant}\"]\n1. h6 h10 2. P'e7 *"));
        assert_eq!(record.game().name(), "dai");
        assert_eq!(moves(&record), "8k8j 8e8f 11j11i");
    }
}

#[test]
fn a_fen_has_the_other_colours_and_counts_whole_moves() {
    let board = "k10p/12/12/12/12/6g5/12/5N6/12/12/12/11K";
    for (fields, ours) in [
        ("w - 0 1", "b - 1"),
        ("b - 3 7", "w - 14"),
        ("w - - 0 2", "b - 3"),
        ("w 0 1", "b - 1"),
        ("w - 8", "w - 8"),
    ] {
        assert_eq!(
            read(format!("{board} {fields}")).start.to_string(),
            format!("{board} {ours}")
        );
    }
    assert_eq!(
        read(format!("[FEN \"{board} w\"]\n")).start.to_string(),
        format!("{board} b - 1")
    );
}

#[test]
fn other_games_and_cut_files_are_refused_by_name() {
    assert_refused(
        "[Event \"x\"]\n\n1. e4 e5 *\n",
        "line 3: this PGN has no `Variant` tag, so it is a game of chess",
    );
    assert_refused("[Variant \"shogi\"]\n1. h5 *\n", "this is a PGN of `shogi`");
    assert_refused(format!("{TAGS}1. h5 Ng8\n2. h7 *\n"), "line 8: move 3, h7");
    assert_refused(&TAGS[..24], "line 2: the file ends within this tag");
    assert_refused(
        format!("{TAGS}1. h5 Ng8"),
        "line 7: the file ends here, before the game's result",
    );
}

#[test]
fn xboard_text_round_trips_through_random_games() {
    for game in ["chu", "dai", "tenjiku", "tai"].map(game) {
        let record = random_game(game.start(), 300, 1);
        let mut episode = Episode::new(game.start());
        for action in record.moves {
            let position = episode.position();
            for view in [false, true].map(|turned| XboardView { turned }) {
                let text = view.write_move(position, action);
                assert_eq!(view.read_move(&game, &text), Some(position.move_text(action)), "{text}");
            }
            let read = read_xboard_position(&game, &XboardView::default().write_board(position)).unwrap();
            assert!(read.pieces().eq(position.pieces()), "{position}");
            episode.play(action).unwrap();
        }
    }
}

#[test]
fn xboard_counts_from_the_first_movers_left_corner() {
    let chu = game("chu");
    let view = XboardView::default();
    assert_eq!(view.read_move(&chu, "f4f5").as_deref(), Some("7i7h"));
    assert_eq!(view.read_move(&chu, "a1l12+").as_deref(), Some("12l1a+"));
    assert_eq!(view.read_move(&chu, "f5g6,g6g7").as_deref(), Some("7h6g6f"));
    for junk in ["", "f4", "m1a1", "a0a1", "a13a1", "f5g6,g7g8", "歩f4", "f4歩"] {
        assert_eq!(view.read_move(&chu, junk), None, "{junk}");
    }

    let board = view.write_board(&game("dai").start());
    assert!(board.starts_with("lnuicsgkgsciunl/a1c'1f1tet1f1c'1a/1x'1a'1wxl!ow1a'1x'1/"));
}
