//! When a piece may promote, and what it is after a move.

use crate::definition::PromotionTrigger;
use crate::game::kind::PieceKind;
use crate::move_list::Writer;
use crate::{Position, Route};

impl Position {
    /// Whether a route takes a piece, burns apart.
    #[inline(always)]
    pub(crate) fn route_captures(&self, route: Route) -> bool {
        route.has_via() | self.seat().cells[route.to()].is_enemy()
    }

    /// Whether a piece that chooses when to promote has the choice on this route.
    #[inline(always)]
    pub(crate) fn may_promote(&self, kind: &PieceKind, route: Route) -> bool {
        let tables = &*self.game.0;
        let (from_zone, to_zone) = (tables.rules.in_zone(route.from()), tables.rules.in_zone(route.to()));
        let on_last_rank = route.to() < tables.geometry.files;
        let any_move = tables.definition.promotion.when == PromotionTrigger::Zone;
        let from_inside = any_move | self.route_captures(route) | kind.armed & to_zone | kind.last_rank & on_last_rank;
        let allowed = if from_zone {
            from_inside & (on_last_rank | !kind.waits)
        } else {
            to_zone
        };
        allowed && !(tables.rules.has_burners && self.is_scorched(route))
    }

    /// Adds the promoting twins of one piece's moves, which start at index `start`.
    #[inline(always)]
    pub(super) fn add_promotions(&self, kind: &PieceKind, start: usize, out: &mut Writer) {
        let tables = &*self.game.0;
        for index in start..out.len {
            let action = out.buffer[index].index();
            out.push_if(
                self.may_promote(kind, tables.actions.routes[action]),
                tables.actions.twins[action],
            );
        }
        if tables.definition.promotion.forced_when_dead {
            out.retain_since(start, |action| {
                !self.declines_into_death(kind, tables.actions.routes[action.index()])
            });
        }
    }

    /// Whether a move leaves a piece unable to move again, though it could have promoted.
    pub(crate) fn declines_into_death(&self, kind: &PieceKind, route: Route) -> bool {
        let dead = self.game.0.geometry.spots[route.to()].row < kind.dead_ranks;
        dead && !route.promotes() && self.may_promote(kind, route)
    }

    /// The kind that the mover is at the end of its route.
    #[inline(always)]
    pub(super) fn kind_after(&self, route: Route) -> usize {
        let tables = &*self.game.0;
        let index = self.seat().cells[route.from()].kind();
        let kind = &tables.kinds[index];
        let captures = self.route_captures(route);
        if route.promotes() | (captures & !kind.chooses_promotion) {
            return kind.promotes_to().unwrap_or(index);
        }
        let Some(twin) = kind.twin else { return index };
        let in_zone = tables.rules.in_zone(route.to());
        let switches = if kind.armed {
            !in_zone
        } else {
            in_zone && captures && self.may_promote(kind, route)
        };
        if switches { twin.into() } else { index }
    }
}
