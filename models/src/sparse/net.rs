//! The sparse network's parameters. [`Layout::parameters`] is the one list of them.

use super::features::{FREEDOMS, NEARNESSES, TACTICS, THREATS, global_count};
use super::heads::{HIDDEN, Head, OUTCOMES};
use super::tables::{QUERY, Table};
use crate::architecture::Architecture;
use crate::parameters::{Factored, Loader, RateGroup, Spec};
use crate::traits::Traits;
use burn::tensor::{Device, Tensor};

/// The part of the network that a parameter goes into. Those that go into the same table are added.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Table(Table),
    Head(Head),
}

/// One line of the list.
pub(super) struct Parameter<'a> {
    pub part: Part,
    /// One for a plain matrix, and two for a [`Factored`] one.
    pub specs: Vec<Spec>,
    /// What mixes the shared rows of a factored one.
    traits: Option<&'a Traits>,
    /// The length of the part's rows. A row of the parameter may hold several, one for each class.
    columns: usize,
}

fn plain(name: &str, part: Part, shape: [usize; 2], centre: f32, spread: f32) -> Parameter<'static> {
    Parameter {
        part,
        specs: vec![Spec::new(name, shape, centre, spread)],
        traits: None,
        columns: shape[1],
    }
}

fn factored<'a>(
    name: &str,
    table: Table,
    traits: &'a Traits,
    [classes, columns]: [usize; 2],
    spreads: [f32; 2],
    rate_group: RateGroup,
) -> Parameter<'a> {
    let specs = Factored::specs(name, traits, classes * columns, spreads, rate_group);
    Parameter {
        part: Part::Table(table),
        specs: specs.map(|spec| Spec { runs: classes, ..spec }).into(),
        traits: Some(traits),
        columns,
    }
}

/// All that is fixed by the architecture.
pub(crate) struct Layout {
    pub(super) architecture: Architecture,
    /// The pieces for the first layer, scaled down for large armies, whose shared rows all move together.
    army: Traits,
    pieces: Traits,
    owned_squares: Traits,
    squares: Traits,
}

impl Layout {
    pub fn new(architecture: &Architecture) -> Layout {
        let device = &Device::flex();
        let game = &architecture.game;
        let army_scale = 2.0 / (game.start().pieces().count() as f32).sqrt();
        Layout {
            architecture: architecture.clone(),
            army: Traits::pieces(architecture, army_scale, device),
            pieces: Traits::pieces(architecture, 1.0, device),
            owned_squares: Traits::owned_squares(game, device),
            squares: Traits::squares_and_pass(game, device),
        }
    }

    /// Every parameter. A seed draws their first values in this order.
    #[rustfmt::skip]
    pub(super) fn parameters(&self) -> Vec<Parameter<'_>> {
        use RateGroup::{Row, Tactic, Usual};
        let Layout { army, pieces, owned_squares, squares, .. } = self;
        let width = self.architecture.config.width;
        let globals = global_count(&self.architecture.config);
        let fan_in = (3.0 / width as f32).sqrt();
        vec![
            plain("globals", Part::Table(Table::Globals), [globals, width], 0.0, 0.15),

            //                       table                traits         classes, columns     own, shared   rate
            factored("material",     Table::Threats,      army,          [1, width],          [0.0, 0.1],   Row),
            factored("threats",      Table::Threats,      army,          [THREATS, width],    [0.0, 0.02],  Row),
            factored("nearness",     Table::Nearness,     army,          [NEARNESSES, width], [0.0, 0.02],  Row),
            factored("freedom",      Table::Freedom,      army,          [FREEDOMS, width],   [0.0, 0.02],  Row),
            factored("pieces",       Table::Pieces,       army,          [1, width],          [0.05, 0.2],  Row),
            factored("squares",      Table::Squares,      owned_squares, [1, width],          [0.0, 0.3],   Row),
            factored("movers",       Table::Movers,       pieces,        [1, QUERY],          [0.2, 0.1],   Usual),
            factored("origins",      Table::Origins,      squares,       [1, QUERY],          [0.02, 0.02], Usual),
            factored("destinations", Table::Destinations, squares,       [1, QUERY],          [0.02, 0.02], Usual),
            factored("tactics",      Table::Tactics,      pieces,        [1, TACTICS],        [0.0, 0.0],   Tactic),

            //                         head                          shape               centre, spread
            plain("heads.hidden",      Part::Head(Head::Hidden),     [width, HIDDEN],    0.0,    fan_in),
            plain("heads.hidden_bias", Part::Head(Head::HiddenBias), [1, HIDDEN],        0.05,   0.0),
            plain("heads.value",       Part::Head(Head::Value),      [HIDDEN, OUTCOMES], 0.0,    0.05),
            plain("heads.value_bias",  Part::Head(Head::ValueBias),  [1, OUTCOMES],      0.0,    0.0),
            plain("heads.shortcut",    Part::Head(Head::Shortcut),   [width, OUTCOMES],  0.0,    fan_in / 8.0),
            plain("heads.query",       Part::Head(Head::Query),      [width, QUERY],     0.0,    fan_in / 2.0),
            plain("heads.query_bias",  Part::Head(Head::QueryBias),  [1, QUERY],         0.5,    0.0),
        ]
    }

    pub fn specs(&self) -> Vec<Spec> {
        let parameters = self.parameters().into_iter();
        parameters.flat_map(|parameter| parameter.specs).collect()
    }

    /// The parameters that go into a part, each with the index of its first spec.
    pub(super) fn parameters_of(&self, part: Part) -> Vec<(usize, Parameter<'_>)> {
        let mut found = Vec::new();
        let mut first = 0;
        for parameter in self.parameters() {
            let next = first + parameter.specs.len();
            if parameter.part == part {
                found.push((first, parameter));
            }
            first = next;
        }
        found
    }

    /// One part of the network, from a tensor for each spec. A table has a row for each index that the features give.
    pub(super) fn assemble(&self, part: Part, tensors: &[Tensor<2>]) -> Tensor<2> {
        let term = |(first, parameter): (usize, Parameter)| {
            let matrix = match parameter.traits {
                Some(traits) => Factored::load(&mut Loader::new(&tensors[first..])).rows(traits),
                None => tensors[first].clone(),
            };
            // With the classes on an axis of their own, a term with one class is added to them all.
            let [rows, length] = matrix.dims();
            matrix.reshape([rows, length / parameter.columns, parameter.columns])
        };
        let terms = self.parameters_of(part).into_iter().map(term);
        terms
            .reduce(|earlier, term| term + earlier)
            .expect("it is listed")
            .flatten(0, 1)
    }
}

impl Parameter<'_> {
    /// The gradient of each of its specs, from that of the part that it goes into.
    pub fn gradients(&self, of_part: &Tensor<2>) -> Vec<Tensor<2>> {
        let [rows, length] = self.specs[0].shape;
        let classes = of_part.dims()[0] / rows;
        let mut own = of_part.clone().reshape([rows, classes, self.columns]);
        if length < classes * self.columns {
            own = own.sum_dim(1);
        }
        let own = own.reshape([rows, length]);
        match self.traits {
            Some(traits) => vec![own.clone(), traits.matrix.clone().transpose().matmul(own)],
            None => vec![own],
        }
    }
}
