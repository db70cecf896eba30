//! When a piece may promote, and what it is after a move.

use crate::definition::PromotionTrigger;
use crate::move_list::Writer;
use crate::piece::PieceKind;
use crate::{Action, Position, Route};

impl Position {
    /// Whether a route takes a piece, burns apart.
    #[inline(always)]
    pub(crate) fn route_captures(&self, route: Route) -> bool {
        let takes_on_named_square = route.has_via() | self.seat().cells[route.to()].is_enemy();
        takes_on_named_square | (self.is_sweepers_move(route) && self.sweeps_enemy(route))
    }

    /// Whether a piece that chooses when to promote has the choice on this route.
    #[inline(always)]
    pub(crate) fn may_promote(&self, kind: &PieceKind, route: Route) -> bool {
        let tables = &*self.game.tables;
        if tables.forces_changes {
            if tables.definition.promotion.when == PromotionTrigger::CaptureChoice {
                return self.may_promote_by_capture(kind, route);
            }
            if self.forced_kind(kind, route).is_some() {
                return false;
            }
        }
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

    #[inline(always)]
    fn may_promote_by_capture(&self, kind: &PieceKind, route: Route) -> bool {
        self.route_captures(route)
            && self.forced_kind(kind, route).is_none()
            && !(self.game.tables.has_burners && self.is_burned_on_arrival(route))
    }

    /// What the zone or a move's victims turn the mover into, whether it likes it or not.
    pub(crate) fn forced_kind(&self, kind: &PieceKind, route: Route) -> Option<usize> {
        let tables = &*self.game.tables;
        if tables.has_contagion
            && !kind.immune
            && let Some(last) = self
                .captured_kinds(route)
                .filter(|&victim| tables.kinds[victim].contagious)
                .last()
        {
            return Some(tables.kinds[last].promotes_to().unwrap_or(last));
        }
        let promoted = kind.promotes_to()?;
        let leaves_no_choice = |victim: usize| tables.kinds[victim].is_promoted || tables.kinds[victim].contagious;
        let must_promote = match tables.definition.promotion.when {
            PromotionTrigger::ZoneForced => tables.in_zone(route.to()),
            PromotionTrigger::CaptureChoice => self.captured_kinds(route).any(leaves_no_choice),
            _ => false,
        };
        must_promote.then_some(promoted)
    }

    /// In the order in which they are taken, burns apart.
    fn captured_kinds(&self, route: Route) -> impl Iterator<Item = usize> + '_ {
        let swept = self.is_sweepers_move(route).then(|| self.swept(route));
        let squares = swept.into_iter().flatten().chain(route.visited());
        let cells = squares.map(|square| self.cells()[square]);
        cells.filter(|cell| cell.is_enemy()).map(|cell| cell.kind())
    }

    /// Adds the promoting twins of the moves from a square, which start at index `start`.
    #[inline(always)]
    pub(super) fn add_promotions(&self, kind: &PieceKind, from: usize, start: usize, out: &mut Writer) {
        let tables = &*self.game.tables;
        if tables.in_zone(from) | tables.has_burners | tables.forces_changes {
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
        if tables.forces_changes
            && let Some(forced) = self.forced_kind(kind, route)
        {
            return forced;
        }
        let captures = self.route_captures(route);
        if route.promotes() | (captures & kind.promotes_on_capture) {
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
