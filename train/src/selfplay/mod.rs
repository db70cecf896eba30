//! Self-play. A group of slots' generation is a pure function of their stored state and the weights.
//!
//! A [`Slot`] is what lasts of a game between generations. For one generation an [`actor`] plays it on, alone
//! or in a [`group`], here ([`local`]) or on a cluster ([`remote`]). [`SelfPlay`] lends the actors to a user's network.

mod actor;
mod experience;
mod group;
mod job;
mod local;
mod rehearsal;
mod remote;
mod rows;
mod sampler;
mod slot;
#[cfg(test)]
mod tests;

pub use actor::Actor;
pub(crate) use experience::{Experience, FinishedGame};
pub(crate) use job::Job;
pub(crate) use local::play;
pub use rehearsal::Rehearsal;
pub(crate) use remote::Remote;
pub use remote::{Cluster, Worker};
pub use sampler::SelfPlay;
pub(crate) use slot::Slot;
