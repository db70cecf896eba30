//! One Elo scale over the games of several tournaments.

use super::entrant::{Distinguisher, Entrant, MAX_PLAYERS, find_anchor};
use super::layout::GAMES_FILE;
use super::manifest::{Manifest, check_formats};
use super::results::{GameResult, Results, Slot};
use super::standings::Standings;
use funjin_env::Game;
use funjin_records::{Error, Participant, Record, RecordReader, Result};
use funjin_support::hash::digest;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Rates the players of several tournaments, given as folders or as files of games.
///
/// A player is known by its [identity](crate::Player::id), whatever it was called. A game that is
/// in several files, as when a tournament was copied or run again with its seed, counts once. The
/// anchor is given by name; by default it is the player with the most games.
pub fn rate(paths: &[impl AsRef<Path>], anchor: Option<&str>) -> Result<Standings> {
    let mut pool = Pool::default();
    for path in paths.iter().map(AsRef::as_ref) {
        if pool.add(path)? == 0 {
            return Err(Error::in_file(
                &games_file(path),
                "it has no finished game between two different players",
            ));
        }
    }
    let anchor = match anchor {
        Some(name) => find_anchor(&pool.entrants, name)?,
        None => pool.busiest(),
    };
    Ok(pool.standings(anchor))
}

/// The games of several files, with their players numbered as they appear.
#[derive(Default)]
pub(super) struct Pool {
    game: Option<Game>,
    entrants: Vec<Entrant>,
    names: Distinguisher,
    results: Results,
    files: usize,
    /// The [`fingerprint`]s of the games in the files so far.
    earlier_games: HashSet<u64>,
}

impl Pool {
    /// Adds a folder or a file. Returns how many different games it has that can be rated, new or not.
    pub fn add(&mut self, path: &Path) -> Result<usize> {
        check_formats(path)?;
        let file = games_file(path);
        let (records, _) = RecordReader::open_whole_lines(&file)?;

        let mut own_games = HashSet::new();
        // Files that were joined into one may use a round's number more than once.
        let mut uses_of_round = HashMap::new();
        for (index, record) in records.enumerate() {
            let record = record?;
            let players = self.admit(&record).map_err(|cause| Error::in_file(&file, cause))?;
            let Some(game) = GameResult::of(&record) else {
                continue;
            };
            if players[0] == players[1] {
                continue;
            }

            let fingerprint = fingerprint(&record, players);
            own_games.insert(fingerprint);
            if self.earlier_games.contains(&fingerprint) {
                continue;
            }
            let uses: &mut u32 = uses_of_round.entry((players, record.round)).or_default();
            // Two games make a pair only within one file, and a game without a round is in no pair.
            let round = digest(&format!("{} {uses} {:?}", self.files, record.round.ok_or(index)));
            *uses += 1;
            self.results.insert(Slot { players, round }, game);
        }

        self.learn_compute(&file);
        self.files += 1;
        self.earlier_games.extend(&own_games);
        Ok(own_games.len())
    }

    pub fn games(&self) -> u64 {
        self.results.games()
    }

    pub fn number_of(&self, id: &str) -> Option<usize> {
        self.entrants.iter().position(|entrant| entrant.id == id)
    }

    /// The player with the most games.
    pub fn busiest(&self) -> usize {
        let mut games = vec![0; self.entrants.len()];
        for (first, second) in self.results.matchups() {
            let count = self.results.tally((first, second)).games();
            games[first] += count;
            games[second] += count;
        }
        (0..games.len()).max_by_key(|&player| games[player]).unwrap_or(0)
    }

    pub fn standings(&self, anchor: usize) -> Standings {
        Standings::new(&self.entrants, &self.results.matchups(), &self.results, anchor)
    }

    /// The numbers of a game's players. An error is what is wrong with its file.
    fn admit(&mut self, record: &Record) -> std::result::Result<[usize; 2], String> {
        let game = self.game.get_or_insert_with(|| record.game().clone());
        if game != record.game() {
            return Err(format!(
                "it has games of {}, whose rules are not those of {game} before it",
                record.game()
            ));
        }
        let players = record.players.each_ref().map(|player| self.enter(player));
        if self.entrants.len() > MAX_PLAYERS {
            return Err(format!("with its games there are over {MAX_PLAYERS} players"));
        }
        Ok(players)
    }

    /// A player's number. One without an identity, such as a person, is known by name.
    fn enter(&mut self, player: &Participant) -> usize {
        let id = if player.id.is_empty() { &player.name } else { &player.id };
        if let Some(number) = self.number_of(id) {
            return number;
        }
        self.entrants.push(Entrant {
            name: self.names.distinguish(&player.name),
            id: id.clone(),
            ..Entrant::default()
        });
        self.entrants.len() - 1
    }

    /// Takes what a run's checkpoints cost from the manifest beside a file of games, if there is one.
    fn learn_compute(&mut self, file: &Path) {
        let Some(Ok(manifest)) = file.parent().map(Manifest::read) else {
            return;
        };
        for known in manifest.into_players() {
            if let Some(number) = self.number_of(&known.id) {
                let entrant = &mut self.entrants[number];
                entrant.compute = entrant.compute.or(known.compute);
            }
        }
    }
}

fn games_file(path: &Path) -> PathBuf {
    if path.is_dir() {
        path.join(GAMES_FILE)
    } else {
        path.to_owned()
    }
}

fn fingerprint(record: &Record, players: [usize; 2]) -> u64 {
    digest(&format!(
        "{players:?} {:?} {} {:?}",
        record.round, record.start, record.moves
    ))
}
