//! The versions of what a network is shown.
//!
//! Weights mean something only for the inputs that they were trained on. So a change to an input is a new variant
//! here, and the code for the old one stays. Each place that computes an input matches on its version, and the
//! compiler lists those places when a variant is added.

use funjin_support::version::Version;
use serde::{Deserialize, Serialize};

/// A network's inputs, as its checkpoint names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct InputVersions {
    pub features: FeatureSet,
    pub worths: WorthScale,
}

impl InputVersions {
    /// What new networks get.
    pub const NEWEST: InputVersions = InputVersions::first();

    /// Those of 0.1.0, whose files do not name theirs.
    pub const fn first() -> InputVersions {
        InputVersions {
            features: FeatureSet::V1,
            worths: WorthScale::V1,
        }
    }
}

/// The sparse network's features, and the traits of pieces and squares that both networks use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub(crate) enum FeatureSet {
    V1 = 1,
}

/// The worths and tiers of pieces.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u32", try_from = "u32")]
pub(crate) enum WorthScale {
    /// The engine's own, from mobility.
    V1 = 1,
}

impl FeatureSet {
    pub const VERSION: Version = Version {
        key: "features",
        newest: InputVersions::NEWEST.features as u32,
    };
}

impl WorthScale {
    pub const VERSION: Version = Version {
        key: "worths",
        newest: InputVersions::NEWEST.worths as u32,
    };
}

impl From<FeatureSet> for u32 {
    fn from(features: FeatureSet) -> u32 {
        features as u32
    }
}

impl From<WorthScale> for u32 {
    fn from(worths: WorthScale) -> u32 {
        worths as u32
    }
}

impl TryFrom<u32> for FeatureSet {
    type Error = String;

    fn try_from(number: u32) -> Result<FeatureSet, String> {
        match number {
            1 => Ok(FeatureSet::V1),
            _ => Err(format!("there are no features of version {number}")),
        }
    }
}

impl TryFrom<u32> for WorthScale {
    type Error = String;

    fn try_from(number: u32) -> Result<WorthScale, String> {
        match number {
            1 => Ok(WorthScale::V1),
            _ => Err(format!("there are no piece worths of version {number}")),
        }
    }
}

#[cfg(test)]
mod tests {
    use funjin_env::Game;
    use funjin_env::inspect::InspectKind;
    use funjin_support::hash::digest;

    /// If this fails, the engine's estimate has changed. Keep the old one for `WorthScale::V1`, and add a variant.
    #[test]
    fn the_first_worths_are_those_of_the_first_release() {
        let mut listing = String::new();
        for name in ["chu", "dai", "tenjiku", "daidai", "tai"] {
            for kind in Game::load(name).unwrap().kinds() {
                listing += &format!("{} {}\n", kind.worth(), kind.tier());
            }
        }
        assert_eq!(digest(&listing), 8653751928275239871);
    }
}
