//! The features of moves.

use super::aims::{LOOSE, NEEDY, ROYAL};
use super::threat::{THREATS, Threat};
use super::{Extractor, NEARNESSES, nearness};
use funjin_env::inspect::{InspectKind, InspectPosition};
use funjin_env::{Action, Position};

// The columns of the tactics table. These belong to the mover's row:
const RISK: usize = 0;
const APPROACH: usize = RISK + THREATS * THREATS;
const MANNER: usize = APPROACH + NEARNESSES * 3;
const AIM: usize = MANNER + 3 * 2 * 2;
// And these to each victim's:
const TAKEN: usize = 0;
pub(in crate::sparse) const TACTICS: usize = AIM + 4 * 2 * 2 * 2;

/// The pass borrows the row of an enemy piece, which never moves.
const PASS_ROW: usize = 1;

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

impl Extractor {
    /// Draws the lines to the pieces that are worth attacking or defending.
    #[inline(always)]
    pub(super) fn take_aim(&mut self, position: &Position) {
        let (mover, kinds, last) = (position.side_to_move(), position.game().kinds(), self.rows.len() - 1);
        let (own, enemy) = (self.attacks[0].squares(), self.attacks[1].squares());
        self.aims.clear();
        position.for_each_piece(
            mover.opponent(),
            #[inline(always)]
            |kind, square| {
                let (tier, loose) = (kinds[kind].tier(), !enemy[square].any());
                if kinds[kind].is_royal() {
                    self.aims.add(position, mover, last - square, ROYAL);
                } else if self.config.aims && tier + u8::from(loose) >= 3 {
                    self.aims
                        .add(position, mover, last - square, tier | (LOOSE * u8::from(loose)));
                }
            },
        );
        position.for_each_piece(
            mover,
            #[inline(always)]
            |kind, cell| {
                if enemy[last - cell].any() && self.config.aims {
                    let threat = Threat::of(
                        enemy[last - cell],
                        own[cell].any(),
                        own[cell].several(),
                        kinds[kind].tier(),
                    );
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
        self.take_aim(position);
        let (game, cells) = (position.game(), position.cells());
        let (own, enemy, last) = (self.attacks[0].squares(), self.attacks[1].squares(), cells.len() - 1);
        let [to_own, to_enemy] = self.distances[position.side_to_move().index()]
            .each_ref()
            .map(|d| &d.steps[..]);
        let order = |a: u8, b: u8| usize::from(a >= b) + usize::from(a > b);
        // Moves come grouped by origin.
        let (mut origin, mut leaves) = (usize::MAX, Threat::Loose);
        for &action in actions {
            let Some(route) = game.route(action) else {
                sink.finish(MoveRows {
                    mover: PASS_ROW,
                    from: cells.len(),
                    to: cells.len(),
                });
                continue;
            };
            let (from, to) = (route.from(), route.to());
            let (mover, kind) = (cells[from].code(), &game.kinds()[cells[from].kind()]);
            if from != origin {
                leaves = Threat::of(enemy[last - from], own[from].any(), own[from].several(), kind.tier());
                (origin, leaves) = (from, leaves.or_if_loose(self.loose[0]));
            }
            // The mover itself is one of the attackers of its destination, unless it is an Emperor or stays put.
            let held = own[to].several() | own[to].any() & (kind.is_emperor() | (to == from));
            let meets = Threat::of(enemy[last - to], held, false, kind.tier()).or_if_loose(self.loose[0]);
            let row = mover * TACTICS;
            sink.tactic(row + RISK + leaves as usize * THREATS + meets as usize);
            sink.tactic(row + APPROACH + nearness(to_own[to], to_enemy[to]) * 3 + order(to_enemy[to], to_enemy[from]));
            let effects = position.removes_enemy(action).then(|| position.effects(action));
            // In some games a capture promotes the piece, with no choice.
            let changes = route.promotes() || effects.as_ref().is_some_and(|effects| effects.arrives() != cells[from]);
            let manner =
                order(self.rows[to], self.rows[from]) * 4 + usize::from(changes) * 2 + usize::from(route.has_via());
            sink.tactic(row + MANNER + manner);
            let aim = self.aims.at(to, kind);
            let flags = [aim.checks, aim.defends & !leaves.is_real(), meets.is_real()];
            sink.tactic(
                row + AIM
                    + flags
                        .into_iter()
                        .fold(aim.attacks, |index, flag| index << 1 | usize::from(flag)),
            );
            if let Some(effects) = &effects {
                for (_, victim) in effects.victims() {
                    let trade = order(game.kinds()[victim.kind()].tier(), kind.tier());
                    sink.tactic(victim.code() * TACTICS + TAKEN + meets as usize * 3 + trade);
                }
            }
            sink.finish(MoveRows { mover, from, to });
        }
    }
}
