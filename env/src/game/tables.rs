//! What a definition is compiled into.

use super::action_table::ActionTable;
use super::setup::Start;
use crate::definition::{CounterStrike, Definition, Fault, PromotionTrigger, fits_in_name};
use crate::error::Warning;
use crate::geometry::{Geometry, MAX_EDGE};
use crate::piece::{PieceKind, STRIKING_RANGE, compile_kinds};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

const MAX_REPETITION_COUNT: usize = 100;

pub(crate) struct Tables {
    pub definition: Definition,
    pub warnings: Vec<Warning>,
    pub geometry: Geometry,
    pub kinds: Vec<PieceKind>,
    /// By a cell's code: the ranges of an own piece, and else zeros. Its length is a power of two, so that an empty
    /// square's code can be masked to the last.
    pub own_ranges: Vec<[u8; 8]>,
    pub kinds_by_id: HashMap<String, usize>,
    pub actions: ActionTable,
    /// Empty at first if the file gives it as a position, which only a game can read.
    pub start: Start,
    pub has_burners: bool,
    pub has_sweepers: bool,
    pub has_contagion: bool,
    /// Whether contagion or the zone, or the kind of a victim, can leave the mover no choice of what it becomes.
    pub forces_changes: bool,
    /// A move that touches no square below this number never has the choice to promote.
    pub choice_end: usize,
    /// The most king steps from which a piece takes a royal, or lands to burn, other than along a line; if there is a limit.
    pub reach_off_lines: Option<u8>,
    /// Whether positions have a lion mark.
    pub has_mark: bool,
    /// A hash of the board and the pieces. It differs between builds, so it must never be stored.
    pub pieces_hash: u64,
    /// Squares below this number, from the mover's seat, are in its promotion zone.
    zone_end: usize,
    unlabelled: Definition,
}

impl Tables {
    pub fn compile(definition: Definition, warnings: Vec<Warning>) -> Result<Tables, Fault> {
        check_numbers(&definition)?;
        check_name(&definition.name)?;

        let geometry = Geometry::new(definition.files, definition.ranks);
        let mut patterns = Vec::new();
        let kinds = compile_kinds(&definition, &geometry, &mut patterns)?;
        let ids = kinds.iter().map(|kind| kind.id.clone());
        let zone_end = definition.promotion.zone * definition.files;
        let when = definition.promotion.when;
        let choice_end = if when == PromotionTrigger::CaptureChoice {
            geometry.squares()
        } else {
            zone_end
        };
        let has_contagion = !definition.promotion.contagious.is_empty();
        let mut own_ranges: Vec<_> = kinds.iter().flat_map(|kind| [kind.movement.ranges, [0; 8]]).collect();
        own_ranges.resize(own_ranges.len().next_power_of_two(), [0; 8]);
        Ok(Tables {
            start: Start::of_setup(&definition, &kinds)?,
            actions: ActionTable::build(&geometry, &kinds, &patterns, choice_end),
            own_ranges,
            kinds_by_id: ids.zip(0..).collect(),
            has_burners: kinds.iter().any(|kind| kind.may_burn),
            has_sweepers: kinds.iter().any(|kind| kind.movement.lines.sweep != 0),
            has_contagion,
            forces_changes: has_contagion
                || matches!(when, PromotionTrigger::CaptureChoice | PromotionTrigger::ZoneForced),
            choice_end,
            reach_off_lines: kinds
                .iter()
                .try_fold(0, |most, kind| Some(reach_off_lines(kind)?.max(most))),
            has_mark: definition.lions.counter_strike != CounterStrike::Off,
            pieces_hash: hash_pieces(&geometry, &kinds),
            unlabelled: definition.without_labels(),
            zone_end,
            definition,
            warnings,
            geometry,
            kinds,
        })
    }

    #[inline(always)]
    pub fn in_zone(&self, square: usize) -> bool {
        square < self.zone_end
    }

    /// Whether both play alike, and number and write their pieces and moves alike.
    pub fn has_rules_of(&self, other: &Tables) -> bool {
        let is_same_kind = |(a, b): (&PieceKind, &PieceKind)| a.id == b.id && a.moves_as(b);
        self.unlabelled == other.unlabelled
            && self.start == other.start
            && self.kinds.len() == other.kinds.len()
            && self.kinds.iter().zip(&other.kinds).all(is_same_kind)
            && self.actions.used_patterns == other.actions.used_patterns
    }
}

fn reach_off_lines(kind: &PieceKind) -> Option<u8> {
    let movement = &kind.movement;
    let jumps_to_burn = kind.may_burn && movement.jump != 0;
    let passes_several = jumps_to_burn || !movement.lines.are_short_skis();
    let is_unlimited = movement.emperor || movement.turns_corners() || passes_several;
    (!is_unlimited).then_some(movement.area.max(STRIKING_RANGE))
}

fn hash_pieces(geometry: &Geometry, kinds: &[PieceKind]) -> u64 {
    let mut hasher = DefaultHasher::new();
    geometry.files.hash(&mut hasher);
    geometry.ranks.hash(&mut hasher);
    for kind in kinds {
        kind.id.hash(&mut hasher);
        kind.movement.ranges.hash(&mut hasher);
        // The worth stands for the leaps and powers, from which it is worked out.
        kind.worth.hash(&mut hasher);
    }
    hasher.finish()
}

fn check_numbers(definition: &Definition) -> Result<(), Fault> {
    let Definition {
        files,
        ranks,
        promotion,
        repetition,
        ..
    } = definition;
    let least_zone = usize::from(promotion.when.needs_zone());
    check_range(&["files"], *files, 1..=MAX_EDGE)?;
    check_range(&["ranks"], *ranks, 2..=MAX_EDGE)?;
    check_range(&["max_plies"], definition.max_plies() as usize, 1..=u32::MAX as usize)?;
    check_range(
        &["repetition", "count"],
        repetition.count as usize,
        2..=MAX_REPETITION_COUNT,
    )?;
    check_range(&["promotion", "zone"], promotion.zone, least_zone..=*ranks)
}

fn check_range(path: &[&str], value: usize, range: RangeInclusive<usize>) -> Result<(), Fault> {
    if range.contains(&value) {
        return Ok(());
    }
    let key = path.join(".");
    let (least, most) = range.into_inner();
    Err(Fault::at(
        path,
        format!("`{key}` must be {least} to {most}, not {value}"),
    ))
}

fn check_name(name: &str) -> Result<(), Fault> {
    if name.is_empty() || name.starts_with('.') || !name.chars().all(fits_in_name) {
        let cause = "`name` also names a folder: use letters, digits, `-` and `_`";
        return Err(Fault::at(&["name"], cause));
    }
    Ok(())
}
