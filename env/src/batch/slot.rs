//! One environment of a batch.

use super::config::{AutoReset, BatchConfig, Observation};
use super::mask::MaskWriter;
use super::sizes::{Sizes, chosen_bytes};
use crate::planes::PlaneWriter;
use crate::prefetch::prefetch;
use crate::staged::{toggle_chosen_board, toggle_chosen_planes};
use crate::{Action, Ending, Episode, PartialMove, Position};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// What one of the two frames holds for a slot.
struct FrameState {
    planes: PlaneWriter,
    mask: MaskWriter,
    chosen: Vec<Action>,
}

pub(super) struct Slot {
    pub episode: Episode,
    /// The episode before this one, where a restart would otherwise lose its last position.
    pub previous: Option<Box<Episode>>,
    /// The move in the making, in a staged batch.
    pub partial: Option<Box<PartialMove>>,
    pub rng: Xoshiro256PlusPlus,
    frames: [FrameState; 2],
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
        let new_frame = || FrameState {
            planes: PlaneWriter::new(start.game()),
            mask: MaskWriter::new(sizes.most_moves + 1),
            chosen: Vec::new(),
        };
        let previous = (config.auto_reset == AutoReset::SameStep).then(|| Box::new(new_episode()));
        let episode = new_episode();
        let partial = config.staged.then(|| Box::new(PartialMove::new(&episode)));
        Slot {
            episode,
            previous,
            partial,
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            frames: [new_frame(), new_frame()],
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

    /// Fetches what a step into one frame will touch. Fetching the mask itself gains nothing.
    #[inline(always)]
    pub fn prefetch(&self, frame: usize) {
        self.episode.position().prefetch();
        prefetch(self.episode.legal_actions());
        self.frames[frame].mask.prefetch();
        self.frames[frame].planes.prefetch();
    }

    /// Plays a legal action, or restarts an episode that ended a step ago.
    #[inline]
    pub fn step(&mut self, action: Action, starts: &[Position]) -> StepResult {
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
        self.episode.play_unchecked(action);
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

    /// Brings the slot's rows of one frame up to date.
    pub fn write_frame(&mut self, frame: usize, config: &BatchConfig, observation: &mut [u8], mask: &mut [u8]) {
        let episode = &self.episode;
        let shown = &mut self.frames[frame];
        let Some(partial) = &self.partial else {
            return write_rows(episode, episode.legal_actions(), shown, config, observation, mask);
        };
        let own = observation.len() - chosen_bytes(episode.game(), config.observation);
        let (observation, extra) = observation.split_at_mut(own);
        write_rows(episode, partial.choices(), shown, config, observation, mask);
        // The first toggle clears the old cells.
        for chosen in [&shown.chosen, partial.chosen()] {
            match config.observation {
                Observation::Planes => toggle_chosen_planes(chosen, extra),
                Observation::Board => toggle_chosen_board(chosen, bytemuck::cast_slice_mut(extra)),
            }
        }
        shown.chosen.clear();
        shown.chosen.extend_from_slice(partial.chosen());
    }
}

#[inline]
fn legal<'a>(episode: &'a Episode, partial: Option<&'a PartialMove>) -> &'a [Action] {
    partial.map_or(episode.legal_actions(), PartialMove::choices)
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn write_rows(
    episode: &Episode,
    legal: &[Action],
    shown: &mut FrameState,
    config: &BatchConfig,
    observation: &mut [u8],
    mask: &mut [u8],
) {
    match config.observation {
        Observation::Planes => {
            let timeline = episode.timeline();
            shown
                .planes
                .write(timeline, episode.plies(), episode.max_plies(), observation);
        }
        Observation::Board => episode.position().write_board(bytemuck::cast_slice_mut(observation)),
    }
    if config.masks {
        shown.mask.write(legal, mask);
    }
}
