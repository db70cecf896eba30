//! Making each likely move, and judging it exactly.

use super::checker::{Checker, can_surely_take_royal};
use super::target::{Target, royals_removed};
use crate::rules::threats::royals_in_danger;
use crate::{Action, Ending, MoveList, Position, Timeline};

/// Making a move and taking it back takes about as long as listing and sifting this many.
const WORK_OF_TRYING: u64 = 10;
/// Where a royal may be burned from beside it, judging the move takes most of the time.
const WORK_OF_TRYING_AMONG_BURNERS: u64 = 30;

/// Finds checks and evasions. It keeps its memory from one position to the next.
///
/// Moves that repetition forbids are among them, since that depends on the way to a position.
///
/// ```
/// use funjin_env::inspect::Checks;
/// use funjin_env::{Game, Position, Timeline};
///
/// let position = Position::parse(&Game::load("chu")?, "k10p/p11/12/12/12/12/12/12/12/12/12/5+G5K b")?;
/// let mut found = Vec::new();
/// Checks::default().for_each_check(&mut Timeline::new(position.clone()), |_, action| found.push(action));
/// assert_eq!(found.len(), 1);
/// assert_eq!(position.move_text(found[0]), "7l7a");
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Default)]
pub struct Checks {
    moves: MoveList,
    scratch: MoveList,
    work: u64,
}

impl Checks {
    /// A count of all that it has done, in moves listed. It follows the time taken, but is the same on any machine.
    #[inline]
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Visits each check of the side to move, with the move made.
    pub fn for_each_check(&mut self, timeline: &mut Timeline, mut visit: impl FnMut(&mut Timeline, Action)) {
        let position = timeline.position();
        position.generate(&mut self.moves);
        let work_of_trying = work_of_trying(position);
        self.work += work_of_trying + self.moves.len() as u64;
        if let Some(mut target) = Target::of(position) {
            self.moves.retain(|action| target.may_be_checked_by(action));
        }
        for &action in self.moves.iter() {
            self.scratch.clear();
            timeline.push(action);
            if is_in_check(&mut timeline.position, &mut self.scratch) {
                visit(timeline, action);
            }
            timeline.pop();
            self.work += work_of_trying + self.scratch.len() as u64;
        }
    }

    /// Visits, with the move made, each move that ends the game or after which the other side cannot win at once.
    pub fn for_each_evasion(&mut self, timeline: &mut Timeline, mut visit: impl FnMut(&mut Timeline, Action)) {
        let position = timeline.position();
        position.generate(&mut self.moves);
        let work_of_trying = work_of_trying(position);
        self.work += work_of_trying + self.moves.len() as u64;
        Checks::sift_evasions(timeline, &mut self.moves);
        for &action in self.moves.iter() {
            self.scratch.clear();
            timeline.push(action);
            let position = &mut timeline.position;
            let is_over =
                position.material_ending().is_some() || timeline.history.count() >= repetition_limit(position);
            if is_over || !can_win_at_once(position, &mut self.scratch) {
                visit(timeline, action);
            }
            timeline.pop();
            self.work += work_of_trying + self.scratch.len() as u64;
        }
    }

    /// Drops those of the mover's moves that plainly leave its last royal to be taken. It makes none of them.
    #[inline]
    pub fn sift_evasions(timeline: &Timeline, moves: &mut MoveList) {
        let position = timeline.position();
        let may_end_by_repetition = timeline.history.most() + 1 >= repetition_limit(position);
        if !may_end_by_repetition && let Some(checker) = Checker::of(position, position.side) {
            moves.retain(|action| checker.may_be_met_by(position, action));
        }
    }

    /// Whether the position has occurred as often as the rules allow, or more.
    #[inline]
    pub fn is_at_repetition_limit(timeline: &Timeline) -> bool {
        timeline.occurrences() >= repetition_limit(timeline.position())
    }
}

#[inline]
fn work_of_trying(position: &Position) -> u64 {
    if position.game.tables.has_burners {
        WORK_OF_TRYING_AMONG_BURNERS
    } else {
        WORK_OF_TRYING
    }
}

#[inline]
fn repetition_limit(position: &Position) -> u32 {
    position.game.tables.definition.repetition.count
}

/// Whether the side to move would lose its last royal if it did nothing.
#[inline]
fn is_in_check(position: &mut Position, scratch: &mut MoveList) -> bool {
    if can_surely_take_royal(position, position.side) {
        return true;
    }
    royals_in_danger(position, position.side) && position.with_turn_passed(|again| can_take_royals(again, scratch))
}

#[inline]
fn can_win_at_once(position: &mut Position, scratch: &mut MoveList) -> bool {
    can_surely_take_royal(position, position.side.opponent()) || position.winning_move(scratch).is_some()
}

fn can_take_royals(position: &mut Position, scratch: &mut MoveList) -> bool {
    let attacker = position.side;
    let royals = position.seats[attacker.opponent().index()].tally.royals as usize;
    if royals == 0 {
        return false;
    }
    position.generate(scratch);
    for &action in scratch.iter() {
        if !position.removes_enemy(action) || royals_removed(position, action) < royals {
            continue;
        }
        let played = position.make(action);
        let winner = position.material_ending().and_then(Ending::winner);
        position.unmake(&played);
        if winner == Some(attacker) {
            return true;
        }
    }
    false
}
