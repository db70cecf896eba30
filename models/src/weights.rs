//! A network's parameters as plain named matrices, apart from any device.

use burn::tensor::{Device, Tensor, TensorData};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Matrix {
    pub shape: [usize; 2],
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn of(tensor: Tensor<2>) -> Matrix {
        Matrix {
            shape: tensor.dims(),
            values: floats(tensor),
        }
    }

    pub fn from_rows(rows: &[Vec<f32>]) -> Matrix {
        Matrix {
            shape: [rows.len(), rows.first().map_or(0, Vec::len)],
            values: rows.concat(),
        }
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
    /// SHA-256 of the names and values, in hex.
    pub fn digest(&self) -> String {
        let mut hash = Sha256::new();
        for (name, matrix) in &self.0 {
            hash.update(name);
            hash.update(matrix.bytes());
        }
        format!("{:x}", hash.finalize())
    }

    pub fn is_finite(&self) -> bool {
        self.0
            .values()
            .all(|matrix| matrix.values.iter().all(|value| value.is_finite()))
    }

    /// Moves a share of the way to other weights of the same shape.
    pub fn blend(&mut self, other: &Weights, share: f32) {
        for (own, other) in self.0.values_mut().zip(other.0.values()) {
            own.values
                .iter_mut()
                .zip(&other.values)
                .for_each(|(own, other)| *own += share * (other - *own));
        }
    }
}

impl Matrix {
    /// The values as safetensors stores them.
    pub fn bytes(&self) -> Vec<u8> {
        self.values.iter().flat_map(|value| value.to_le_bytes()).collect()
    }
}
