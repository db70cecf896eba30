//! Self-play training for the large shogi games.
//!
//! A [`Run`] lives in a folder and advances a generation at a time: every game plays a fixed number
//! of plies with one frozen network, and then the learner takes a fixed number of steps. The same
//! seed gives the same checkpoints on any number of threads, however often it is interrupted.
//!
//! ```
//! use funjin_train::{Overrides, Run, Setup};
//! use std::sync::atomic::AtomicBool;
//!
//! let folder = tempfile::tempdir()?;
//! let mut overrides = Overrides::default();
//! overrides.sets = vec!["selfplay.games=2".into(), "selfplay.plies=8".into()];
//! let mut run = Run::open(&Setup::resolve("chu", Some(folder.path()), &overrides)?, None)?;
//! let metrics = run.advance(&AtomicBool::new(false), &|_| ())?.expect("nothing stopped it");
//! assert_eq!((metrics.generation, metrics.plies), (1, 16));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod config;
mod dataset;
mod error;
mod evaluation;
mod folder;
mod metrics;
mod replay;
mod run;
mod selfplay;
mod starts;
mod state;
mod targets;
mod tensorboard;

pub use config::resolve::{Overrides, Setup};
pub use config::{
    Config, EvaluationConfig, KeepConfig, LearnerConfig, ReplayConfig, SelfPlayConfig, ValueTargetConfig,
};
pub use dataset::{DatasetConfig, DatasetSize, DatasetWriter};
pub use error::{Error, Result};
pub use evaluation::Standing;
pub use metrics::{Metrics, Timings};
pub use run::Run;
// Ray's side of these is in the Python package.
#[doc(hidden)]
pub use selfplay::remote::{Cluster, Worker};
