//! What the network is told about a position and its moves: which table rows to use.

use funjin_env::{Action, AttackMap, Attackers, Game, Position};

/// The classes of [`threat`].
pub(super) const THREATS: usize = 6;
/// Four distances from an enemy royal, two from an own royal, and neither.
pub(super) const NEARNESSES: usize = 7;
/// The bias, then a second occurrence, a third, and the lion mark.
pub(super) const GLOBALS: usize = 4;

// The columns of the tactics table. These belong to the mover's row:
const RISK: usize = 0;
const APPROACH: usize = RISK + THREATS * THREATS;
const MANNER: usize = APPROACH + NEARNESSES * 3;
const CHECK: usize = MANNER + 3 * 2 * 2;
// And these to each victim's:
const TAKEN: usize = 0;
pub(super) const TACTICS: usize = CHECK + THREATS;

/// The pass borrows the row of an enemy piece, which never moves.
const PASS_ROW: usize = 1;

/// A piece's rows, packed so that one comparison shows whether it has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct PieceFeatures(u32);

impl PieceFeatures {
    pub const NONE: PieceFeatures = PieceFeatures(u32::MAX);

    #[inline(always)]
    pub fn code(self) -> usize {
        (self.0 >> 8) as usize
    }

    #[inline(always)]
    pub fn threat_row(self) -> usize {
        self.code() * THREATS + (self.0 >> 4 & 15) as usize
    }

    #[inline(always)]
    pub fn nearness_row(self) -> usize {
        self.code() * NEARNESSES + (self.0 & 15) as usize
    }

    /// Each side has its own square vectors.
    #[inline(always)]
    pub fn square_row(self, cell: usize) -> usize {
        2 * cell + (self.code() & 1)
    }
}

/// The rows whose product scores a move.
#[derive(Debug, Clone, Copy)]
pub(super) struct MoveRows {
    pub mover: usize,
    pub from: usize,
    pub to: usize,
}

/// Takes the features of one move after another.
pub(super) trait MoveSink {
    /// One weight of the tactics table counts towards the current move.
    fn tactic(&mut self, index: usize);
    /// Ends the current move.
    fn finish(&mut self, rows: MoveRows);
}

/// How safe a piece of some tier is on a square: quiet and loose, quiet and defended, hanging,
/// attacked by something cheaper, attacked but held, or outnumbered.
#[inline(always)]
fn threat(attackers: Attackers, defended: bool, doubly: bool, tier: u8) -> usize {
    const CLASSES: [u8; 16] = [0, 1, 2, 4, 0, 1, 2, 3, 0, 1, 2, 5, 0, 1, 2, 3];
    let bits = [defended, attackers.any(), attackers.cheapest() < tier, attackers.several() & !doubly];
    CLASSES[bits.iter().rev().fold(0, |index, &bit| index << 1 | usize::from(bit))].into()
}

pub(super) fn global_rows(position: &Position, occurrences: u32) -> impl Iterator<Item = usize> {
    let active = [true, occurrences >= 2, occurrences >= 3, position.lion_mark().is_some()];
    (0..GLOBALS).filter(move |&row| active[row])
}

/// King steps from each cell to the nearest royal of one side.
#[derive(Default)]
struct RoyalDistances {
    royals: Vec<usize>,
    steps: Vec<u8>,
}

/// Works features out, keeping its memory from one position to the next.
pub(super) struct Extractor {
    rows: Vec<u8>,
    columns: Vec<u8>,
    /// The mover's, then the opponent's.
    attacks: [AttackMap; 2],
    /// By side to move, since royals move seldom but the seat changes at every ply.
    distances: [[RoyalDistances; 2]; 2],
    /// For each cell in clear sight of an enemy royal: the direction to it and the distance.
    checks: Vec<(u8, u8)>,
}

impl Extractor {
    pub fn new(game: &Game) -> Extractor {
        Extractor {
            rows: (0..game.squares()).map(|cell| (cell / game.files()) as u8).collect(),
            columns: (0..game.squares()).map(|cell| (cell % game.files()) as u8).collect(),
            attacks: Default::default(),
            distances: Default::default(),
            checks: vec![(0, 0); game.squares()],
        }
    }

    /// Looks at a position: enough for [`pieces`](Self::pieces), and with `for_moves` for
    /// [`moves`](Self::moves) too.
    #[inline(always)]
    pub fn survey(&mut self, position: &Position, for_moves: bool) {
        let mover = position.side_to_move();
        for (owner, side) in [mover, mover.opponent()].into_iter().enumerate() {
            match for_moves {
                true => self.attacks[owner].map_all(position, side),
                false => self.attacks[owner].map_pieces(position, side),
            }
            let RoyalDistances { royals, steps } = &mut self.distances[mover.index()][owner];
            if steps.is_empty() || !position.royal_cells(side).eq(royals.iter().copied()) {
                royals.clear();
                royals.extend(position.royal_cells(side));
                steps.clear();
                steps.resize(self.rows.len(), u8::MAX);
                for (row, column) in royals.iter().map(|&royal| (self.rows[royal], self.columns[royal])) {
                    for ((steps, r), c) in steps.iter_mut().zip(&self.rows).zip(&self.columns) {
                        *steps = (*steps).min(r.abs_diff(row).max(c.abs_diff(column)));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn nearness(to_own: u8, to_enemy: u8) -> usize {
        const BY_ENEMY: [u8; 8] = [0, 0, 1, 2, 3, 3, 6, 6];
        const BY_OWN: [u8; 4] = [6, 4, 5, 6];
        BY_ENEMY[usize::from(to_enemy.min(7))].min(BY_OWN[usize::from(to_own.min(3))]).into()
    }

    /// Visits every piece with its cell, from the mover's seat.
    #[inline(always)]
    pub fn pieces(&self, position: &Position, mut visit: impl FnMut(usize, PieceFeatures)) {
        let (mover, kinds, last) = (position.side_to_move(), position.game().kinds(), self.rows.len() - 1);
        for (owner, side) in [mover, mover.opponent()].into_iter().enumerate() {
            let (own, enemy) = (self.attacks[owner].squares(), self.attacks[1 - owner].squares());
            let distances = &self.distances[mover.index()];
            let (to_own, to_enemy) = (&distances[owner].steps[..], &distances[1 - owner].steps[..]);
            position.for_each_piece(
                side,
                #[inline(always)]
                |kind, square| {
                    let cell = if owner == 0 { square } else { last - square };
                    let threat =
                        threat(enemy[last - square], own[square].any(), own[square].several(), kinds[kind].tier());
                    let nearness = Self::nearness(to_own[cell], to_enemy[cell]);
                    visit(cell, PieceFeatures(((2 * kind + owner) << 8 | threat << 4 | nearness) as u32));
                },
            );
        }
    }

    fn find_checks(&mut self, position: &Position) {
        const STEPS: [(i8, i8); 8] = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];
        let (files, ranks) = (position.game().files(), position.game().ranks());
        self.checks.fill((0, u8::MAX));
        for royal in position.royal_cells(position.side_to_move().opponent()) {
            for (direction, (rows, columns)) in (0..).zip(STEPS) {
                let (mut row, mut column) = (usize::from(self.rows[royal]), usize::from(self.columns[royal]));
                for distance in 1.. {
                    (row, column) = (row.wrapping_add_signed(rows.into()), column.wrapping_add_signed(columns.into()));
                    if row >= ranks || column >= files {
                        break;
                    }
                    self.checks[row * files + column] = (direction ^ 4, distance);
                    if !position.cells()[row * files + column].is_empty() {
                        break;
                    }
                }
            }
        }
    }

    /// Gives the features of each action in turn.
    #[inline(always)]
    pub fn moves(&mut self, position: &Position, actions: &[Action], sink: &mut impl MoveSink) {
        self.find_checks(position);
        let (game, cells) = (position.game(), position.cells());
        let (own, enemy, last) = (self.attacks[0].squares(), self.attacks[1].squares(), cells.len() - 1);
        let [to_own, to_enemy] = self.distances[position.side_to_move().index()].each_ref().map(|d| &d.steps[..]);
        let order = |a: u8, b: u8| usize::from(a >= b) + usize::from(a > b);
        for &action in actions {
            let Some(route) = game.route(action) else {
                sink.finish(MoveRows { mover: PASS_ROW, from: cells.len(), to: cells.len() });
                continue;
            };
            let (from, to) = (route.from(), route.to());
            let (mover, kind) = (cells[from].code(), &game.kinds()[cells[from].kind()]);
            let leaves = threat(enemy[last - from], own[from].any(), own[from].several(), kind.tier());
            // The mover itself is one of the attackers of its destination, unless it is an Emperor.
            let held = own[to].several() | own[to].any() & kind.is_emperor();
            let meets = threat(enemy[last - to], held, false, kind.tier());
            let row = mover * TACTICS;
            sink.tactic(row + RISK + leaves * THREATS + meets);
            sink.tactic(
                row + APPROACH + Self::nearness(to_own[to], to_enemy[to]) * 3 + order(to_enemy[to], to_enemy[from]),
            );
            let manner = order(self.rows[to], self.rows[from]) * 4
                + usize::from(route.promotes()) * 2
                + usize::from(route.has_via());
            sink.tactic(row + MANNER + manner);
            let (direction, distance) = self.checks[to];
            if kind.ranges()[usize::from(direction & 7)] >= distance {
                sink.tactic(row + CHECK + meets);
            }
            if position.removes_enemy(action) {
                for (_, victim) in position.effects(action).victims() {
                    let trade = order(game.kinds()[victim.kind()].tier(), kind.tier());
                    sink.tactic(victim.code() * TACTICS + TAKEN + meets * 3 + trade);
                }
            }
            sink.finish(MoveRows { mover, from, to });
        }
    }
}
