//! The Emperor, which flies anywhere but may not take a protected piece.

use crate::definition::Protectors;
use crate::geometry::{SquareSet, bits};
use crate::sight::Sight;
use crate::{Position, Side};

impl Position {
    /// Whether the piece on `target` is safe from `side`'s Emperor on `from`, both from that side's seat.
    #[inline(always)]
    pub(crate) fn is_safe_from_emperor(&self, side: Side, from: usize, target: usize) -> bool {
        let geometry = &self.game.tables.geometry;
        let royal = self.sight(side).kind_at(from).royal;
        let lifted = [geometry.turn(from)];
        let target = geometry.turn(target);
        let sight = Sight {
            lifted: &lifted,
            ..self.sight(side.opponent())
        };
        if self.game.tables.definition.emperor.protectors == Protectors::All {
            let other_emperors = sight.seat.tally.emperors - u32::from(sight.kind_at(target).movement.emperor);
            return other_emperors > 0 || sight.attacks(target, royal);
        }

        // Most protectors step there, which is quick to tell, so the others wait until last.
        let mut specials = 0;
        for direction in self.view(side.opponent(), target).adjacent_friends() {
            let movement = &sight.kind_at(geometry.walk(target, direction, 1)).movement;
            if movement.ranges[direction ^ 4] > 0 {
                return true;
            }
            specials |= u64::from(movement.special) << direction;
        }
        bits(specials).any(|direction| sight.reaches(geometry.walk(target, direction, 1), target, royal))
    }

    /// Adds every empty square, and every enemy that the mover's Emperor on `from` may take.
    #[inline(always)]
    pub(super) fn add_emperor_targets(&self, from: usize, targets: &mut SquareSet) {
        let geometry = &self.game.tables.geometry;
        for row in 0..geometry.ranks {
            let enemies = self.seat().row(row, geometry).enemy;
            targets.rows[row] |= !enemies & geometry.row_mask();
            for column in bits(enemies) {
                let exposed = !self.is_safe_from_emperor(self.side, from, row * geometry.files + column);
                targets.rows[row] |= u64::from(exposed) << column;
            }
        }
    }
}
