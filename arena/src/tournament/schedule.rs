//! Who plays whom, and how often.

use super::config::MatchConfig;
use super::entrant::{Entrant, MAX_PLAYERS, enter, find_anchor};
use super::results::{Matchup, Results, RunningTest, Slot};
use super::standings::Standings;
use crate::player::Player;
use crate::rating::Sprt;
use funjin_env::Side;
use funjin_records::{Error, Record, Result};
use serde::{Deserialize, Serialize};

/// It is saved in a tournament's folder, so that the standings can be told while the games go on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Schedule {
    pub players: Vec<Entrant>,
    /// The name of the player at Elo 0.
    pub anchor: String,
    pub games_per_pairing: u32,
    pub gauntlet: bool,
    #[serde(default)]
    pub fixed_sides: bool,
    pub sprt: Option<Sprt>,
    /// It follows from the rest, and is there for other programs.
    #[serde(default)]
    total_games: u64,
}

impl Schedule {
    pub fn new(players: &[Player], config: &MatchConfig) -> Result<Schedule> {
        let players = enter(players);
        let last = players.last().map(|last| last.name.clone());
        let mut schedule = Schedule {
            anchor: config.anchor.clone().or(last).unwrap_or_default(),
            players,
            games_per_pairing: config.games,
            gauntlet: config.gauntlet,
            fixed_sides: config.fixed_sides,
            sprt: config.sprt,
            total_games: 0,
        };
        schedule.check()?;
        schedule.total_games = schedule.total_games();
        Ok(schedule)
    }

    pub fn check(&self) -> Result<()> {
        let count = self.players.len();
        if !(2..=MAX_PLAYERS).contains(&count) {
            return Err(Error::Request(format!(
                "a tournament takes 2 to {MAX_PLAYERS} players, not {count}"
            )));
        }
        if self.sprt.is_some() && count > 2 {
            return Err(Error::Request(format!("an SPRT compares two players, not {count}")));
        }
        find_anchor(&self.players, &self.anchor)?;
        Ok(())
    }

    pub fn total_games(&self) -> u64 {
        self.matchups().count() as u64 * u64::from(self.games_per_pairing)
    }

    /// Every game, round by round, so that a tournament cut short is still an even one.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        (0..u64::from(self.games_per_pairing)).flat_map(move |game| {
            self.matchups().map(move |(first, second)| Slot {
                players: if game % self.games_a_round() == 0 {
                    [first, second]
                } else {
                    [second, first]
                },
                round: game / self.games_a_round(),
            })
        })
    }

    /// Where a saved game stands in the schedule, if it does.
    pub fn slot_of(&self, record: &Record) -> Option<Slot> {
        let number = |side: Side| {
            let id = &record.players[side.index()].id;
            self.players.iter().position(|entrant| entrant.id == *id)
        };
        let slot = Slot {
            players: [number(Side::Black)?, number(Side::White)?],
            round: record.round?.into(),
        };

        let (first, second) = slot.matchup();
        let do_meet = first < second && first < self.hosts();
        let turn = slot.first_side().index() as u64;
        let game = self.games_a_round() * slot.round + turn;
        (do_meet && turn < self.games_a_round() && game < self.games_per_pairing.into()).then_some(slot)
    }

    /// The standings after these results. Games after the end of a test are taken out of them.
    pub fn standings(&self, results: &mut Results) -> Result<Standings> {
        let test = self.test(results);
        if let Some(test) = &test {
            test.trim(results);
        }

        let matchups: Vec<Matchup> = self.matchups().collect();
        let anchor = find_anchor(&self.players, &self.anchor)?;
        let mut standings = Standings::new(&self.players, &matchups, results, anchor);
        standings.sprt = test.map(|test| test.state);
        Ok(standings)
    }

    /// The test, if there is one, after these results.
    pub fn test(&self, results: &Results) -> Option<RunningTest> {
        self.sprt
            .map(|test| RunningTest::new(test, self.games_a_round(), results))
    }

    fn games_a_round(&self) -> u64 {
        if self.fixed_sides { 1 } else { 2 }
    }

    /// How many of the first players meet all those after them.
    fn hosts(&self) -> usize {
        if self.gauntlet { 1 } else { self.players.len() }
    }

    fn matchups(&self) -> impl Iterator<Item = Matchup> {
        let count = self.players.len();
        (0..self.hosts()).flat_map(move |first| (first + 1..count).map(move |second| (first, second)))
    }
}
