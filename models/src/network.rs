//! Either family of network.

use crate::architecture::Architecture;
use crate::config::{ModelConfig, ModelKind};
use crate::device::Device;
use crate::losses::Gradients;
use crate::parameters::{Spec, upload};
use crate::resnet::{self, FrozenResnet};
use crate::sample::Sample;
use crate::sparse::{self, FrozenSparse};
use crate::weights::Weights;
use burn::tensor::Tensor;
use funjin_support::Result;
use std::sync::Arc;

/// A family of network, fitted to one architecture. It holds no weights.
pub(crate) enum Network {
    Sparse(Box<sparse::Backprop>),
    Resnet(Box<resnet::Layout>),
}

/// A network's weights, laid out for inference.
#[derive(Clone)]
pub(crate) enum Frozen {
    Sparse(Arc<FrozenSparse>),
    Resnet(Arc<FrozenResnet>),
}

impl ModelConfig {
    /// On the CPU, the part of a learner's batch that one thread takes at a time.
    pub fn samples_per_thread(&self) -> usize {
        match self.kind {
            ModelKind::Sparse => sparse::SHARD_SIZE,
            ModelKind::Resnet => resnet::CPU_SHARD_SIZE,
        }
    }
}

impl Network {
    pub fn new(architecture: &Architecture, device: &Device) -> Result<Network> {
        architecture.config.validate()?;
        Ok(match architecture.config.kind {
            ModelKind::Sparse => Network::Sparse(Box::new(sparse::Backprop::new(architecture))),
            ModelKind::Resnet => Network::Resnet(Box::new(resnet::Layout::new(architecture, device))),
        })
    }

    /// Where it keeps its tensors.
    pub fn device(&self) -> Device {
        match self {
            Network::Sparse(_) => Device::default(),
            Network::Resnet(layout) => layout.device.clone(),
        }
    }

    /// Its parameters, in the order that [`gradients`](Network::gradients) takes and gives them.
    pub fn specs(&self) -> Vec<Spec> {
        match self {
            Network::Sparse(sparse) => sparse.layout.specs(),
            Network::Resnet(layout) => layout.specs(),
        }
    }

    /// It is an error if the weights are not of its shape.
    pub fn freeze(&self, weights: &Weights) -> Result<Frozen> {
        let parameters = upload(&self.specs(), weights, &self.device().burn)?;
        Ok(match self {
            Network::Sparse(sparse) => Frozen::Sparse(Arc::new(FrozenSparse::new(&sparse.layout, &parameters))),
            Network::Resnet(layout) => Frozen::Resnet(Arc::new(FrozenResnet::new(layout, &parameters))),
        })
    }

    /// The gradient of the batch's mean loss, and the losses summed over the samples.
    pub fn gradients(
        &mut self,
        parameters: &[Tensor<2>],
        batch: &[&Sample],
        policy_weight: f32,
    ) -> funjin_env::Result<Gradients> {
        match self {
            Network::Sparse(sparse) => sparse.gradients(parameters, batch, policy_weight),
            Network::Resnet(layout) => resnet::gradients(layout, parameters, batch, policy_weight),
        }
    }
}
