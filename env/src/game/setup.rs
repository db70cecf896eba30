//! The start position of a game file.

use super::kind::PieceKind;
use crate::definition::{Definition, Fault};
use funjin_support::excerpt;

/// Black's pieces at the start, as squares and kinds.
pub(super) fn black_camp(definition: &Definition, kinds: &[PieceKind]) -> Result<Vec<(usize, usize)>, Fault> {
    let Definition {
        files, ranks, setup, ..
    } = definition;
    if setup.is_empty() || setup.len() > ranks / 2 {
        let cause = format!(
            "`setup` lists Black's camp alone: 1 to {} ranks, not {}",
            ranks / 2,
            setup.len()
        );
        return Err(Fault::at(&["setup"], cause));
    }
    let mut camp = Vec::new();
    for (index, rank) in setup.iter().enumerate() {
        let fault = |cause: String| Fault::at(&["setup", &index.to_string()], cause);
        let cells: Vec<&str> = rank.split_whitespace().collect();
        if cells.len() != *files {
            return Err(fault(format!(
                "this rank of the set-up has {} squares, but the board has {files} files",
                cells.len()
            )));
        }
        for (column, &id) in cells.iter().enumerate().filter(|(_, id)| **id != ".") {
            let kind = kinds.iter().position(|kind| kind.id == id).ok_or_else(|| {
                fault(match definition.pieces.contains_key(id) {
                    true => format!("piece `{id}` is `promoted_only`, so it cannot be in the set-up"),
                    false => format!("unknown piece `{}` in the set-up; add it to `[pieces]`", excerpt(id)),
                })
            })?;
            camp.push(((ranks - setup.len() + index) * files + column, kind));
        }
    }
    if !camp.iter().any(|&(_, kind)| kinds[kind].royal) {
        return Err(Fault::at(
            &["setup"],
            "the set-up has no royal; give a piece in it `royal = true`",
        ));
    }
    Ok(camp)
}
