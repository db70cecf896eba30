//! The kinds of piece in a game, promoted ones included.

use super::movement::{Movement, Pattern};
use super::worth;
use crate::definition::{Definition, Fault, Notation, PieceEntry, PromotionTrigger};
use crate::geometry::Geometry;

const MAX_ENTRIES: usize = 1000;
const MAX_ID_LENGTH: usize = 8;

/// One kind of piece. `+P` is a kind of its own, though it moves as another does.
#[derive(Debug, Clone)]
pub struct PieceKind {
    pub(crate) id: String,
    pub(crate) entry: PieceEntry,
    pub(crate) movement: Movement,
    pub(crate) promoted: Option<u16>,
    /// Whether the player chooses when it promotes.
    pub(crate) chooses_promotion: bool,
    /// Under the `armed` rule, what it becomes on declining, or on leaving the zone once armed.
    pub(crate) twin: Option<u16>,
    pub(crate) armed: bool,
    pub(crate) last_rank: bool,
    pub(crate) waits: bool,
    pub(crate) royal: bool,
    pub(crate) lion: bool,
    pub(crate) poor_bridge: bool,
    pub(crate) in_army: bool,
    pub(crate) too_weak_to_win: bool,
    pub(crate) irreversible: bool,
    /// Whether it burns, or will on promoting.
    pub(crate) may_burn: bool,
    pub(crate) dead_ranks: u8,
    pub(crate) worth: u32,
    pub(crate) tier: u8,
    /// A bound on its number of moves, now or after promoting.
    pub(crate) most_moves: u32,
}

impl PieceKind {
    /// Its id in upper case, such as `P` or `+P`. An armed piece's id ends in `*`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The English name of what it moves as.
    pub fn name(&self) -> &str {
        if self.entry.name.is_empty() {
            &self.id
        } else {
            &self.entry.name
        }
    }

    /// The kanji of what it moves as, or its id if the game file gives none.
    pub fn kanji(&self) -> &str {
        if self.entry.kanji.is_empty() {
            &self.id
        } else {
            &self.entry.kanji
        }
    }

    /// Whether a side stays in the game as long as it has this piece.
    #[inline]
    pub fn is_royal(&self) -> bool {
        self.royal
    }

    /// The index in [`Game::kinds`](crate::Game::kinds) of what it promotes to.
    #[inline]
    pub fn promotes_to(&self) -> Option<usize> {
        self.promoted.map(usize::from)
    }

    /// Its value, derived from how it moves. A Gold General is worth about 200.
    #[inline]
    pub fn worth(&self) -> u32 {
        self.worth
    }

    /// Its moves as the game file spells them, such as `BbsR, sting fW`.
    pub fn notation(&self) -> String {
        let e = &self.entry;
        let lines = [
            ("lion", &e.lion),
            ("sting", &e.sting),
            ("dog", &e.dog),
            ("hook", &e.hook),
            ("jump", &e.jump),
            ("ski", &e.ski),
            ("igui", &e.igui),
        ];
        let mut parts = vec![e.moves.clone()];
        parts.extend(
            lines
                .iter()
                .filter_map(|(key, text)| text.as_ref().map(|t| format!("{key} {t}"))),
        );
        let numbers = [("area", e.area), ("rank", e.rank)];
        parts.extend(numbers.iter().filter(|n| n.1 > 0).map(|(key, n)| format!("{key} {n}")));
        let flags = [("burns", e.burns), ("emperor", e.emperor), ("royal", e.royal)];
        parts.extend(flags.iter().filter(|flag| flag.1).map(|flag| flag.0.to_owned()));
        parts.retain(|part| !part.is_empty());
        parts.join(", ")
    }

    /// Whether a general of this rank cannot jump over it.
    #[inline(always)]
    pub(crate) fn stops_jump(&self, rank: u8) -> bool {
        self.royal | (self.movement.rank >= rank)
    }

    fn new(id: String, entry: &PieceEntry, movement: Movement, geometry: &Geometry) -> PieceKind {
        let worth = worth::estimate(&movement, entry.royal, geometry);
        let destinations = match movement.far {
            true => geometry.squares(),
            false => movement.leaps.len() + movement.ranges.iter().map(|&r| usize::from(r)).sum::<usize>(),
        };
        PieceKind {
            id,
            promoted: None,
            chooses_promotion: false,
            twin: None,
            armed: false,
            last_rank: false,
            waits: false,
            royal: entry.royal,
            lion: false,
            poor_bridge: false,
            in_army: true,
            too_weak_to_win: false,
            irreversible: false,
            may_burn: movement.burns,
            dead_ranks: if entry.royal { 0 } else { movement.dead_ranks() },
            worth,
            tier: if entry.royal { 7 } else { worth::tier(worth) },
            most_moves: (destinations + movement.patterns().count()) as u32,
            entry: entry.clone(),
            movement,
        }
    }
}

/// The unpromoted kinds in order of id, then the promoted ones, then the armed ones.
pub(super) fn compile(
    definition: &Definition,
    geometry: &Geometry,
    patterns: &mut Vec<Pattern>,
) -> Result<Vec<PieceKind>, Fault> {
    let entries = &definition.pieces;
    if entries.is_empty() || entries.len() > MAX_ENTRIES {
        return Err(Fault::at(
            &["pieces"],
            format!("`[pieces]` must list 1 to {MAX_ENTRIES} pieces"),
        ));
    }
    let mut forms = Vec::new();
    for (id, entry) in entries {
        check_entry(id, entry, definition)?;
        let movement = Movement::compile(id, entry, definition.lions.second_step, patterns)?;
        forms.push(PieceKind::new(id.clone(), entry, movement, geometry));
    }
    let mut kinds: Vec<PieceKind> = forms.iter().filter(|form| !form.entry.promoted_only).cloned().collect();
    let by_choice = definition.promotion.when != PromotionTrigger::Capture;
    for index in 0..kinds.len() {
        let promotes = kinds[index].entry.promotes.as_ref();
        let Some(form) = forms.iter().find(|form| Some(&form.id) == promotes) else {
            continue;
        };
        kinds.push(PieceKind {
            id: format!("+{}", kinds[index].id),
            ..form.clone()
        });
        let promoted = Some(kinds.len() as u16 - 1);
        let kind = &mut kinds[index];
        (kind.promoted, kind.chooses_promotion) = (promoted, by_choice);
        kind.may_burn |= form.may_burn;
        kind.most_moves = form.most_moves.max(2 * kind.most_moves);
    }
    mark_listed(&mut kinds, definition)?;
    for index in 0..kinds.len() {
        if definition.promotion.armed && kinds[index].chooses_promotion {
            let id = format!("{}*", kinds[index].id);
            kinds.push(PieceKind {
                id,
                armed: true,
                twin: Some(index as u16),
                ..kinds[index].clone()
            });
            kinds[index].twin = Some(kinds.len() as u16 - 1);
        }
    }
    Ok(kinds)
}

fn check_entry(id: &str, entry: &PieceEntry, definition: &Definition) -> Result<(), Fault> {
    let fault = |cause: String| Err(Fault::at(&["pieces", id, "promotes"], format!("piece {id}: {cause}")));
    if id.is_empty() || id.len() > MAX_ID_LENGTH || !id.bytes().all(|b| b.is_ascii_uppercase()) {
        return fault(format!("an id is 1 to {MAX_ID_LENGTH} capital letters, A to Z"));
    }
    if definition.notation == Notation::Sfen && id.len() > 1 && !entry.promoted_only {
        return fault("`notation = \"sfen\"` needs ids of one letter".into());
    }
    match &entry.promotes {
        Some(target) if !definition.pieces.contains_key(target) => {
            fault(format!("it promotes to `{target}`, which is not in `[pieces]`"))
        }
        Some(_) if definition.promotion.when == PromotionTrigger::Never => {
            fault("it promotes, but `[promotion]` does not say `when`".into())
        }
        _ => Ok(()),
    }
}

/// Applies the rules that list pieces by id.
fn mark_listed(kinds: &mut [PieceKind], d: &Definition) -> Result<(), Fault> {
    let mut mark = |path: [&str; 2], ids: &[String], set: fn(&mut PieceKind)| {
        ids.iter().try_for_each(|id| {
            let kind = kinds.iter_mut().find(|kind| kind.id == *id);
            kind.map(set)
                .ok_or_else(|| Fault::at(&path, format!("`{}` lists `{id}`, an unknown piece", path[1])))
        })
    };
    let too_weak = d.endings.too_weak_to_win.as_deref().unwrap_or(&[]);
    mark(["promotion", "last_rank"], &d.promotion.last_rank, |kind| {
        kind.last_rank = true
    })?;
    mark(["promotion", "waits"], &d.promotion.waits, |kind| kind.waits = true)?;
    mark(["lions", "protected"], &d.lions.protected, |kind| {
        kind.lion = true;
        // Only the general path tests a slide against the limits on Lions.
        kind.movement.far |= kind.movement.ranges.iter().any(|&range| range > 1);
        kind.movement.special |= kind.movement.far;
    })?;
    mark(["lions", "poor_bridges"], &d.lions.poor_bridges, |kind| {
        kind.poor_bridge = true
    })?;
    mark(["endings", "outside_army"], &d.endings.outside_army, |kind| {
        kind.in_army = false
    })?;
    mark(["endings", "too_weak_to_win"], too_weak, |kind| {
        kind.too_weak_to_win = true
    })?;
    mark(["repetition", "irreversible"], &d.repetition.irreversible, |kind| {
        kind.irreversible = true
    })
}
