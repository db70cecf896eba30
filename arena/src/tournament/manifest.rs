//! What a tournament's folder says about its games: the conditions that they share, and who plays.

use super::entrant::Entrant;
use super::layout::{CONDITIONS_FILE, FORMAT, STANDINGS_FILE, VERSIONED_FILES};
use super::schedule::Schedule;
use crate::player::Compute;
use funjin_records::{Error, GameLabel, Mismatch, TournamentError};
use funjin_support::text::read_text;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The standings of a round robin of the most players are smaller.
const MAX_JSON_BYTES: u64 = 256 << 20;

/// What all the games in one folder must share.
#[derive(Serialize, Deserialize)]
pub(super) struct Conditions {
    #[serde(flatten)]
    pub game: GameLabel,
    pub seed: u64,
    pub max_plies: u32,
    pub adjudicate: bool,
}

impl Conditions {
    /// The first way in which the `saved` conditions differ from these.
    pub fn mismatch(&self, saved: &Conditions) -> Result<Option<Mismatch>, Error> {
        let game = self.game.load()?;
        let saved_game = saved.game.load()?;
        let mismatch = if game != saved_game {
            Mismatch::Game {
                saved: saved_game.to_string(),
                given: game.to_string(),
            }
        } else if self.seed != saved.seed {
            Mismatch::Seed {
                saved: saved.seed,
                given: self.seed,
            }
        } else if self.max_plies != saved.max_plies {
            Mismatch::MaxPlies {
                saved: saved.max_plies,
                given: self.max_plies,
            }
        } else if self.adjudicate != saved.adjudicate {
            Mismatch::Adjudication {
                saved: saved.adjudicate,
            }
        } else {
            return Ok(None);
        };
        Ok(Some(mismatch))
    }
}

/// The contents of [`CONDITIONS_FILE`].
#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    format: u32,
    #[serde(flatten)]
    pub conditions: Conditions,
    /// The schedule of the last start or resume. 0.1.0 wrote none.
    #[serde(default)]
    pub schedule: Option<Schedule>,
    /// The players that have games in the folder, but are not in the schedule.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_players: Vec<Entrant>,
}

impl Manifest {
    /// `known` are the players that have games in the folder.
    pub fn new(conditions: Conditions, schedule: Schedule, mut known: Vec<Entrant>) -> Manifest {
        known.retain(|other| schedule.players.iter().all(|entrant| entrant.id != other.id));
        Manifest {
            format: FORMAT.newest,
            conditions,
            schedule: Some(schedule),
            other_players: known,
        }
    }

    pub fn read(folder: &Path) -> Result<Manifest, TournamentError> {
        let file = folder.join(CONDITIONS_FILE);
        let mut manifest: Manifest = match read_json(&file) {
            Ok(manifest) => manifest,
            Err(cause) => return Err(TournamentError::UnreadableConditions { file, cause }),
        };
        if manifest.schedule.is_none() {
            let rated = read_rated_players(folder).into_iter();
            manifest.other_players = rated.map(RatedPlayer::into_entrant).collect();
        }
        Ok(manifest)
    }

    pub fn knows(&self, id: &str) -> bool {
        let scheduled = self.schedule.iter().flat_map(|schedule| &schedule.players);
        scheduled.chain(&self.other_players).any(|entrant| entrant.id == id)
    }

    /// Every player that it knows.
    pub fn into_players(self) -> Vec<Entrant> {
        let mut players = self.schedule.map(|schedule| schedule.players).unwrap_or_default();
        players.extend(self.other_players);
        players
    }
}

/// A player in [`STANDINGS_FILE`], which is all that a folder without a schedule says of it.
#[derive(Deserialize)]
pub(super) struct RatedPlayer {
    pub name: String,
    pub id: String,
    /// The name of the player at 0 on its scale.
    pub anchor: String,
    #[serde(flatten)]
    compute: Option<Compute>,
}

impl RatedPlayer {
    fn into_entrant(self) -> Entrant {
        Entrant {
            name: self.name,
            id: self.id,
            compute: self.compute,
            ..Entrant::default()
        }
    }
}

/// Empty if the folder has no standings that can be read, since they are only made from the games.
pub(super) fn read_rated_players(folder: &Path) -> Vec<RatedPlayer> {
    #[derive(Deserialize)]
    struct SavedStandings {
        players: Vec<RatedPlayer>,
    }
    match read_json(&folder.join(STANDINGS_FILE)) {
        Ok(SavedStandings { players }) => players,
        Err(_) => Vec::new(),
    }
}

fn read_json<T: DeserializeOwned>(file: &Path) -> Result<T, String> {
    let text = read_text(file, MAX_JSON_BYTES).map_err(|error| error.to_string())?;
    FORMAT.read_json(&text).map_err(|error| error.to_string())
}

/// Refuses a folder that a newer version wrote.
pub(super) fn check_formats(folder: &Path) -> Result<(), Error> {
    for file in VERSIONED_FILES.map(|name| folder.join(name)) {
        if let Ok(text) = read_text(&file, MAX_JSON_BYTES) {
            FORMAT.admit_json(&text).map_err(|error| Error::in_file(&file, error))?;
        }
    }
    Ok(())
}
