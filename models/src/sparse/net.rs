//! The sparse network's parameters, as a burn module.

use super::features::{FREEDOMS, GLOBALS, NEARNESSES, TACTICS, THREATS};
use super::tables::Tables;
use super::{HIDDEN, QUERY};
use crate::parameters::{Factored, Pace, RowsOf, Spec, Supply};
use crate::traits;
use burn::module::{Module, Param};
use burn::tensor::activation::relu;
use burn::tensor::{Device, Tensor};
use funjin_env::Game;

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
    const NAMES: [&str; 7] = [
        "hidden",
        "hidden_bias",
        "value",
        "value_bias",
        "shortcut",
        "query",
        "query_bias",
    ];

    pub fn each(&self) -> [&T; 7] {
        [
            &self.hidden,
            &self.hidden_bias,
            &self.value,
            &self.value_bias,
            &self.shortcut,
            &self.query,
            &self.query_bias,
        ]
    }

    fn from_array([hidden, hidden_bias, value, value_bias, shortcut, query, query_bias]: [T; 7]) -> Heads<T> {
        Heads {
            hidden,
            hidden_bias,
            value,
            value_bias,
            shortcut,
            query,
            query_bias,
        }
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

/// The fixed trait matrices of a game.
pub(crate) struct Traits {
    /// For the first layer, scaled down for large armies, whose shared rows all move together.
    army: Tensor<2>,
    pieces: Tensor<2>,
    owned_squares: Tensor<2>,
    squares: Tensor<2>,
}

impl Traits {
    pub fn new(game: &Game) -> Traits {
        let device = &Device::flex();
        Traits {
            army: traits::pieces(game, 2.0 / (game.start().pieces().count() as f32).sqrt()).tensor(device),
            pieces: traits::pieces(game, 1.0).tensor(device),
            owned_squares: traits::owned_squares(game).tensor(device),
            squares: traits::squares(game).tensor(device),
        }
    }
}

/// Every parameter, in the order that [`SparseNet::new`] takes them.
pub(super) fn specs(traits: &Traits, width: usize) -> Vec<Spec> {
    use {Pace::*, RowsOf::*};
    let mut specs = vec![Spec::new("globals", [GLOBALS, width], 0.0, 0.15)];
    for (name, traits, columns, spreads, rows, pace) in [
        ("material", &traits.army, width, [0.0, 0.1], Pieces, Row),
        ("threats", &traits.army, THREATS * width, [0.0, 0.02], Pieces, Row),
        ("nearness", &traits.army, NEARNESSES * width, [0.0, 0.02], Pieces, Row),
        ("freedom", &traits.army, FREEDOMS * width, [0.0, 0.02], Pieces, Row),
        ("pieces", &traits.army, width, [0.05, 0.2], Pieces, Row),
        ("squares", &traits.owned_squares, width, [0.0, 0.3], Squares, Row),
        ("movers", &traits.pieces, QUERY, [0.2, 0.1], Pieces, Usual),
        ("origins", &traits.squares, QUERY, [0.02, 0.02], Squares, Usual),
        ("destinations", &traits.squares, QUERY, [0.02, 0.02], Squares, Usual),
        ("tactics", &traits.pieces, TACTICS, [0.0, 0.0], Pieces, Tactic),
    ] {
        specs.extend(Factored::specs(name, traits, columns, spreads, rows, pace));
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
    specs
        .extend(names.map(|(name, (shape, centre, spread))| Spec::new(format!("heads.{name}"), shape, centre, spread)));
    specs
}

impl SparseNet {
    pub fn new(parameters: &[Tensor<2>]) -> SparseNet {
        let supply = &mut Supply::new(parameters);
        SparseNet {
            globals: supply.next(),
            material: Factored::new(supply),
            threats: Factored::new(supply),
            nearness: Factored::new(supply),
            freedom: Factored::new(supply),
            pieces: Factored::new(supply),
            squares: Factored::new(supply),
            movers: Factored::new(supply),
            origins: Factored::new(supply),
            destinations: Factored::new(supply),
            tactics: Factored::new(supply),
            heads: Heads::<()>::NAMES.map(|_| supply.next()).into(),
        }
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
