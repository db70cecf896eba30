//! The code chosen for this CPU against the same code compiled for any CPU.

use super::attack_map::{AttackMap, fill_on_any_cpu};
use super::threats::{in_danger_on_any_cpu, royals_in_danger};
use crate::{Cell, Episode, Game, MoveList, Position, Side};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

/// The position built afresh with the plain code, a piece having come and gone on every tenth empty square.
fn rebuilt(position: &Position) -> Position {
    let mut plain = Position::empty(position.game());
    plain.side = position.side;
    plain.mark = position.mark;
    let cells = position.cells();
    let visited = (0..cells.len()).filter(|&square| cells[square].is_empty()).step_by(10);
    for square in visited.clone() {
        plain.toggle::<true>(position.side, square, Cell::own(0));
    }
    for square in (0..cells.len()).filter(|&square| !cells[square].is_empty()) {
        plain.toggle::<true>(position.side, square, cells[square]);
    }
    for square in visited {
        plain.toggle::<false>(position.side, square, Cell::own(0));
    }
    plain
}

fn assert_plain_code_agrees(episode: &Episode) {
    let position = episode.position();
    let plain = rebuilt(position);
    let mut moves = MoveList::new();
    moves.fill(plain.seat().tally.most_moves as usize, |out| plain.write_moves(out));
    moves.retain(|action| !plain.is_counter_strike(action));
    assert_eq!(&moves[..], episode.legal_actions());

    let mut map = AttackMap::default();
    let mut attackers = Vec::new();
    for side in Side::BOTH {
        map.map_all(position, side);
        fill_on_any_cpu::<true>(&plain, side, &mut attackers);
        assert_eq!(map.squares(), attackers);

        map.map_pieces(position, side);
        fill_on_any_cpu::<false>(&plain, side, &mut attackers);
        assert_eq!(map.squares(), attackers);

        assert_eq!(royals_in_danger(position, side), in_danger_on_any_cpu(&plain, side));
    }
}

#[test]
fn moves_attacks_and_threats_do_not_depend_on_the_instruction_set() {
    for name in Game::names() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut episode = Episode::with_max_plies(Game::load(name).unwrap().start(), 500);
        while let Some(&action) = episode.legal_actions().choose(&mut rng) {
            assert_plain_code_agrees(&episode);
            episode.play(action).unwrap();
        }
    }
}
