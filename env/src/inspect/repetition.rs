//! Repetitions that the rules have yet to judge.

use crate::{Ending, MoveList, Timeline};

/// Where repeating would lead.
pub trait InspectTimeline {
    /// If the position has occurred before, how the game would end were the same moves repeated
    /// until the rules step in. `scratch` is overwritten.
    fn repetition_ending(&mut self, scratch: &mut MoveList) -> Option<Ending>;

    /// The best ending, for the side to move, that it can bring about at once by repeating a position.
    /// Both lists are overwritten.
    fn repetition_claim(&mut self, moves: &mut MoveList, scratch: &mut MoveList) -> Option<Ending>;
}

impl InspectTimeline for Timeline {
    #[inline]
    fn repetition_ending(&mut self, scratch: &mut MoveList) -> Option<Ending> {
        if self.history.count() == 1 || self.position.game.forbids_repetition() {
            return None;
        }
        Some(self.position.judge_cycle(self.history.cycle(), scratch))
    }

    #[inline]
    fn repetition_claim(&mut self, moves: &mut MoveList, scratch: &mut MoveList) -> Option<Ending> {
        let rule = &self.position.game.tables.definition.repetition;
        let needed = rule.count - 1;
        if self.history.most() < needed || rule.forbidden {
            return None;
        }
        self.position.generate(moves);
        moves.retain(|action| {
            let Some(route) = self.position.game.route(action) else {
                return true;
            };
            let key = self.position.key_after_step(route.from(), route.to());
            self.history.count_of(key) >= needed
        });

        let side = self.position.side;
        let mut best: Option<Ending> = None;
        for &action in moves.iter() {
            self.push(action);
            if self.history.count() > needed
                && let Some(ending) = self.ending(scratch)
                && best.is_none_or(|best| ending.reward(side) >= best.reward(side))
            {
                best = Some(ending);
            }
            self.pop();
        }
        best
    }
}
