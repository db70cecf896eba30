//! Why a move is refused, in a player's terms.

use crate::definition::PromotionTrigger;
use crate::geometry::{along_line, king_steps};
use crate::{Action, Episode, MoveList, Position, Route};

impl Episode {
    /// Explains an illegal move; `None` is the pass.
    pub(crate) fn refusal(&self, route: Option<Route>) -> String {
        if let Some(ending) = self.ending() {
            return format!("the game is over: {ending}");
        }
        let position = self.position();
        let mut moves = MoveList::new();
        position.generate(&mut moves);
        let action = route.map_or(Some(Action::PASS), |route| position.game.0.actions.find(route));
        if action.is_some_and(|action| moves.contains(&action)) {
            let count = position.game.0.definition.repetition.count;
            return format!("repetition is forbidden, and the position would occur {count} times");
        }
        let Some(route) = route else {
            return "no piece can pass: that takes a lion-like move and an empty square to step to".into();
        };
        position
            .wrong_squares(route)
            .unwrap_or_else(|| position.broken_rule(route, &moves))
    }
}

impl Position {
    fn wrong_squares(&self, route: Route) -> Option<String> {
        let (cells, from) = (self.cells(), self.cell_name(route.from()));
        if cells[route.from()].is_empty() {
            return Some(format!("there is no piece on {from}"));
        }
        if cells[route.from()].is_enemy() {
            return Some(format!(
                "the piece on {from} is {}'s, and {} is to move",
                self.side.opponent(),
                self.side
            ));
        }
        if route.to() != route.from() && cells[route.to()].is_own() {
            return Some(format!(
                "{}'s own piece stands on {}",
                self.side,
                self.cell_name(route.to())
            ));
        }
        let via = route.via().find(|&via| !cells[via].is_enemy())?;
        Some(format!(
            "there is no enemy to capture in passing on {}",
            self.cell_name(via)
        ))
    }

    fn broken_rule(&self, route: Route, moves: &[Action]) -> String {
        let (tables, sight) = (&*self.game.0, self.sight(self.side));
        let (kind, from, to) = (sight.kind_at(route.from()), route.from(), route.to());
        let piece = format!("the {} on {}", kind.name(), self.cell_name(from));
        let via: Vec<usize> = route.via().collect();
        let twin = |promotes| tables.actions.find(Route::new(from, &via, to, promotes));
        if twin(!route.promotes()).is_some_and(|twin| moves.contains(&twin)) {
            return format!("{piece} {}", self.promotion_refusal(route));
        }
        let can_move_so = |action: &Action| match route.has_via() {
            true => kind
                .movement
                .patterns()
                .any(|pattern| tables.actions.passing(from, pattern) == Some(*action)),
            false => sight.reaches(from, to, false),
        };
        let target = self.cell_name(to);
        let Some(action) = twin(false).filter(can_move_so) else {
            let in_range = along_line(tables.geometry.offset(from, to))
                .is_some_and(|(direction, distance)| !route.has_via() && distance <= kind.movement.ranges[direction]);
            return match in_range {
                true => format!("{piece} is blocked on its way to {target}"),
                false => format!("{piece} does not move that way"),
            };
        };
        let is_next = king_steps(tables.geometry.offset(from, to)) == 1;
        if self.is_counter_strike(action) {
            "counter-strike rule: a Lion has just been captured, so on this move only a Lion may capture a Lion".into()
        } else if kind.lion && self.takes_protected_lion(action) {
            format!(
                "the Lion on {target} is protected, so a Lion two squares away may take it only after \
                 capturing something better than a Pawn or Go-between on the way (tsukegui)"
            )
        } else if kind.movement.emperor {
            format!("the piece on {target} is protected, so an Emperor may not take it")
        } else if is_next && sight.cell(to).is_empty() {
            format!("{piece} does not move that way")
        } else if is_next {
            format!(
                "{piece} captures next to itself only without moving: {0}{target}{0}",
                self.cell_name(from)
            )
        } else if sight.cell(to).is_empty() {
            format!("{piece} may jump over pieces only to capture")
        } else {
            format!("{piece} may not jump over pieces to capture a royal")
        }
    }

    fn promotion_refusal(&self, route: Route) -> &'static str {
        let (tables, kind) = (&*self.game.0, self.kind_of(self.cells()[route.from()]));
        if !route.promotes() {
            "must promote, or it could never move again"
        } else if kind.promoted.is_none() {
            "does not promote"
        } else if tables.definition.promotion.when == PromotionTrigger::Capture {
            "promotes by itself when it captures; leave out the `+`"
        } else if !tables.rules.in_zone(route.from().min(route.to())) {
            "cannot promote outside the promotion zone"
        } else if tables.rules.has_burners && self.is_scorched(route) {
            "is burned before it can promote; leave out the `+`"
        } else if kind.waits {
            "is in the zone already, so it must wait for the last rank to promote"
        } else {
            "is in the zone already, so it can promote only by capturing, or by leaving and coming back"
        }
    }
}
