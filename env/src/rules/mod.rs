//! The rules, each as methods of [`Position`](crate::Position) or [`Timeline`](crate::Timeline).

pub(crate) mod attack_map;
pub(crate) mod attack_tracker;
pub(crate) mod attackers;
#[cfg(test)]
mod cpu_tests;
mod emperor;
mod endings;
mod lines;
mod lions;
mod movegen;
mod perft;
pub(crate) mod play;
mod promotion;
mod repetition;
pub(crate) mod threats;
pub(crate) mod update;
