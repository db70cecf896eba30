//! Finished games, kept small and sorted by pairing and round.

use crate::rating::{Sprt, SprtState, Tally};
use funjin_env::Side;
use funjin_records::{Outcome, Record};
use funjin_support::hash::digest;
use std::collections::{BTreeMap, HashSet};

/// The numbers of two players who meet, the lower first.
pub(super) type Matchup = (usize, usize);

/// The moves that a player chose, and the time that they took.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Effort {
    pub moves: u64,
    pub seconds: f64,
}

/// What ratings need to know about one game.
#[derive(Debug, Clone)]
pub(super) struct GameResult {
    outcome: Outcome,
    /// A hash of the start and the moves.
    moves_hash: u64,
    /// Black's, then White's.
    efforts: [Effort; 2],
}

impl GameResult {
    /// `None` for an unfinished game.
    pub fn of(record: &Record) -> Option<GameResult> {
        let first_mover = record.start.side_to_move().index();
        let effort = |side: Side| {
            let chosen_plies = record.opening_plies as usize..record.moves.len();
            let own_plies = chosen_plies.filter(|ply| (first_mover + ply) % 2 == side.index());
            Effort {
                moves: own_plies.count() as u64,
                seconds: record.players[side.index()].seconds,
            }
        };
        Some(GameResult {
            outcome: record.outcome?,
            moves_hash: digest(&format!("{} {:?}", record.start, record.moves)),
            efforts: Side::BOTH.map(effort),
        })
    }
}

/// A game's place in a tournament.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot {
    /// The numbers of Black and White.
    pub players: [usize; 2],
    /// The number of the opening.
    pub round: u64,
}

impl Slot {
    pub fn matchup(self) -> Matchup {
        let [black, white] = self.players;
        (black.min(white), black.max(white))
    }

    /// The side of the matchup's first player.
    pub fn first_side(self) -> Side {
        let [black, white] = self.players;
        if black < white { Side::Black } else { Side::White }
    }
}

/// The games of a round, by the side that the matchup's first player had.
#[derive(Default)]
struct Round([Option<GameResult>; 2]);

impl Round {
    fn games(&self) -> impl Iterator<Item = (Side, &GameResult)> {
        let game = |side: Side| Some((side, self.0[side.index()].as_ref()?));
        Side::BOTH.into_iter().filter_map(game)
    }

    fn outcomes(&self) -> Vec<(Side, Outcome)> {
        self.games().map(|(side, game)| (side, game.outcome)).collect()
    }
}

#[derive(Default)]
pub(super) struct Results {
    rounds: BTreeMap<Matchup, BTreeMap<u64, Round>>,
    games: u64,
}

impl Results {
    /// Enters a game, unless its slot is taken.
    pub fn insert(&mut self, slot: Slot, game: GameResult) {
        let rounds = self.rounds.entry(slot.matchup()).or_default();
        let place = &mut rounds.entry(slot.round).or_default().0[slot.first_side().index()];
        if place.is_none() {
            *place = Some(game);
            self.games += 1;
        }
    }

    /// The number of games entered.
    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn contains(&self, slot: Slot) -> bool {
        let round = self.round(slot.matchup(), slot.round);
        round.is_some_and(|round| round.0[slot.first_side().index()].is_some())
    }

    pub fn matchups(&self) -> Vec<Matchup> {
        self.rounds.keys().copied().collect()
    }

    pub fn tally(&self, matchup: Matchup) -> Tally {
        let mut tally = Tally::default();
        let mut seen = HashSet::new();
        for round in self.rounds.get(&matchup).into_iter().flat_map(BTreeMap::values) {
            tally.add(&round.outcomes());
            for (side, game) in round.games() {
                if !seen.insert((side, game.moves_hash)) {
                    tally.duplicates += 1;
                }
            }
        }
        tally
    }

    /// Each player's effort over all its games.
    pub fn efforts(&self, players: usize) -> Vec<Effort> {
        let mut totals = vec![Effort::default(); players];
        for (&(first, second), rounds) in &self.rounds {
            for (first_side, game) in rounds.values().flat_map(Round::games) {
                for (player, side) in [(first, first_side), (second, first_side.opponent())] {
                    let effort = game.efforts[side.index()];
                    totals[player].moves += effort.moves;
                    totals[player].seconds += effort.seconds;
                }
            }
        }
        totals
    }

    fn round(&self, matchup: Matchup, round: u64) -> Option<&Round> {
        self.rounds.get(&matchup)?.get(&round)
    }
}

/// A test of a two-player match. It takes the rounds in their order, not as they finish, so that
/// neither short games nor the number of threads sway it.
pub(super) struct RunningTest {
    pub state: SprtState,
    /// The rounds weighed so far.
    rounds: u64,
    games_a_round: u64,
    tally: Tally,
}

impl RunningTest {
    /// A test that has weighed the results so far.
    pub fn new(test: Sprt, games_a_round: u64, results: &Results) -> RunningTest {
        let mut running = RunningTest {
            state: test.weigh(&[]),
            rounds: 0,
            games_a_round,
            tally: Tally::default(),
        };
        running.catch_up(results);
        running
    }

    pub fn is_decided(&self) -> bool {
        self.state.verdict.is_some()
    }

    pub fn catch_up(&mut self, results: &Results) {
        while !self.is_decided()
            && let Some(round) = results.round((0, 1), self.rounds)
            && round.games().count() as u64 == self.games_a_round
        {
            self.tally.add(&round.outcomes());
            self.rounds += 1;
            self.state = match self.games_a_round {
                1 => self.state.test.weigh(&self.tally.singles),
                _ => self.state.test.weigh(&self.tally.pairs),
            };
        }
    }

    /// Forgets the games after the deciding round, which other threads had begun.
    pub fn trim(&self, results: &mut Results) {
        if !self.is_decided() {
            return;
        }
        for rounds in results.rounds.values_mut() {
            rounds.retain(|&round, _| round < self.rounds);
        }
        results.games = self.games_a_round * self.rounds;
    }
}
