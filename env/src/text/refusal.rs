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
        if self
            .game()
            .action_of(route)
            .is_some_and(|action| moves.contains(&action))
        {
            let count = position.game.tables.definition.repetition.count;
            return format!("repetition is forbidden, and the position would occur {count} times");
        }
        let Some(route) = route else {
            return "no piece can pass: that takes a lion-like move and an empty square to step to".into();
        };
        if let Some(reason) = position.wrong_squares(route) {
            return reason;
        }
        position.broken_rule(route, &moves)
    }
}

impl Position {
    fn wrong_squares(&self, route: Route) -> Option<String> {
        let cells = self.cells();
        let mover = self.side;
        let origin = self.cell_name(route.from());
        if cells[route.from()].is_empty() {
            return Some(format!("there is no piece on {origin}"));
        }
        if cells[route.from()].is_enemy() {
            let owner = mover.opponent();
            return Some(format!("the piece on {origin} is {owner}'s, and {mover} is to move"));
        }
        if route.to() != route.from() && cells[route.to()].is_own() {
            return Some(format!("{mover}'s own piece stands on {}", self.cell_name(route.to())));
        }
        let via = route.via().find(|&via| !cells[via].is_enemy())?;
        Some(format!(
            "there is no enemy to capture in passing on {}",
            self.cell_name(via)
        ))
    }

    /// Explains a move of the mover's own piece that is not among its `moves`.
    fn broken_rule(&self, route: Route, moves: &[Action]) -> String {
        let tables = &*self.game.tables;
        let kind = self.kind_of(self.cells()[route.from()]);
        let origin = self.cell_name(route.from());
        let target = self.cell_name(route.to());
        let piece = format!("the {} on {origin}", kind.name());

        let via: Vec<usize> = route.via().collect();
        let twin = |promotes| {
            tables
                .actions
                .find(Route::new(route.from(), &via, route.to(), promotes))
        };
        if twin(!route.promotes()).is_some_and(|twin| moves.contains(&twin)) {
            return format!("{piece} {}", self.promotion_refusal(route));
        }
        let Some(action) = twin(false).filter(|&action| self.has_move(route, action)) else {
            if self.is_in_range(route) {
                return format!("{piece} is blocked on its way to {target}");
            }
            return format!("{piece} does not move that way");
        };

        let is_adjacent = king_steps(tables.geometry.offset(route.from(), route.to())) == 1;
        let is_capture = !self.cells()[route.to()].is_empty();
        if self.is_counter_strike(action) {
            "counter-strike rule: a Lion has just been captured, so on this move only a Lion may capture a Lion".into()
        } else if kind.lion && self.takes_protected_lion(action) {
            format!(
                "the Lion on {target} is protected, so a Lion two squares away may take it only after \
                 capturing something better than a Pawn or Go-between on the way (tsukegui)"
            )
        } else if route.has_via() {
            format!("{piece} must trample every enemy on its way, and cannot pass a friend")
        } else if self.is_sweepers_move(route) {
            format!("{piece} can sweep only pieces of a lower rank, and the one on {target} is not")
        } else if kind.movement.emperor {
            format!("the piece on {target} is protected, so an Emperor may not take it")
        } else if is_adjacent && is_capture {
            format!("{piece} captures next to itself only without moving: {origin}{target}{origin}")
        } else if is_adjacent {
            format!("{piece} does not move that way")
        } else if is_capture {
            format!("{piece} may not jump over pieces to capture a royal")
        } else {
            format!("{piece} may jump over pieces only to capture")
        }
    }

    /// Whether the piece could capture along a route, were no rule in the way.
    fn has_move(&self, route: Route, action: Action) -> bool {
        let sight = self.sight(self.side);
        if !route.has_via() {
            return sight.reaches(route.from(), route.to(), false);
        }
        let kind = sight.kind_at(route.from());
        let mut captures = self.game.tables.actions.captures_in_passing(route.from(), kind);
        captures.any(|capture| capture == action)
    }

    /// Whether a slide or a ride would make the move on an open board.
    fn is_in_range(&self, route: Route) -> bool {
        let movement = &self.kind_of(self.cells()[route.from()]).movement;
        let offset = self.game.tables.geometry.offset(route.from(), route.to());
        let slides =
            along_line(offset).is_some_and(|(direction, distance)| distance <= movement.longest_line(direction));
        !route.has_via() && (slides || movement.rides_to(offset))
    }

    fn promotion_refusal(&self, route: Route) -> &'static str {
        let tables = &*self.game.tables;
        let kind = self.kind_of(self.cells()[route.from()]);
        let when = tables.definition.promotion.when;
        if !route.promotes() {
            "must promote, or it could never move again"
        } else if tables.forces_changes && self.forced_kind(kind, route).is_some() {
            "changes by itself on this move; leave out the `+`"
        } else if kind.promoted.is_none() {
            "does not promote"
        } else if when == PromotionTrigger::Capture {
            "promotes by itself when it captures; leave out the `+`"
        } else if when == PromotionTrigger::CaptureChoice && !self.route_captures(route) {
            "can promote only by capturing"
        } else if when == PromotionTrigger::ZoneForced {
            "promotes by itself when it ends a move in the zone; leave out the `+`"
        } else if route.from().min(route.to()) >= tables.choice_end {
            "cannot promote outside the promotion zone"
        } else if tables.has_burners && self.is_burned_on_arrival(route) {
            "is burned before it can promote; leave out the `+`"
        } else if kind.waits {
            "is in the zone already, so it must wait for the last rank to promote"
        } else {
            "is in the zone already, so it can promote only by capturing, or by leaving and coming back"
        }
    }
}
