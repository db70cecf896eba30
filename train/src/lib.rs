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
//! assert_eq!(metrics.plies, 16);
//! assert_eq!(run.agent().generation(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod config;
mod corpus;
mod dataset;
mod envelope;
mod error;
mod evaluation;
mod folder;
mod goal;
mod layout;
mod memory;
mod metrics;
mod origin;
mod record_files;
mod replay;
mod resume;
mod run;
mod selfplay;
mod starts;
mod supply;
mod targets;
mod tensorboard;
mod trainer;

pub use config::{
    Config, EvaluationConfig, Init, KeepConfig, LearnerConfig, Overrides, ReplayConfig, Request, SelfPlayConfig, Setup,
    Target, ValueTargetConfig,
};
pub use dataset::{DatasetConfig, DatasetSize, DatasetWriter, Shard};
pub use error::{Error, Result};
pub use evaluation::Standing;
pub use goal::{Goal, Training};
pub use metrics::{Metrics, Timings};
pub use record_files::{RECORD_EXTENSIONS, record_files};
pub use run::Run;
pub use selfplay::{Actor, Cluster, Rehearsal, SelfPlay, Worker};
