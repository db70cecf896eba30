//! What all the games of a generation share.

use crate::config::Config;
use funjin_env::Game;
use funjin_models::Agent;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub game: &'a Game,
    pub config: &'a Config,
    /// The positions that replace the usual start.
    pub starts: &'a [String],
    /// The generations that the network has had.
    pub age: u32,
    /// The network, if it is one of ours. Only its games can be kept as samples.
    pub agent: Option<&'a Agent>,
    pub stop: &'a AtomicBool,
    /// Told of plies as they are played.
    pub on_plies: &'a (dyn Fn(u32) + Sync),
}

impl<'a> Job<'a> {
    /// One from the usual start, that nothing stops or watches.
    pub fn unattended(agent: &'a Agent, config: &'a Config) -> Job<'a> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Job {
            game: agent.game(),
            config,
            starts: &[],
            age: agent.age(),
            agent: Some(agent),
            stop: &NEVER,
            on_plies: &|_| (),
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
