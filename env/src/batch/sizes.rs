//! How much memory one environment of a batch takes.

use super::config::{AutoReset, BatchConfig, Observation};
use crate::staged::CHOSEN_PLANES;
use crate::{Action, Episode, Game};
use funjin_support::memory;

const MAX_ENVS: usize = 1 << 20;
const MAX_BYTES: u64 = 64 << 30;
/// For less than this, asking the system would take longer than making the batch.
const UNCHECKED_BYTES: u64 = 16 << 20;
/// An array of an environment is named in advice from this size on.
const WORTH_SAVING: usize = 8 << 10;

#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub max_plies: u32,
    /// A bound on the number of moves in any game from the starts.
    pub most_moves: usize,
    pub observation_bytes: usize,
    pub mask_bytes: usize,
    /// About how much a slot sets aside.
    pub slot_bytes: usize,
}

impl Sizes {
    /// `fixed_bytes` is the size of a slot itself.
    pub fn new(game: &Game, config: &BatchConfig, fixed_bytes: usize) -> Sizes {
        let max_plies = config.max_plies.unwrap_or(game.max_plies());
        let seats = config.starts.iter().flat_map(|start| &start.seats);
        let most_moves = seats.map(|seat| seat.tally.most_moves as usize).max().unwrap_or(0);

        let plane_bytes = game.plane_shape().iter().product();
        let mut observation_bytes = match config.observation {
            Observation::Planes => plane_bytes,
            Observation::Attacks => plane_bytes + game.attack_plane_bytes(),
            Observation::Board => game.squares() * size_of::<i16>(),
        };
        let mut actions = game.action_count();
        if config.staged {
            observation_bytes += chosen_bytes(game, config.observation);
            actions = game.staged_action_count();
        }

        let list_bytes = most_moves * size_of::<Action>();
        let episode_bytes = Episode::estimated_bytes(game, max_plies) + list_bytes;
        let episodes = if config.auto_reset == AutoReset::SameStep { 2 } else { 1 };
        Sizes {
            max_plies,
            most_moves,
            observation_bytes,
            mask_bytes: if config.masks { actions } else { 0 },
            // Each frame remembers a list.
            slot_bytes: fixed_bytes + episodes * episode_bytes + 2 * list_bytes,
        }
    }

    /// Refuses a batch that is beyond the limits, or the machine's memory.
    pub fn admit(&self, game: &Game, envs: usize) -> Result<(), String> {
        let bytes_each = (2 * (self.observation_bytes + self.mask_bytes) + self.slot_bytes) as u64;
        let most_envs = MAX_ENVS.min((MAX_BYTES / bytes_each) as usize);
        if !(1..=most_envs).contains(&envs) {
            let advice = if envs > 0 { self.ways_to_shrink() } else { String::new() };
            return Err(format!(
                "this batch of {game} holds 1 to {most_envs} environments, not {envs}{advice}"
            ));
        }
        let bytes = bytes_each * envs as u64;
        if bytes > UNCHECKED_BYTES && !memory::fits(bytes) {
            let megabytes = bytes >> 20;
            let advice = self.ways_to_shrink();
            return Err(format!(
                "cannot get {megabytes} MB for {envs} environments of {game}{advice}"
            ));
        }
        Ok(())
    }

    fn ways_to_shrink(&self) -> String {
        let mut advice = "; lower the number of environments".to_owned();
        if self.mask_bytes > WORTH_SAVING {
            advice += &format!(
                ", or turn `masks` off, which take {} KB each",
                2 * self.mask_bytes / 1024
            );
        }
        if self.observation_bytes > WORTH_SAVING {
            advice += &format!(
                ", or observe the board, since planes take {} KB",
                2 * self.observation_bytes / 1024
            );
        }
        advice
    }
}

/// The bytes that the chosen cells add to a staged observation.
pub(super) fn chosen_bytes(game: &Game, observation: Observation) -> usize {
    match observation {
        Observation::Planes | Observation::Attacks => CHOSEN_PLANES * game.squares(),
        Observation::Board => size_of::<i16>() * game.squares(),
    }
}
