//! What networks are told about a piece's surroundings.

use funjin_env::inspect::{AttackMap, AttackTracker, InspectPosition};
use funjin_env::{Game, Position, Side};

/// A Lion on 7f, with a Gold next to it and a Silver two squares away; a Rook on 7j.
fn position() -> Position {
    Position::parse(
        &Game::load("chu").unwrap(),
        "k11/12/12/5s6/5g6/5N6/12/12/12/5R2P3/12/11K b",
    )
    .unwrap()
}

fn cell(position: &Position, square: &str) -> usize {
    position.game().parse_square(square).unwrap().index()
}

#[test]
fn a_lion_takes_in_passing_only_next_to_itself() {
    let position = position();
    let mut map = AttackMap::default();
    map.map_all(&position, Side::Black);
    let found = ["7e", "8f", "7d", "7i"].map(|square| map.squares()[cell(&position, square)]);
    assert_eq!(
        found.map(|attackers| (attackers.any(), attackers.in_passing())),
        [(true, true), (true, true), (true, false), (true, false)]
    );
    assert!(!found[0].several());
}

#[test]
fn a_piece_sees_up_to_the_nearest_piece_or_the_edge() {
    let position = position();
    let rook = cell(&position, "7j");
    assert_eq!(position.horizon(Side::Black, rook), [4, 6, 3, 2, 2, 2, 5, 5]);
    let mut tracker = AttackTracker::new(position.game());
    tracker.update(&position);
    assert_eq!(tracker.slide_counts()[rook], 3 + 2 + 2 + 5);
}
