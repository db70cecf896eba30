//! Rows of floats in aligned blocks, so that plain loops compile to any CPU's widest instructions.
//!
//! Nothing here fuses a multiply with an add or reorders a sum, so every CPU gets the same bits.

use crate::config::WIDTH_STEP;
use crate::weights::Matrix;
use burn::tensor::Tensor;
use bytemuck::{Pod, Zeroable};
use std::array::from_fn;
use std::ops::{Add, AddAssign, Mul, Sub};

pub(super) const LANES: usize = WIDTH_STEP;

#[derive(Debug, Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [f32; LANES]);

impl Block {
    #[inline(always)]
    pub fn splat(value: f32) -> Block {
        Block([value; LANES])
    }

    #[inline(always)]
    pub fn relu(self) -> Block {
        Block(from_fn(|i| if self.0[i] > 0.0 { self.0[i] } else { 0.0 }))
    }

    /// Rounds to a multiple of 2^-12. Sums of such numbers below 4,096 are exact, so taking a row
    /// off an accumulator restores it to the bit, and no result depends on what was evaluated before.
    #[inline(always)]
    pub fn on_grid(self) -> Block {
        // An `f32` of this size has no finer steps.
        let magic = Block::splat(3072.0);
        (self + magic) - magic
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        // Seen through, this sum would make the compiler work out the whole block in narrow pieces.
        let lanes = std::hint::black_box(self).0;
        let eight: [f32; 8] = from_fn(|i| lanes[i] + lanes[i + 8]);
        let four: [f32; 4] = from_fn(|i| eight[i] + eight[i + 4]);
        (four[0] + four[2]) + (four[1] + four[3])
    }
}

macro_rules! lanewise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Block {
            type Output = Block;

            #[inline(always)]
            fn $method(mut self, other: Block) -> Block {
                for lane in 0..LANES {
                    self.0[lane] = self.0[lane].$method(other.0[lane]);
                }
                self
            }
        }
    )*};
}
lanewise!(Add add, Sub sub, Mul mul);

impl AddAssign for Block {
    #[inline(always)]
    fn add_assign(&mut self, other: Block) {
        *self = *self + other;
    }
}

/// Ends the body of a loop over blocks. Without it the compiler vectorises across the blocks, with gathers,
/// instead of within them. It costs no instruction.
#[inline(always)]
pub(super) fn end_of_block() {
    std::hint::black_box(());
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut [Block], row: &[Block], scale: f32) {
    for (sum, &row) in sum.iter_mut().zip(row) {
        *sum += row * Block::splat(scale);
        end_of_block();
    }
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

/// Compiles a function once for each instruction set, and picks the best at run time. NEON is part
/// of every 64-bit ARM target, so it needs no copy of its own.
macro_rules! for_each_cpu {
    ($function:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512vl+avx512bw+avx2+bmi1+bmi2+lzcnt+popcnt",
            "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
        ))]
        $function
    };
}
pub(super) use for_each_cpu;
