//! Cargo takes `[build-dependencies]` only from a crate that has a build script.

fn main() {}
