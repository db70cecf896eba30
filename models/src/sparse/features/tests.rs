use super::extractor::Extractor;
use super::threat::Threat;
use crate::ModelConfig;
use crate::architecture::Architecture;
use fearless_simd::{Level, dispatch};
use funjin_env::{Game, Position};

/// A Lion next to a defended Gold on 7e; a Rook attacking a loose Silver on 2d; a Pawn attacking a defended Queen on 11g.
const THREATENING: &str = "k11/12/12/5c4s1/5g6/1p3N6/1q10/1P10/1G10/10R1/12/11K b";

fn position(game: &str, text: &str) -> Position {
    Position::parse(&Game::load(game).unwrap(), text).unwrap()
}

fn prepared(position: &Position, config: &ModelConfig) -> Extractor {
    let mut extractor = Extractor::new(&Architecture::new(position.game(), config));
    dispatch!(Level::new(), simd => extractor.update(simd, position));
    extractor
}

fn cell(position: &Position, square: &str) -> usize {
    position.game().parse_square(square).unwrap().index()
}

#[track_caller]
fn assert_threat(position: &Position, config: &ModelConfig, square: &str, expected: Threat) {
    let piece = prepared(position, config).pieces()[cell(position, square)];
    assert_eq!(piece.threat(), expected as usize, "{square}");
}

#[test]
fn threats_tell_a_lions_reach_a_loose_piece_and_a_bad_trade_apart() {
    let position = position("chu", THREATENING);
    let mut config = ModelConfig::default();
    assert_threat(&position, &config, "7e", Threat::InPassing);
    assert_threat(&position, &config, "2d", Threat::Hanging);
    assert_threat(&position, &config, "11g", Threat::ByMuchCheaper);
    assert_threat(&position, &config, "11h", Threat::Held);
    assert_threat(&position, &config, "2j", Threat::Loose);

    config.attacks = false;
    assert_threat(&position, &config, "7e", Threat::Loose);
}

#[test]
fn the_summary_holds_each_sides_greatest_threats_and_can_be_turned_off() {
    let position = position("chu", THREATENING);
    let globals = |config: &ModelConfig| prepared(&position, config).globals(&position, 1);
    let mut config = ModelConfig::default();
    let [best, second] = [7, 8].map(|input| globals(&config)[input]);
    assert!(best > second && second > 0.0, "{best} and {second}");

    config.summary = false;
    assert_eq!(globals(&config).iter().sum::<f32>(), 1.0);
}

#[test]
fn a_move_is_told_what_it_would_attack_check_and_defend() {
    // A Queen on 9c, a loose Silver on 2f, and an own Gold on 5k that a Rook attacks.
    let position = position("chu", "k11/12/3q8/12/12/10s1/12/7r4/12/R11/7G4/11K b");
    let mut extractor = prepared(&position, &ModelConfig::default());
    extractor.find_targets(&position);
    let rook = &position.game().kinds()[position.game().kind_index("R").unwrap()];
    for (square, attacks, checks, defends) in [
        ("10j", 0, false, false),
        ("2j", 1, false, false),
        ("9j", 2, false, false),
        ("9f", 3, false, false),
        ("12e", 0, true, false),
        ("10k", 0, false, true),
    ] {
        let aim = extractor.aims.at(cell(&position, square), rook);
        assert_eq!(aim.attacks, attacks, "{square}");
        assert_eq!(aim.checks, checks, "{square}");
        assert_eq!(aim.defends, defends, "{square}");
    }
}

#[test]
fn an_enemy_emperor_threatens_every_undefended_piece() {
    for (own, enemy, threat_to_gold) in [
        ("CP", "cp", Threat::Loose),
        ("E", "cp", Threat::Loose),
        ("CP", "e", Threat::Hanging),
        ("E", "e", Threat::Outnumbered),
    ] {
        let text = format!("{enemy},24/{}12,G,12/25/{own},24 b", "25/".repeat(21));
        assert_threat(&position("tai", &text), &ModelConfig::default(), "13w", threat_to_gold);
    }
}
