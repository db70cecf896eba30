//! Rows of floats in aligned blocks, and the vectors that they are worked on as.
//!
//! Nothing here fuses a multiply with an add or reorders a sum, so every CPU gets the same bits.

use crate::config::WIDTH_STEP;
use crate::weights::Matrix;
use burn::tensor::Tensor;
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};

pub(super) const LANES: usize = WIDTH_STEP;

pub(super) type Vector<S> = f32x16<S>;

#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [f32; LANES]);

impl Block {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vector<S> {
        Vector::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, vector: Vector<S>) {
        vector.store_array(&mut self.0);
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, vector: Vector<S>) {
        self.store(self.load(vector.token()) + vector);
    }
}

#[inline(always)]
pub(super) fn zero<S: Simd>(simd: S) -> Vector<S> {
    Vector::splat(simd, 0.0)
}

#[inline(always)]
pub(super) fn relu<S: Simd>(vector: Vector<S>) -> Vector<S> {
    vector.max(0.0)
}

/// Rounds to a multiple of 2^-12. Sums of such numbers below 4,096 are exact, so taking a row
/// off an accumulator restores it to the bit, and no result depends on what was evaluated before.
#[inline(always)]
pub(super) fn on_grid<S: Simd>(vector: Vector<S>) -> Vector<S> {
    // An `f32` of this size has no finer steps.
    const MAGIC: f32 = 3072.0;
    (vector + MAGIC) - MAGIC
}

/// The sum of the lanes, in an order that is the same on every CPU.
#[inline(always)]
pub(super) fn total<S: Simd>(vector: Vector<S>) -> f32 {
    let (low, high) = vector.split();
    let (low, high) = (low + high).split();
    let four = low + high;
    let two = four + four.rotate_elements_left::<2>();
    two[0] + two[1]
}

/// `e` to powers from -80 to 0, within a few parts in a million.
#[inline(always)]
pub(super) fn exp<S: Simd>(powers: Vector<S>) -> Vector<S> {
    // Adding this leaves the nearest whole number in the lowest bits.
    const ROUND: f32 = 12_582_912.0;
    let binary = powers * std::f32::consts::LOG2_E;
    let rounded = binary + ROUND;
    let rest = (binary - (rounded - ROUND)) * std::f32::consts::LN_2;

    let mut series = rest * (1.0 / 120.0);
    for coefficient in [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0] {
        series = (series + coefficient) * rest;
    }
    let fraction: u32x16<S> = (series + 1.0).to_bits();
    Vector::from_bits(fraction + (rounded.to_bits() << 23))
}

#[inline(always)]
pub(super) fn add_scaled<S: Simd>(simd: S, sum: &mut [Block], row: &[Block], scale: f32) {
    for (sum, row) in sum.iter_mut().zip(row) {
        sum.add(row.load(simd) * scale);
    }
}

/// Sixteen bytes, each in a lane of its own.
#[inline(always)]
pub(super) fn widened<S: Simd>(simd: S, bytes: &[u8; LANES]) -> u32x16<S> {
    let mut lanes = [0; LANES];
    for (lane, &byte) in lanes.iter_mut().zip(bytes) {
        *lane = byte.into();
    }
    u32x16::load_array(simd, lanes)
}

/// A matrix in one run of blocks. Rows that are read as blocks must be whole blocks wide.
#[derive(Debug, Clone)]
pub(super) struct Rows {
    blocks: Vec<Block>,
    shape: [usize; 2],
}

impl Rows {
    pub fn zeros(shape: [usize; 2]) -> Rows {
        let blocks = vec![Block::default(); (shape[0] * shape[1]).div_ceil(LANES)];
        Rows { blocks, shape }
    }

    pub fn of(tensor: &Tensor<2>) -> Rows {
        let matrix = Matrix::of(tensor);
        let mut rows = Rows::zeros(matrix.shape);
        rows.values_mut().copy_from_slice(&matrix.values);
        rows
    }

    pub fn to_matrix(&self) -> Matrix {
        Matrix::new(self.shape, self.values().to_vec())
    }

    pub fn add(&mut self, other: &Rows) {
        for (sum, part) in self.values_mut().iter_mut().zip(other.values()) {
            *sum += part;
        }
    }

    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.blocks)[..self.shape[0] * self.shape[1]]
    }

    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        &mut bytemuck::cast_slice_mut(&mut self.blocks)[..self.shape[0] * self.shape[1]]
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    #[inline(always)]
    pub fn blocks_mut(&mut self) -> &mut [Block] {
        &mut self.blocks
    }

    /// Row number `index`, each row being `blocks` long.
    #[inline(always)]
    pub fn row(&self, index: usize, blocks: usize) -> &[Block] {
        &self.blocks[index * blocks..][..blocks]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, index: usize, blocks: usize) -> &mut [Block] {
        &mut self.blocks[index * blocks..][..blocks]
    }
}
