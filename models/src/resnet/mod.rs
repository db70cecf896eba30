//! The residual network.
//!
//! A 1x1 convolution over the planes leads into blocks of two 3x3 convolutions, each with a term from
//! pooling over the whole board. A move's logit is the product of a vector at its origin and one at its
//! destination, plus single numbers for promoting and for each capture in passing.
//!
//! There is no batch normalisation, so a position's result does not depend on its batch, and the weights
//! that play can be a running average. Blocks are scaled down by the root of their number instead.

mod backprop;
mod batch;
#[cfg(test)]
mod device_tests;
mod feeders;
mod frozen;
mod gpu;
mod inputs;
mod layout;
mod logits;
mod net;
mod onnx;
#[cfg(test)]
mod tests;

pub(crate) use backprop::{CPU_SHARD_SIZE, gradients};
pub use batch::Batch;
pub(crate) use feeders::Feeders;
pub(crate) use frozen::FrozenResnet;
pub(crate) use layout::{Layout, state_rows};
