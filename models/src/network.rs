//! What the two families of network have in common.

use crate::evaluator::Frozen;
use crate::parameters::Spec;
use crate::resnet::Resnet;
use crate::sparse::Sparse;
use crate::{Device, Losses, ModelConfig, ModelKind, Result, Sample};
use burn::tensor::Tensor;
use funjin_env::Game;

/// A family of network, fitted to one game and one shape. It holds no weights.
pub(crate) trait Network: Send {
    /// Where it keeps its tensors.
    fn device(&self) -> Device;

    /// Its parameters, in the order that the other methods take them.
    fn specs(&self) -> Vec<Spec>;

    /// Lays the parameters out for inference.
    fn freeze(&self, parameters: &[Tensor<2>]) -> Frozen;

    /// The gradient of the batch's mean loss for each parameter, and the losses summed over the samples.
    fn gradients(
        &mut self,
        parameters: &[Tensor<2>],
        batch: &[&Sample],
        policy_weight: f32,
    ) -> funjin_env::Result<(Vec<Tensor<2>>, Losses)>;
}

pub(crate) fn network(game: &Game, config: &ModelConfig, device: &Device) -> Result<Box<dyn Network>> {
    config.validate()?;
    Ok(match config.kind {
        ModelKind::Sparse => Box::new(Sparse::new(game, config)),
        ModelKind::Resnet => Box::new(Resnet::new(game, config, device)),
    })
}
