//! The features of moves.

use super::aims::{LOOSE, NEEDY, ROYAL};
use super::arrivals::{Arrival, Arrivals};
use super::extractor::Extractor;
use super::piece::NEARNESSES;
use super::threat::{THREATS, Threat};
use crate::sparse::lanes::LANES;
use fearless_simd::Simd;
use funjin_env::inspect::{InspectKind, InspectPosition};
use funjin_env::{Action, Position};

// The groups of columns in the tactics table. A move uses one column of each, in the mover's row.
/// By the threat at the origin and at the destination.
const RISK: usize = 0;
/// By the destination's nearness to the royals, and whether that is nearer the enemy's.
const APPROACH: usize = RISK + THREATS * THREATS;
/// By direction, promotion and capture in passing.
const MANNER: usize = APPROACH + NEARNESSES * 3;
/// By what it attacks, whether it checks or defends, and whether it is in danger there.
const AIM: usize = MANNER + 3 * 2 * 2;
pub(in crate::sparse) const TACTICS: usize = AIM + 4 * 2 * 2 * 2;
/// In each victim's row: by the threat at the destination, and whether the victim is the dearer piece.
const TAKEN: usize = 0;
/// The same for a friend that is swept away, in the row of an enemy of its kind.
const GIVEN_UP: usize = TAKEN + 3 * THREATS;

/// The pass borrows the row of an enemy piece, which never moves.
const PASS_ROW: u16 = 1;
/// A piece of this tier is worth attacking, and so is a loose one of the tier below.
const LEAST_TARGET_TIER: u8 = 3;

/// The features of a position's moves.
#[derive(Default)]
pub(in crate::sparse) struct MoveFeatures {
    pub moves: Vec<ListedMove>,
    /// In the order of their moves.
    pub victims: Vec<Victim>,
    arrivals: Vec<Arrivals>,
}

impl MoveFeatures {
    /// Completes the columns that depend on the threat at the destination.
    #[inline(always)]
    fn add_arrival_threats<S: Simd>(&mut self, simd: S, loose: Threat) {
        for (moves, arrivals) in self.moves.chunks_mut(LANES).zip(&self.arrivals) {
            for (listed, threat) in moves.iter_mut().zip(arrivals.threats(simd, loose)) {
                let is_in_danger = threat >= Threat::Outnumbered as u32;
                let added = u32::from_le_bytes([threat as u8, 0, 0, is_in_danger.into()]);
                listed.columns = (u32::from_le_bytes(listed.columns) + added).to_le_bytes();
            }
        }
        for victim in &mut self.victims {
            let [risk, ..] = self.moves[victim.move_index as usize].columns;
            victim.tactic += 3 * ((usize::from(risk) - RISK) % THREATS) as u32;
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub(in crate::sparse) struct ListedMove {
    /// In the mover's row of the tactics.
    columns: [u8; 4],
    // The rows whose product scores it.
    pub mover: u16,
    pub from: u16,
    pub to: u16,
}

impl ListedMove {
    /// Its single weights, as indices into the table of tactics. The pass has none.
    #[inline(always)]
    pub fn tactics(&self) -> Option<[usize; 4]> {
        let row = usize::from(self.mover) * TACTICS;
        (self.mover != PASS_ROW).then_some(self.columns.map(|column| row + usize::from(column)))
    }
}

/// The single weight for a piece that a move removes.
pub(in crate::sparse) struct Victim {
    pub move_index: u32,
    pub tactic: u32,
}

/// 0, 1 or 2 as `a` is less than, equal to or greater than `b`.
#[inline(always)]
fn compare(a: u8, b: u8) -> usize {
    usize::from(a >= b) + usize::from(a > b)
}

impl Extractor {
    /// Draws the lines to the pieces that are worth attacking or defending.
    #[inline(always)]
    pub(super) fn find_targets(&mut self, position: &Position) {
        let mover = position.side_to_move();
        let kinds = position.game().kinds();
        let last = position.cells().len() - 1;
        let seat = self.seat();
        let wants_aims = self.config.aims;
        let mut targets = std::mem::take(&mut self.aims.pending);
        let enemy_attacks = self.attackers(mover.opponent());

        // No branch on whether a piece is a target, which a CPU could not predict.
        let mut count = 0;
        position.for_each_piece(
            mover.opponent(),
            #[inline(always)]
            |kind, enemy_cell| {
                let kind = &kinds[kind];
                let cell = last - enemy_cell;
                let is_loose = u8::from(!enemy_attacks[seat.turn(cell)].any());
                let target = kind.tier() | (LOOSE * is_loose);
                targets[count] = (cell as u16, if kind.is_royal() { ROYAL } else { target });
                count += usize::from(kind.is_royal() | wants_aims & (kind.tier() + is_loose >= LEAST_TARGET_TIER));
            },
        );
        position.for_each_piece(
            mover,
            #[inline(always)]
            |kind, cell| {
                let square = seat.turn(cell);
                let threat = self.pieces()[square].threat();
                let needs_help = (threat == Threat::Hanging as usize) | (threat == Threat::Outnumbered as usize);
                targets[count] = (cell as u16, NEEDY);
                count += usize::from(wants_aims & needs_help & enemy_attacks[square].any() & !kinds[kind].is_royal());
            },
        );

        self.aims.clear();
        for &(cell, target) in &targets[..count] {
            self.aims.add(position, mover, cell.into(), target);
        }
        self.aims.pending = targets;
    }

    /// Gives the features of each action.
    #[inline(always)]
    pub(in crate::sparse) fn moves<S: Simd>(
        &mut self,
        simd: S,
        position: &Position,
        actions: &[Action],
        features: &mut MoveFeatures,
    ) {
        self.find_targets(position);
        self.list_moves(position, actions, features);
        features.add_arrival_threats(simd, self.royals.loose[position.side_to_move().index()]);
    }

    /// Gives their features as if each destination had the first kind of threat.
    #[inline(always)]
    fn list_moves(&self, position: &Position, actions: &[Action], features: &mut MoveFeatures) {
        let game = position.game();
        let kinds = game.kinds();
        let cells = position.cells();
        let side = position.side_to_move();
        let seat = self.seat();
        // Cut to one length, they share their checks of bounds.
        let pieces = &self.pieces()[..cells.len()];
        let own_attacks = &self.attackers(side)[..cells.len()];
        let enemy_attacks = &self.attackers(side.opponent())[..cells.len()];
        let nearness = &self.royals.nearness[side.index()][..cells.len()];
        let to_enemy = &self.royals.steps[side.opponent().index()][..cells.len()];
        let rows = &self.royals.rows[..cells.len()];

        features.moves.resize(actions.len(), ListedMove::default());
        features
            .arrivals
            .resize(actions.len().div_ceil(LANES), Arrivals::default());
        features.victims.clear();
        for (move_index, (&action, listed)) in actions.iter().zip(&mut features.moves).enumerate() {
            let Some(route) = game.route(action) else {
                *listed = ListedMove {
                    columns: [0; 4],
                    mover: PASS_ROW,
                    from: cells.len() as u16,
                    to: cells.len() as u16,
                };
                continue;
            };
            let from = route.from();
            let to = route.to();
            let origin = seat.turn(from);
            let destination = seat.turn(to);
            let kind = &kinds[cells[from].kind()];

            let arrival = Arrival {
                attackers: enemy_attacks[destination],
                defenders: own_attacks[destination],
                counts_itself: !kind.is_emperor() & (to != from),
                tier: kind.tier(),
            };
            features.arrivals[move_index / LANES].set(move_index % LANES, arrival);

            let mut promotes = route.promotes();
            if route.has_via() | cells[to].is_enemy() | kind.may_burn() | kind.sweeps() {
                let effects = position.effects(action);
                // In some games a capture promotes the piece, with no choice.
                promotes |= effects.victims().len() > 0 && effects.arrives() != cells[from];
                for (_, victim) in effects.removed() {
                    let group = if victim.is_own() { GIVEN_UP } else { TAKEN };
                    let enemy_row = 2 * victim.kind() + 1;
                    let trade = compare(kinds[victim.kind()].tier(), kind.tier());
                    features.victims.push(Victim {
                        move_index: move_index as u32,
                        tactic: (enemy_row * TACTICS + group + trade) as u32,
                    });
                }
            }

            let before = pieces[origin].threat();
            let aim = self.aims.at(to, kind);
            let defends = aim.defends & (before < Threat::Outnumbered as usize);
            let columns = [
                RISK + before * THREATS,
                APPROACH + usize::from(nearness[destination]) * 3 + compare(to_enemy[destination], to_enemy[origin]),
                MANNER + compare(rows[to], rows[from]) * 4 + usize::from(promotes) * 2 + usize::from(route.has_via()),
                AIM + aim.attacks * 8 + usize::from(aim.checks) * 4 + usize::from(defends) * 2,
            ];
            *listed = ListedMove {
                columns: columns.map(|column| column as u8),
                mover: cells[from].code() as u16,
                from: from as u16,
                to: to as u16,
            };
        }
    }
}
