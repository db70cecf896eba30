//! What a backward pass gives.

use burn::tensor::Tensor;

/// Mean losses, in nats.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Losses {
    /// Cross-entropy of win, draw and loss.
    pub value: f32,
    /// Cross-entropy of the policy.
    pub policy: f32,
    /// The entropy of the network's own policy.
    pub entropy: f32,
}

impl Losses {
    pub(crate) fn accumulate(&mut self, part: Losses) {
        self.value += part.value;
        self.policy += part.policy;
        self.entropy += part.entropy;
    }
}

#[derive(Default)]
pub(crate) struct Gradients {
    /// One for each parameter, in order.
    pub tensors: Vec<Tensor<2>>,
    pub losses: Losses,
}

impl Gradients {
    pub fn accumulate(&mut self, part: Gradients) {
        if self.tensors.is_empty() {
            *self = part;
            return;
        }
        let pairs = self.tensors.drain(..).zip(part.tensors);
        self.tensors = pairs.map(|(sum, part)| sum + part).collect();
        self.losses.accumulate(part.losses);
    }
}
