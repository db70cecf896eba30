//! A network's weights, ready for inference.

use super::feeders::FEEDERS;
use super::gpu::GpuNet;
use super::inputs::Inputs;
use super::layout::{Layout, OUTCOMES};
use super::logits::Logits;
use super::net::{ResNet, Stem};
use crate::weights::floats;
use burn::tensor::Tensor;
use burn::tensor::activation::softmax;
use funjin_search::Value;
use std::sync::OnceLock;

pub(crate) struct FrozenResnet {
    pub(super) net: ResNet,
    pub(super) layout: Layout,
    on_cpu: OnceLock<Stem>,
    /// Each feeder has a copy of its own, since burn makes streams that share a tensor wait for each other.
    on_gpu: [OnceLock<GpuNet>; FEEDERS],
}

/// A row for each position of a batch: its outcomes' chances, then its logits, padded.
#[derive(Default)]
pub(super) struct Outputs {
    numbers: Vec<f32>,
    row_length: usize,
}

impl Outputs {
    fn read(Logits { outcomes, moves }: Logits) -> Outputs {
        let rows = Tensor::cat(vec![softmax(outcomes, 1), moves], 1);
        let [_, row_length] = rows.dims();
        let numbers = floats(rows);
        Outputs { numbers, row_length }
    }

    pub fn row(&self, index: usize) -> (Value, &[f32]) {
        let (chances, logits) = self.numbers[index * self.row_length..].split_at(OUTCOMES);
        let value = Value {
            score: chances[0] - chances[2],
            draw: chances[1],
        };
        (value, logits)
    }
}

impl FrozenResnet {
    pub fn new(layout: &Layout, parameters: &[Tensor<2>]) -> FrozenResnet {
        FrozenResnet {
            net: ResNet::new(layout, parameters),
            layout: layout.clone(),
            on_cpu: OnceLock::new(),
            on_gpu: Default::default(),
        }
    }

    pub(super) fn run_on_cpu(&self, inputs: Inputs) -> Outputs {
        let layout = &self.layout;
        let shape = inputs.tight_shape();
        let stem = self.on_cpu.get_or_init(|| self.net.stem(layout)).clone();
        Outputs::read(self.net.forward(layout, stem, inputs.pad(&layout.game, shape)))
    }

    pub(super) fn run_on_gpu(&self, inputs: Inputs, feeder: usize) -> Outputs {
        let layout = &self.layout;
        let shape = inputs.tight_shape().for_gpu();
        let padded = inputs.pad(&layout.game, shape);
        if let Some(stand_in) = layout.device.as_stand_in() {
            stand_in.wait_for_batch();
            let row_length = OUTCOMES + shape.moves;
            let numbers = vec![0.0; shape.positions * row_length];
            return Outputs { numbers, row_length };
        }
        let net = self.on_gpu[feeder].get_or_init(|| GpuNet::new(&self.net, layout, layout.device.precision()));
        Outputs::read(net.forward(layout, padded))
    }
}
