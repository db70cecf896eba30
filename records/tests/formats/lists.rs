//! Lists of moves and of positions.

use crate::support::*;
use funjin_records::read_openings;

const POSITION: &str = "k10p/12/12/12/12/6g5/12/5N6/12/12/12/11K w - 1";

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    for text in [
        &format!("{MOVES}\n"),
        "1. 7i7h, 6c7e\n2.7h7g 7e7f\n10i10h 7f7g7f 3l4k 7f6f7f\n",
    ] {
        assert_eq!(moves(&read_however_saved(text, &game("chu"))), MOVES);
    }
}

#[test]
fn headers_titles_and_comments_are_passed_over() {
    for text in [
        "Date: 2020/01/02\nSite: https://example.org/a/b/c/d\nOpening: 7i7h\nMoves: 6d6e",
        "Event: club (round 1\nGame: 3\nRules: as usual\n1) 7i7h # note: x\n2) 6d6e // 5i5h",
        "Club night, 2020/01/02\n\n7i7h {long\nnote: 5i5h} (5i5h (1i1h)\n8d8e) 6d6e!?",
        "Moves: 1. 7i7h; 6d6e",
        "Opening: P-7h\nBlack: P-7h\nWhite: P-6e",
    ] {
        assert_eq!(moves(&read(text)), "7i7h 6d6e", "{text}");
    }
}

#[test]
fn each_position_is_a_record() {
    let records = read_all(format!(
        "{POSITION}\nA1: {POSITION}\nposition sfen {POSITION} moves 6f6g\n"
    ));
    assert!(records.iter().all(|record| record.start.to_string() == POSITION));
    assert_eq!(records.iter().map(moves).collect::<Vec<_>>(), ["", "", "6f6g"]);
}

#[test]
fn a_game_begins_after_a_result_and_where_numbers_start_again() {
    for text in [
        "1. 7i7h 6d6e\n\n1. 5i5h",
        "7i7h 6d6e resign\n0-1\n5i5h",
        "7i7h 6d6e 1-0\nSecond game\n5i5h",
        "[Event \"a\"]\n7i7h 6d6e\n[Event \"b\"]\n5i5h",
    ] {
        assert_eq!(moves_of_each(text), ["7i7h 6d6e", "5i5h"], "{text}");
    }
    assert_eq!(moves_of_each("1. 7i7h\n1. 6d6e\n2. 5i5h"), ["7i7h 6d6e 5i5h"]);
}

#[test]
fn a_result_is_kept() {
    for (text, expected) in [
        ("7i7h resign", "Black wins (resignation)"),
        ("7i7h 2. Resigns. 1-0", "Black wins (resignation)"),
        ("7i7h Black resigns", "White wins (resignation)"),
        ("7i7h\nGote wins", "White wins (as-recorded)"),
        ("7i7h 1/2-1/2", "draw (as-recorded)"),
        ("Result: 0-1\n7i7h", "White wins (as-recorded)"),
        ("7i7h\nResult: White wins (time)", "White wins (time)"),
        ("7i7h\nResult: White wins (royals-lost)", "White wins (as-recorded)"),
        ("7i7h *", "none"),
    ] {
        assert_eq!(ending(&read(text)), expected, "{text}");
    }
}

#[test]
fn a_result_header_belongs_to_the_game_that_it_stands_by() {
    for text in [
        "Result: 1-0\nstartpos\nResult: 0-1\nstartpos\n",
        "startpos\nResult: 1-0\nstartpos\nResult: 0-1\n",
    ] {
        let results: Vec<&str> = read_all(text)
            .iter()
            .map(|record| record.outcome.unwrap().result())
            .collect();
        assert_eq!(results, ["b", "w"], "{text}");
    }
}

#[test]
fn a_header_names_the_game_unless_the_assumed_one_has_its_board() {
    let text = "Game: Tenjiku Shogi\n7l7k";
    assert_eq!(read(text).game().name(), "tenjiku");
    let records = try_read(text, &game("tenjiku-standard")).unwrap();
    assert_eq!(records[0].game().name(), "tenjiku-standard");
}

#[test]
fn a_fault_is_reported_with_its_line_and_number() {
    assert_refused("7i7h\n\n6d6e 7h7f", "line 3: move 3, 7h7f");
    assert_refused("7i7\n6d6e", "line 1: move 1, 7i7: a move is two to five squares");
    assert_refused("7i7h\nthen 6d6e", "line 2: move 2, then: this is no move");
    assert_refused("7i7h\n6d6e {note\n5i5h", "line 2: this `{` is never closed");
    assert_refused(
        format!("Problem {POSITION}\n{POSITION}"),
        "line 1: expected moves or a position",
    );
    assert_refused("Rules: chu (no-such)\n7i7h", "line 1: ");
}

#[test]
fn each_line_is_an_opening() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "7i7h 6d6e\nP-5h\n5i5h\nstartpos moves 1i1h\n").unwrap();
    let openings = read_openings(file.path(), &game("chu")).unwrap();
    let lengths: Vec<usize> = openings.iter().map(|opening| opening.moves.len()).collect();
    assert_eq!(lengths, [2, 1, 1]);

    std::fs::write(&file, "10k1/12/9G2/12/12/12/12/12/12/12/12/R11 b").unwrap();
    let error = read_openings(file.path(), &game("chu")).unwrap_err();
    assert!(error.to_string().contains("already over"));
}

#[test]
fn a_game_cut_off_at_its_own_ply_cap_is_an_opening() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut record = read("7i7h 6d6e");
    record.max_plies = Some(2);
    assert!(record.replay().unwrap().ending().is_some());
    std::fs::write(&file, record.to_json().unwrap()).unwrap();

    let openings = read_openings(file.path(), &game("chu")).unwrap();
    assert_eq!(openings[0].moves.len(), 2);
}
