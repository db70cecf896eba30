//! A network's parameters: what they are called, how they start, and moving them to and from a device.

use crate::traits::{Subject, Traits};
use crate::weights::{Matrix, Weights};
use burn::module::{Module, Param, ParamId};
use burn::tensor::{Device, Tensor};
use funjin_support::{Error, Result};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The groups of parameters that have a learning rate of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RateGroup {
    Usual,
    /// A single piece's or square's row of the first layer. Hundreds are summed, so their noise adds up.
    Row,
    /// A single weight of the policy, which must grow to several nats by itself.
    Tactic,
}

/// What a parameter has a row for. It says which rows another game can use.
#[derive(Debug, Clone, Copy)]
pub(crate) enum RowsOf {
    /// Each kind and owner.
    Pieces,
    Squares,
    /// The planes between the pieces and `progress`. A game with fewer planes than rows uses the last rows.
    StatePlanes,
    /// Something that every game has.
    Any,
}

/// The axis of a parameter along which its inputs lie. The other has its outputs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inputs {
    Rows,
    Columns,
}

/// A parameter's name and shape, how it starts, and how it learns.
pub(crate) struct Spec {
    pub name: String,
    pub shape: [usize; 2],
    /// Its first values are uniform within `spread` of `centre`.
    pub centre: f32,
    pub spread: f32,
    pub rows: RowsOf,
    pub rate_group: RateGroup,
    pub inputs: Inputs,
    /// A row is this many runs of columns, each of which grows with the network's width.
    pub runs: usize,
}

impl Spec {
    pub fn new(name: impl Into<String>, shape: [usize; 2], centre: f32, spread: f32) -> Spec {
        Spec {
            name: name.into(),
            shape,
            centre,
            spread,
            rows: RowsOf::Any,
            rate_group: RateGroup::Usual,
            inputs: Inputs::Rows,
            runs: 1,
        }
    }

    fn len(&self) -> usize {
        self.shape[0] * self.shape[1]
    }
}

/// Fresh weights. They come from our own generator, so that a seed means the same on any device.
pub(crate) fn initial_weights(specs: &[Spec], seed: u64) -> Weights {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut weights = Weights::default();
    for spec in specs {
        let draw = |_| spec.centre + spec.spread * rng.random_range(-1.0..1.0f32);
        let values = (0..spec.len()).map(draw).collect();
        weights.0.insert(spec.name.clone(), Matrix::new(spec.shape, values));
    }
    weights
}

/// A tensor for each spec, or which weights do not fit.
pub(crate) fn upload(specs: &[Spec], weights: &Weights, device: &Device) -> Result<Vec<Tensor<2>>> {
    if weights.0.len() > specs.len() {
        let cause = "it has more weights than a network of its shape";
        return Err(Error::Mismatch(cause.into()));
    }
    let tensor = |spec: &Spec| match weights.0.get(&spec.name) {
        Some(matrix) if matrix.shape == spec.shape && matrix.values.len() == spec.len() => {
            Ok(matrix.clone().tensor(device))
        }
        _ => Err(Error::Mismatch(format!(
            "it lacks `{}` of shape {:?}",
            spec.name, spec.shape
        ))),
    };
    specs.iter().map(tensor).collect()
}

pub(crate) fn download<'a>(specs: &[Spec], tensors: impl IntoIterator<Item = &'a Tensor<2>>) -> Weights {
    let mut weights = Weights::default();
    for (spec, tensor) in specs.iter().zip(tensors) {
        weights.0.insert(spec.name.clone(), Matrix::of(tensor));
    }
    weights
}

/// The same values as the leaves of a new graph.
pub(crate) fn tracked(tensors: &[Tensor<2>]) -> Vec<Tensor<2>> {
    let leaf = |tensor: &Tensor<2>| tensor.clone().autodiff().require_grad();
    tensors.iter().map(leaf).collect()
}

/// Hands tensors to a module, in the order of its specs.
pub(crate) struct Loader<'a> {
    tensors: &'a [Tensor<2>],
    taken: usize,
}

impl Loader<'_> {
    pub fn new(tensors: &[Tensor<2>]) -> Loader<'_> {
        Loader { tensors, taken: 0 }
    }

    pub fn next(&mut self) -> Param<Tensor<2>> {
        let index = self.taken;
        self.taken += 1;
        Param::initialized(ParamId::from(index as u64), self.tensors[index].clone())
    }
}

/// A table whose rows are each their own plus a mixture of shared ones, by their traits.
#[derive(Module, Debug)]
pub(crate) struct Factored {
    own: Param<Tensor<2>>,
    shared: Param<Tensor<2>>,
}

impl Factored {
    pub fn specs(
        name: &str,
        traits: &Traits,
        columns: usize,
        [own_spread, shared_spread]: [f32; 2],
        rate_group: RateGroup,
    ) -> [Spec; 2] {
        let [rows, trait_count] = traits.matrix.dims();
        let mut own = Spec::new(format!("{name}.own"), [rows, columns], 0.0, own_spread);
        own.rows = match traits.subject {
            Subject::Pieces => RowsOf::Pieces,
            Subject::Squares => RowsOf::Squares,
        };
        own.rate_group = rate_group;

        let mut shared = Spec::new(format!("{name}.shared"), [trait_count, columns], 0.0, shared_spread);
        if rate_group != RateGroup::Row {
            shared.rate_group = rate_group;
        }
        [own, shared]
    }

    pub fn load(loader: &mut Loader) -> Factored {
        Factored {
            own: loader.next(),
            shared: loader.next(),
        }
    }

    pub fn rows(&self, traits: &Traits) -> Tensor<2> {
        self.own.val() + traits.matrix.clone().matmul(self.shared.val())
    }
}
