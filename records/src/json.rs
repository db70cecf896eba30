//! funjin's own record format: one JSON object a line.

use crate::Outcome;
use crate::error::Result;
use crate::record::play_numbered;
use crate::{GameLabel, Participant, Record, Target, plain_json};
use funjin_env::{Ending, Episode, Game, Position};
use funjin_search::Value;
use funjin_support::is_default;
use funjin_support::version::Version;
use serde::{Deserialize, Serialize};

const FORMAT: Version = Version::format(1);
const MAX_SECONDS: f64 = 1e9;
/// A search's chances may overstep their range by rounding.
const SLACK: f32 = 1e-3;

#[derive(Serialize, Deserialize)]
struct Line {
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
    max_plies: Option<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    opening_plies: u32,
    start: String,
    moves: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    targets: Vec<Option<SpelledTarget>>,
}

#[derive(Serialize, Deserialize)]
struct SpelledTarget {
    value: Value,
    policy: Vec<(String, f32)>,
}

impl Record {
    /// The record as one line of JSON, without the line's end. An illegal move is an error.
    pub fn to_json(&self) -> Result<String> {
        let mut targets = self.targets.iter();
        let spelled = self.spell_moves(|position, action| {
            let target = targets
                .next()
                .and_then(Option::as_ref)
                .map(|Target { value, policy }| SpelledTarget {
                    value: *value,
                    policy: policy
                        .iter()
                        .map(|&(action, share)| (position.move_text(action), share))
                        .collect(),
                });
            (position.move_text(action), target)
        })?;
        let (moves, targets): (_, Vec<_>) = spelled.into_iter().unzip();
        let to_microseconds = |player: Participant| Participant {
            seconds: (player.seconds * 1e6).round() / 1e6,
            ..player
        };
        let [black, white] = self.players.clone().map(to_microseconds);
        let line = Line {
            format: FORMAT.newest,
            game: GameLabel::of(self.game())?,
            black,
            white,
            ending: self.outcome,
            note: self.note.clone(),
            round: self.round,
            max_plies: self.max_plies,
            opening_plies: self.opening_plies,
            start: self.start.to_string(),
            moves,
            targets: if targets.iter().any(Option::is_some) {
                targets
            } else {
                Vec::new()
            },
        };
        Ok(serde_json::to_string(&line).expect("a record has no map with odd keys"))
    }

    pub(crate) fn from_json(text: &str, assumed: Option<&Game>) -> std::result::Result<Record, String> {
        if text.starts_with('[') || text == "{" {
            return Err("expected JSON Lines: a whole game on each line, and no array; `jq -c` converts".into());
        }
        if text.contains('\0') {
            return Err("it is not UTF-8 text; save it as UTF-8".into());
        }
        let line: Line = match (FORMAT.read_json(text).map_err(|error| error.to_string()), assumed) {
            (Ok(line), _) => line,
            (Err(cause), None) => return Err(cause),
            (Err(cause), Some(game)) => return plain_json::read(text, game).unwrap_or(Err(cause)),
        };
        if ![&line.black, &line.white]
            .iter()
            .all(|player| (0.0..=MAX_SECONDS).contains(&player.seconds))
        {
            return Err(format!("a player's `seconds` must be 0 to {MAX_SECONDS}"));
        }
        let game = line.game.load().map_err(|error| error.to_string())?;
        let mut record = Record {
            note: line.note,
            players: [line.black, line.white],
            max_plies: line.max_plies,
            opening_plies: line.opening_plies,
            round: line.round,
            ..Record::new(Position::parse(&game, &line.start).map_err(|error| error.to_string())?)
        };
        if !line.targets.is_empty() && line.targets.len() != line.moves.len() {
            return Err(format!(
                "it has {} moves but {} targets",
                line.moves.len(),
                line.targets.len()
            ));
        }
        let (mut episode, mut targets) = (record.first_episode(), line.targets.into_iter());
        for text in &line.moves {
            let target = targets.next().flatten().map(|target| target.read(&episode)).transpose();
            record.push(play_numbered(&mut episode, text)?, target?);
        }
        record.outcome = agreed_outcome(line.ending, episode.ending())?;
        Ok(record)
    }
}

impl SpelledTarget {
    fn read(self, episode: &Episode) -> std::result::Result<Target, String> {
        let shares = self.policy.iter().map(|(_, share)| *share);
        let mut chances = [self.value.score.abs(), self.value.draw].into_iter().chain(shares);
        if !chances.all(|chance| (-SLACK..=1.0 + SLACK).contains(&chance)) {
            let number = episode.plies() + 1;
            return Err(format!(
                "the target of move {number}: `score` must be -1 to 1, and `draw` and each share 0 to 1"
            ));
        }
        let entry = |(text, share): (String, f32)| episode.parse_move(&text).map(|action| (action, share));
        let policy = self.policy.into_iter().map(entry).collect::<funjin_env::Result<_>>();
        Ok(Target::new(
            self.value,
            policy.map_err(|error| format!("the policy of move {}, {error}", episode.plies() + 1))?,
        ))
    }
}

/// The stated outcome, unless the moves lead to another.
pub(crate) fn agreed_outcome(
    stated: Option<Outcome>,
    reached: Option<Ending>,
) -> std::result::Result<Option<Outcome>, String> {
    match (stated, reached.filter(|&ending| ending != Ending::Truncated)) {
        (None, _) => Ok(reached.map(Outcome::Rules)),
        (Some(Outcome::Disputed), _) => Ok(stated),
        (Some(stated), Some(reached)) if stated != Outcome::Rules(reached) => Err(format!(
            "its ending is \"{stated}\", but the moves lead to \"{reached}\""
        )),
        (Some(Outcome::Rules(ending)), None) if ending != Ending::Truncated => Err(format!(
            "its ending is \"{ending}\", but after its moves the game is still on"
        )),
        _ => Ok(stated),
    }
}
