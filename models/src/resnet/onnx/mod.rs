//! The residual network as an ONNX model.

mod calibration;
mod export;
mod graph;
mod messages;
