//! The games that a `selfplay` command plays. They follow from its arguments, which is what lets it resume.

use funjin_arena::{Openings, Player, Referee};
use funjin_env::Game;
use funjin_records::{GameLabel, Opening, Record, Result};
use funjin_support::hash::digest;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde_json::json;
use std::sync::atomic::AtomicBool;

/// With this many random plies, two seeds as good as never give the same opening.
const TELLING_OPENING_PLIES: u32 = 4;

pub struct Plan {
    pub game: Game,
    pub player: Player,
    pub games: usize,
    pub max_plies: u32,
    pub opening_plies: u32,
    pub seed: u64,
}

/// What sets one game apart from the others.
pub struct Start {
    opening: Opening,
    seed: u64,
}

impl Plan {
    /// What 0.1.0 made of the same command, if that is another plan.
    pub fn as_first_released(&self) -> Option<Plan> {
        Some(Plan {
            player: self.player.as_first_released()?,
            game: self.game.clone(),
            ..*self
        })
    }

    /// A hash of all that decides the games, the same on any machine and in any release.
    pub fn identity(&self) -> Result<u64> {
        let conditions = json!([
            GameLabel::of(&self.game)?,
            self.player.id(),
            self.player.name(),
            self.seed,
            self.max_plies,
            self.opening_plies,
            self.games,
        ]);
        Ok(digest(&conditions.to_string()))
    }

    /// The start of each game from number `first` on, counted from 0.
    pub fn starts(&self, first: usize) -> impl Iterator<Item = Result<Start>> {
        let mut openings = Openings::generate(&self.game, self.opening_plies, self.seed);
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let seeds = std::iter::repeat_with(move || rng.next_u64());
        (0..self.games).zip(seeds).skip(first).map(move |(index, seed)| {
            let number = if self.opening_plies == 0 { 0 } else { index };
            let opening = openings.get(number)?.clone();
            Ok(Start { opening, seed })
        })
    }

    /// `None` if it was stopped.
    pub fn play(&self, start: &Start, stop: &AtomicBool) -> Result<Option<Record>> {
        let mut referee = Referee::default();
        referee.max_plies = Some(self.max_plies);
        referee.keep_targets = true;
        referee.play([&self.player; 2], &start.opening, start.seed, stop)
    }

    /// Whether a record is this plan's first game.
    pub fn begins_with(&self, record: &Record) -> bool {
        let Some(Ok(start)) = self.starts(0).next() else {
            return false;
        };
        let [player, _] = &record.players;
        let has_conditions = player.id == self.player.id()
            && player.name == self.player.name()
            && record.max_plies == Some(self.max_plies)
            && record.opening() == start.opening;
        if !has_conditions || self.opening_plies >= TELLING_OPENING_PLIES {
            return has_conditions;
        }

        // A record does not hold its seed, so only playing the game again shows that.
        let again = self.play(&start, &AtomicBool::new(false));
        matches!(again, Ok(Some(again)) if again.moves == record.moves)
    }
}
