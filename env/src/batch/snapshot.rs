//! One environment of a batch, as a copy of the batch needs it.

use crate::{Episode, PartialMove};
use rand::rngs::Xoshiro256PlusPlus;

/// All that decides how one environment goes on; see [`BatchEnv::resume`](crate::BatchEnv::resume).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Snapshot {
    /// Its game in progress.
    pub episode: Episode,
    /// Its move in the making, in a staged batch.
    pub partial: Option<PartialMove>,
    /// What draws its start positions and its sampled actions.
    pub generator: Xoshiro256PlusPlus,
}

impl Snapshot {
    /// Puts together what a batch tells of one environment.
    pub fn new(episode: Episode, partial: Option<PartialMove>, generator: Xoshiro256PlusPlus) -> Snapshot {
        Snapshot {
            episode,
            partial,
            generator,
        }
    }
}
