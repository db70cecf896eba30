//! What must hold in any one position.

use crate::simple::{Board, Man, Move, Record, Square};
use funjin_env::inspect::{AttackMap, InspectKind, InspectPosition};
use funjin_env::ndarray::s;
use funjin_env::{Action, Episode, MoveList, Position, Side};
use std::collections::BTreeSet;

/// Checks the position, the ending and the legal moves, and returns those.
pub fn same_state(episode: &Episode, record: &Record) -> Vec<Move> {
    let position = episode.position();
    let (moves, ending) = record.state();
    assert_eq!(position.to_string(), record.board.text());
    assert_eq!(episode.ending(), ending, "{position}");
    assert_eq!(
        episode.timeline().occurrences() as usize,
        record.occurrences(),
        "{position}"
    );
    let fast: BTreeSet<String> = episode
        .legal_actions()
        .iter()
        .map(|&action| position.move_text(action))
        .collect();
    let simple: BTreeSet<String> = moves
        .iter()
        .map(|chosen| record.board.rules.move_text(chosen))
        .collect();
    let extra = Vec::from_iter(fast.difference(&simple));
    let missing = Vec::from_iter(simple.difference(&fast));
    assert!(
        extra.is_empty() && missing.is_empty(),
        "extra {extra:?}, missing {missing:?} in {position}"
    );
    assert_eq!(
        episode.legal_actions().len(),
        fast.len(),
        "two actions have one text in {position}"
    );
    moves
}

pub fn everything(episode: &Episode, board: &Board, moves: &[Move]) {
    moves_have_the_same_effects(episode, board, moves);
    text_and_planes_give_the_position_back(episode);
    both_seats_see_the_same(episode, board);
    for side in Side::BOTH {
        attack_maps_are_right(episode.position(), board, side);
    }
}

fn moves_have_the_same_effects(episode: &Episode, board: &Board, moves: &[Move]) {
    let position = episode.position();
    let mover = board.side;
    let mut timeline = episode.timeline().clone();
    let mut scratch = MoveList::new();
    let enemies = |board: &Board| board.cells.iter().flatten().filter(|man| man.side != mover).count();
    let mut winners = Vec::new();
    let mut takes_last_royal = false;

    for chosen in moves {
        let text = board.rules.move_text(chosen);
        let next = board.after(chosen);
        let action = episode.parse_move(&text).unwrap();
        assert_eq!(position.move_text(action), text);
        let removes = enemies(&next) < enemies(board);
        assert_eq!(position.removes_enemy(action), removes, "{text} in {position}");
        timeline.push(action);
        assert!(
            shows(timeline.position(), &next),
            "{text} in {position} leads to {}",
            next.text()
        );
        if removes {
            assert_eq!(timeline.position().to_string(), next.text(), "{text} in {position}");
            let has_royal = |board: &Board| board.royals(mover.opponent()).next().is_some();
            let is_last = has_royal(board) && !has_royal(&next);
            assert!(
                !is_last || position.royals_in_danger(mover.opponent()),
                "{text} in {position}"
            );
            if next.material_ending().and_then(|ending| ending.winner()) == Some(mover) {
                winners.push(action);
                takes_last_royal |= is_last;
            }
        }
        timeline.pop();
        assert!(
            timeline.position() == position && timeline.position().key() == position.key(),
            "{text} in {position}"
        );
    }
    assert_eq!(timeline.position().to_string(), position.to_string());
    assert_eq!(timeline.occurrences(), episode.timeline().occurrences());
    assert_eq!(
        Side::BOTH.map(|side| timeline.position().material(side)),
        Side::BOTH.map(|s| position.material(s))
    );
    if !moves.is_empty() {
        assert_eq!(timeline.ending(&mut scratch), None);
        timeline.legal_actions(&mut scratch);
        assert_eq!(&scratch[..], episode.legal_actions());
        match timeline.winning_move(&mut scratch) {
            Some(action) => assert!(
                winners.contains(&action),
                "{} in {position}",
                position.move_text(action)
            ),
            None => assert!(!takes_last_royal, "a win is missed in {position}"),
        }
    }
}

/// Whether both have the same pieces and side to move. This is far quicker than comparing text.
fn shows(position: &Position, board: &Board) -> bool {
    let man = |number| {
        position.piece_at(funjin_env::Square(number)).map(|p| Man {
            side: p.side,
            kind: p.kind,
        })
    };
    position.side_to_move() == board.side
        && position.lion_mark().is_some() == board.mark.is_some()
        && board.cells.iter().zip(0..).all(|(&cell, number)| cell == man(number))
}

fn text_and_planes_give_the_position_back(episode: &Episode) {
    let game = episode.game();
    let position = episode.position();
    let read = Position::parse(game, &position.to_string()).unwrap();
    assert_eq!(
        (&read, read.key(), read.ply()),
        (position, position.key(), position.ply())
    );
    assert_eq!(
        Side::BOTH.map(|side| read.material(side)),
        Side::BOTH.map(|side| position.material(side))
    );
    assert_eq!(&Position::from_planes(game, episode.planes().view()).unwrap(), position);
}

fn both_seats_see_the_same(episode: &Episode, board: &Board) {
    let game = episode.game();
    let [one, other] = [board, &board.turned()].map(|board| Episode::parse(game, &board.text()).unwrap());
    let mask = |episode: &Episode| episode.legal_actions().iter().copied().collect::<BTreeSet<Action>>();
    assert_eq!(mask(&one), mask(&other), "{one:?}");
    let colour = game
        .planes()
        .iter()
        .position(|plane| plane.name == "white-to-move")
        .unwrap();
    let mut planes = one.planes();
    planes.slice_mut(s![colour, .., ..]).mapv_inplace(|cell| 1 - cell);
    assert!(planes == other.planes(), "{one:?}");
}

/// The tiers of `side`'s pieces that could take an enemy on `target`, found by putting one there.
fn attackers(position: &Position, board: &Board, side: Side, target: Square) -> Vec<u8> {
    let commoner = board
        .rules
        .kinds
        .iter()
        .position(|kind| !kind.royal && kind.rank == 0)
        .unwrap();
    let baited = |square: Square| {
        let mut baited = board.clone();
        let kind = board.at(square).map_or(commoner, |man| man.kind);
        baited.set(
            square,
            Some(Man {
                side: side.opponent(),
                kind,
            }),
        );
        baited
    };
    let on_target = baited(target);
    let mut tiers = Vec::new();
    for (from, man) in board.men(side).filter(|&(from, _)| from != target) {
        let kind = board.kind(man);
        if kind.burns {
            let mut stops = board
                .around(target)
                .into_iter()
                .chain([target])
                .filter(|&at| !board.holds(at, side));
            if stops.any(|stop| baited(stop).strikes(from, stop)) {
                tiers.push(0);
            }
        } else if on_target.strikes(from, target) {
            tiers.push(position.game().kinds()[man.kind].tier());
        }
        if kind.emperor && board.royals(side.opponent()).any(|at| at == target) && board.emperor_may_take(from, target)
        {
            tiers.push(0);
        }
    }
    tiers
}

fn attack_maps_are_right(position: &Position, board: &Board, side: Side) {
    let mut all = AttackMap::default();
    let mut pieces = AttackMap::default();
    all.map_all(position, side);
    pieces.map_pieces(position, side);
    let squares: Vec<(usize, Square)> = board.squares().enumerate().collect();
    for is_occupied in [true, false] {
        let alike: Vec<_> = squares
            .iter()
            .filter(|(_, at)| board.at(*at).is_some() == is_occupied)
            .collect();
        let stride = alike.len() / 6 + 1;
        for &&(number, target) in alike.iter().skip(position.key() as usize % stride).step_by(stride) {
            let cell = if side == Side::Black {
                number
            } else {
                squares.len() - 1 - number
            };
            let tiers = attackers(position, board, side, target);
            let found = all.squares()[cell];
            assert_eq!(
                (found.any(), found.several(), found.cheapest()),
                (!tiers.is_empty(), tiers.len() > 1, tiers.into_iter().min().unwrap_or(8)),
                "{side} on {target:?} in {position}"
            );
            assert!(
                !is_occupied || pieces.squares()[cell] == found,
                "{side} on {target:?} in {position}"
            );
        }
    }
}
