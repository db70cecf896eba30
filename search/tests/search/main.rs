//! Both kinds of search and the material baseline, tested through the crate's public face.

mod calibration;
mod leaves;
mod material;
mod mates;
mod proofs;
mod repetitions;
mod robustness;
mod support;
mod trees;
mod tuning;
