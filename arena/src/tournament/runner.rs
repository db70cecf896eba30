//! Playing a schedule's games.

use super::config::MatchConfig;
use super::engine_files::{changed_files, hash_files};
use super::entrant::Entrant;
use super::folder::{Folder, LockedFolder};
use super::manifest::{Conditions, Manifest};
use super::results::{GameResult, Results, Slot};
use super::schedule::Schedule;
use super::scoreboard::{Progress, Scoreboard};
use super::standings::Standings;
use crate::crowd::in_crowd;
use crate::openings::Openings;
use crate::player::Player;
use crate::rating::Tally;
use funjin_protocols::Stopwatch;
use funjin_records::{GameLabel, Mismatch, Opening, Record, Result, TournamentError};
use funjin_support::hash::digest;
use rayon::iter::{ParallelBridge, ParallelIterator};
use std::collections::HashSet;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

/// Plays paired games between two players and counts them for `a`. It writes no file. If `stop` is
/// set, it returns soon with the games that were finished.
pub fn play_match(
    a: &Player,
    b: &Player,
    config: &MatchConfig,
    stop: &AtomicBool,
    progress: impl FnMut(&Progress) + Send,
) -> Result<Tally> {
    let tournament = Tournament::new(vec![a.clone(), b.clone()], config.clone())?;
    let standings = tournament.run(stop, progress)?;
    Ok(standings.pairings[0].tally.clone())
}

/// A round robin or a gauntlet. Unless a player is limited by time, its results depend on neither
/// the number of threads, nor interruptions, nor which other players take part.
///
/// ```
/// use funjin_arena::{MatchConfig, Player, Snapshot, Tournament};
/// use std::sync::atomic::AtomicBool;
///
/// let game = funjin_env::Game::load("chu")?;
/// let random = Player::parse("random", &game, 0)?;
/// let mut config = MatchConfig::default();
/// config.games = 2;
/// config.referee.max_plies = Some(10);
/// let folder = tempfile::tempdir()?;
///
/// let mut tournament = Tournament::new(vec![random; 3], config)?;
/// tournament.save_in(folder.path())?;
/// assert_eq!(Snapshot::read(folder.path())?.total_games, Some(6));
///
/// let standings = tournament.run(&AtomicBool::new(false), |_| ())?;
/// assert_eq!(standings.players[2].name, "random#3");
/// assert_eq!(standings.players[2].games, 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Tournament {
    players: Vec<Player>,
    schedule: Schedule,
    config: MatchConfig,
    max_plies: u32,
    openings: Openings,
    results: Results,
    folder: Option<Folder>,
    warnings: Vec<String>,
}

impl Tournament {
    /// Checks the conditions and draws up the schedule.
    pub fn new(players: Vec<Player>, mut config: MatchConfig) -> Result<Tournament> {
        let schedule = Schedule::new(&players, &config)?;
        let game = players[0].game();
        let max_plies = config.referee.max_plies.unwrap_or(game.max_plies());

        let mut lengths = config.openings.iter().map(|opening| opening.moves.len());
        if let Some(plies) = lengths.find(|&plies| plies >= max_plies as usize) {
            return Err(TournamentError::OpeningTooLong { plies }.into());
        }
        let openings = if config.openings.is_empty() {
            Openings::generate(game, config.opening_plies.min(max_plies / 2), config.seed)
        } else {
            Openings::from_list(std::mem::take(&mut config.openings))
        };

        let renamed = players.into_iter().zip(&schedule.players);
        Ok(Tournament {
            players: renamed.map(|(player, entrant)| player.named(&entrant.name)).collect(),
            schedule,
            config,
            max_plies,
            openings,
            results: Results::default(),
            folder: None,
            warnings: Vec::new(),
        })
    }

    /// The games in the schedule.
    pub fn total_games(&self) -> u64 {
        self.schedule.total_games()
    }

    /// The games of the schedule that need no more playing.
    pub fn finished_games(&self) -> u64 {
        self.results.games()
    }

    /// What [`save_in`](Tournament::save_in) found to tell the user, such as that an outside engine's files are not
    /// those with which it played its saved games.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Saves each game in `folder/games.jsonl`, and takes over those of the schedule that are already
    /// there. Returns how many others the folder holds; they stay, but do not count.
    pub fn save_in(&mut self, folder: &Path) -> Result<u64> {
        let conditions = Conditions {
            game: GameLabel::of(self.players[0].game())?,
            seed: self.config.seed,
            max_plies: self.max_plies,
            adjudicate: self.config.referee.adjudicate,
        };
        let locked = LockedFolder::lock(folder)?;
        self.warnings.extend(locked.warning().map(str::to_owned));
        let saved = locked.resumable_manifest(&conditions)?;
        if let Some(saved) = &saved {
            self.keep_earlier_defaults(saved)?;
        }

        let mut others = 0;
        let mut ids_with_games = HashSet::new();
        let open = locked.resume(|record| {
            ids_with_games.extend(record.players.iter().map(|player| player.id.clone()));
            if !self.take_over(&record, folder)? {
                others += 1;
            }
            Ok(())
        })?;

        let mut known = saved.map(Manifest::into_players).unwrap_or_default();
        known.retain(|entrant| ids_with_games.contains(&entrant.id));
        self.update_entrants(&known, folder);
        open.write_manifest(&Manifest::new(conditions, self.schedule.clone(), known))?;
        self.folder = Some(open);
        Ok(others)
    }

    /// Lets the players whose saved games were played with the search of 0.1.0 go on with it.
    fn keep_earlier_defaults(&mut self, saved: &Manifest) -> Result<()> {
        let entered: HashSet<String> = self.players.iter().map(Player::id).collect();
        for player in &mut self.players {
            let Some(earlier) = player.as_first_released() else {
                continue;
            };
            let has_played = saved.schedule.is_none() || (saved.knows(&earlier.id()) && !saved.knows(&player.id()));
            if has_played && !entered.contains(&earlier.id()) {
                let name = player.name();
                self.warnings.push(format!(
                    "`{name}` goes on without the mate solver, and with the search of 0.1.0, as the saved games were played; \
                     set `mate_nodes` to enter it anew"
                ));
                *player = earlier;
            }
        }
        self.schedule = Schedule::new(&self.players, &self.config)?;
        Ok(())
    }

    /// Counts a saved game if it is in the schedule, and says whether it is.
    fn take_over(&mut self, record: &Record, folder: &Path) -> Result<bool> {
        let (Some(slot), Some(game)) = (self.schedule.slot_of(record), GameResult::of(record)) else {
            return Ok(false);
        };
        if *self.openings.get(slot.round as usize)? != record.opening() {
            let error = TournamentError::OtherConditions {
                folder: folder.to_owned(),
                mismatch: Mismatch::Openings,
            };
            return Err(error.into());
        }
        self.results.insert(slot, game);
        Ok(true)
    }

    /// Notes each engine's files. One that has saved games keeps those with which it played them, so that every
    /// resume warns of a change.
    fn update_entrants(&mut self, known: &[Entrant], folder: &Path) {
        for (entrant, player) in self.schedule.players.iter_mut().zip(&self.players) {
            if let Some(engine) = player.engine() {
                entrant.files = hash_files(engine, folder);
            }
            let Some(before) = known.iter().find(|before| before.id == entrant.id) else {
                continue;
            };
            entrant.compute = entrant.compute.or(before.compute);

            let changed = changed_files(&before.files, &entrant.files);
            if !changed.is_empty() {
                self.warnings.push(format!(
                    "`{}` changed after {} played its saved games, which still count for it; \
                     give it a `version=` to enter it as a new player",
                    changed.join("` and `"),
                    entrant.name
                ));
                entrant.files.clone_from(&before.files);
            }
        }
    }

    /// Plays the games that are missing. If `stop` is set, it returns soon with what is finished.
    pub fn run(self, stop: &AtomicBool, progress: impl FnMut(&Progress) + Send) -> Result<Standings> {
        let Tournament {
            players,
            schedule,
            config,
            mut openings,
            results,
            folder,
            ..
        } = self;
        let scoreboard = Mutex::new(Scoreboard {
            test: schedule.test(&results),
            total: schedule.total_games(),
            results,
            folder,
            on_progress: progress,
        });
        let lock = || scoreboard.lock().expect("no thread has panicked");

        let stopwatch = Stopwatch::start();
        let play = |slot: Slot, opening: Opening| {
            let ids = slot.players.map(|player| &schedule.players[player].id);
            let seed = digest(&format!("{} {} {} {}", config.seed, slot.round, ids[0], ids[1]));
            let players = slot.players.map(|player| &players[player]);
            let Some(mut record) = config
                .referee
                .play_timed_by(&stopwatch, players, &opening, seed, stop)?
            else {
                return Ok(());
            };

            record.round = Some(slot.round as u32);
            // A player that is entered twice has another id the second time.
            for (participant, id) in record.players.iter_mut().zip(ids) {
                participant.id.clone_from(id);
            }
            lock().hand_in(slot, &record)
        };
        let games = schedule
            .slots()
            .take_while(|_| !stop.load(Ordering::Relaxed) && !lock().is_decided())
            .filter(|&slot| !lock().results.contains(slot))
            .map(|slot| (slot, openings.get(slot.round as usize).cloned()));
        in_crowd(&players, || {
            games.par_bridge().try_for_each(|(slot, opening)| play(slot, opening?))
        })?;

        let results = &mut lock().results;
        schedule.standings(results)
    }
}
