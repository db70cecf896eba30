//! funjin's own record format.

use crate::error::Result;
use crate::label::GameLabel;
use crate::outcome::Outcome;
use crate::record::{Participant, Record, Target};
use crate::recorder::Recorder;
use funjin_env::{Episode, Position};
use funjin_search::Value;
use funjin_support::is_default;
use funjin_support::version::{JsonError, Version};
use serde::{Deserialize, Serialize};

const FORMAT: Version = Version::format(1);
const MAX_SECONDS: f64 = 1e9;
/// A search's chances may overstep their range by rounding.
const SLACK: f32 = 1e-3;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    format: u32,
    #[serde(flatten)]
    game: GameLabel,
    #[serde(default, skip_serializing_if = "is_default")]
    black: Participant,
    #[serde(default, skip_serializing_if = "is_default")]
    white: Participant,
    #[serde(default)]
    ending: Option<Outcome>,
    #[serde(default, skip_serializing_if = "is_default")]
    note: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    round: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    run: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    max_plies: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    opening_plies: u32,
    start: String,
    moves: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    targets: Vec<Option<StoredTarget>>,
}

#[derive(Serialize, Deserialize)]
struct StoredTarget {
    value: Value,
    #[serde(default, skip_serializing_if = "is_default")]
    chance: Option<f32>,
    policy: Vec<(String, f32)>,
}

impl Record {
    /// The record as one line of JSON, without the line's end. An illegal move is an error.
    pub fn to_json(&self) -> Result<String> {
        let mut moves = Vec::new();
        let mut targets = self.spell_moves(|position, action| {
            let target = self.targets.get(moves.len()).and_then(Option::as_ref);
            moves.push(position.move_text(action));
            target.map(|target| StoredTarget::new(target, position))
        })?;
        if targets.iter().all(Option::is_none) {
            targets.clear();
        }

        let [black, white] = self.players.clone().map(timed_to_microseconds);
        let stored = Stored {
            format: FORMAT.newest,
            game: GameLabel::of(self.game())?,
            black,
            white,
            ending: self.outcome,
            note: self.note.clone(),
            round: self.round,
            run: self.run.clone(),
            max_plies: self.max_plies,
            opening_plies: self.opening_plies,
            start: self.start.to_string(),
            moves,
            targets,
        };
        Ok(serde_json::to_string(&stored).expect("a record has no map with odd keys"))
    }
}

fn timed_to_microseconds(player: Participant) -> Participant {
    Participant {
        seconds: (player.seconds * 1e6).round() / 1e6,
        ..player
    }
}

impl Stored {
    pub fn parse(text: &str) -> std::result::Result<Stored, JsonError> {
        FORMAT.read_json(text)
    }

    /// Plays the moves, and checks the rest against them.
    pub fn into_record(self) -> std::result::Result<Record, String> {
        let players = [self.black, self.white];
        if !players
            .iter()
            .all(|player| (0.0..=MAX_SECONDS).contains(&player.seconds))
        {
            return Err(format!("a player's `seconds` must be 0 to {MAX_SECONDS}"));
        }
        if !self.targets.is_empty() && self.targets.len() != self.moves.len() {
            return Err(format!(
                "it has {} moves but {} targets",
                self.moves.len(),
                self.targets.len()
            ));
        }

        let game = self.game.load().map_err(|error| error.to_string())?;
        let start = Position::parse(&game, &self.start).map_err(|error| error.to_string())?;
        let mut recorder = Recorder::new(Record {
            note: self.note,
            players,
            max_plies: self.max_plies,
            opening_plies: self.opening_plies,
            round: self.round,
            run: self.run,
            ..Record::new(start)
        });

        let mut stored_targets = self.targets.into_iter();
        let mut targets = Vec::new();
        for text in &self.moves {
            let stored = stored_targets.next().flatten();
            let target = stored.map(|stored| stored.read(recorder.before_move())).transpose();
            recorder.play(|episode| episode.parse_move(text))?;
            targets.push(target?);
        }

        let mut record = recorder.finish_strictly(self.ending)?;
        if targets.iter().any(Option::is_some) {
            record.targets = targets;
        }
        Ok(record)
    }
}

impl StoredTarget {
    fn new(target: &Target, position: &Position) -> StoredTarget {
        let policy = target
            .policy
            .iter()
            .map(|&(action, share)| (position.move_text(action), share));
        StoredTarget {
            value: target.value,
            chance: target.chance,
            policy: policy.collect(),
        }
    }

    fn read(self, episode: &Episode) -> std::result::Result<Target, String> {
        let number = episode.plies() + 1;
        let shares = self.policy.iter().map(|(_, share)| *share);
        let mut chances = [self.value.score.abs(), self.value.draw]
            .into_iter()
            .chain(self.chance)
            .chain(shares);
        if !chances.all(|chance| (-SLACK..=1.0 + SLACK).contains(&chance)) {
            return Err(format!(
                "the target of move {number}: `score` must be -1 to 1, and `draw`, `chance` and each share 0 to 1"
            ));
        }

        let mut policy = Vec::with_capacity(self.policy.len());
        for (text, share) in self.policy {
            let action = episode
                .parse_move(&text)
                .map_err(|error| format!("the policy of move {number}, {error}"))?;
            policy.push((action, share));
        }
        Ok(Target {
            value: self.value,
            chance: self.chance,
            policy,
        })
    }
}
