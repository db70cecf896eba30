//! The start position of a game file.

use crate::definition::{Definition, Fault};
use crate::piece::PieceKind;
use funjin_support::excerpt;

/// A piece of the set-up, from its owner's seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Placement {
    pub square: usize,
    pub kind: usize,
}

pub(super) fn black_camp(definition: &Definition, kinds: &[PieceKind]) -> Result<Vec<Placement>, Fault> {
    let Definition {
        files, ranks, setup, ..
    } = definition;
    let most_ranks = ranks / 2;
    if !(1..=most_ranks).contains(&setup.len()) {
        let cause = format!(
            "`setup` lists Black's camp alone: 1 to {most_ranks} ranks, not {}",
            setup.len()
        );
        return Err(Fault::at(&["setup"], cause));
    }

    let front_row = ranks - setup.len();
    let mut camp = Vec::new();
    for (index, rank) in setup.iter().enumerate() {
        let fault = |cause: String| Fault::at(&["setup", &index.to_string()], cause);
        let ids: Vec<&str> = rank.split_whitespace().collect();
        let length = ids.len();
        if length != *files {
            let cause = format!("this rank of the set-up has {length} squares, but the board has {files} files");
            return Err(fault(cause));
        }
        for (column, id) in ids.into_iter().enumerate() {
            if id != "." {
                let square = (front_row + index) * files + column;
                let kind = find_kind(id, definition, kinds).map_err(fault)?;
                camp.push(Placement { square, kind });
            }
        }
    }

    if !camp.iter().any(|placed| kinds[placed.kind].royal) {
        let cause = "the set-up has no royal; give a piece in it `royal = true`";
        return Err(Fault::at(&["setup"], cause));
    }
    Ok(camp)
}

fn find_kind(id: &str, definition: &Definition, kinds: &[PieceKind]) -> Result<usize, String> {
    match kinds.iter().position(|kind| kind.id == id) {
        Some(index) => Ok(index),
        None if definition.pieces.contains_key(id) => Err(format!(
            "piece `{id}` is `promoted_only`, so it cannot be in the set-up"
        )),
        None => Err(format!(
            "unknown piece `{}` in the set-up; add it to `[pieces]`",
            excerpt(id)
        )),
    }
}
