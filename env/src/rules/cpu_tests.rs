//! What is updated from one position to the next against what is worked out afresh, on every instruction set.

use super::attack_map::AttackMap;
use super::attack_tracker::AttackTracker;
use super::threats::{in_danger_on_any_cpu, royals_in_danger};
use super::update::EarlierMoves;
use crate::lanes::ACTION_LANES;
use crate::{Action, Episode, Game, MoveList, Position, Side, Timeline};
use fearless_simd::Level;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Those that this CPU has.
fn levels() -> Vec<Level> {
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// The built-in games; one with leaps along slides and a board smaller than a vector; and one with riders.
fn games() -> Vec<Game> {
    let small = "files = 4\nranks = 7\nsetup = ['A B . .', 'A K B A']\npieces.K = { moves = 'K', royal = true }\n\
                 pieces.A.moves = 'RD'\npieces.B = { moves = 'B', lion = 'K' }";
    let riders = include_str!("../../../tests/fixtures/0.2/game.toml");
    let mut games: Vec<Game> = Game::names().map(|name| Game::load(name).unwrap()).collect();
    games.extend([small, riders].map(|text| Game::from_definition(text).unwrap()));
    games
}

/// The positions of random games, in which a capture is preferred now and then.
fn positions(game: &Game) -> Vec<Position> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut episode = Episode::new(game.start());
    let next = || {
        let tries = episode.legal_actions().sample(&mut rng, 4).copied();
        let action = tries.max_by_key(|&action| episode.position().removes_enemy(action));
        episode.play(action.unwrap()).unwrap();
        if episode.ending().is_some() {
            episode.restart(&game.start());
        }
        episode.position().clone()
    };
    std::iter::repeat_with(next).take(600).collect()
}

fn moves(position: &Position) -> MoveList {
    let mut moves = MoveList::new();
    position.generate(&mut moves);
    moves
}

#[test]
fn an_updated_list_is_the_list_made_afresh() {
    let mut updated = MoveList::new();
    for game in games() {
        for window in positions(&game).windows(5) {
            let [earliest, .., before, position] = window else {
                unreachable!()
            };
            for (earlier, level) in [earliest, &window[2], before]
                .into_iter()
                .zip(levels().into_iter().cycle())
            {
                let list = moves(earlier);
                let Some(sliders) = list.slider_count() else { continue };
                let actions = &[&list[..], &[Action::PASS; ACTION_LANES]].concat();
                let cells = earlier.cells();
                for level in [level, Level::new()] {
                    position.generate_on(
                        level,
                        Some(&EarlierMoves {
                            cells,
                            actions,
                            sliders,
                        }),
                        &mut updated,
                    );
                    assert_eq!(updated[..], moves(position)[..], "from {earlier} to {position}");
                }
            }
        }
    }
}

#[track_caller]
fn assert_tracked(tracker: &AttackTracker, position: &Position) {
    let mut map = AttackMap::default();
    for side in Side::BOTH {
        map.map_all(position, side);
        let mut expected = map.squares().to_vec();
        if side == Side::White {
            expected.reverse();
        }
        assert_eq!(
            tracker.attackers(side)[..expected.len()],
            expected,
            "{side} in {position}"
        );
    }
    for (square, piece) in position.pieces() {
        let view = position.view(piece.side, position.seat_square(piece.side, square));
        let slides = view.slides(position.game().kinds()[piece.kind].movement.ranges);
        assert_eq!(tracker.slide_counts()[square.index()], slides.iter().sum::<u8>());
    }
}

#[test]
fn tracked_attacks_are_those_mapped_afresh_whatever_came_before() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for game in games() {
        let positions = positions(&game);
        for level in levels() {
            let mut tracker = AttackTracker::new(&game);
            for index in 0..positions.len() {
                let back = *[0, 0, 1, 3, 200].choose(&mut rng).unwrap();
                let position = &positions[index.saturating_sub(back)];
                if rng.random_bool(0.02) {
                    tracker.clear();
                }
                tracker.update_on(level, position);
                assert_tracked(&tracker, position);
            }
        }
    }
}

#[test]
fn unpacking_and_the_plain_code_give_the_same_position() {
    for game in games() {
        let mut timeline = Timeline::new(game.start());
        for position in positions(&game) {
            timeline.unpack(&position.pack()).unwrap();
            let unpacked = &mut timeline.position;
            assert_eq!(moves(unpacked)[..], moves(&position)[..]);
            for side in Side::BOTH {
                assert_eq!(royals_in_danger(&position, side), in_danger_on_any_cpu(unpacked, side));
            }

            let mut played = position.clone();
            let action = moves(&position)[0];
            played.make(action);
            unpacked.make_on_any_cpu(action);
            assert_eq!(moves(unpacked)[..], moves(&played)[..]);
        }
    }
}
