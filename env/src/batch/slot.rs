//! One environment of a batch.

use super::config::{AutoReset, BatchConfig};
use super::shown::{EnvRows, Plan, Shown};
use super::sizes::Sizes;
use crate::prefetch::prefetch;
use crate::{Action, Ending, Episode, PartialMove, Position};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

pub(super) struct Slot {
    pub episode: Episode,
    /// The episode before this one, where a restart would otherwise lose its last position.
    pub previous: Option<Box<Episode>>,
    /// The move in the making, in a staged batch.
    pub partial: Option<Box<PartialMove>>,
    pub rng: Xoshiro256PlusPlus,
    frames: [Shown; 2],
}

/// The result of a slot's last step.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct StepResult {
    pub reward: f32,
    pub ending: Option<Ending>,
    pub played: Option<Action>,
}

impl Slot {
    pub fn new(config: &BatchConfig, sizes: &Sizes) -> Slot {
        let start = &config.starts[0];
        let new_episode = || {
            let mut episode = Episode::with_max_plies(start.clone(), sizes.max_plies);
            episode.reserve(sizes.most_moves);
            episode
        };
        let previous = (config.auto_reset == AutoReset::SameStep).then(|| Box::new(new_episode()));
        let episode = new_episode();
        let partial = config.staged.then(|| Box::new(PartialMove::new(&episode)));
        Slot {
            episode,
            previous,
            partial,
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            frames: [(); 2].map(|()| Shown::new(start.game(), sizes)),
        }
    }

    pub fn restart(&mut self, starts: &[Position]) {
        let start = &starts[self.rng.random_range(0..starts.len())];
        self.restart_from(start);
    }

    pub fn restart_from(&mut self, start: &Position) {
        self.episode.restart(start);
        self.begin_move();
    }

    #[inline]
    fn begin_move(&mut self) {
        if let Some(partial) = &mut self.partial {
            partial.restart(&self.episode);
        }
    }

    #[inline]
    pub fn legal(&self) -> &[Action] {
        legal(&self.episode, self.partial.as_deref())
    }

    #[inline]
    pub fn sample(&mut self) -> Action {
        match legal(&self.episode, self.partial.as_deref()) {
            [] => Action::PASS,
            legal => legal[self.rng.random_range(0..legal.len() as u32) as usize],
        }
    }

    /// Fetches one of three parts of what a step will touch. Asked for all at once, it would stall the CPU.
    #[inline(always)]
    pub fn prefetch_squares(&self) {
        self.episode.position().prefetch_squares();
    }

    /// Fetches the second part, with the notes of what a frame holds.
    #[inline(always)]
    pub fn prefetch_lists(&self, frame: usize) {
        self.episode.timeline().history.prefetch();
        prefetch(self.episode.legal_actions());
        self.frames[frame].prefetch();
    }

    /// Fetches the third part.
    #[inline(always)]
    pub fn prefetch_lines(&self) {
        self.episode.position().prefetch_lines();
    }

    /// Plays a legal action, or restarts an episode that ended a step ago. `frame` is to show the result.
    #[inline]
    pub fn step(&mut self, action: Action, starts: &[Position], frame: usize) -> StepResult {
        if self.episode.ending().is_some() {
            self.restart(starts);
            return StepResult::default();
        }
        let played = match &mut self.partial {
            None => Some(action),
            Some(partial) => partial.choose_unchecked(self.episode.game(), action),
        };
        let Some(action) = played else {
            return StepResult::default();
        };
        let mover = self.episode.side_to_move();
        self.episode.play_unchecked(action, self.frames[frame].moves().as_ref());
        self.begin_move();
        let Some(ending) = self.episode.ending() else {
            return StepResult {
                played,
                ..StepResult::default()
            };
        };
        if let Some(previous) = &mut self.previous {
            std::mem::swap(&mut self.episode, previous);
            self.restart(starts);
        }
        StepResult {
            reward: ending.reward(mover),
            ending: Some(ending),
            played,
        }
    }

    /// Plans how to bring the slot's rows of one frame up to date.
    #[inline(always)]
    pub fn plan_frame(&mut self, frame: usize, config: &BatchConfig, rows: &EnvRows, plan: &mut Plan) {
        self.frames[frame].plan(&self.episode, self.partial.as_deref(), config, rows, plan);
    }

    #[inline(always)]
    pub fn write_frame(&mut self, frame: usize, config: &BatchConfig, rows: EnvRows, plan: &mut Plan) {
        self.frames[frame].write(&self.episode, self.partial.as_deref(), config, rows, plan);
    }
}

#[inline]
fn legal<'a>(episode: &'a Episode, partial: Option<&'a PartialMove>) -> &'a [Action] {
    partial.map_or(episode.legal_actions(), PartialMove::choices)
}
