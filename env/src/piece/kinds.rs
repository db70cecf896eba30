//! The list of a game's kinds of piece, promoted ones included.

use super::kind::PieceKind;
use super::movement::Movement;
use super::multi_step::Pattern;
use crate::definition::{Definition, Fault, Notation, PieceEntry, PromotionTrigger};
use crate::geometry::Geometry;

const MAX_ENTRIES: usize = 1000;
const MAX_ID_LENGTH: usize = 8;

/// The unpromoted kinds in order of id, then the promoted ones, then the armed ones.
pub(crate) fn compile_kinds(
    definition: &Definition,
    geometry: &Geometry,
    patterns: &mut Vec<Pattern>,
) -> Result<Vec<PieceKind>, Fault> {
    if !(1..=MAX_ENTRIES).contains(&definition.pieces.len()) {
        let cause = format!("`[pieces]` must list 1 to {MAX_ENTRIES} pieces");
        return Err(Fault::at(&["pieces"], cause));
    }
    let mut entries = Vec::new();
    for (id, entry) in &definition.pieces {
        check_entry(id, entry, definition).map_err(|cause| Fault::in_piece(id, "promotes", &cause))?;
        let movement = Movement::compile(id, definition, patterns)?;
        entries.push(PieceKind::new(id.clone(), entry, movement, geometry));
    }

    let mut kinds = entries.clone();
    kinds.retain(|kind| !kind.entry.promoted_only);
    add_promoted(&mut kinds, &entries, definition.promotion.when);
    apply_lists(&mut kinds, definition)?;
    check_contagion(&kinds)?;
    check_sweepers(&kinds)?;
    if definition.promotion.armed {
        add_armed(&mut kinds);
    }
    Ok(kinds)
}

fn check_entry(id: &str, entry: &PieceEntry, definition: &Definition) -> Result<(), String> {
    if id.is_empty() || id.len() > MAX_ID_LENGTH || !id.bytes().all(|b| b.is_ascii_uppercase()) {
        return Err(format!("an id is 1 to {MAX_ID_LENGTH} capital letters, A to Z"));
    }
    if definition.notation == Notation::Sfen && id.len() > 1 && !entry.promoted_only {
        return Err("`notation = \"sfen\"` needs ids of one letter".into());
    }
    let Some(target) = &entry.promotes else {
        return Ok(());
    };
    if !definition.pieces.contains_key(target) {
        return Err(format!("it promotes to `{target}`, which is not in `[pieces]`"));
    }
    if definition.promotion.when == PromotionTrigger::Never {
        return Err("it promotes, but `[promotion]` does not say `when`".into());
    }
    Ok(())
}

fn add_promoted(kinds: &mut Vec<PieceKind>, entries: &[PieceKind], when: PromotionTrigger) {
    for index in 0..kinds.len() {
        let promoted_index = kinds.len() as u16;
        let kind = &mut kinds[index];
        let Some(target) = entries
            .iter()
            .find(|entry| Some(&entry.id) == kind.entry.promotes.as_ref())
        else {
            continue;
        };
        kind.promoted = Some(promoted_index);
        kind.chooses_promotion = when.offers_choice();
        kind.promotes_on_capture = when == PromotionTrigger::Capture;
        kind.may_burn |= target.may_burn;
        kind.most_moves = target.most_moves.max(2 * kind.most_moves);

        let id = format!("+{}", kind.id);
        kinds.push(PieceKind {
            id,
            is_promoted: true,
            ..target.clone()
        });
    }
}

fn add_armed(kinds: &mut Vec<PieceKind>) {
    for index in 0..kinds.len() {
        if !kinds[index].chooses_promotion {
            continue;
        }
        let armed = PieceKind {
            id: format!("{}*", kinds[index].id),
            armed: true,
            twin: Some(index as u16),
            ..kinds[index].clone()
        };
        kinds[index].twin = Some(kinds.len() as u16);
        kinds.push(armed);
    }
}

/// Applies the rules that list pieces by id.
fn apply_lists(kinds: &mut [PieceKind], definition: &Definition) -> Result<(), Fault> {
    let Definition {
        promotion,
        lions,
        endings,
        repetition,
        ..
    } = definition;
    for index in listed(kinds, "promotion", "last_rank", &promotion.last_rank)? {
        kinds[index].last_rank = true;
    }
    for index in listed(kinds, "promotion", "waits", &promotion.waits)? {
        kinds[index].waits = true;
    }
    for index in listed(kinds, "promotion", "contagious", &promotion.contagious)? {
        kinds[index].contagious = true;
    }
    for index in listed(kinds, "promotion", "immune", &promotion.immune)? {
        kinds[index].immune = true;
    }
    for index in listed(kinds, "lions", "protected", &lions.protected)? {
        kinds[index].lion = true;
        kinds[index].movement.bind_by_lion_rules();
    }
    for index in listed(kinds, "lions", "poor_bridges", &lions.poor_bridges)? {
        kinds[index].poor_bridge = true;
    }
    for index in listed(kinds, "endings", "outside_army", &endings.outside_army)? {
        kinds[index].in_army = false;
    }
    let too_weak = endings.too_weak_to_win.as_deref().unwrap_or(&[]);
    for index in listed(kinds, "endings", "too_weak_to_win", too_weak)? {
        kinds[index].too_weak_to_win = true;
    }
    for index in listed(kinds, "repetition", "irreversible", &repetition.irreversible)? {
        kinds[index].irreversible = true;
    }
    Ok(())
}

fn check_contagion(kinds: &[PieceKind]) -> Result<(), Fault> {
    match kinds.iter().find(|kind| kind.contagious && kind.may_burn) {
        Some(kind) => Err(Fault::at(
            &["promotion", "contagious"],
            format!("`{}` cannot be contagious, since it burns", kind.id),
        )),
        None => Ok(()),
    }
}

/// No game says how a sweep and these rules bear on each other.
fn check_sweepers(kinds: &[PieceKind]) -> Result<(), Fault> {
    let has_sweepers = kinds.iter().any(|kind| kind.movement.lines.sweep != 0);
    let clashes = |kind: &&PieceKind| kind.movement.burns || kind.lion || kind.movement.emperor && !kind.royal;
    match kinds.iter().find(clashes).filter(|_| has_sweepers) {
        Some(kind) => Err(Fault::at(
            &["pieces"],
            format!(
                "a game with `sweep` cannot have `{}`: no piece may burn, be a protected Lion, or be an Emperor but not royal",
                kind.id
            ),
        )),
        None => Ok(()),
    }
}

/// The indices of the kinds that a key lists.
fn listed(kinds: &[PieceKind], section: &str, key: &str, ids: &[String]) -> Result<Vec<usize>, Fault> {
    let mut indices = Vec::new();
    for id in ids {
        let Some(index) = kinds.iter().position(|kind| kind.id == *id) else {
            return Err(Fault::at(
                &[section, key],
                format!("`{key}` lists `{id}`, an unknown piece"),
            ));
        };
        indices.push(index);
    }
    Ok(indices)
}
