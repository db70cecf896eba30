//! What all the games of a generation share.

use crate::config::Config;
use funjin_models::Agent;
use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub agent: &'a Agent,
    pub config: &'a Config,
    pub stop: &'a AtomicBool,
    /// Told of plies as they are played.
    pub on_plies: &'a (dyn Fn(u32) + Sync),
}

impl<'a> Job<'a> {
    /// One that nothing stops or watches.
    pub fn unattended(agent: &'a Agent, config: &'a Config) -> Job<'a> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Job {
            agent,
            config,
            stop: &NEVER,
            on_plies: &|_| (),
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}
