//! When a piece may promote, and what it is after a move.

use crate::definition::PromotionTrigger;
use crate::move_list::Writer;
use crate::piece::PieceKind;
use crate::{Action, Position, Route};

impl Position {
    /// Whether a route takes a piece, burns apart.
    #[inline(always)]
    pub(crate) fn route_captures(&self, route: Route) -> bool {
        route.has_via() | self.seat().cells[route.to()].is_enemy()
    }

    /// Whether a piece that chooses when to promote has the choice on this route.
    #[inline(always)]
    pub(crate) fn may_promote(&self, kind: &PieceKind, route: Route) -> bool {
        let tables = &*self.game.tables;
        let starts_in_zone = tables.in_zone(route.from());
        let ends_in_zone = tables.in_zone(route.to());
        let ends_on_last_rank = route.to() < tables.geometry.files;

        // Bitwise operators, since branches on these would be mispredicted.
        let any_move_will_do = tables.definition.promotion.when == PromotionTrigger::Zone;
        let has_extra_chance = (kind.armed & ends_in_zone) | (kind.last_rank & ends_on_last_rank);
        let allowed_from_inside = any_move_will_do | self.route_captures(route) | has_extra_chance;
        let must_wait = kind.waits & !ends_on_last_rank;
        let allowed = (starts_in_zone & allowed_from_inside & !must_wait) | (!starts_in_zone & ends_in_zone);
        let is_burned = (tables.has_burners & allowed) && self.is_burned_on_arrival(route);
        allowed & !is_burned
    }

    /// Adds the promoting twins of the moves from a square, which start at index `start`.
    #[inline(always)]
    pub(super) fn add_promotions(&self, kind: &PieceKind, from: usize, start: usize, out: &mut Writer) {
        let tables = &*self.game.tables;
        if tables.in_zone(from) | tables.has_burners {
            for index in start..out.len {
                let action = out.buffer[index].index();
                let may_promote = self.may_promote(kind, tables.actions.routes[action]);
                out.push_if(may_promote, tables.actions.twins[action]);
            }
        } else {
            // From outside, the moves that have a twin are those that enter the zone.
            for index in start..out.len {
                let twin = tables.actions.twins[out.buffer[index].index()];
                out.push_if(twin != Action::PASS, twin);
            }
        }
        if tables.definition.promotion.forced_when_dead {
            out.retain_since(start, |action| {
                !self.declines_into_death(kind, tables.actions.routes[action.index()])
            });
        }
    }

    /// Whether a move leaves a piece unable to move again, though it could have promoted.
    pub(crate) fn declines_into_death(&self, kind: &PieceKind, route: Route) -> bool {
        let dead = self.game.tables.geometry.spots[route.to()].row < kind.dead_ranks;
        dead && !route.promotes() && self.may_promote(kind, route)
    }

    /// The kind that the mover is at the end of its route.
    #[inline(always)]
    pub(super) fn kind_after(&self, route: Route) -> usize {
        let tables = &*self.game.tables;
        let index = self.seat().cells[route.from()].kind();
        let kind = &tables.kinds[index];
        let captures = self.route_captures(route);
        if route.promotes() | (captures & !kind.chooses_promotion) {
            return kind.promotes_to().unwrap_or(index);
        }

        // The `armed` rule.
        let Some(twin) = kind.twin else { return index };
        let in_zone = tables.in_zone(route.to());
        let switches = if kind.armed {
            !in_zone
        } else {
            in_zone && captures && self.may_promote(kind, route)
        };
        if switches { twin.into() } else { index }
    }
}
