use super::*;

fn surveyed(text: &str, config: &ModelConfig) -> (Position, Extractor) {
    let position = Position::parse(&Game::load("chu").unwrap(), text).unwrap();
    let mut extractor = Extractor::new(position.game(), config);
    extractor.survey(&position, true);
    (position, extractor)
}

fn cell(position: &Position, square: &str) -> usize {
    position.game().parse_square(square).unwrap().index()
}

/// A Lion next to a defended Gold on 7e; a Rook attacking a loose Silver on 2d; a Pawn attacking a defended Queen on 11g.
const THREATENING: &str = "k11/12/12/5c4s1/5g6/1p3N6/1q10/1P10/1G10/10R1/12/11K b";

fn threat_on(square: &str, config: &ModelConfig) -> usize {
    let ((position, extractor), mut found) = (surveyed(THREATENING, config), None);
    extractor.pieces(&position, 1, |at, piece| {
        found = found.or((at == cell(&position, square)).then_some(piece))
    });
    found.unwrap().threat_row() % THREATS
}

#[test]
fn threats_tell_a_lions_reach_a_loose_piece_and_a_bad_trade_apart() {
    let expected = [
        Threat::InPassing,
        Threat::Hanging,
        Threat::ByMuchCheaper,
        Threat::Held,
        Threat::Loose,
    ];
    let found = ["7e", "2d", "11g", "11h", "2j"].map(|square| threat_on(square, &ModelConfig::default()));
    assert_eq!(found, expected.map(|threat| threat as usize));
    assert_eq!(
        threat_on(
            "7e",
            &ModelConfig {
                attacks: false,
                ..ModelConfig::default()
            }
        ),
        Threat::Loose as usize
    );
}

#[test]
fn the_summary_holds_each_sides_greatest_threats_and_can_be_turned_off() {
    let inputs = |summary| {
        let (position, extractor) = surveyed(
            THREATENING,
            &ModelConfig {
                summary,
                ..ModelConfig::default()
            },
        );
        extractor.pieces(&position, 1, |_, _| ())
    };
    let [.., best, second, _, _] = inputs(true);
    assert!(best > second && second > 0.0, "{:?}", inputs(true));
    assert_eq!(inputs(false).iter().sum::<f32>(), 1.0);
}

#[test]
fn a_move_is_told_what_it_would_attack_check_and_defend() {
    // A Queen on 9c, a loose Silver on 2f, and an own Gold on 5k that a Rook attacks.
    let (position, mut extractor) = surveyed("k11/12/3q8/12/12/10s1/12/7r4/12/R11/7G4/11K b", &ModelConfig::default());
    extractor.take_aim(&position);
    let rook = &position.game().kinds()[position.game().kind_index("R").unwrap()];
    let aim = |square| {
        let aim = extractor.aims.at(cell(&position, square), rook);
        (aim.attacks, aim.checks, aim.defends)
    };
    let expected = [
        (0, false, false),
        (1, false, false),
        (2, false, false),
        (3, false, false),
        (0, true, false),
        (0, false, true),
    ];
    assert_eq!(["10j", "2j", "9j", "9f", "12e", "10k"].map(aim), expected);
}

#[test]
fn an_enemy_emperor_threatens_every_undefended_piece() {
    let game = Game::load("tai").unwrap();
    let threat_to_gold = |own: &str, enemy: &str| {
        let text = format!("{enemy},24/{}12,G,12/25/{own},24 b", "25/".repeat(21));
        let (position, mut extractor) = (
            Position::parse(&game, &text).unwrap(),
            Extractor::new(&game, &ModelConfig::default()),
        );
        extractor.survey(&position, false);
        let mut found = None;
        extractor.pieces(&position, 1, |at, piece| {
            found = found.or((at == cell(&position, "13w")).then_some(piece))
        });
        found.unwrap().threat_row() % THREATS
    };
    let found = [("CP", "cp"), ("E", "cp"), ("CP", "e"), ("E", "e")].map(|(own, enemy)| threat_to_gold(own, enemy));
    assert_eq!(
        found,
        [Threat::Loose, Threat::Loose, Threat::Hanging, Threat::Outnumbered].map(|threat| threat as usize)
    );
}
