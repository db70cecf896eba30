//! The features of moves.

use super::aims::{LOOSE, NEEDY, ROYAL};
use super::extractor::{Extractor, MOVER, OPPONENT};
use super::piece::{NEARNESSES, nearness};
use super::threat::{THREATS, Threat};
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

/// The pass borrows the row of an enemy piece, which never moves.
const PASS_ROW: usize = 1;
/// A piece of this tier is worth attacking, and so is a loose one of the tier below.
const LEAST_TARGET_TIER: u8 = 3;

/// The rows whose product scores a move.
#[derive(Debug, Clone, Copy)]
pub(in crate::sparse) struct MoveRows {
    pub mover: usize,
    pub from: usize,
    pub to: usize,
}

/// Takes the features of one move after another.
pub(in crate::sparse) trait MoveSink {
    /// One weight of the tactics table counts towards the current move.
    fn tactic(&mut self, index: usize);
    /// Ends the current move.
    fn finish(&mut self, rows: MoveRows);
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
        let last = self.rows.len() - 1;
        let own_attacks = self.attacks[MOVER].squares();
        let enemy_attacks = self.attacks[OPPONENT].squares();
        self.aims.clear();
        position.for_each_piece(
            mover.opponent(),
            #[inline(always)]
            |kind, enemy_cell| {
                let tier = kinds[kind].tier();
                let is_loose = !enemy_attacks[enemy_cell].any();
                let cell = last - enemy_cell;
                if kinds[kind].is_royal() {
                    self.aims.add(position, mover, cell, ROYAL);
                } else if self.config.aims && tier + u8::from(is_loose) >= LEAST_TARGET_TIER {
                    let target = tier | (LOOSE * u8::from(is_loose));
                    self.aims.add(position, mover, cell, target);
                }
            },
        );
        position.for_each_piece(
            mover,
            #[inline(always)]
            |kind, cell| {
                let attackers = enemy_attacks[last - cell];
                if attackers.any() && self.config.aims {
                    let threat = Threat::to_piece(attackers, own_attacks[cell], kinds[kind].tier());
                    if matches!(threat, Threat::Hanging | Threat::Outnumbered) && !kinds[kind].is_royal() {
                        self.aims.add(position, mover, cell, NEEDY);
                    }
                }
            },
        );
    }

    /// Gives the features of each action in turn.
    #[inline(always)]
    pub(in crate::sparse) fn moves(&mut self, position: &Position, actions: &[Action], sink: &mut impl MoveSink) {
        self.find_targets(position);
        let game = position.game();
        let cells = position.cells();
        let last = cells.len() - 1;
        let own_attacks = self.attacks[MOVER].squares();
        let enemy_attacks = self.attacks[OPPONENT].squares();
        let distances = &self.distances[position.side_to_move().index()];
        let to_own = &distances[MOVER].steps[..];
        let to_enemy = &distances[OPPONENT].steps[..];

        // Moves come grouped by origin, so the threat there is worked out once.
        let mut origin = usize::MAX;
        let mut threat_before = Threat::Loose;
        for &action in actions {
            let Some(route) = game.route(action) else {
                sink.finish(MoveRows {
                    mover: PASS_ROW,
                    from: cells.len(),
                    to: cells.len(),
                });
                continue;
            };
            let from = route.from();
            let to = route.to();
            let mover = cells[from].code();
            let kind = &game.kinds()[cells[from].kind()];
            let row = mover * TACTICS;

            if from != origin {
                origin = from;
                threat_before = Threat::to_piece(enemy_attacks[last - from], own_attacks[from], kind.tier())
                    .or_if_loose(self.loose[MOVER]);
            }
            // The mover itself is one of the attackers of its destination, unless it is an Emperor or stays put.
            let is_defended = own_attacks[to].several() | own_attacks[to].any() & (kind.is_emperor() | (to == from));
            let threat_after =
                Threat::on_arrival(enemy_attacks[last - to], is_defended, kind.tier()).or_if_loose(self.loose[MOVER]);
            sink.tactic(row + RISK + threat_before as usize * THREATS + threat_after as usize);

            let approach = nearness(to_own[to], to_enemy[to]) * 3 + compare(to_enemy[to], to_enemy[from]);
            sink.tactic(row + APPROACH + approach);

            let effects = position.removes_enemy(action).then(|| position.effects(action));
            // In some games a capture promotes the piece, with no choice.
            let promotes = route.promotes() || effects.as_ref().is_some_and(|effects| effects.arrives() != cells[from]);
            let direction = compare(self.rows[to], self.rows[from]);
            sink.tactic(row + MANNER + direction * 4 + usize::from(promotes) * 2 + usize::from(route.has_via()));

            let aim = self.aims.at(to, kind);
            let defends = aim.defends & !threat_before.is_real();
            let flags = usize::from(aim.checks) * 4 + usize::from(defends) * 2 + usize::from(threat_after.is_real());
            sink.tactic(row + AIM + aim.attacks * 8 + flags);

            if let Some(effects) = &effects {
                for (_, victim) in effects.victims() {
                    let trade = compare(game.kinds()[victim.kind()].tier(), kind.tier());
                    sink.tactic(victim.code() * TACTICS + TAKEN + threat_after as usize * 3 + trade);
                }
            }
            sink.finish(MoveRows { mover, from, to });
        }
    }
}
