//! A position with its history, for searching.

use crate::history::{History, Reversibility};
use crate::rules::play::Undo;
use crate::rules::update::EarlierMoves;
use crate::{Action, Ending, MoveList, Position};
use fearless_simd::Level;

/// A position and the history that repetition needs, with moves that can be taken back.
///
/// It checks nothing and works out only what it is asked, which suits a search. To play a game, use
/// an [`Episode`](crate::Episode).
///
/// ```
/// use funjin_env::{Game, MoveList, Side, Timeline};
///
/// let chu = Game::load("chu")?;
/// let mut timeline = Timeline::new(chu.start());
/// let mut moves = MoveList::new();
/// timeline.legal_actions(&mut moves);
/// timeline.push(moves[0]);
/// assert_eq!(timeline.position().side_to_move(), Side::White);
/// timeline.pop();
/// assert_eq!(*timeline.position(), chu.start());
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Clone)]
pub struct Timeline {
    pub(crate) position: Position,
    pub(crate) history: History,
    undos: Vec<Undo>,
}

impl Timeline {
    /// Starts from a position that has no history.
    pub fn new(position: Position) -> Timeline {
        Timeline {
            history: History::new(position.key()),
            position,
            undos: Vec::new(),
        }
    }

    /// Becomes a copy of `other`, reusing memory.
    pub fn copy_from(&mut self, other: &Timeline) {
        self.position.copy_from(&other.position);
        self.history.copy_from(&other.history);
        self.undos.clone_from(&other.undos);
    }

    pub(crate) fn restart(&mut self, position: &Position) {
        self.position.copy_from(position);
        self.forget_history();
    }

    pub(crate) fn forget_history(&mut self) {
        self.history.restart(self.position.key());
        self.undos.clear();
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
    fn record(&mut self, action: Action) -> Undo {
        let undo = self.position.make(action);
        let reversibility = self.reversibility(&undo);
        self.history.push(self.position.key(), action, reversibility);
        undo
    }

    #[inline(always)]
    fn reversibility(&self, undo: &Undo) -> Reversibility {
        if undo.action == Action::PASS {
            return Reversibility::Reversible;
        }
        let effects = &undo.effects;
        let mover = self.position.kind_of(effects.mover());
        let is_disarmed = mover.armed && mover.twin == Some(effects.arrives().kind() as u16);
        let changes_for_good = effects.arrives() != effects.mover() && !is_disarmed;
        if effects.removed().len() > 0 || mover.irreversible || changes_for_good {
            Reversibility::Irreversible
        } else {
            Reversibility::Reversible
        }
    }

    /// Plays an action, which must be legal: any other corrupts the position, or panics.
    #[inline]
    pub fn push(&mut self, action: Action) {
        let undo = self.record(action);
        self.undos.push(undo);
    }

    /// Takes back the last [`push`](Timeline::push), if there was one.
    #[inline]
    pub fn pop(&mut self) {
        if let Some(undo) = self.undos.pop() {
            self.position.unmake(&undo);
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
        self.legal_actions_after(None, moves);
    }

    #[inline]
    pub(crate) fn legal_actions_after(&mut self, earlier: Option<&EarlierMoves>, moves: &mut MoveList) {
        self.position.generate_on(Level::new(), earlier, moves);
        if self.position.game.forbids_repetition() {
            moves.retain(|action| !self.repeats_too_often(action));
        }
    }

    fn repeats_too_often(&mut self, action: Action) -> bool {
        let undo = self.position.make(action);
        let count = self.history.count_of(self.position.key()) + 1;
        self.position.unmake(&undo);
        count >= self.position.game.tables.definition.repetition.count
    }

    /// The ending, if it can be told without listing the moves. `scratch` is overwritten.
    #[inline]
    pub fn ending(&mut self, scratch: &mut MoveList) -> Option<Ending> {
        if let Some(ending) = self.position.material_ending() {
            return Some(ending);
        }
        let rule = &self.position.game.tables.definition.repetition;
        if self.history.count() >= rule.count && self.history.quiet_plies() >= rule.quiet_plies {
            // A position that was played on from before has a move now.
            return Some(self.position.judge_cycle(self.history.cycle(), scratch));
        }
        let draw = self.position.lone_royals_ending()?;
        self.legal_actions(scratch);
        if scratch.is_empty() {
            return Some(self.no_moves_ending());
        }
        Some(draw)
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
