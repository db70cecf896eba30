//! Mating problems, which the rules of a game would end before they start.

use crate::support::*;

const KINGLESS: &str = "10k1/12/9G2/12/12/12/12/12/12/12/12/R11 b - 1";

#[test]
fn a_problem_without_the_attackers_king_replays_in_every_format() {
    let problem = read(format!("position sfen {KINGLESS} moves 12l12b 2a1a 3c2b"));
    assert!(problem.start.is_problem());
    assert_eq!(final_position(&problem), "11k/R9G1/12/12/12/12/12/12/12/12/12/12 w - 4");
    assert_eq!(problem.outcome, None);

    for text in [problem.to_json(), problem.to_kif(), problem.to_move_list()] {
        assert_eq!(read(text.unwrap()), problem);
    }
    assert_eq!(
        read(format!(r#"{{"sfen":"{KINGLESS}","usi":"12l12b 2a1a 3c2b"}}"#)),
        problem
    );
}

#[test]
fn taking_the_king_ends_it() {
    let solved = read(format!("{KINGLESS} moves 12l12b 2a1a 3c2b 1a2a 2b2a"));
    assert_eq!(ending(&solved), "Black wins (royals-lost)");
    assert_eq!(read(solved.to_json().unwrap()), solved);
    assert_refused(
        format!("{KINGLESS} moves 12l12b 2a1a 3c2b 1a2a 2b2a 12b12a"),
        "move 6, 12b12a: the game is over",
    );
}

#[test]
fn the_defender_may_be_bare_or_move_first() {
    let bare = KINGLESS.replace("R11", "R10K");
    assert!(read(format!("{bare} moves 12l12b")).start.is_problem());
    let defender_first = KINGLESS.replace(" b ", " w ");
    assert_eq!(moves(&read(format!("{defender_first} moves 2a1a 3c2b"))), "2a1a 3c2b");
}

#[test]
fn a_position_alone_is_a_problem_unless_it_is_the_end_of_a_game() {
    let problem = read(KINGLESS);
    assert!(problem.start.is_problem() && problem.outcome.is_none());
    assert_eq!(
        ending(&read(KINGLESS.replace("- 1", "- 81"))),
        "White wins (royals-lost)"
    );

    let lost = r#""ending":{"result":"w","reason":"royals-lost"}"#;
    let stored = format!(r#"{{"format":1,"game":"chu","start":"{KINGLESS}","moves":[],{lost}}}"#);
    assert_eq!(ending(&read(stored)), "White wins (royals-lost)");
}
