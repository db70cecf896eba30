//! A network's parameters: what they are called, how they start, and moving them to and from a device.

use crate::weights::{Matrix, Weights};
use crate::{Error, Result};
use burn::module::{Module, Param, ParamId};
use burn::tensor::{Device, Tensor};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The groups of parameters that have a learning rate of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    Usual,
    /// A single piece's or square's row of the first layer. Hundreds are summed, so their noise adds up.
    Row,
    /// A single weight of the policy, which must grow to several nats by itself.
    Tactic,
}

/// What a parameter has a row for.
#[derive(Debug, Clone, Copy)]
pub(crate) enum RowsOf {
    /// Each kind and owner.
    Pieces,
    Squares,
    /// Something that every game has.
    Any,
}

/// A parameter's name and shape, the centre and half-width of its first values, and how it learns.
pub(crate) struct Spec {
    pub name: String,
    pub shape: [usize; 2],
    pub centre: f32,
    pub spread: f32,
    pub rows: RowsOf,
    pub pace: Pace,
}

impl Spec {
    pub fn new(name: impl Into<String>, shape: [usize; 2], centre: f32, spread: f32) -> Spec {
        Spec {
            name: name.into(),
            shape,
            centre,
            spread,
            rows: RowsOf::Any,
            pace: Pace::Usual,
        }
    }
}

/// Fresh weights. They come from our own generator, so that a seed means the same on any device.
pub(crate) fn initial_weights(specs: &[Spec], seed: u64) -> Weights {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let matrix = |&Spec {
                      ref name,
                      shape,
                      centre,
                      spread,
                      ..
                  }| {
        let values = (0..shape[0] * shape[1])
            .map(|_| centre + spread * rng.random_range(-1.0..1.0f32))
            .collect();
        (name.clone(), Matrix { shape, values })
    };
    Weights(specs.iter().map(matrix).collect())
}

/// A tensor for each spec, or which weights do not fit.
pub(crate) fn upload(specs: &[Spec], weights: &Weights, device: &Device) -> Result<Vec<Tensor<2>>> {
    let tensor = |Spec { name, shape, .. }: &Spec| {
        let fits = |matrix: &&Matrix| matrix.shape == *shape && matrix.values.len() == shape[0] * shape[1];
        let matrix = weights.0.get(name).filter(fits);
        Ok(matrix
            .ok_or_else(|| Error::Mismatch(format!("it lacks `{name}` of shape {shape:?}")))?
            .clone()
            .tensor(device))
    };
    if weights.0.len() > specs.len() {
        return Err(Error::Mismatch(
            "it has more weights than a network of its shape".into(),
        ));
    }
    specs.iter().map(tensor).collect()
}

pub(crate) fn download<'a>(specs: &[Spec], tensors: impl IntoIterator<Item = &'a Tensor<2>>) -> Weights {
    Weights(
        specs
            .iter()
            .zip(tensors)
            .map(|(spec, tensor)| (spec.name.clone(), Matrix::of(tensor.clone())))
            .collect(),
    )
}

/// The same values as the leaves of a new graph.
pub(crate) fn tracked(tensors: &[Tensor<2>]) -> Vec<Tensor<2>> {
    tensors
        .iter()
        .map(|tensor| tensor.clone().autodiff().require_grad())
        .collect()
}

/// Hands tensors to a module, in the order of its specs.
pub(crate) struct Supply<'a>(std::iter::Enumerate<std::slice::Iter<'a, Tensor<2>>>);

impl Supply<'_> {
    pub fn new(tensors: &[Tensor<2>]) -> Supply<'_> {
        Supply(tensors.iter().enumerate())
    }

    pub fn next(&mut self) -> Param<Tensor<2>> {
        let (index, tensor) = self.0.next().expect("there is a spec for each");
        Param::initialized(ParamId::from(index as u64), tensor.clone())
    }
}

/// A table whose rows are each their own plus a mixture of shared ones, by their traits.
#[derive(Module, Debug)]
pub(crate) struct Factored {
    own: Param<Tensor<2>>,
    shared: Param<Tensor<2>>,
}

impl Factored {
    /// `spreads` are those of the own rows and of the shared.
    pub fn specs(
        name: &str,
        traits: &Tensor<2>,
        columns: usize,
        spreads: [f32; 2],
        of: RowsOf,
        pace: Pace,
    ) -> [Spec; 2] {
        let [rows, count] = traits.dims();
        let own = Spec::new(format!("{name}.own"), [rows, columns], 0.0, spreads[0]);
        let shared = Spec::new(format!("{name}.shared"), [count, columns], 0.0, spreads[1]);
        [
            Spec { rows: of, pace, ..own },
            Spec {
                pace: if pace == Pace::Row { Pace::Usual } else { pace },
                ..shared
            },
        ]
    }

    pub fn new(supply: &mut Supply) -> Factored {
        Factored {
            own: supply.next(),
            shared: supply.next(),
        }
    }

    pub fn rows(&self, traits: &Tensor<2>) -> Tensor<2> {
        self.own.val() + traits.clone().matmul(self.shared.val())
    }
}
