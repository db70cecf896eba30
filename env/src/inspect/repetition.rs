//! Repetitions that the rules have yet to judge.

use crate::{Ending, MoveList, Route, Timeline};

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
        let repeats = self.history.count() > 1 && !self.position.game.forbids_repetition();
        repeats.then(|| self.position.judge_cycle(self.history.cycle(), scratch))
    }

    #[inline]
    fn repetition_claim(&mut self, moves: &mut MoveList, scratch: &mut MoveList) -> Option<Ending> {
        let (rule, side) = (&self.position.game.0.definition.repetition, self.position.side);
        let needed = rule.count - 1;
        if self.history.most() < needed || rule.forbidden {
            return None;
        }
        self.position.generate(moves);
        moves.retain(|action| {
            let key = |route: Route| self.position.key_after_step(route.from(), route.to());
            self.position
                .game
                .route(action)
                .is_none_or(|route| self.history.count_of(key(route)) >= needed)
        });
        let ending = |&action| {
            self.push(action);
            let ending = (self.history.count() > needed).then(|| self.ending(scratch));
            self.pop();
            ending.flatten()
        };
        moves
            .iter()
            .filter_map(ending)
            .max_by(|a, b| a.reward(side).total_cmp(&b.reward(side)))
    }
}
