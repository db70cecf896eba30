//! Checks and evasions, for a mate solver. A check is a threat to win by taking every royal in one move.
//!
//! A quick test rules out most moves, and the rest are made and judged exactly.

use crate::definition::Protectors;
use crate::geometry::{along_line, king_steps};
use crate::piece::PieceKind;
use crate::rules::threats::royals_in_danger;
use crate::sight::Sight;
use crate::{Action, Ending, MoveList, Position, Route, Side, Timeline};

/// No move removes two pieces that are more king steps apart than this.
const WIDEST_DOUBLE_CAPTURE: u8 = 4;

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
}

impl Checks {
    /// Visits each check of the side to move, with the move made.
    pub fn for_each_check(&mut self, timeline: &mut Timeline, mut visit: impl FnMut(&mut Timeline, Action)) {
        let position = timeline.position();
        position.generate(&mut self.moves);
        if let Some(mut target) = Target::of(position) {
            self.moves.retain(|action| target.may_be_checked_by(action));
        }
        for &action in self.moves.iter() {
            timeline.push(action);
            if is_in_check(&mut timeline.position, &mut self.scratch) {
                visit(timeline, action);
            }
            timeline.pop();
        }
    }

    /// Visits, with the move made, each move that ends the game or after which the other side cannot win at once.
    pub fn for_each_evasion(&mut self, timeline: &mut Timeline, mut visit: impl FnMut(&mut Timeline, Action)) {
        let position = timeline.position();
        let defender = position.side;
        position.generate(&mut self.moves);
        let may_end_by_repetition = timeline.history.most() + 1 >= repetition_limit(position);
        if !may_end_by_repetition && let Some(checker) = Checker::of(position, defender) {
            self.moves.retain(|action| checker.may_be_met_by(position, action));
        }
        for &action in self.moves.iter() {
            timeline.push(action);
            let position = &mut timeline.position;
            let is_over =
                position.material_ending().is_some() || timeline.history.count() >= repetition_limit(position);
            if is_over || !can_win_at_once(position, &mut self.scratch) {
                visit(timeline, action);
            }
            timeline.pop();
        }
    }

    /// Whether the position has occurred as often as the rules allow, or more.
    #[inline]
    pub fn is_at_repetition_limit(timeline: &Timeline) -> bool {
        timeline.occurrences() >= repetition_limit(timeline.position())
    }
}

#[inline]
fn repetition_limit(position: &Position) -> u32 {
    position.game.tables.definition.repetition.count
}

/// Whether the side to move would lose its last royal if it did nothing.
#[inline]
fn is_in_check(position: &mut Position, scratch: &mut MoveList) -> bool {
    if Checker::of(position, position.side).is_some() {
        return true;
    }
    royals_in_danger(position, position.side) && position.with_turn_passed(|again| can_take_royals(again, scratch))
}

#[inline]
fn can_win_at_once(position: &mut Position, scratch: &mut MoveList) -> bool {
    Checker::of(position, position.side.opponent()).is_some() || position.winning_move(scratch).is_some()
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

fn royals_removed(position: &Position, action: Action) -> usize {
    let effects = position.effects(action);
    effects
        .victims()
        .filter(|&(_, cell)| position.kind_of(cell).royal)
        .count()
}

/// A piece that can surely take a side's only royal, by a slide or a leap.
struct Checker {
    /// The royal's cell, from its own seat.
    royal: usize,
    /// The direction and distance from the royal to the piece, if it slides.
    ray: Option<(usize, u8)>,
}

impl Checker {
    /// `None` if there is none, or if some rule might spare the royal or deny the win.
    #[inline]
    fn of(position: &Position, defender: Side) -> Option<Checker> {
        let own = position.sight(defender);
        if own.seat.tally.royals != 1 || position.game.tables.definition.endings.too_weak_to_win.is_some() {
            return None;
        }
        let royal = own.seat.royals().next()?;
        if own.kind_at(royal).lion || !position.needs_royal(defender) {
            return None;
        }

        // A royal is left out as the checker, since it might be burned as it captures.
        for (direction, distance) in position.view(defender, royal).enemies() {
            let kind = own.kind_at(own.geometry.walk(royal, direction, distance.into()));
            // The two seats face each other, so this direction is also the one in which the enemy moves.
            if kind.movement.ranges[direction] >= distance && !kind.royal {
                let ray = Some((direction, distance));
                return Some(Checker { royal, ray });
            }
        }
        let enemy = position.sight(defender.opponent());
        let target = own.geometry.turn(royal);
        let leaps_there = |from: usize| {
            let kind = enemy.kind_at(from);
            kind.movement.strikes(own.geometry.offset(from, target)) && !kind.royal
        };
        let is_struck = enemy.seat.squares(|pieces| pieces.special).any(leaps_there);
        is_struck.then_some(Checker { royal, ray: None })
    }

    /// Whether a move of the defender's might keep the piece from taking its last royal.
    #[inline]
    fn may_be_met_by(&self, position: &Position, action: Action) -> bool {
        let Some(route) = position.game.route(action) else {
            return false;
        };
        let kinds = &position.game.tables.kinds;
        let promoted = position.kind_of(position.cells()[route.from()]).promotes_to();
        let may_crown = promoted.is_some_and(|index| kinds[index].royal);
        route.from() == self.royal || may_crown || self.is_blocked_by(position, route) || position.removes_enemy(action)
    }

    #[inline]
    fn is_blocked_by(&self, position: &Position, route: Route) -> bool {
        let Some((direction, distance)) = self.ray else {
            return false;
        };
        let landing = along_line(position.game.tables.geometry.offset(self.royal, route.to()));
        landing.is_some_and(|(way, steps)| way == direction && steps < distance)
    }
}

/// An enemy royal that is safe now, so that a check must take it or put it in danger. Cells are the mover's.
struct Target<'a> {
    position: &'a Position,
    sight: Sight<'a>,
    royal: usize,
    /// Whether another royal stands too far off for one move to take both.
    is_one_of_two: bool,
    /// The piece whose moves were looked at last, and whether lifting it exposes the royal.
    last_piece: (usize, bool),
}

impl<'a> Target<'a> {
    /// `None` if any move might be a check.
    fn of(position: &'a Position) -> Option<Target<'a>> {
        let defender = position.side.opponent();
        let sight = position.sight(position.side);
        let geometry = sight.geometry;
        let royals = || {
            position.seats[defender.index()]
                .royals()
                .map(|cell| geometry.turn(cell))
        };
        let royal = royals().next()?;
        let is_one_of_two = royals().any(|other| king_steps(geometry.offset(royal, other)) > WIDEST_DOUBLE_CAPTURE);
        if !is_one_of_two {
            let any_piece_may_shield = position.game.tables.definition.emperor.protectors == Protectors::All;
            let is_unusual = royals().count() > 1 || (sight.seat.tally.emperors > 0 && any_piece_may_shield);
            if is_unusual || royals_in_danger(position, defender) {
                return None;
            }
        }
        Some(Target {
            position,
            sight,
            royal,
            is_one_of_two,
            last_piece: (usize::MAX, false),
        })
    }

    #[inline]
    fn may_be_checked_by(&mut self, action: Action) -> bool {
        let position = self.position;
        let Some(route) = position.game.route(action) else {
            return false;
        };
        if self.is_one_of_two {
            return position.removes_enemy(action) && royals_removed(position, action) > 0;
        }
        let mover = self.sight.kind_at(route.from());
        if mover.may_burn || route.has_via() || self.may_attack(mover, route) {
            return true;
        }
        let captures = position.route_captures(route);
        if (captures || route.promotes())
            && let Some(promoted) = mover.promotes_to().map(|index| &self.sight.kinds[index])
            && (promoted.movement.emperor || self.may_attack(promoted, route))
        {
            return true;
        }
        // A piece that is burned as it captures leaves its victim's square empty too.
        if captures && position.game.tables.has_burners {
            return true;
        }
        // An Emperor takes a royal once its neighbours no longer protect it.
        if self.sight.seat.tally.emperors > 0 && self.steps_to_royal(route.to()) == 1 {
            return true;
        }
        self.discovers(route.from())
    }

    fn steps_to_royal(&self, cell: usize) -> u8 {
        king_steps(self.sight.geometry.offset(cell, self.royal))
    }

    /// Whether a piece of this kind might attack the royal from the end of a route.
    #[inline]
    fn may_attack(&self, kind: &PieceKind, route: Route) -> bool {
        let movement = &kind.movement;
        let offset = self.sight.geometry.offset(route.to(), self.royal);
        if movement.strikes(offset) || movement.hook != 0 || king_steps(offset) <= movement.area {
            return true;
        }
        let Some((direction, distance)) = along_line(offset) else {
            return false;
        };
        if movement.ski[direction] >= distance {
            return true;
        }
        let after = Sight {
            lifted: &[route.from()],
            ..self.sight
        };
        movement.ranges[direction] >= distance && after.clear(route.to(), direction) + 1 >= distance.into()
    }

    /// Whether moving a piece away might open another's way to the royal.
    #[inline]
    fn discovers(&mut self, from: usize) -> bool {
        // A piece's moves come one after another.
        if self.last_piece.0 != from {
            self.last_piece = (from, self.is_screen(from));
        }
        self.last_piece.1
    }

    fn is_screen(&self, cell: usize) -> bool {
        let geometry = self.sight.geometry;
        let after = Sight {
            lifted: &[cell],
            ..self.sight
        };
        let is_in_line = |other: usize| along_line(geometry.offset(other, cell)).is_some();
        if self.sight.seat.tally.emperors == 0 && is_in_line(self.royal) && after.attacks(self.royal, true) {
            return true;
        }
        for from in self
            .sight
            .seat
            .squares(|pieces| pieces.special)
            .filter(|&from| from != cell)
        {
            let kind = after.kind_at(from);
            let is_in_area = king_steps(geometry.offset(from, cell)) <= kind.movement.area;
            let turns_corners = kind.movement.hook != 0 || is_in_area;
            if turns_corners && after.reaches(from, self.royal, true) {
                return true;
            }
            let may_open_a_burn =
                kind.may_burn && (turns_corners || is_in_line(from) || self.steps_to_royal(cell) == 1);
            if may_open_a_burn
                && geometry
                    .neighbours(self.royal)
                    .any(|next| after.reaches(from, next, false))
            {
                return true;
            }
        }
        // To `attacks` an Emperor reaches everything, so with one only the line can be asked.
        self.sight.seat.tally.emperors > 0 && is_in_line(self.royal)
    }
}
