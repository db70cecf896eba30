//! The sparse network's parameters, as a burn module.

use super::features::{FREEDOMS, GLOBALS, NEARNESSES, TACTICS, THREATS};
use super::tables::Tables;
use super::{HIDDEN, QUERY, traits};
use crate::ModelConfig;
use crate::weights::{Matrix, Weights};
use burn::module::{Module, Param, ParamId};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor};
use funjin_env::Game;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// A table whose rows are each their own plus a mixture of shared ones, by their traits.
#[derive(Module, Debug)]
struct Factored {
    own: Param<Tensor<2>>,
    shared: Param<Tensor<2>>,
}

impl Factored {
    fn rows(&self, traits: &Tensor<2>) -> Tensor<2> {
        self.own.val() + traits.clone().matmul(self.shared.val())
    }
}

/// Everything after the first layer.
#[derive(Debug, Clone)]
pub(crate) struct Heads<T> {
    pub hidden: T,
    pub hidden_bias: T,
    pub value: T,
    pub value_bias: T,
    /// Lets the first layer reach the value directly, as material does.
    pub shortcut: T,
    pub query: T,
    pub query_bias: T,
}

impl<T> Heads<T> {
    const NAMES: [&str; 7] = ["hidden", "hidden_bias", "value", "value_bias", "shortcut", "query", "query_bias"];

    pub fn each(&self) -> [&T; 7] {
        [&self.hidden, &self.hidden_bias, &self.value, &self.value_bias, &self.shortcut, &self.query, &self.query_bias]
    }

    fn from_array([hidden, hidden_bias, value, value_bias, shortcut, query, query_bias]: [T; 7]) -> Heads<T> {
        Heads { hidden, hidden_bias, value, value_bias, shortcut, query, query_bias }
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Heads<U> {
        Heads::from_array(self.each().map(convert))
    }
}

impl Heads<Tensor<2>> {
    /// From first-layer sums to win, draw and loss logits, and to policy queries.
    pub fn forward(&self, sums: Tensor<2>) -> (Tensor<2>, Tensor<2>) {
        let active = relu(sums.clone());
        let hidden = relu(active.clone().matmul(self.hidden.clone()) + self.hidden_bias.clone());
        let value = hidden.matmul(self.value.clone()) + sums.matmul(self.shortcut.clone()) + self.value_bias.clone();
        (value, active.matmul(self.query.clone()) + self.query_bias.clone())
    }
}

#[derive(Module, Debug)]
pub(crate) struct SparseNet {
    globals: Param<Tensor<2>>,
    /// The piece alone, wherever and however it stands.
    material: Factored,
    threats: Factored,
    nearness: Factored,
    freedom: Factored,
    pieces: Factored,
    squares: Factored,
    movers: Factored,
    origins: Factored,
    destinations: Factored,
    tactics: Factored,
    /// In the order of [`Heads::each`].
    heads: Vec<Param<Tensor<2>>>,
}

/// The groups of parameters that have a learning rate of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    Usual,
    /// A single piece's or square's row of the first layer. Hundreds are summed, so their noise adds up.
    Row,
    /// A single weight of the policy, which must grow to several nats by itself.
    Tactic,
}

/// The fixed trait matrices of a game.
pub(crate) struct Traits {
    /// For the first layer, scaled down for large armies, whose shared rows all move together.
    army: Tensor<2>,
    pieces: Tensor<2>,
    owned_squares: Tensor<2>,
    squares: Tensor<2>,
}

impl Traits {
    pub fn new(game: &Game, device: &Device) -> Traits {
        Traits {
            army: traits::pieces(game, 2.0 / (game.start().pieces().count() as f32).sqrt()).tensor(device),
            pieces: traits::pieces(game, 1.0).tensor(device),
            owned_squares: traits::owned_squares(game).tensor(device),
            squares: traits::squares(game).tensor(device),
        }
    }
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

/// A parameter's name and shape, and the centre and half-width of its first values.
struct Spec {
    name: String,
    rows: RowsOf,
    shape: [usize; 2],
    centre: f32,
    spread: f32,
}

/// Every parameter, in the order of [`SparseNet::parameters`].
fn specs(traits: &Traits, config: &ModelConfig) -> Vec<Spec> {
    let width = config.width;
    let spec = |name: &str, shape, centre, spread| Spec { name: name.into(), rows: RowsOf::Any, shape, centre, spread };
    let mut specs = vec![spec("globals", [GLOBALS, width], 0.0, 0.15)];
    for (name, traits, columns, own, shared) in [
        ("material", &traits.army, width, 0.0, 0.1),
        ("threats", &traits.army, THREATS * width, 0.0, 0.02),
        ("nearness", &traits.army, NEARNESSES * width, 0.0, 0.02),
        ("freedom", &traits.army, FREEDOMS * width, 0.0, 0.02),
        ("pieces", &traits.army, width, 0.05, 0.2),
        ("squares", &traits.owned_squares, width, 0.0, 0.3),
        ("movers", &traits.pieces, QUERY, 0.2, 0.1),
        ("origins", &traits.squares, QUERY, 0.02, 0.02),
        ("destinations", &traits.squares, QUERY, 0.02, 0.02),
        ("tactics", &traits.pieces, TACTICS, 0.0, 0.0),
    ] {
        let [rows, count] = traits.dims();
        let of = if ["squares", "origins", "destinations"].contains(&name) { RowsOf::Squares } else { RowsOf::Pieces };
        specs.push(Spec { rows: of, ..spec(&format!("{name}.own"), [rows, columns], 0.0, own) });
        specs.push(spec(&format!("{name}.shared"), [count, columns], 0.0, shared));
    }
    let fan_in = (3.0 / width as f32).sqrt();
    let heads = [
        ([width, HIDDEN], 0.0, fan_in),
        ([1, HIDDEN], 0.05, 0.0),
        ([HIDDEN, 3], 0.0, 0.05),
        ([1, 3], 0.0, 0.0),
        ([width, 3], 0.0, fan_in / 8.0),
        ([width, QUERY], 0.0, fan_in / 2.0),
        ([1, QUERY], 0.5, 0.0),
    ];
    let names = Heads::<()>::NAMES.iter().zip(heads);
    specs.extend(names.map(|(name, (shape, centre, spread))| spec(&format!("heads.{name}"), shape, centre, spread)));
    specs
}

/// Fresh weights. They come from our own generator, so that a seed means the same on any device.
pub(crate) fn initial_weights(traits: &Traits, config: &ModelConfig, seed: u64) -> Weights {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let matrix = |Spec { name, shape, centre, spread, .. }| {
        let values = (0..shape[0] * shape[1]).map(|_| centre + spread * rng.random_range(-1.0..1.0f32)).collect();
        (name, Matrix { shape, values })
    };
    Weights(specs(traits, config).into_iter().map(matrix).collect())
}

/// Overwrites each row of `new` for which `source` names a row of `old`, a network of the same width.
pub(crate) fn carry_over(
    traits: &Traits,
    config: &ModelConfig,
    old: &Weights,
    new: &mut Weights,
    source: impl Fn(RowsOf, usize) -> Option<usize>,
) {
    for Spec { name, rows, shape: [_, columns], .. } in specs(traits, config) {
        let (Some(old), Some(new)) = (old.0.get(&name), new.0.get_mut(&name)) else { continue };
        for (row, values) in new.values.chunks_mut(columns).enumerate() {
            if let Some(kept) = source(rows, row).and_then(|row| old.values.chunks(columns).nth(row)) {
                values.copy_from_slice(kept);
            }
        }
    }
}

impl SparseNet {
    /// Builds the module, or says which weights do not fit it.
    pub fn new(traits: &Traits, config: &ModelConfig, weights: &Weights) -> Result<SparseNet, String> {
        let device = traits.pieces.device();
        let mut parameters = Vec::new();
        for (Spec { name, shape, .. }, id) in specs(traits, config).into_iter().zip(0u64..) {
            let fits = |matrix: &&Matrix| matrix.shape == shape && matrix.values.len() == shape[0] * shape[1];
            let matrix =
                weights.0.get(&name).filter(fits).ok_or_else(|| format!("it lacks `{name}` of shape {shape:?}"))?;
            let tensor = matrix.clone().tensor(&device);
            // The optimiser's saved state is keyed by these ids, so they must not be random.
            let tensor = if device.is_autodiff() { tensor.require_grad() } else { tensor };
            parameters.push(Param::initialized(ParamId::from(id), tensor));
        }
        let mut rest = parameters.into_iter();
        let mut next = || rest.next().expect("there is a spec for each");
        let globals = next();
        let [material, threats, nearness, freedom, pieces, squares, movers, origins, destinations, tactics] =
            std::array::from_fn(|_| Factored { own: next(), shared: next() });
        let heads = rest.collect();
        Ok(SparseNet {
            globals,
            material,
            threats,
            nearness,
            freedom,
            pieces,
            squares,
            movers,
            origins,
            destinations,
            tactics,
            heads,
        })
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Param<Tensor<2>>> {
        let SparseNet {
            globals,
            material,
            threats,
            nearness,
            freedom,
            pieces,
            squares,
            movers,
            origins,
            destinations,
            tactics,
            heads,
        } = self;
        let factored = [material, threats, nearness, freedom, pieces, squares, movers, origins, destinations, tactics];
        [globals].into_iter().chain(factored.into_iter().flat_map(|table| [&table.own, &table.shared])).chain(heads)
    }

    /// Each parameter's pace of learning, in the order of [`parameters`](Self::parameters).
    pub fn paces(&self) -> impl Iterator<Item = Pace> {
        let (first_layer, moves) = ([Pace::Row, Pace::Usual], [Pace::Usual; 2]);
        let tables = [first_layer; 6].into_iter().chain([moves; 3]).chain([[Pace::Tactic; 2]]).flatten();
        [Pace::Usual].into_iter().chain(tables).chain(std::iter::repeat(Pace::Usual))
    }

    pub fn weights(&self, traits: &Traits, config: &ModelConfig) -> Weights {
        let names = specs(traits, config).into_iter().map(|spec| spec.name);
        Weights(names.zip(self.parameters().map(|parameter| Matrix::of(parameter.val()))).collect())
    }

    pub fn heads(&self) -> Heads<Tensor<2>> {
        Heads::from_array(std::array::from_fn(|index| self.heads[index].val()))
    }

    /// The tables, with one row for each index that the features give.
    pub fn tables(&self, traits: &Traits) -> Tables<Tensor<2>> {
        let material = self.material.rows(&traits.army);
        let [codes, width] = material.dims();
        let threats =
            self.threats.rows(&traits.army).reshape([codes, THREATS, width]) + material.reshape([codes, 1, width]);
        Tables {
            globals: self.globals.val(),
            threats: threats.reshape([codes * THREATS, width]),
            nearness: self.nearness.rows(&traits.army).reshape([codes * NEARNESSES, width]),
            freedom: self.freedom.rows(&traits.army).reshape([codes * FREEDOMS, width]),
            pieces: self.pieces.rows(&traits.army),
            squares: self.squares.rows(&traits.owned_squares),
            movers: self.movers.rows(&traits.pieces),
            origins: self.origins.rows(&traits.squares),
            destinations: self.destinations.rows(&traits.squares),
            tactics: self.tactics.rows(&traits.pieces),
        }
    }
}
