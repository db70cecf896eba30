//! The code chosen for this CPU against the same code compiled for any CPU.

use super::attack_map::fill_on_any_cpu;
use super::threats::in_danger_on_any_cpu;
use crate::inspect::{AttackMap, InspectPosition};
use crate::{Cell, Episode, Game, MoveList, Position, Side};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

/// The position built afresh with the plain code, a piece having come and gone on every tenth empty square.
fn rebuilt(position: &Position) -> Position {
    let mut plain = Position::empty(position.game());
    (plain.side, plain.mark) = (position.side, position.mark);
    let (empty, occupied): (Vec<_>, Vec<_>) = position
        .cells()
        .iter()
        .enumerate()
        .partition(|(_, cell)| cell.is_empty());
    empty
        .iter()
        .step_by(10)
        .for_each(|&(square, _)| plain.toggle::<true>(position.side, square, Cell::own(0)));
    occupied
        .iter()
        .for_each(|&(square, &cell)| plain.toggle::<true>(position.side, square, cell));
    empty
        .iter()
        .step_by(10)
        .for_each(|&(square, _)| plain.toggle::<false>(position.side, square, Cell::own(0)));
    plain
}

#[test]
fn moves_attacks_and_threats_do_not_depend_on_the_instruction_set() {
    for game in Game::names().map(|name| Game::load(name).unwrap()) {
        let (mut rng, mut episode) = (
            Xoshiro256PlusPlus::seed_from_u64(1),
            Episode::with_max_plies(game.start(), 500),
        );
        while let Some(&action) = episode.legal_actions().choose(&mut rng) {
            let (position, plain, mut moves) = (episode.position(), rebuilt(episode.position()), MoveList::new());
            moves.fill(plain.seat().tally.most_moves as usize, |out| plain.write_moves(out));
            moves.retain(|action| !plain.is_counter_strike(action));
            assert_eq!(&moves[..], episode.legal_actions());
            for side in Side::BOTH {
                let (mut map, mut attackers) = (AttackMap::default(), Vec::new());
                map.map_all(position, side);
                fill_on_any_cpu::<true>(&plain, side, &mut attackers);
                assert_eq!(map.squares(), attackers);
                map.map_pieces(position, side);
                fill_on_any_cpu::<false>(&plain, side, &mut attackers);
                assert_eq!(map.squares(), attackers);
                assert_eq!(position.royals_in_danger(side), in_danger_on_any_cpu(&plain, side));
            }
            episode.play(action).unwrap();
        }
    }
}
