//! Fixed descriptions of pieces and squares. Rows built from them are shared, so what is learned
//! about one piece or square carries over to those like it.

use crate::architecture::Architecture;
use crate::inputs::{FeatureSet, WorthScale};
use crate::weights::Matrix;
use burn::tensor::{Device, Tensor};
use funjin_env::inspect::InspectKind;
use funjin_env::{Game, PieceKind};
use std::f32::consts::PI;

/// About a Rook's worth.
const WORTH_UNIT: f32 = 500.0;
/// The half-periods down and across the board of each wave that describes a square.
const WAVES: [[u8; 2]; 12] = [
    [1, 0],
    [2, 0],
    [3, 0],
    [4, 0],
    [6, 0],
    [0, 1],
    [0, 2],
    [0, 4],
    [1, 1],
    [1, 2],
    [2, 1],
    [2, 2],
];

#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Pieces,
    Squares,
}

/// A row for each piece or square, and a column for each trait.
#[derive(Clone)]
pub(crate) struct Traits {
    pub subject: Subject,
    pub matrix: Tensor<2>,
}

impl Traits {
    fn new(subject: Subject, rows: &[Vec<f32>], device: &Device) -> Traits {
        let matrix = Matrix::from_rows(rows).tensor(device);
        Traits { subject, matrix }
    }

    /// A row for each [code](funjin_env::Cell::code), multiplied by `scale`.
    pub fn pieces(architecture: &Architecture, scale: f32, device: &Device) -> Traits {
        let mut rows = Vec::new();
        for kind in architecture.game.kinds() {
            let traits = piece_traits(architecture, kind);
            rows.push(traits.iter().map(|value| value * scale).collect());
        }
        Traits::new(Subject::Pieces, &for_both_sides(&rows), device)
    }

    /// A row for each cell.
    pub fn squares(game: &Game, device: &Device) -> Traits {
        Traits::new(Subject::Squares, &square_traits(game), device)
    }

    /// A row for each cell and owner.
    pub fn owned_squares(game: &Game, device: &Device) -> Traits {
        Traits::new(Subject::Squares, &for_both_sides(&square_traits(game)), device)
    }

    /// A row for each cell, and a blank one for the pass.
    pub fn squares_and_pass(game: &Game, device: &Device) -> Traits {
        let mut rows = square_traits(game);
        rows.push(vec![0.0; WAVES.len()]);
        Traits::new(Subject::Squares, &rows, device)
    }
}

fn piece_traits(architecture: &Architecture, kind: &PieceKind) -> Vec<f32> {
    let FeatureSet::V1 = architecture.inputs.features;
    let WorthScale::V1 = architecture.inputs.worths;

    let worth = |kind: &PieceKind| (kind.worth() as f32 / WORTH_UNIT).min(8.0);
    let promotion_gain = match kind.promotes_to() {
        Some(promoted) => worth(&architecture.game.kinds()[promoted]) - worth(kind),
        None => 0.0,
    };
    let mut traits = vec![
        0.5,
        2.0 * worth(kind),
        worth(kind).sqrt(),
        promotion_gain,
        2.0 * f32::from(kind.is_royal()),
    ];
    traits.extend(kind.ranges().map(|range| f32::from(range.min(8)).ln_1p() / 4.0));
    traits.extend(kind.powers().map(f32::from));
    traits
}

/// For each cell, the heights of slow waves across the board.
fn square_traits(game: &Game) -> Vec<Vec<f32>> {
    let heights = |cell: usize| {
        let y = ((cell / game.files()) as f32 + 0.5) / game.ranks() as f32;
        let x = ((cell % game.files()) as f32 + 0.5) / game.files() as f32;
        let height = |[down, across]: [u8; 2]| (PI * f32::from(down) * y).cos() * (PI * f32::from(across) * x).cos();
        WAVES.map(|wave| height(wave) / 2.0).to_vec()
    };
    (0..game.squares()).map(heights).collect()
}

/// Makes of each row the mover's and then the opponent's, in separate columns.
fn for_both_sides(rows: &[Vec<f32>]) -> Vec<Vec<f32>> {
    let mut doubled = Vec::new();
    for row in rows {
        let blank = vec![0.0; row.len()];
        doubled.push([&row[..], &blank].concat());
        doubled.push([&blank[..], row].concat());
    }
    doubled
}
