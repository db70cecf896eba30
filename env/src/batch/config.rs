//! The settings of a batch.

use crate::Position;

/// What happens to an environment whose episode has ended. These are Gymnasium's three modes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AutoReset {
    /// It restarts within the step that ended it; [`BatchEnv::finished`](crate::BatchEnv::finished)
    /// keeps the last position.
    #[default]
    SameStep,
    /// It shows the last position, and the next step restarts it, whatever the action.
    NextStep,
    /// It shows the last position, and stepping is an error until it is reset.
    Disabled,
}

/// The form in which a batch shows its positions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Observation {
    /// [`BatchEnv::planes`](crate::BatchEnv::planes).
    #[default]
    Planes,
    /// [`BatchEnv::boards`](crate::BatchEnv::boards), which is far smaller.
    Board,
    /// The planes, and after them all the [attack planes](Position::attack_planes).
    Attacks,
}

/// How to build a [`BatchEnv`](crate::BatchEnv). Start from [`BatchConfig::new`] and change fields.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BatchConfig {
    /// The number of games.
    pub envs: usize,
    /// Seeds the choice of start positions and of sampled actions.
    pub seed: u64,
    /// The threads to step on; 0 is one for each core. It changes no result.
    pub threads: usize,
    /// Truncates each episode; `None` is the game's own default.
    pub max_plies: Option<u32>,
    /// Each episode starts from one of these at random; none means the usual set-up.
    pub starts: Vec<Position>,
    /// What follows the end of an episode.
    pub auto_reset: AutoReset,
    /// Planes, or a board of piece numbers.
    pub observation: Observation,
    /// Whether to keep dense masks. The lists of legal actions are always there.
    pub masks: bool,
    /// Whether an action is one choice of a [`PartialMove`](crate::PartialMove), not a whole move. The
    /// observation then also shows the squares chosen so far.
    pub staged: bool,
}

impl BatchConfig {
    /// `envs` games on one thread, with planes and masks, each restarting in the step that ends it.
    pub fn new(envs: usize) -> BatchConfig {
        BatchConfig {
            envs,
            seed: 0,
            threads: 1,
            max_plies: None,
            starts: Vec::new(),
            auto_reset: AutoReset::default(),
            observation: Observation::default(),
            masks: true,
            staged: false,
        }
    }
}
