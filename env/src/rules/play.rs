//! Making and unmaking a move: capture, burn, promotion.

use crate::geometry::{MAX_EDGE, king_steps};
use crate::links::View;
use crate::position::Mark;
use crate::seat::squares_in;
use crate::{Action, Cell, Position, Route};
use fearless_simd::{Level, dispatch};

/// A sweep may clear a whole line.
const MAX_VICTIMS: usize = MAX_EDGE - 1;

/// What a move does to the board. Squares are cells, from the mover's seat.
#[derive(Debug, Clone, Copy)]
pub struct Effects {
    /// The enemies come first, and then the friends.
    removed: [(u16, Cell); MAX_VICTIMS],
    enemies: u8,
    count: u8,
    mover: Cell,
    arrives: Cell,
}

impl Effects {
    const NONE: Effects = Effects {
        removed: [(0, Cell::EMPTY); MAX_VICTIMS],
        enemies: 0,
        count: 0,
        mover: Cell::EMPTY,
        arrives: Cell::EMPTY,
    };

    /// The enemy pieces removed, by capture, sweep or burn, each with its cell number.
    #[inline]
    pub fn victims(&self) -> impl ExactSizeIterator<Item = (usize, Cell)> + '_ {
        self.removed().take(self.enemies.into())
    }

    /// The mover's own pieces that it sweeps away.
    #[inline]
    pub fn friends(&self) -> impl ExactSizeIterator<Item = (usize, Cell)> + '_ {
        self.removed().skip(self.enemies.into())
    }

    /// Both of those.
    #[inline]
    pub fn removed(&self) -> impl ExactSizeIterator<Item = (usize, Cell)> + '_ {
        self.removed[..self.count.into()]
            .iter()
            .map(|&(square, cell)| (square.into(), cell))
    }

    /// The piece that moves; empty for a pass.
    #[inline]
    pub fn mover(&self) -> Cell {
        self.mover
    }

    /// The piece as it arrives: perhaps promoted, and empty if it is burned.
    #[inline]
    pub fn arrives(&self) -> Cell {
        self.arrives
    }

    #[inline(always)]
    fn remove(&mut self, square: usize, cell: Cell) {
        self.removed[usize::from(self.count)] = (square as u16, cell);
        self.count += 1;
    }
}

/// What it takes to unmake a move.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Undo {
    pub action: Action,
    pub effects: Effects,
    mark: Option<Mark>,
    /// The mover's, where it stood.
    view: View,
}

impl Position {
    /// What a legal action would do.
    #[inline]
    pub fn effects(&self, action: Action) -> Effects {
        self.work_out_effects(action)
    }

    #[inline(always)]
    fn work_out_effects(&self, action: Action) -> Effects {
        let mut effects = Effects::NONE;
        let Some(route) = self.game.route(action) else {
            return effects;
        };
        let cells = self.cells();
        for square in route.via() {
            effects.remove(square, cells[square]);
        }
        if cells[route.to()].is_enemy() {
            effects.remove(route.to(), cells[route.to()]);
        }
        effects.mover = cells[route.from()];
        effects.arrives = Cell::own(self.kind_after(route));
        if self.game.tables.has_burners {
            self.burn(route, &mut effects);
        }
        effects.enemies = effects.count;
        if self.is_sweepers_move(route) {
            self.sweep(route, &mut effects);
        }
        effects
    }

    fn sweep(&self, route: Route, effects: &mut Effects) {
        for square in self.swept(route) {
            effects.remove(square, self.cells()[square]);
        }
        let removed = &mut effects.removed[..effects.count.into()];
        removed.sort_unstable_by_key(|&(square, cell)| (cell.is_own(), usize::from(square).abs_diff(route.from())));
        effects.enemies = removed.partition_point(|(_, cell)| cell.is_enemy()) as u8;
    }

    /// Whether a legal action removes an enemy piece, by capture, sweep or burn.
    #[inline]
    pub fn removes_enemy(&self, action: Action) -> bool {
        let Some(route) = self.game.route(action) else {
            return false;
        };
        if self.route_captures(route) {
            return true;
        }
        let may_burn = self.game.tables.has_burners && self.kind_of(self.cells()[route.from()]).may_burn;
        may_burn && self.effects(action).count > 0
    }

    fn burn(&self, route: Route, effects: &mut Effects) {
        if self.is_burned_on_arrival(route) {
            effects.arrives = Cell::EMPTY;
        } else if self.kind_of(effects.arrives).movement.burns {
            for square in self.enemies_around(route) {
                effects.remove(square, self.cells()[square]);
            }
        }
    }

    /// The enemies left next to the end of a route, once its captures are made.
    fn enemies_around(&self, route: Route) -> impl Iterator<Item = usize> + '_ {
        let around = self.game.tables.geometry.neighbours(route.to());
        around.filter(move |&square| self.cells()[square].is_enemy() && route.via().all(|via| via != square))
    }

    /// Whether the mover stops next to an enemy that burns it.
    pub(crate) fn is_burned_on_arrival(&self, route: Route) -> bool {
        let geometry = &self.game.tables.geometry;
        let enemy = &self.seats[self.side.opponent().index()];
        let to = geometry.turn(route.to());
        // The squares around `to` lie in a short range of numbers, which seldom holds a burner.
        let lowest = to.saturating_sub(geometry.files + 1);
        let highest = (to + geometry.files + 1).min(geometry.squares() - 1);
        for word in lowest / 64..highest / 64 + 1 {
            for burner in squares_in(word, enemy.sets[word].burner) {
                let is_adjacent = king_steps(geometry.offset(burner, to)) == 1;
                if is_adjacent && route.via().all(|via| via != geometry.turn(burner)) {
                    return true;
                }
            }
        }
        false
    }

    /// Plays an action that the caller knows to be legal.
    pub(crate) fn make(&mut self, action: Action) -> Undo {
        dispatch!(Level::new(), _ => self.make_on_any_cpu(action))
    }

    pub(crate) fn unmake(&mut self, undo: &Undo) {
        dispatch!(Level::new(), _ => self.unmake_on_any_cpu(undo));
    }

    #[inline(always)]
    pub(super) fn make_on_any_cpu(&mut self, action: Action) -> Undo {
        let mut undo = Undo {
            action,
            effects: self.work_out_effects(action),
            mark: self.mark,
            view: View::default(),
        };
        let effects = &undo.effects;
        let side = self.side;
        self.mark = None;
        if let Some(route) = self.game.route(action) {
            if effects.count > 0 && self.game.tables.has_mark {
                self.mark = self.mark_after(route);
            }
            undo.view = self.stored_view(side, route.from());
            self.lift(side, route.from());
            for (square, _) in effects.removed() {
                self.lift(side, square);
            }
            if !effects.arrives.is_empty() {
                self.put(side, route.to(), effects.arrives);
            }
        }
        self.side = side.opponent();
        self.ply = self.ply.wrapping_add(1);
        undo
    }

    #[inline(always)]
    fn unmake_on_any_cpu(&mut self, undo: &Undo) {
        let effects = &undo.effects;
        let side = self.side.opponent();
        self.side = side;
        self.mark = undo.mark;
        self.ply = self.ply.wrapping_sub(1);
        if let Some(route) = self.game.route(undo.action) {
            if !effects.arrives.is_empty() {
                self.lift(side, route.to());
            }
            for (square, cell) in effects.removed() {
                self.put(side, square, cell);
            }
            self.put_back(side, route.from(), effects.mover, undo.view);
        }
    }

    /// Looks at the position as if the side that has just moved could move again.
    pub(crate) fn with_turn_passed<T>(&mut self, look: impl FnOnce(&mut Position) -> T) -> T {
        let undo = self.make(Action::PASS);
        let seen = look(self);
        self.unmake(&undo);
        seen
    }
}
