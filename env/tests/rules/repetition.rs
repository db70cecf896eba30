//! Each game's rule on repeated positions.

use crate::support::{Play, with};

const CHU_AND_DAI: [&str; 2] = ["chu", "dai"];
const DAI_DAI_AND_TAI: [&str; 4] = ["daidai", "daidai-standard", "tai", "tai-standard"];
const TENJIKU: [&str; 2] = ["tenjiku", "tenjiku-standard"];

const KINGS_WALK: &str = "12l11l 1a2a 11l12l 2a1a";
/// A Rook on 2h follows the King from file to file.
const CHECKS: &str = "2h1h 1a2a 1h2h 2a1a";
/// A Rook on 7h follows a Gold on 8c.
const CHASES: &str = "7h8h 8c7c 8h7h 7c8c";
/// A Rook on 3h checks, then goes back to file 3.
const CHECKS_BY_TURNS: &str = "3h1h 1a2a 1h3h 2a1a";
/// A Rook on 8h moves up and down its file.
const ROOK_WALKS: &str = "8h8g 1a2a 8g8h 2a1a";

/// Repeats a cycle until the game ends, and says after how many plies and how. Each side also has
/// a royal in a corner, and a Pawn so as not to be bare.
fn repeat(rules: &str, pieces: &str, opening: &str, cycle: &str) -> (u32, String) {
    let [black, white] = if rules.starts_with("tai") {
        ["CP", "cp"]
    } else {
        ["K", "k"]
    };
    let pieces = if rules == "chu" {
        pieces.replace("LN", "N").replace("ln", "n")
    } else {
        pieces.to_owned()
    };
    let mut episode = with(rules, &format!("{black} 12l, {white} 1a, P 10k, p 11b, {pieces}")).after(opening);
    for text in cycle.split(' ').cycle().take(40) {
        if episode.ending().is_none() {
            episode = episode.after(text);
        }
    }
    (episode.plies(), episode.outcome())
}

#[track_caller]
fn assert_ends(games: &[&str], pieces: &str, cycle: &str, plies: u32, outcome: &str) {
    for rules in games {
        assert_eq!(repeat(rules, pieces, "", cycle), (plies, outcome.to_owned()), "{rules}");
    }
}

#[test]
fn the_fourth_occurrence_draws() {
    for games in [&CHU_AND_DAI[..], &TENJIKU, &DAI_DAI_AND_TAI] {
        assert_ends(games, "G 6k", KINGS_WALK, 12, "draw repetition");
    }
}

#[test]
fn perpetual_check_loses() {
    for games in [&CHU_AND_DAI[..], &TENJIKU, &DAI_DAI_AND_TAI] {
        assert_ends(games, "R 2h", CHECKS, 12, "w perpetual-check");
        assert_ends(games, "r 12e", "12l11l 12e11e 11l12l 11e12e", 12, "b perpetual-check");
    }
}

#[test]
fn one_quiet_move_in_the_cycle_clears_the_attacker() {
    for games in [&CHU_AND_DAI[..], &TENJIKU, &DAI_DAI_AND_TAI] {
        assert_ends(games, "R 3h", CHECKS_BY_TURNS, 12, "draw repetition");
    }
}

#[test]
fn chasing_loses_except_in_dai_dai_and_tai() {
    for (pieces, cycle) in [("R 7h, g 8c", CHASES), ("R 3h, g 3c", CHECKS_BY_TURNS)] {
        assert_ends(&CHU_AND_DAI, pieces, cycle, 12, "w perpetual-chase");
        assert_ends(&TENJIKU, pieces, cycle, 12, "w perpetual-chase");
        assert_ends(&DAI_DAI_AND_TAI, pieces, cycle, 12, "draw repetition");
    }
}

#[test]
fn in_chu_any_attack_by_the_moved_piece_counts_but_in_tenjiku_only_a_new_one() {
    assert_ends(&CHU_AND_DAI, "R 8h, g 8c", ROOK_WALKS, 12, "w perpetual-chase");
    assert_ends(&TENJIKU, "R 8h, g 8c", ROOK_WALKS, 12, "draw repetition");
}

#[test]
fn an_attack_by_a_piece_that_stands_still_does_not_count() {
    assert_ends(&CHU_AND_DAI, "R 8h, g 8c", KINGS_WALK, 12, "draw repetition");
    assert_ends(&TENJIKU, "R 8h, g 8c", KINGS_WALK, 12, "draw repetition");
}

#[test]
fn in_chu_two_attackers_draw_even_if_one_checks() {
    assert_ends(
        &CHU_AND_DAI,
        "R 1h, r 4e, G 4j",
        "1h1g 4e4d 1g1h 4d4e",
        12,
        "draw repetition",
    );
}

#[test]
fn in_tenjiku_the_side_that_checks_loses_to_the_side_that_chases() {
    let pieces = "R 1h, r 4e, G 4j, G 5j";
    assert_ends(&TENJIKU, pieces, "1h1g 4e5e 1g1h 5e4e", 12, "w perpetual-check");
}

#[test]
fn in_tenjiku_a_threat_to_burn_is_a_check() {
    // From rank b the demon could stop next to the King, though it could not take it.
    assert_ends(&TENJIKU, "FD 8b", "8b9b 1a2a 9b8b 2a1a", 12, "w perpetual-check");
}

#[test]
fn an_attack_on_one_of_two_royals_is_a_check_only_in_chu_and_dai() {
    assert_ends(&["chu"], "R 2h, +e 6a", CHECKS, 12, "w perpetual-check");
    assert_ends(&["dai"], "R 2h, +de 6a", CHECKS, 12, "w perpetual-check");
    assert_ends(&TENJIKU, "R 2h, +de 6a", CHECKS, 12, "w perpetual-chase");
    assert_ends(&["tai", "tai-standard"], "R 2h, +de 6a", CHECKS, 12, "draw repetition");
}

#[test]
fn passing_takes_twelve_plies_in_chu_and_dai_and_six_elsewhere() {
    assert_ends(&CHU_AND_DAI, "LN 6j, ln 6c", "pass", 12, "draw repetition");
    assert_ends(&TENJIKU, "LN 6j, ln 6c", "pass", 6, "draw repetition");
    assert_ends(&DAI_DAI_AND_TAI, "LN 6j, ln 6c", "pass", 6, "draw repetition");
}

#[test]
fn the_twelve_plies_run_from_a_capture_a_promotion_or_a_move_of_a_pawn_or_lance() {
    let pieces = "LN 6j, ln 6c, L 9l, R 3h, g 4h, +P 8k";
    for rules in CHU_AND_DAI {
        let openings = [
            ("3h4h", 13),
            ("3h3c+", 13),
            ("10k10j", 13),
            ("9l9k", 13),
            ("3h3c", 12),
            ("8k8j", 12),
        ];
        for (opening, plies) in openings {
            assert_eq!(repeat(rules, pieces, opening, "pass").0, plies, "{rules}: {opening}");
        }
    }
}

#[test]
fn in_chu_a_pass_attacks_if_every_piece_that_can_pass_has_a_capture() {
    let cycle = "pass 1a2a pass 2a1a";
    assert_ends(&CHU_AND_DAI, "LN 6j, g 6h", cycle, 12, "w perpetual-chase");
    assert_ends(&CHU_AND_DAI, "LN 6j, g 6h, LN 3k", cycle, 12, "draw repetition");
}

#[test]
fn in_chu_a_pass_attacks_if_it_leaves_a_check() {
    assert_ends(&CHU_AND_DAI, "LN 6j, ln 6c, R 1h", "pass", 12, "w perpetual-check");
}

#[test]
fn the_lion_mark_is_part_of_the_position() {
    let marked = with("chu", "K 12l, k 1a, R 6h, n 6f, p 11b").after("6h6f");
    let unmarked = marked.after("1a2a 12l11l 2a1a 11l12l");
    assert_eq!(unmarked.timeline().occurrences(), 1);
    assert_eq!(unmarked.after("1a2a 12l11l 2a1a 11l12l").timeline().occurrences(), 2);
}
