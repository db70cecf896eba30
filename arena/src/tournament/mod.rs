//! Matches and tournaments: who plays whom from which opening, on the current rayon pool.

mod folder;
mod json;
pub mod layout;
mod ledger;
mod rate;
mod standings;

pub use rate::rate;
pub use standings::{Pairing, Standing, Standings};

use crate::{Opening, Openings, Player, Record, Referee, Sprt, SprtState, Tally};
use folder::{Conditions, Folder};
use funjin_records::GameLabel;
use funjin_records::{Error, Result};
use funjin_support::hash::digest;
use ledger::{Entry, Ledger, RunningTest, Slot};
use rayon::iter::{ParallelBridge, ParallelIterator};
use standings::{Entrant, distinguish, find_anchor};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

const MAX_PLAYERS: usize = 500;

/// The conditions of a match or a tournament.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MatchConfig {
    /// Games a pairing: two from each opening, with the sides swapped.
    pub games: u32,
    /// Fixes the openings and the players' random choices.
    pub seed: u64,
    /// The ply cap and adjudication.
    pub referee: Referee,
    /// The random moves in a generated opening; at most half the ply cap is used.
    pub opening_plies: u32,
    /// Openings to use in place of generated ones.
    pub openings: Vec<Opening>,
    /// Whether only the first player meets the others, in place of a round robin.
    pub gauntlet: bool,
    /// A test that ends a two-player match as soon as it can.
    pub sprt: Option<Sprt>,
    /// The name of the player at Elo 0; by default the last.
    pub anchor: Option<String>,
}

impl Default for MatchConfig {
    fn default() -> MatchConfig {
        MatchConfig {
            games: 100,
            seed: 0,
            referee: Referee::default(),
            opening_plies: 4,
            openings: Vec::new(),
            gauntlet: false,
            sprt: None,
            anchor: None,
        }
    }
}

/// What is reported after each game.
#[non_exhaustive]
pub struct Progress<'a> {
    /// The game that has just ended.
    pub record: &'a Record,
    /// The games finished, those from before a resume included.
    pub finished: u64,
    /// The games in all.
    pub total: u64,
    /// Where the test stands, if there is one.
    pub sprt: Option<SprtState>,
}

/// Plays paired games between two players and counts them for `a`. It writes no file. If `stop` is
/// set, it returns soon with the games that were finished.
pub fn play_match(
    a: &Player,
    b: &Player,
    config: &MatchConfig,
    stop: &AtomicBool,
    progress: impl FnMut(&Progress) + Send,
) -> Result<Tally> {
    let standings = Tournament::new(vec![a.clone(), b.clone()], config.clone())?.run(stop, progress)?;
    Ok(standings.pairings[0].tally.clone())
}

/// A round robin or a gauntlet. Unless a player is limited by time, its results depend on neither
/// the number of threads, nor interruptions, nor which other players take part.
pub struct Tournament {
    players: Vec<Player>,
    entrants: Vec<Entrant>,
    pairings: Vec<(usize, usize)>,
    anchor: usize,
    config: MatchConfig,
    max_plies: u32,
    openings: Openings,
    ledger: Ledger,
    folder: Option<Folder>,
}

impl Tournament {
    /// Checks the conditions and draws up the schedule.
    pub fn new(players: Vec<Player>, mut config: MatchConfig) -> Result<Tournament> {
        let refuse = |cause: String| Err(Error::Request(cause));
        let count = players.len();
        if !(2..=MAX_PLAYERS).contains(&count) {
            return refuse(format!("a tournament takes 2 to {MAX_PLAYERS} players, not {count}"));
        }
        if config.sprt.is_some() && count > 2 {
            return refuse(format!("an SPRT compares two players, not {count}"));
        }
        let game = players[0].game();
        let max_plies = config.referee.max_plies.unwrap_or(game.max_plies());
        if let Some(long) = config
            .openings
            .iter()
            .find(|opening| opening.moves.len() >= max_plies as usize)
        {
            return refuse(format!(
                "an opening of {} plies fills the ply cap; raise --max-plies",
                long.moves.len()
            ));
        }
        let openings = match config.openings.is_empty() {
            true => Openings::generate(game, config.opening_plies.min(max_plies / 2), config.seed),
            false => Openings::from_list(std::mem::take(&mut config.openings)),
        };
        let names = distinguish(players.iter().map(|player| player.name().to_owned()));
        let ids = distinguish(players.iter().map(Player::id));
        let entrants: Vec<Entrant> = names
            .into_iter()
            .zip(ids)
            .map(|(name, id)| Entrant { name, id })
            .collect();
        let hosts = if config.gauntlet { 1 } else { count };
        Ok(Tournament {
            players: players
                .into_iter()
                .zip(&entrants)
                .map(|(player, entrant)| player.named(&entrant.name))
                .collect(),
            pairings: (0..hosts).flat_map(|a| (a + 1..count).map(move |b| (a, b))).collect(),
            anchor: find_anchor(&entrants, config.anchor.as_deref())?,
            entrants,
            config,
            max_plies,
            openings,
            ledger: Ledger::default(),
            folder: None,
        })
    }

    /// The games in the schedule.
    pub fn total_games(&self) -> u64 {
        self.pairings.len() as u64 * u64::from(self.config.games)
    }

    /// The games of the schedule that need no more playing.
    pub fn finished_games(&self) -> u64 {
        self.pairings
            .iter()
            .map(|&pairing| u64::from(self.ledger.tally(pairing).games()))
            .sum()
    }

    /// Saves each game in `folder/games.jsonl`, and takes over those of the schedule that are already
    /// there. Returns how many others the folder holds; they stay, but do not count.
    pub fn save_in(&mut self, folder: &Path) -> Result<u64> {
        let game = GameLabel::of(self.players[0].game())?;
        let conditions = Conditions::new(game, self.config.seed, self.max_plies, self.config.referee.adjudicate);
        let mut others = 0;
        let resume = |record: Record| {
            let Some((slot, entry)) = self.slot_of(&record).zip(Entry::of(&record)) else {
                others += 1;
                return Ok(());
            };
            if *self.openings.get(slot.round as usize)? != record.opening() {
                let cause = "its games have other openings; use the same --openings, --opening-plies and \
                             number of lines, or choose another --out";
                return Err(Error::in_file(folder, cause));
            }
            self.ledger.insert(slot, entry);
            Ok(())
        };
        self.folder = Some(Folder::open(folder, &conditions, resume)?);
        Ok(others)
    }

    /// Where a saved game stands in the schedule, if it does.
    fn slot_of(&self, record: &Record) -> Option<Slot> {
        let number = |side: usize| {
            self.entrants
                .iter()
                .position(|entrant| entrant.id == record.players[side].id)
        };
        let (black, white, round) = (number(0)?, number(1)?, u64::from(record.round?));
        let paired = self
            .pairings
            .binary_search(&(black.min(white), black.max(white)))
            .is_ok();
        let wanted = 2 * round + u64::from(black > white) < u64::from(self.config.games);
        (paired && wanted).then_some(Slot {
            players: [black, white],
            round,
        })
    }

    /// Plays the games that are missing. If `stop` is set, it returns soon with what is finished.
    pub fn run(mut self, stop: &AtomicBool, progress: impl FnMut(&Progress) + Send) -> Result<Standings> {
        let mut test = self.config.sprt.map(RunningTest::new);
        test.iter_mut().for_each(|test| test.catch_up(&self.ledger));
        let (finished, total) = (self.finished_games(), self.total_games());
        let desk = Mutex::new(Desk {
            ledger: self.ledger,
            folder: self.folder,
            test,
            finished,
            total,
            progress,
        });
        let desk_now = || desk.lock().expect("nothing panics at the desk");
        let (config, pairings) = (&self.config, &self.pairings);
        // Round by round, so that a tournament cut short is still an even one.
        let slots = (0..u64::from(config.games)).flat_map(|game| {
            let slot = move |&(a, b)| Slot {
                players: if game % 2 == 0 { [a, b] } else { [b, a] },
                round: game / 2,
            };
            pairings.iter().map(slot)
        });
        slots
            .take_while(|_| !stop.load(Ordering::Relaxed) && !desk_now().is_decided())
            .filter(|&slot| !desk_now().ledger.contains(slot))
            .map(|slot| Ok((slot, self.openings.get(slot.round as usize)?.clone())))
            .par_bridge()
            .try_for_each(|job: Result<(Slot, Opening)>| {
                let (slot, opening) = job?;
                let ids = slot.players.map(|player| self.entrants[player].id.clone());
                let seed = digest(&format!("{} {} {} {}", config.seed, slot.round, ids[0], ids[1]));
                let players = slot.players.map(|player| &self.players[player]);
                let Some(mut record) = config.referee.play(players, &opening, seed, stop)? else {
                    return Ok(());
                };
                record.round = Some(slot.round as u32);
                record
                    .players
                    .iter_mut()
                    .zip(ids)
                    .for_each(|(player, id)| player.id = id);
                desk_now().hand_in(slot, &record)
            })?;
        let Desk { mut ledger, test, .. } = desk.into_inner().expect("nothing panics at the desk");
        if let Some(test) = test.as_ref().filter(|test| test.state.verdict.is_some()) {
            ledger.drop_rounds_from(test.rounds);
        }
        let standings = Standings::new(&self.entrants, pairings, &ledger, self.anchor);
        Ok(Standings {
            sprt: test.map(|test| test.state),
            ..standings
        })
    }
}

/// Where the threads hand in their games, one at a time.
struct Desk<F> {
    ledger: Ledger,
    folder: Option<Folder>,
    test: Option<RunningTest>,
    finished: u64,
    total: u64,
    progress: F,
}

impl<F: FnMut(&Progress)> Desk<F> {
    fn is_decided(&self) -> bool {
        self.test.as_ref().is_some_and(|test| test.state.verdict.is_some())
    }

    fn hand_in(&mut self, slot: Slot, record: &Record) -> Result<()> {
        if let Some(folder) = &mut self.folder {
            folder.writer.write(record)?;
        }
        if let Some(entry) = Entry::of(record) {
            self.ledger.insert(slot, entry);
        }
        self.test.iter_mut().for_each(|test| test.catch_up(&self.ledger));
        self.finished += 1;
        let sprt = self.test.as_ref().map(|test| test.state);
        (self.progress)(&Progress {
            record,
            finished: self.finished,
            total: self.total,
            sprt,
        });
        Ok(())
    }
}
