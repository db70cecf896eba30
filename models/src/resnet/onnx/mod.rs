//! The residual network as an ONNX model.

mod export;
mod graph;
mod messages;
