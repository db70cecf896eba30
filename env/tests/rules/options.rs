//! The named options of Chu and Dai. Each test shows the game with and without its option.

use crate::support::{Play, assert_mentions, game, with};
use funjin_env::{Episode, Game};

const BOTH: [&str; 2] = ["chu", "dai"];

/// The game with an option and without it. Each side has a King and a Pawn besides `pieces`.
fn on_and_off(name: &str, option: &str, pieces: &str) -> [Episode; 2] {
    [format!("{name} {option}"), name.into()].map(|rules| with(&rules, &format!("K 12l, k 1a, P 10k, p 2f, {pieces}")))
}

#[test]
fn a_piece_that_captures_and_declines_is_armed_while_it_stays_in_the_zone() {
    for name in BOTH {
        let [on, off] = on_and_off(name, "promotion=armed", "R 7h, p 7c").map(|game| game.after("7h7c 2f2g"));
        assert_eq!((on.piece("7c"), off.piece("7c")), ("R*".into(), "R".into()));
        assert!(on.allows("7c8c+") && !off.allows("7c8c+"));
        assert!(!on.allows("7c7h+"));
        assert_eq!(on.clone().after("7c8c").piece("8c"), "R*");
        assert_eq!(on.clone().after("7c8c+").piece("8c"), "+R");
        assert_eq!(on.clone().after("7c7h").piece("7h"), "R");
        assert_eq!(
            Episode::parse(on.game(), &on.position().to_string())
                .unwrap()
                .position(),
            on.position()
        );
    }
}

#[test]
fn declining_without_a_capture_arms_nothing() {
    for name in BOTH {
        let [on, _] = on_and_off(name, "promotion=armed", "R 7h");
        assert!(!on.after("7h7c 2f2g").allows("7c8c+"));
    }
}

#[test]
fn a_disarmed_piece_makes_another_position() {
    let on = with("chu promotion=armed", "K 12l, k 1a, p 2f, R* 7c");
    assert_eq!(on.after("7c7h 1a2a 7h7c 2a1a").timeline().occurrences(), 1);
}

#[test]
fn a_pawn_in_the_zone_waits_for_the_last_rank() {
    for name in BOTH {
        let [on, off] = on_and_off(name, "pawn-waits", "P 7c, p 7b, P 5b, L 9c, p 9b");
        assert!(!on.allows("7c7b+") && off.allows("7c7b+"));
        assert!(on.allows("5b5a+") && on.allows("9c9b+"));
        assert_mentions(&on.refusal("7c7b+"), "must wait for the last rank");
    }
}

#[test]
fn a_lance_can_lose_its_chance_on_the_last_rank() {
    for name in BOTH {
        let [on, off] = on_and_off(name, "lance-last-rank=off", "L 7c, P 5b, L 9h");
        assert!(!on.allows("7c7a+") && off.allows("7c7a+"));
        assert!(on.allows("5b5a+") && on.allows("9h9a+"));
    }
}

#[test]
fn lion_takes_lion_can_bar_the_counter_strike() {
    let pieces = "N 7g, n 7f, r 7a, +O 4h, r 4c, n 9f";
    let [on, off] = on_and_off("chu", "counter-strike=any", pieces).map(|game| game.after("7g7f"));
    assert_mentions(&on.position().to_string(), " w 7f! ");
    for retake in ["7a7f", "4c4h"] {
        assert!(!on.allows(retake) && off.allows(retake));
    }
    assert!(on.allows("9f7f"), "a Lion ignores the mark");
}

#[test]
fn tsukegui_and_a_promoting_kirin_can_still_be_answered() {
    let [tsukegui, _] = on_and_off("chu", "counter-strike=any", "N 7h, g 7g, n 7f, r 7a");
    assert!(tsukegui.after("7h7g7f").allows("7a7f"));
    let [kirin, _] = on_and_off("chu", "counter-strike=any", "O 7f, n 7d, r 7a");
    assert!(kirin.after("7f7d+").allows("7a7d"));
}

#[test]
fn a_winner_can_need_a_gold_beside_its_king() {
    for name in BOTH {
        let rules = format!("{name} gold-and-king");
        let take_king = |rules: &str, piece: &str| {
            with(rules, &format!("K 12l, P 10k, k 1a, p 2f, {piece} 1b"))
                .after("1b1a")
                .outcome()
        };
        for weak in ["P", if name == "chu" { "I" } else { "GB" }, "C", "S", "L"] {
            assert_eq!(take_king(&rules, weak), "draw too-weak-to-win");
            assert_eq!(take_king(name, weak), "b royals-lost");
        }
        for strong in ["G", "+P", "K"] {
            assert_eq!(take_king(&rules, strong), "b royals-lost");
        }
        assert_eq!(with(&rules, "K 12l, S 6h, k 1a").outcome(), "draw too-weak-to-win");
        assert_eq!(with(&rules, "K 12l, G 6h, k 1a").outcome(), "b bare-king");
    }
}

#[test]
fn a_fourth_occurrence_can_be_forbidden() {
    let eleven_plies = "12l11l 1a2a 11l12l 2a1a ".repeat(2) + "12l11l 1a2a 11l12l";
    for name in BOTH {
        let [on, off] = on_and_off(name, "repetition=forbidden", "G 6k").map(|game| game.after(&eleven_plies));
        assert_mentions(
            &on.refusal("2a1a"),
            "repetition is forbidden, and the position would occur 4 times",
        );
        assert_eq!(on.after("2a3a").outcome(), "on");
        assert_eq!(off.after("2a1a").outcome(), "draw repetition");
    }
}

#[test]
fn a_side_that_can_only_repeat_has_no_move() {
    // Each King has two squares in all.
    let file = "files = 2\nranks = 3\nsetup = [\"K .\"]\nrepetition = { forbidden = true, count = 2 }\n\
                pieces.K = { moves = \"sW\", royal = true }";
    let episode = Episode::new(Game::from_definition(file).unwrap().start());
    assert_eq!(episode.after("2c1c 1a2a 1c2c").outcome(), "b no-moves");
}

#[test]
fn the_count_of_a_forbidden_repetition_is_a_parameter() {
    for name in BOTH {
        let [on, _] = on_and_off(name, "repetition=forbidden repetition-count=2", "G 6k");
        assert_mentions(&on.after("12l11l 1a2a 11l12l").refusal("2a1a"), "would occur 2 times");
    }
}

#[test]
fn a_bare_king_can_play_on() {
    for name in BOTH {
        assert_eq!(with(name, "K 12l, G 6h, k 1a").outcome(), "b bare-king");
        assert_eq!(
            with(&format!("{name} bare-king=off"), "K 12l, G 6h, k 1a").outcome(),
            "on"
        );
        assert_eq!(
            with(&format!("{name} bare-king=off"), "K 12l, k 1a").outcome(),
            "draw lone-royals"
        );
    }
}

#[test]
fn options_are_kept_in_the_definition_whatever_their_order() {
    let one = game("chu pawn-waits repetition-count=3 bare-king=off");
    assert_eq!(
        one.rules_in_force(),
        ["bare-king=off", "pawn-waits", "repetition-count=3"]
    );
    assert_eq!(
        one,
        game("chu repetition-count=9 bare-king=off")
            .with_rules(&["repetition-count=3", "pawn-waits"])
            .unwrap()
    );
    assert_eq!(one, Game::from_definition(&one.definition()).unwrap());
}

#[test]
fn a_wrong_option_is_refused_with_advice() {
    for (name, option, advice) in [
        ("chu", "pawn-wait", "did you mean `pawn-waits`?"),
        ("dai", "counter-strike=any", "dai has no rule `counter-strike=any`"),
        ("tai", "pawn-waits", "it has no named options"),
        ("chu", "repetition-count", "takes a whole number"),
        ("chu", "repetition-count=-1", "takes a whole number"),
        ("chu", "repetition-count=1", "must be 2 to 100, not 1"),
    ] {
        assert_mentions(&Game::load_with_rules(name, &[option]).unwrap_err().to_string(), advice);
    }
}
