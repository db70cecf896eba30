//! One environment of a batch.

use super::config::{AutoReset, BatchConfig, Observation};
use super::mask::MaskPainter;
use crate::planes::Painter;
use crate::warm::warm;
use crate::{Action, Ending, Episode, Game, PartialMove, Position};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

/// What one of the two frames holds for a slot.
struct Shown {
    painter: Painter,
    mask: MaskPainter,
    chosen: Vec<Action>,
}

pub(super) struct Slot {
    pub episode: Episode,
    /// The episode before this one, where a restart would otherwise lose its last position.
    pub previous: Option<Box<Episode>>,
    /// The move in the making, in a staged batch.
    pub partial: Option<Box<PartialMove>>,
    pub rng: Xoshiro256PlusPlus,
    shown: [Shown; 2],
}

/// The result of a slot's last step.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Report {
    pub reward: f32,
    pub ending: Option<Ending>,
    pub played: Option<Action>,
}

impl Slot {
    pub fn new(
        start: &Position,
        max_plies: u32,
        most_moves: usize,
        config: &BatchConfig,
        rng: Xoshiro256PlusPlus,
    ) -> Slot {
        let episode = || {
            let mut episode = Episode::with_max_plies(start.clone(), max_plies);
            episode.reserve(most_moves);
            episode
        };
        let shown = || Shown {
            painter: Painter::new(start.game()),
            mask: MaskPainter::new(most_moves + 1),
            chosen: Vec::new(),
        };
        let previous = (config.auto_reset == AutoReset::SameStep).then(|| Box::new(episode()));
        let episode = episode();
        let partial = config.staged.then(|| Box::new(PartialMove::new(&episode)));
        Slot {
            episode,
            previous,
            partial,
            rng,
            shown: [shown(), shown()],
        }
    }

    /// About how much memory [`new`](Slot::new) sets aside.
    pub fn estimated_bytes(game: &Game, max_plies: u32, most_moves: usize, config: &BatchConfig) -> usize {
        let list = most_moves * size_of::<Action>();
        let episodes = if config.auto_reset == AutoReset::SameStep { 2 } else { 1 };
        size_of::<Slot>() + episodes * (Episode::estimated_bytes(game, max_plies) + list) + 4 * list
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

    /// Fetches what a step into one frame will touch. Fetching its mask too was no quicker.
    #[inline(always)]
    pub fn warm(&self, frame: usize) {
        self.episode.position().warm();
        warm(self.episode.legal_actions());
        self.shown[frame].mask.warm();
        self.shown[frame].painter.warm();
    }

    /// Plays a legal action, or restarts an episode that ended a step ago.
    #[inline]
    pub fn step(&mut self, action: Action, starts: &[Position]) -> Report {
        if self.episode.ending().is_some() {
            self.restart(starts);
            return Report::default();
        }
        let played = match &mut self.partial {
            None => Some(action),
            Some(partial) => partial.choose_unchecked(self.episode.game(), action),
        };
        let Some(action) = played else { return Report::default() };
        let mover = self.episode.side_to_move();
        self.episode.play_unchecked(action);
        self.begin_move();
        let Some(ending) = self.episode.ending() else {
            return Report {
                played,
                ..Report::default()
            };
        };
        if let Some(previous) = &mut self.previous {
            std::mem::swap(&mut self.episode, previous);
            self.restart(starts);
        }
        Report {
            reward: ending.reward(mover),
            ending: Some(ending),
            played,
        }
    }

    /// Brings the slot's rows of one frame up to date.
    pub fn show(&mut self, frame: usize, config: &BatchConfig, observation: &mut [u8], mask: &mut [u8]) {
        let (episode, shown) = (&self.episode, &mut self.shown[frame]);
        let Some(partial) = &self.partial else {
            return show(episode, episode.legal_actions(), shown, config, observation, mask);
        };
        let own = observation.len() - PartialMove::observation_bytes(episode.game(), config.observation);
        let (observation, extra) = observation.split_at_mut(own);
        show(episode, partial.choices(), shown, config, observation, mask);
        for chosen in [&shown.chosen, partial.chosen()] {
            match config.observation {
                Observation::Planes => PartialMove::toggle_planes(chosen, extra),
                Observation::Board => PartialMove::toggle_board(chosen, bytemuck::cast_slice_mut(extra)),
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
fn show(
    episode: &Episode,
    legal: &[Action],
    shown: &mut Shown,
    config: &BatchConfig,
    observation: &mut [u8],
    mask: &mut [u8],
) {
    match config.observation {
        Observation::Planes => {
            shown
                .painter
                .paint(episode.timeline(), episode.plies(), episode.max_plies(), observation)
        }
        Observation::Board => episode.position().write_board(bytemuck::cast_slice_mut(observation)),
    }
    if config.masks {
        shown.mask.show(legal, mask);
    }
}
