//! What the rules say of a new leaf, two plies ahead. These games have no check rule, so without this a search
//! would spend most of its few simulations finding out that a royal can be taken.

use crate::proof::Proof;
use crate::value::Value;
use funjin_env::inspect::{Checks, InspectPosition, InspectTimeline};
use funjin_env::{Action, MoveList, Timeline};

#[derive(Default)]
pub(crate) struct Lookahead {
    moves: MoveList,
    scratch: MoveList,
}

impl Lookahead {
    /// The result, if the game is over, is won at once, or is lost whatever the move.
    #[inline]
    pub fn prove(&mut self, timeline: &mut Timeline) -> Option<Proof> {
        let mover = timeline.position().side_to_move();
        if let Some(ending) = timeline.ending(&mut self.scratch) {
            return Some(Proof::of_ending(ending, mover));
        }
        if self.winning_move(timeline).is_some() {
            return Some(Proof::Win(1));
        }
        if timeline.position().royals_in_danger(mover) && self.is_mated(timeline) {
            return Some(Proof::Loss(2));
        }
        None
    }

    pub fn winning_move(&mut self, timeline: &mut Timeline) -> Option<Action> {
        timeline.winning_move(&mut self.scratch)
    }

    /// What repeating on would bring the side to move, if the position has occurred before.
    #[inline]
    pub fn repetition_value(&mut self, timeline: &mut Timeline) -> Option<Value> {
        let ending = timeline.repetition_ending(&mut self.scratch)?;
        Value::of_ending(ending, timeline.position().side_to_move())
    }

    /// What the side to move can make sure of by ending the game with a repetition.
    #[inline]
    pub fn claim_value(&mut self, timeline: &mut Timeline) -> Option<Value> {
        let ending = timeline.repetition_claim(&mut self.moves, &mut self.scratch)?;
        Value::of_ending(ending, timeline.position().side_to_move())
    }

    fn is_mated(&mut self, timeline: &mut Timeline) -> bool {
        timeline.legal_actions(&mut self.moves);
        if self.moves.is_empty() {
            return false;
        }
        Checks::sift_evasions(timeline, &mut self.moves);
        // The royal's own moves are the likeliest way out, and the quick test settles most.
        let royal = timeline
            .position()
            .royal_cells(timeline.position().side_to_move())
            .next();
        for wants_royal_moves in [true, false] {
            for &action in self.moves.iter() {
                let from = timeline.position().game().route(action).map(|route| route.from());
                if (from == royal) == wants_royal_moves && surely_escapes(timeline, action) {
                    return false;
                }
            }
        }
        !self
            .moves
            .iter()
            .any(|&action| escapes(timeline, action, &mut self.scratch))
    }
}

/// The result for a side that has no legal move.
pub(crate) fn no_moves_proof(timeline: &Timeline) -> Proof {
    Proof::of_ending(timeline.no_moves_ending(), timeline.position().side_to_move())
}

fn surely_escapes(timeline: &mut Timeline, action: Action) -> bool {
    let mover = timeline.position().side_to_move();
    timeline.push(action);
    let is_safe = !timeline.position().royals_in_danger(mover);
    timeline.pop();
    is_safe
}

fn escapes(timeline: &mut Timeline, action: Action, scratch: &mut MoveList) -> bool {
    let opponent = timeline.position().side_to_move().opponent();
    timeline.push(action);
    let is_safe = match timeline.ending(scratch) {
        Some(ending) => ending.winner() != Some(opponent),
        None => timeline.winning_move(scratch).is_none(),
    };
    timeline.pop();
    is_safe
}
