//! A network's parameters as plain named matrices, apart from any device.

use burn::tensor::{Device, Tensor, TensorData, f16};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "StoredMatrix", from = "StoredMatrix")]
pub(crate) struct Matrix {
    pub shape: [usize; 2],
    pub values: Vec<f32>,
}

/// A matrix in a resume file. One run of bytes is smaller and quicker than a list of numbers.
#[derive(Serialize, Deserialize)]
struct StoredMatrix {
    shape: [usize; 2],
    #[serde(with = "serde_bytes")]
    values: Vec<u8>,
}

impl From<Matrix> for StoredMatrix {
    fn from(matrix: Matrix) -> StoredMatrix {
        StoredMatrix {
            shape: matrix.shape,
            values: matrix.bytes(),
        }
    }
}

impl From<StoredMatrix> for Matrix {
    fn from(stored: StoredMatrix) -> Matrix {
        Matrix::from_bytes(stored.shape, &stored.values)
    }
}

impl Matrix {
    pub fn new(shape: [usize; 2], values: Vec<f32>) -> Matrix {
        Matrix { shape, values }
    }

    pub fn of(tensor: &Tensor<2>) -> Matrix {
        Matrix::new(tensor.dims(), floats(tensor.clone()))
    }

    pub fn from_rows(rows: &[Vec<f32>]) -> Matrix {
        let columns = rows.first().map_or(0, Vec::len);
        Matrix::new([rows.len(), columns], rows.concat())
    }

    pub fn from_bytes(shape: [usize; 2], bytes: &[u8]) -> Matrix {
        let (words, _) = bytes.as_chunks();
        Matrix::new(shape, words.iter().copied().map(f32::from_le_bytes).collect())
    }

    /// The values, little-endian.
    pub fn bytes(&self) -> Vec<u8> {
        self.values.iter().flat_map(|value| value.to_le_bytes()).collect()
    }

    pub fn from_half_bytes(shape: [usize; 2], bytes: &[u8]) -> Matrix {
        let (words, _) = bytes.as_chunks();
        let halves = words.iter().copied().map(f16::from_le_bytes);
        Matrix::new(shape, halves.map(f32::from).collect())
    }

    /// The values rounded to half precision, little-endian.
    pub fn half_bytes(&self) -> Vec<u8> {
        let halves = self.values.iter().copied().map(f16::from_f32);
        halves.flat_map(f16::to_le_bytes).collect()
    }

    pub fn tensor(self, device: &Device) -> Tensor<2> {
        Tensor::from_data(TensorData::new(self.values, self.shape), device)
    }
}

pub(crate) fn floats<const D: usize>(tensor: Tensor<D>) -> Vec<f32> {
    tensor
        .try_into_vec_as::<f32>()
        .expect("the device gives back its results")
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Weights(pub BTreeMap<String, Matrix>);

impl Weights {
    /// SHA-256 of the names and values, in hex. Saved players' ids hold it, so it never changes.
    pub fn digest(&self) -> String {
        let mut hash = Sha256::new();
        for (name, matrix) in &self.0 {
            hash.update(name);
            hash.update(matrix.bytes());
        }
        format!("{:x}", hash.finalize())
    }

    pub fn is_finite(&self) -> bool {
        let mut values = self.0.values().flat_map(|matrix| &matrix.values);
        values.all(|value| value.is_finite())
    }

    /// Rounds to what half precision holds. A value beyond its range becomes infinite.
    pub fn round_to_half(&mut self) {
        for value in self.0.values_mut().flat_map(|matrix| &mut matrix.values) {
            *value = f16::from_f32(*value).into();
        }
    }

    /// Moves a share of the way to other weights of the same shape.
    pub fn blend(&mut self, other: &Weights, share: f32) {
        let pairs: Vec<_> = self.0.values_mut().zip(other.0.values()).collect();
        pairs.into_par_iter().for_each(|(own, other)| {
            for (own, other) in own.values.iter_mut().zip(&other.values) {
                *own += share * (other - *own);
            }
        });
    }
}
