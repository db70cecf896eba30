//! The standings so far of a tournament that may still be running.

use super::layout::GAMES_FILE;
use super::manifest::{Manifest, check_formats, read_rated_players};
use super::rate::Pool;
use super::results::{GameResult, Results};
use super::schedule::Schedule;
use super::standings::Standings;
use funjin_records::{RecordReader, Result};
use serde_json::Value;
use std::path::Path;

/// A tournament's folder, as it stands.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// Its players in their order, rated against its own anchor.
    pub standings: Standings,
    /// The games that count.
    pub finished_games: u64,
    /// The games of its schedule; `None` if it saved none, as 0.1.0 did not. A test may end it sooner.
    pub total_games: Option<u64>,
    /// Saved games that do not count: those of an earlier schedule, and those after the end of a test.
    pub other_games: u64,
}

impl Snapshot {
    /// Reads a folder, which another process may be writing to. Without a schedule all its games count, on the anchor
    /// of its saved standings if it has any.
    pub fn read(folder: &Path) -> Result<Snapshot> {
        check_formats(folder)?;
        let manifest = Manifest::read(folder)?;
        match &manifest.schedule {
            Some(schedule) => read_scheduled(folder, schedule),
            None => read_unscheduled(folder),
        }
    }

    /// Whether games remain to be played. Without a schedule that cannot be told, and the answer is no.
    pub fn is_unfinished(&self) -> bool {
        let is_decided = self.standings.sprt.is_some_and(|test| test.verdict.is_some());
        !is_decided && self.total_games.is_some_and(|total| self.finished_games < total)
    }

    /// The [standings' JSON](Standings::to_json), with `finished_games`, `total_games`, `other_games` and `unfinished`.
    pub fn to_json(&self) -> Value {
        let mut json = self.standings.to_json(&[]);
        json["finished_games"] = self.finished_games.into();
        json["total_games"] = self.total_games.into();
        json["other_games"] = self.other_games.into();
        json["unfinished"] = self.is_unfinished().into();
        json
    }
}

fn read_scheduled(folder: &Path, schedule: &Schedule) -> Result<Snapshot> {
    schedule.check()?;
    let (records, _) = RecordReader::open_whole_lines(&folder.join(GAMES_FILE))?;
    let mut results = Results::default();
    let mut saved_games = 0;
    for record in records {
        let record = record?;
        saved_games += 1;
        if let Some(slot) = schedule.slot_of(&record)
            && let Some(game) = GameResult::of(&record)
        {
            results.insert(slot, game);
        }
    }

    let standings = schedule.standings(&mut results)?;
    Ok(Snapshot {
        standings,
        finished_games: results.games(),
        total_games: Some(schedule.total_games()),
        other_games: saved_games - results.games(),
    })
}

fn read_unscheduled(folder: &Path) -> Result<Snapshot> {
    let mut pool = Pool::default();
    pool.add(folder)?;

    // Unless told otherwise the anchor was the last player. Its saved scale names the anchor in either case.
    let rated = read_rated_players(folder);
    let anchor_name = rated.last().map(|last| &last.anchor);
    let saved_anchor = rated.iter().find(|player| Some(&player.name) == anchor_name);
    let anchor = saved_anchor.and_then(|anchor| pool.number_of(&anchor.id));
    Ok(Snapshot {
        standings: pool.standings(anchor.unwrap_or_else(|| pool.busiest())),
        finished_games: pool.games(),
        total_games: None,
        other_games: 0,
    })
}
