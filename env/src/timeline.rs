//! A position with its history, for searching.

use crate::history::History;
use crate::rules::play::Played;
use crate::{Action, Ending, MoveList, Position};

/// A position and the history that repetition needs, with moves that can be taken back.
///
/// It checks nothing and works out only what it is asked, which suits a search. To play a game, use
/// an [`Episode`](crate::Episode).
#[derive(Clone)]
pub struct Timeline {
    pub(crate) position: Position,
    pub(crate) history: History,
    played: Vec<Played>,
}

impl Timeline {
    /// Starts from a position that has no history.
    pub fn new(position: Position) -> Timeline {
        Timeline {
            history: History::new(position.key()),
            position,
            played: Vec::new(),
        }
    }

    /// Becomes a copy of `other`, reusing memory.
    pub fn copy_from(&mut self, other: &Timeline) {
        self.position.copy_from(&other.position);
        self.history.copy_from(&other.history);
        self.played.clone_from(&other.played);
    }

    pub(crate) fn restart(&mut self, position: &Position) {
        self.position.copy_from(position);
        self.forget_history();
    }

    pub(crate) fn forget_history(&mut self) {
        self.history.restart(self.position.key());
        self.played.clear();
    }

    /// The current position.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// How often the current position has occurred, from 1.
    #[inline]
    pub fn occurrences(&self) -> u32 {
        self.history.count()
    }

    #[inline(always)]
    fn record(&mut self, action: Action) -> Played {
        let played = self.position.make(action);
        let effects = &played.effects;
        let irreversible = action != Action::PASS && {
            let mover = self.position.kind_of(effects.mover());
            let disarmed = mover.armed && mover.twin == Some(effects.arrives().kind() as u16);
            effects.victims().len() > 0 || mover.irreversible || effects.arrives() != effects.mover() && !disarmed
        };
        self.history.push(self.position.key(), action, irreversible);
        played
    }

    /// Plays an action, which must be legal: any other corrupts the position, or panics.
    #[inline]
    pub fn push(&mut self, action: Action) {
        let played = self.record(action);
        self.played.push(played);
    }

    /// Takes back the last [`push`](Timeline::push), if there was one.
    #[inline]
    pub fn pop(&mut self) {
        if let Some(played) = self.played.pop() {
            self.position.unmake(&played);
            self.history.pop();
        }
    }

    /// Plays a legal action for good.
    #[inline]
    pub(crate) fn advance(&mut self, action: Action) {
        self.record(action);
        self.history.forget_unreachable();
    }

    /// Lists the legal actions, supposing that [`ending`](Timeline::ending) is `None`. If there are
    /// none, the game is over by [`no_moves_ending`](Timeline::no_moves_ending).
    #[inline]
    pub fn legal_actions(&mut self, moves: &mut MoveList) {
        self.position.generate(moves);
        if self.position.game.forbids_repetition() {
            moves.retain(|action| !self.repeats_too_often(action));
        }
    }

    fn repeats_too_often(&mut self, action: Action) -> bool {
        let played = self.position.make(action);
        let count = self.history.count_of(self.position.key()) + 1;
        self.position.unmake(&played);
        count >= self.position.game.0.definition.repetition.count
    }

    /// The ending, if it can be told without listing the moves. `scratch` is overwritten.
    #[inline]
    pub fn ending(&mut self, scratch: &mut MoveList) -> Option<Ending> {
        if let Some(ending) = self.position.material_ending() {
            return Some(ending);
        }
        let rule = &self.position.game.0.definition.repetition;
        if self.history.count() >= rule.count && self.history.quiet_plies() >= rule.quiet_plies {
            // A position that was played on from before has a move now.
            return Some(self.position.judge_cycle(self.history.cycle(), scratch));
        }
        let draw = self.position.lone_royals_ending()?;
        self.legal_actions(scratch);
        Some(if scratch.is_empty() {
            self.no_moves_ending()
        } else {
            draw
        })
    }

    /// The ending when the side to move has no legal action.
    pub fn no_moves_ending(&self) -> Ending {
        self.position.no_moves_ending()
    }

    /// A capture or burn that wins at once. `scratch` is overwritten.
    #[inline]
    pub fn winning_move(&mut self, scratch: &mut MoveList) -> Option<Action> {
        self.position.winning_move(scratch)
    }
}

impl std::fmt::Debug for Timeline {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Timeline({})", self.position)
    }
}
