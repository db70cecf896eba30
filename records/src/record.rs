//! The record of one game.

use crate::error::Result;
use crate::opening::Opening;
use crate::outcome::Outcome;
use funjin_env::{Action, Episode, Game, Position};
use funjin_search::Value;
use funjin_support::is_default;
use serde::{Deserialize, Serialize};

/// What a search made of a position, for a network to learn from.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// The prospects of the side to move, on the scale that the network learned.
    pub value: Value,
    /// Its real expected score, from 0 to 1, where calibration makes that another than `value` says.
    pub chance: Option<f32>,
    /// The improved policy. What is short of 1 belongs to the legal moves that are not listed.
    pub policy: Vec<(Action, f32)>,
}

impl Target {
    /// A target with the value and policy of a [`SearchResult`](funjin_search::SearchResult).
    pub fn new(value: Value, policy: Vec<(Action, f32)>) -> Target {
        Target {
            value,
            chance: None,
            policy,
        }
    }

    /// The same target, with the chance that these calibrated prospects give.
    pub fn with_chances(self, chances: Value) -> Target {
        let thousandths = (500.0 * (1.0 + chances.score)).round();
        Target {
            chance: (chances != self.value).then_some(thousandths / 1000.0),
            ..self
        }
    }
}

/// One of a record's two players.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Participant {
    /// Its label; empty if unknown.
    pub name: String,
    /// Its player's `id`; empty if unknown.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    /// The wall-clock time that its moves took; 0 if unknown.
    #[serde(skip_serializing_if = "is_default")]
    pub seconds: f64,
}

impl Participant {
    /// A player known only by its label.
    pub fn named(name: &str) -> Participant {
        Participant {
            name: name.to_owned(),
            ..Participant::default()
        }
    }
}

/// A game, finished or not.
///
/// ```
/// use funjin_records::Record;
/// use funjin_env::Game;
///
/// let mut record = Record::new(Game::load("chu")?.start());
/// record.push(record.replay()?.parse_move("7i7h")?, None);
/// assert!(record.to_json()?.contains(r#""moves":["7i7h"]"#));
/// # Ok::<(), funjin_records::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The position before the first move. It knows its game, and whether it is a mating problem.
    pub start: Position,
    /// Every move, the opening's included.
    pub moves: Vec<Action>,
    /// How it ended; `None` while it is on.
    pub outcome: Option<Outcome>,
    /// The details of a forfeit or a dispute.
    pub note: Option<String>,
    /// Black, then White.
    pub players: [Participant; 2],
    /// The ply cap under which it was played.
    pub max_plies: Option<u32>,
    /// How many of the first moves the players did not choose.
    pub opening_plies: u32,
    /// In a tournament, the number of its opening, which one other game of these players shares.
    pub round: Option<u32>,
    /// The name of the training run that played it.
    pub run: Option<String>,
    /// The target for the position before each move. Empty if no move has one.
    pub targets: Vec<Option<Target>>,
}

/// A record, with the line of its file at which it begins.
pub(crate) struct Located {
    pub line: usize,
    pub record: Record,
}

impl Record {
    /// A game with no moves yet, between unknown players.
    pub fn new(start: Position) -> Record {
        Record {
            start,
            moves: Vec::new(),
            outcome: None,
            note: None,
            players: Default::default(),
            max_plies: None,
            opening_plies: 0,
            round: None,
            run: None,
            targets: Vec::new(),
        }
    }

    /// The rules under which it was played.
    pub fn game(&self) -> &Game {
        self.start.game()
    }

    /// A copy with everything but the moves and their targets.
    pub fn without_moves(&self) -> Record {
        Record {
            start: self.start.clone(),
            note: self.note.clone(),
            run: self.run.clone(),
            players: self.players.clone(),
            moves: Vec::new(),
            targets: Vec::new(),
            ..*self
        }
    }

    /// Adds a move, with the target for the position in which it was played.
    pub fn push(&mut self, action: Action, target: Option<Target>) {
        if target.is_some() || !self.targets.is_empty() {
            self.targets.resize(self.moves.len(), None);
            self.targets.push(target);
        }
        self.moves.push(action);
    }

    /// The episode before the first move, with the record's ply cap.
    pub fn first_episode(&self) -> Episode {
        let start = self.start.clone();
        match self.max_plies {
            Some(cap) => Episode::with_max_plies(start, cap),
            None => Episode::new(start),
        }
    }

    /// Plays the moves, checking each, and gives the episode after the last.
    pub fn replay(&self) -> Result<Episode> {
        let mut episode = self.first_episode();
        for &action in &self.moves {
            episode.play(action)?;
        }
        Ok(episode)
    }

    /// The canonical text of each move.
    pub fn move_texts(&self) -> Result<Vec<String>> {
        self.spell_moves(Position::move_text)
    }

    /// Checks the moves, and turns each into something, given the position before it.
    pub(crate) fn spell_moves<T>(&self, mut spell: impl FnMut(&Position, Action) -> T) -> Result<Vec<T>> {
        let mut episode = self.first_episode();
        let mut spelled = Vec::with_capacity(self.moves.len());
        for &action in &self.moves {
            episode.check(action)?;
            spelled.push(spell(episode.position(), action));
            episode.play(action)?;
        }
        Ok(spelled)
    }

    /// The start, and the moves that the players did not choose.
    pub fn opening(&self) -> Opening {
        let moves = self.moves.iter().copied().take(self.opening_plies as usize);
        Opening::new(self.start.clone(), moves.collect())
    }
}
