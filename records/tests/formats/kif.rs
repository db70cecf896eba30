//! Chu KIF.

use crate::support::*;
use funjin_env::{Position, Side};
use funjin_records::{Forfeit, Outcome, Record};

const KIF: &str = "1手目 ▲7八歩兵 （←7九）\n2手目 △7五獅子 （←6三）\n3手目 ▲7七歩兵 （←7八）\n4手目 △7六獅子 （←7五）\n\
                   5手目 ▲10八歩兵 （←10九）\n6手目一歩目 △7七獅子 （←7六）\n6手目二歩目 △7六獅子（居食い） （←7七）\n\
                   7手目 ▲4十一銅将 （←3十二）\n8手目一歩目 △6六獅子 （←7六）\n8手目二歩目 △7六獅子(じっと) （←6六）\n";
const HEADING: &str = "手数----指手---------消費時間--\n";
/// Black is to move after these.
const TWO_MOVES: &str = "   1手目   5八歩兵 （←5九）\n   2手目   8五歩兵 （←8四）\n";

fn diagram(position: &str) -> String {
    let start = Position::parse(&game("chu"), position).unwrap();
    Record::new(start).to_kif().unwrap().replace(HEADING, "")
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    assert_eq!(moves(&read_however_saved(KIF, &game("chu"))), MOVES);
}

#[test]
fn the_shortest_files_in_shift_jis_are_recognised() {
    for text in [
        "1 7八歩(7九)",
        "1手目 7八歩兵 （←7九）\n",
        "先手：髙橋\n1 ７八歩兵 （←７九）\n",
    ] {
        let (bytes, ..) = encoding_rs::SHIFT_JIS.encode(text);
        assert_eq!(read(bytes), read(text));
    }
}

#[test]
fn a_damaged_byte_spoils_only_its_line() {
    let (before, after) = KIF.split_at(KIF.find("2手目").unwrap());
    let in_comment = [before.as_bytes(), b"*\xff\n", after.as_bytes()].concat();
    assert_eq!(moves(&read(in_comment)), MOVES);
    let in_move = [before.as_bytes(), b"\xff", after.as_bytes()].concat();
    assert_refused(in_move, "line 2: expected a move");
}

#[test]
fn it_reads_as_lishogi_exports_it() {
    let record = read(format!(
        "開始日時：2024/01/02 10:00:00\n場所：https://example.org/x\n手合割：\n先手：甲\n後手：乙\n{HEADING}* 1手目\n\
         1   7八歩兵 （←7九）   (00:01/00:00:01)\n   2   7五獅子 （←6三）   (00:02/00:00:02)+\n\
         3   投了   ( 0:03/00:00:04)\n"
    ));
    assert_eq!(moves(&record), "7i7h 6c7e");
    assert_eq!(names(&record), ["甲", "乙"]);
    assert_eq!(ending(&record), "White wins (resignation)");
    assert_eq!(
        moves(&read(
            KIF.replace("手目一", "一")
                .replace("手目二", "二")
                .replace("手目", "  ")
        )),
        MOVES
    );
}

#[test]
fn every_game_of_a_study_is_read() {
    let other = "1手目 3八歩兵 （←3九）\n";
    let variations =
        "\n変化：2手\n2手目 1五歩兵 （←1四）\n\n変化：1手\n1手目 1八歩兵 （←1九）\n2手目 1五歩兵 （←1四）\n";
    for after_first in ["", "3手目 投了\nまで2手で後手の勝ち\n", variations] {
        for before_second in [
            "",
            HEADING,
            "棋戦：第2章\n",
            "#KIF version=2.0\n第2章\n先手：丙\n手数--\n",
        ] {
            let study = format!("先手：甲\n{HEADING}{TWO_MOVES}{after_first}\n\n{before_second}{other}");
            assert_eq!(moves_of_each(&study), ["5i5h 8d8e", "3i3h"], "{study}");
        }
    }
}

#[test]
fn each_game_of_a_study_has_its_own_header() {
    let position = "k10p/12/12/12/12/6g5/12/5N6/12/12/12/11K w - 1";
    let board = diagram(position);
    let study = format!(
        "先手：甲\n{HEADING}\n\n棋戦：2\n{board}先手：乙\n{HEADING}\n\n先手：丙\n{HEADING}{TWO_MOVES}\n\n{board}{board}"
    );
    let records = read_all(study);

    let players: Vec<&str> = records.iter().map(|record| names(record)[0]).collect();
    assert_eq!(players, ["甲", "乙", "丙", "", ""]);
    let has_diagram: Vec<bool> = records
        .iter()
        .map(|record| record.start.to_string() == position)
        .collect();
    assert_eq!(has_diagram, [false, true, false, true, true]);
}

#[test]
fn every_ending_gives_its_result() {
    for (line, expected) in [
        ("3手目 投了", "White wins (resignation)"),
        ("投了", "White wins (resignation)"),
        ("3手目 詰み", "White wins (mate)"),
        ("3手目 切れ負け", "White wins (time)"),
        ("3 Time-up", "White wins (time)"),
        ("3手目 反則負け", "White wins (illegal-move)"),
        ("3手目 反則勝ち", "Black wins (illegal-move)"),
        ("3手目 不戦勝", "Black wins (absence)"),
        ("3手目 不戦敗", "White wins (absence)"),
        ("3手目 入玉勝ち", "Black wins (as-recorded)"),
        ("3手目 持将棋", "draw (agreement)"),
        ("3手目 引分け", "draw (agreement)"),
        ("3手目 千日手", "draw (as-recorded)"),
        ("3手目 封じ手", "none"),
        ("3手目 中断\nまで2手で中断", "none"),
        ("3手目 不詰", "none"),
        ("まで2手で後手の勝ち", "White wins (as-recorded)"),
        ("まで2手で下手の勝ち", "Black wins (as-recorded)"),
        ("まで2手で時間切れにより後手の勝ち", "White wins (time)"),
        ("まで2手で先手の時間切れにより後手の勝ち", "White wins (time)"),
        ("まで2手で後手の反則負け", "Black wins (illegal-move)"),
        ("まで2手で千日手", "draw (as-recorded)"),
        ("まで2手で詰", "White wins (mate)"),
        ("まで2手", "none"),
        ("3手目 投了\nまで2手で後手の勝ち", "White wins (resignation)"),
    ] {
        assert_eq!(ending(&read(format!("{TWO_MOVES}{line}\n"))), expected, "{line}");
    }
}

#[test]
fn a_foul_loses_the_game_and_goes_into_the_note() {
    let foul = format!("{TWO_MOVES}3手目 5六歩兵 （←5八）\n*二つ進んだ\n");
    for closing in ["4手目 反則勝ち", "4手目 反則負け", "まで3手で後手の反則勝ち"] {
        let record = read(format!("{foul}{closing}\n"));
        assert_eq!(moves(&record), "5i5h 8d8e");
        assert_eq!(ending(&record), "White wins (illegal-move)");
        assert!(record.note.unwrap().starts_with("move 3, 5h5f: "));
    }
    for other in ["", "4手目 投了\n", "4手目 8六歩兵 （←8五）\n5手目 反則勝ち\n"] {
        assert_refused(format!("{foul}{other}"), "line 3: move 3, 5h5f");
    }
}

#[test]
fn lishogis_promoted_pawn_and_handicaps_are_read() {
    let position = "k10+p/12/12/12/12/12/12/5+P6/12/12/12/11K b - 1";
    assert_eq!(
        read(diagram(position).replace("成歩", "杏")).start.to_string(),
        position
    );

    for (name, second_rank, last_ranks) in [
        ("3枚獅子", "/a1b1txxt1b1a/", "/A1B1T+O+OT1B1A/LFCSGKEGSCFL w - 1"),
        ("２枚獅子", "/a1b1txot1b1a/", "/A1B1T+OXT1B1A/LFCSGKEGSCFL w - 1"),
        ("2枚王", "/a1b1txot1b1a/", "/A1B1TOXT1B1A/LFCSGK+EGSCFL w - 1"),
    ] {
        let record = read(format!(
            "手合割：{name}\n下手：甲\n上手：乙\n{HEADING}1   8五歩兵 （←8四）\n"
        ));
        let start = record.start.to_string();
        assert!(start.contains(second_rank) && start.ends_with(last_ranks), "{start}");
    }
}

#[test]
fn we_write_no_word_that_lishogi_refuses() {
    let mut record = read(KIF);
    assert!(!record.to_kif().unwrap().contains("じっと"));

    for (by, summary) in [(Forfeit::IllegalMove, "反則勝ち"), (Forfeit::Absence, "不戦勝")] {
        let winner = Side::White;
        record.outcome = Some(Outcome::Forfeited { winner, by });
        let text = record.to_kif().unwrap();
        assert!(text.contains(&format!("）\nまで8手で後手の{summary}\n*")), "{text}");
    }
}

#[test]
fn a_cut_anywhere_within_a_move_names_its_line() {
    let last_line = KIF.find("7手目").unwrap();
    let line_end = KIF.find("\n8手目").unwrap();
    for length in last_line + 1..line_end {
        assert_refused(&KIF.as_bytes()[..length], "line 8: expected a move");
        assert_refused(&KIF.as_bytes()[..length], "cut short");
    }
}

#[test]
fn a_cut_within_a_character_is_noticed_in_a_comment_or_a_header() {
    for (text, line) in [(format!("{TWO_MOVES}*好手"), 3), ("先手：甲\n後手：乙".to_owned(), 2)] {
        assert_refused(
            &text.as_bytes()[..text.len() - 1],
            &format!("line {line}: the file ends within a character"),
        );
    }
}

#[test]
fn a_game_has_at_most_a_million_lines() {
    assert_refused(
        HEADING.to_owned() + &"*\n".repeat(1_000_000),
        "line 1000001: this game has over",
    );
}

#[test]
fn a_fault_is_reported_with_its_line_and_number() {
    let empty_row = format!("|{}|\n", "・".repeat(12));
    for (text, complaint) in [
        (
            format!("*note\n{}", KIF.replace("4十一銅将", "4七銅将")),
            "line 9: move 7, 3l4g",
        ),
        (
            KIF.replace("3手目 ▲7七歩兵 （←7八）\n", ""),
            "line 3: this is move 4, but move 3 is next",
        ),
        (KIF.replace("（←10九）", "（←13九）"), "line 5: expected a move"),
        (
            KIF.replace("（居食い） （←7七）", "（←8七）"),
            "line 7: the legs of move 6",
        ),
        (
            KIF[..KIF.find("6手目二歩目").unwrap()].into(),
            "line 6: move 6 has no second leg",
        ),
        (format!("{HEADING}1 歩兵 ( 0:01/00:00:01)\n"), "line 2: expected a move"),
        (
            format!("{TWO_MOVES}3 歩兵 ( 0:01/00:00:01)\n"),
            "line 3: expected a move",
        ),
        (
            format!("{TWO_MOVES}投了\n3手目 5七歩兵 （←5八）\n"),
            "line 4: this is move 3, but the game has been closed",
        ),
        (format!("手合割：三枚獅子\n{KIF}"), "needs a diagram"),
        (
            format!("| ・ ・v玉|一\n{KIF}"),
            "line 1: this row of the diagram has 3 squares",
        ),
        (empty_row.repeat(13), "line 13: the diagram has more than 12 rows"),
        (empty_row.repeat(11), "line 11: the diagram has 11 rows"),
    ] {
        assert_refused(text, complaint);
    }
    let error = try_read(KIF, &game("dai")).unwrap_err();
    assert!(error.to_string().contains("KIF is a format for Chu"));
}
