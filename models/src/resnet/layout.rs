//! The residual network's sizes and parameters.

use crate::architecture::Architecture;
use crate::device::Device;
use crate::parameters::{Factored, Inputs, RateGroup, RowsOf, Spec};
use crate::traits::Traits;
use funjin_env::Game;

/// The length of a move's origin and destination vectors.
pub(super) const QUERY: usize = 16;
/// The single numbers of a square: promoting from it, and capturing on it first or second in passing.
pub(super) const SINGLES: usize = 3;
/// Win, draw and loss. The global logits are these and then the pass.
pub(super) const OUTCOMES: usize = 3;
/// The most planes that a game has between the pieces and `progress`.
pub(super) const STATE_ROWS: usize = 6;

/// How many planes a game has after those of the pieces. The last, `progress`, is neither counted nor shown: a
/// truncated game has no result for it to foretell.
pub(super) fn state_plane_count(game: &Game) -> usize {
    game.plane_shape()[0] - 2 * game.kinds().len() - 1
}

/// For each row of the parameter `state`, the name of the plane that uses it in a game.
pub(crate) fn state_rows(game: &Game) -> Vec<Option<String>> {
    let count = state_plane_count(game);
    let planes = game.planes().into_iter().skip(2 * game.kinds().len()).take(count);
    let mut rows = vec![None; STATE_ROWS - count];
    rows.extend(planes.map(|plane| Some(plane.name)));
    rows
}

/// All that is fixed by the architecture and the device.
#[derive(Clone)]
pub(crate) struct Layout {
    pub device: Device,
    pub(super) game: Game,
    pub(super) width: usize,
    pub(super) blocks: usize,
    /// The number of attack planes that it is shown.
    pub(super) attack_planes: usize,
    pub(super) piece_traits: Traits,
    pub(super) square_traits: Traits,
    /// Keeps the sum over a whole army as large in Tai as in a small game.
    pub(super) army_scale: f32,
}

impl Layout {
    pub fn new(architecture: &Architecture, device: &Device) -> Layout {
        let Architecture { game, config, .. } = architecture;
        Layout {
            device: device.clone(),
            game: game.clone(),
            width: config.width,
            blocks: config.blocks,
            attack_planes: usize::from(config.attack_planes) * game.attack_planes().len(),
            piece_traits: Traits::pieces(architecture, 0.5, &device.burn),
            square_traits: Traits::squares(game, &device.burn),
            army_scale: 1.0 / (game.start().pieces().count() as f32).sqrt(),
        }
    }

    /// The planes that it is shown besides the pieces: the state, and then the attacks.
    pub(super) fn flag_count(&self) -> usize {
        state_plane_count(&self.game) + self.attack_planes
    }

    pub(super) fn block_scale(&self) -> f32 {
        1.0 / (self.blocks as f32).sqrt()
    }

    /// Every parameter, in the order that the network loads them.
    pub fn specs(&self) -> Vec<Spec> {
        let width = self.width;
        let factored = |name, traits, spreads| Factored::specs(name, traits, width, spreads, RateGroup::Row);
        let mut specs = Vec::new();
        specs.extend(factored("pieces", &self.piece_traits, [0.4, 0.4]));
        specs.extend(factored("squares", &self.square_traits, [0.0, 0.1]));
        specs.push(Spec {
            rows: RowsOf::StatePlanes,
            ..Spec::new("state", [STATE_ROWS, width], 0.0, 0.05)
        });
        for block in 0..self.blocks {
            specs.extend(layer(&format!("blocks.{block}.first"), width, [1, 9 * width], 1.0, 0.0));
            specs.extend(layer(
                &format!("blocks.{block}.second"),
                width,
                [1, 9 * width],
                0.3,
                0.0,
            ));
            specs.extend(layer(&format!("blocks.{block}.pooled"), width, [2, width], 0.05, 0.0));
        }
        specs.extend(layer("policy", 2 * QUERY + SINGLES, [1, width], 0.3, 0.3));
        specs.extend(layer("hidden", width, [2, width], 0.5, 0.0));
        specs.extend(layer("outcome", OUTCOMES + 1, [1, width], 0.05, 0.0));
        specs.extend(layer("shortcut", OUTCOMES + 1, [1, width], 0.02, 0.0));
        if self.attack_planes > 0 {
            specs.push(Spec::new("attacks", [self.attack_planes, width], 0.0, 0.25));
        }
        specs
    }
}

/// A layer's weights and bias, for so many runs of inputs. At a gain of 1, a layer after a rectifier keeps the variance.
fn layer(name: &str, outputs: usize, [runs, length]: [usize; 2], gain: f32, bias: f32) -> [Spec; 2] {
    let spread = gain * (6.0 / (runs * length) as f32).sqrt();
    let weight = Spec {
        inputs: Inputs::Columns,
        runs,
        ..Spec::new(format!("{name}.weight"), [outputs, runs * length], 0.0, spread)
    };
    [weight, Spec::new(format!("{name}.bias"), [1, outputs], bias, 0.0)]
}
