//! Results that are proven, not estimated.

use crate::Value;
use funjin_env::inspect::{InspectPosition, InspectTimeline};
use funjin_env::{Action, Ending, MoveList, Side, Timeline};

/// A result that the side to move can force, or cannot avoid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Proof {
    /// It wins within this many plies.
    Win(u16),
    /// Best play is a draw.
    Draw,
    /// It loses within this many plies.
    Loss(u16),
}

impl Proof {
    fn of_ending(ending: Ending, mover: Side) -> Proof {
        ending.winner().map_or(Proof::Draw, |winner| {
            if winner == mover { Proof::Win(0) } else { Proof::Loss(0) }
        })
    }

    pub(crate) fn value(self) -> Value {
        match self {
            Proof::Win(_) => Value::WIN,
            Proof::Draw => Value::DRAW,
            Proof::Loss(_) => Value::LOSS,
        }
    }

    /// The same result a ply earlier, for the side that moved.
    pub(crate) fn before(self) -> Proof {
        match self {
            Proof::Win(plies) => Proof::Loss(plies.saturating_add(1)),
            Proof::Draw => Proof::Draw,
            Proof::Loss(plies) => Proof::Win(plies.saturating_add(1)),
        }
    }

    /// Orders results: a quick win is best, and a slow loss beats a quick one.
    pub(crate) fn merit(self) -> i32 {
        match self {
            Proof::Win(plies) => (1 << 17) - i32::from(plies),
            Proof::Draw => 0,
            Proof::Loss(plies) => i32::from(plies) - (1 << 17),
        }
    }
}

/// Looks two plies ahead of a new leaf. These games have no check rule, so without this a search
/// would spend most of its few simulations finding out that a royal can be taken.
#[derive(Default)]
pub(crate) struct Solver {
    moves: MoveList,
    scratch: MoveList,
}

impl Solver {
    #[inline]
    pub fn prove(&mut self, timeline: &mut Timeline) -> Option<Proof> {
        let mover = timeline.position().side_to_move();
        if let Some(ending) = timeline.ending(&mut self.scratch) {
            return Some(Proof::of_ending(ending, mover));
        }
        if self.winning_move(timeline).is_some() {
            return Some(Proof::Win(1));
        }
        (timeline.position().royals_in_danger(mover) && self.is_mated(timeline)).then_some(Proof::Loss(2))
    }

    pub fn winning_move(&mut self, timeline: &mut Timeline) -> Option<Action> {
        timeline.winning_move(&mut self.scratch)
    }

    /// What repeating on would bring the side to move, if the position has occurred before.
    #[inline]
    pub fn repetition_value(&mut self, timeline: &mut Timeline) -> Option<Value> {
        Value::of_ending(
            timeline.repetition_ending(&mut self.scratch)?,
            timeline.position().side_to_move(),
        )
    }

    /// What the side to move can make sure of by ending the game with a repetition.
    #[inline]
    pub fn claim_value(&mut self, timeline: &mut Timeline) -> Option<Value> {
        let ending = timeline.repetition_claim(&mut self.moves, &mut self.scratch)?;
        Value::of_ending(ending, timeline.position().side_to_move())
    }

    pub fn no_moves(timeline: &Timeline) -> Proof {
        Proof::of_ending(timeline.no_moves_ending(), timeline.position().side_to_move())
    }

    fn is_mated(&mut self, timeline: &mut Timeline) -> bool {
        let mover = timeline.position().side_to_move();
        timeline.legal_actions(&mut self.moves);
        let royal = timeline.position().royal_cells(mover).next();
        // The royal's own moves are the likeliest way out, and the quick test settles most.
        let mut escapes = |royal_moves: Option<bool>, exact: bool| {
            self.moves.iter().any(|&action| {
                let from = timeline.position().game().route(action).map(|route| route.from());
                if royal_moves.is_some_and(|wanted| wanted != (from == royal)) {
                    return false;
                }
                timeline.push(action);
                let escaped = match exact {
                    false => !timeline.position().royals_in_danger(mover),
                    true => match timeline.ending(&mut self.scratch) {
                        Some(ending) => ending.winner() != Some(mover.opponent()),
                        None => timeline.winning_move(&mut self.scratch).is_none(),
                    },
                };
                timeline.pop();
                escaped
            })
        };
        !(self.moves.is_empty() || escapes(Some(true), false) || escapes(Some(false), false) || escapes(None, true))
    }
}
