//! Fixed descriptions of pieces and squares. Rows built from them are shared, so what is learned
//! about one piece or square carries over to those like it.

use crate::weights::Matrix;
use funjin_env::inspect::InspectKind;
use funjin_env::{Game, PieceKind};
use std::f32::consts::PI;

/// About a Rook's worth.
const WORTH_UNIT: f32 = 500.0;

fn describe(game: &Game, kind: &PieceKind) -> Vec<f32> {
    let worth = |kind: &PieceKind| (kind.worth() as f32 / WORTH_UNIT).min(8.0);
    let gain = kind
        .promotes_to()
        .map_or(0.0, |promoted| worth(&game.kinds()[promoted]) - worth(kind));
    let mut traits = vec![
        0.5,
        2.0 * worth(kind),
        worth(kind).sqrt(),
        gain,
        2.0 * f32::from(kind.is_royal()),
    ];
    traits.extend(kind.ranges().map(|range| f32::from(range.min(8)).ln_1p() / 4.0));
    traits.extend(kind.powers().map(f32::from));
    traits
}

/// Gives the mover's rows and the opponent's, which alternate, separate columns.
fn for_both_sides(rows: impl Iterator<Item = Vec<f32>>) -> Matrix {
    let both = |row: Vec<f32>| {
        let blank = vec![0.0; row.len()];
        [[&row[..], &blank].concat(), [&blank[..], &row].concat()]
    };
    Matrix::from_rows(&rows.flat_map(both).collect::<Vec<_>>())
}

/// A row for each [code](funjin_env::Cell::code), multiplied by `scale`.
pub(crate) fn pieces(game: &Game, scale: f32) -> Matrix {
    for_both_sides(
        game.kinds()
            .iter()
            .map(|kind| describe(game, kind).iter().map(|value| value * scale).collect()),
    )
}

fn place(game: &Game, cell: usize) -> Vec<f32> {
    let y = ((cell / game.files()) as f32 + 0.5) / game.ranks() as f32;
    let x = ((cell % game.files()) as f32 + 0.5) / game.files() as f32;
    let wave = |down: f32, across: f32| (PI * down * y).cos() * (PI * across * x).cos() / 2.0;
    let waves = [
        (1, 0),
        (2, 0),
        (3, 0),
        (4, 0),
        (6, 0),
        (0, 1),
        (0, 2),
        (0, 4),
        (1, 1),
        (1, 2),
        (2, 1),
        (2, 2),
    ];
    waves
        .map(|(down, across): (u8, u8)| wave(down.into(), across.into()))
        .to_vec()
}

/// A row for each cell and owner: slow waves across the board.
pub(crate) fn owned_squares(game: &Game) -> Matrix {
    for_both_sides((0..game.squares()).map(|cell| place(game, cell)))
}

/// A row for each cell.
pub(crate) fn cells(game: &Game) -> Matrix {
    Matrix::from_rows(&(0..game.squares()).map(|cell| place(game, cell)).collect::<Vec<_>>())
}

/// A row for each cell, and a blank one for the pass.
pub(crate) fn squares(game: &Game) -> Matrix {
    let Matrix {
        shape: [rows, columns],
        mut values,
    } = cells(game);
    values.resize((rows + 1) * columns, 0.0);
    Matrix {
        shape: [rows + 1, columns],
        values,
    }
}
