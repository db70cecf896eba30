//! Finished games, kept small and sorted by pairing and round.

use crate::{Outcome, Record, Sprt, SprtState, Tally};
use funjin_env::Side;
use funjin_support::hash::digest;
use std::collections::{BTreeMap, HashSet};

/// What ratings need to know about one game.
#[derive(Debug, Clone)]
pub(super) struct Entry {
    outcome: Outcome,
    /// A hash of the start and the moves.
    course: u64,
    /// The moves chosen and the seconds spent, by Black and by White.
    effort: [(u64, f64); 2],
}

impl Entry {
    /// `None` for an unfinished game.
    pub fn of(record: &Record) -> Option<Entry> {
        let first_mover = record.start.side_to_move().index();
        let effort = |side: usize| {
            let plies = record.opening_plies as usize..record.moves.len();
            (
                plies.filter(|ply| (first_mover + ply) % 2 == side).count() as u64,
                record.players[side].seconds,
            )
        };
        let course = digest(&format!("{} {:?}", record.start, record.moves));
        Some(Entry {
            outcome: record.outcome?,
            course,
            effort: [0, 1].map(effort),
        })
    }
}

/// A game's place in a tournament: the numbers of Black and White, and the round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Slot {
    pub players: [usize; 2],
    pub round: u64,
}

impl Slot {
    /// The two players in order, and the side of the first.
    fn pairing(self) -> ((usize, usize), Side) {
        let [black, white] = self.players;
        if black < white {
            ((black, white), Side::Black)
        } else {
            ((white, black), Side::White)
        }
    }
}

/// The games of a round, by the side that the pairing's first player had.
type Round = [Option<Entry>; 2];

#[derive(Default)]
pub(super) struct Ledger {
    pairings: BTreeMap<(usize, usize), BTreeMap<u64, Round>>,
}

impl Ledger {
    /// Enters a game, unless its slot is taken.
    pub fn insert(&mut self, slot: Slot, entry: Entry) {
        let (pairing, side) = slot.pairing();
        self.pairings.entry(pairing).or_default().entry(slot.round).or_default()[side.index()].get_or_insert(entry);
    }

    fn round(&self, pairing: (usize, usize), round: u64) -> Option<&Round> {
        self.pairings.get(&pairing)?.get(&round)
    }

    pub fn contains(&self, slot: Slot) -> bool {
        let (pairing, side) = slot.pairing();
        self.round(pairing, slot.round)
            .is_some_and(|round| round[side.index()].is_some())
    }

    pub fn pairings(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.pairings.keys().copied()
    }

    pub fn tally(&self, pairing: (usize, usize)) -> Tally {
        let (mut tally, mut seen) = (Tally::default(), HashSet::new());
        for round in self.pairings.get(&pairing).into_iter().flat_map(BTreeMap::values) {
            tally.add(&outcomes(round));
            tally.duplicates += games(round)
                .filter(|(side, entry)| !seen.insert((*side, entry.course)))
                .count() as u32;
        }
        tally
    }

    /// The moves that a player chose, and the seconds that they took.
    pub fn effort(&self, player: usize) -> (u64, f64) {
        let own = self.pairings.iter().filter(|((a, b), _)| *a == player || *b == player);
        let efforts = own.flat_map(|(&(first, _), rounds)| {
            let side = move |side: Side| if first == player { side } else { side.opponent() };
            rounds
                .values()
                .flat_map(games)
                .map(move |(first_side, entry)| entry.effort[side(first_side).index()])
        });
        efforts.fold((0, 0.0), |sum, effort| (sum.0 + effort.0, sum.1 + effort.1))
    }

    /// Forgets the rounds from `first` on.
    pub fn drop_rounds_from(&mut self, first: u64) {
        self.pairings
            .values_mut()
            .for_each(|rounds| drop(rounds.split_off(&first)));
    }
}

fn games(round: &Round) -> impl Iterator<Item = (Side, &Entry)> {
    Side::BOTH
        .into_iter()
        .zip(round)
        .filter_map(|(side, entry)| Some((side, entry.as_ref()?)))
}

fn outcomes(round: &Round) -> Vec<(Side, Outcome)> {
    games(round).map(|(side, entry)| (side, entry.outcome)).collect()
}

/// A test of a two-player match. It takes the pairs in their order, not as they finish, so that
/// neither short games nor the number of threads sway it.
pub(super) struct RunningTest {
    pub state: SprtState,
    /// The rounds weighed so far.
    pub rounds: u64,
    tally: Tally,
}

impl RunningTest {
    pub fn new(test: Sprt) -> RunningTest {
        RunningTest {
            state: test.weigh([0; 5]),
            rounds: 0,
            tally: Tally::default(),
        }
    }

    pub fn catch_up(&mut self, ledger: &Ledger) {
        while let Some(pair @ [Some(_), Some(_)]) = ledger.round((0, 1), self.rounds)
            && self.state.verdict.is_none()
        {
            self.tally.add(&outcomes(pair));
            self.rounds += 1;
            self.state = self.state.test.weigh(self.tally.pairs);
        }
    }
}
