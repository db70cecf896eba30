//! Lists of moves in USI or canonical text.

use crate::Outcome;
use crate::Record;
use crate::error::Result;
use crate::notation::{usi_move, usi_position};
use crate::read::narrowed;
use crate::record::play_numbered;
use funjin_env::{Episode, Game, Position};
use std::io::{BufRead, Cursor};

impl Record {
    /// The game as a USI `position` command. For Chu the moves are spelled as lishogi does.
    pub fn to_usi(&self) -> Result<String> {
        Ok(format!(
            "position {}",
            usi_position(&self.start, &self.spell_moves(usi_move)?)
        ))
    }
}

/// The games of a list, one at a time. A game starts at a line that gives a position, or with
/// `game_a_line` at every line. A fault comes with its line, and is the last item.
pub(crate) fn read(
    text: String,
    game: Game,
    game_a_line: bool,
) -> impl Iterator<Item = std::result::Result<Record, (usize, String)>> {
    let mut lines = Cursor::new(text).lines().map_while(std::result::Result::ok).zip(1..);
    let (mut open, mut episode, mut fault) = (None::<Record>, Episode::new(game.start()), None);
    let mut has_failed = false;
    std::iter::from_fn(move || {
        while !has_failed && let Some((line, number)) = lines.next() {
            let (line, mut finished) = (narrowed(&line), None);
            let line = without_remarks(&line);
            if line.is_empty() {
                continue;
            }
            let played = split_start(line, &game).and_then(|(start, moves)| {
                if let Some(start) = start.or_else(|| (game_a_line || open.is_none()).then(|| game.start())) {
                    episode.restart(&start);
                    finished = open.replace(Record::new(start));
                }
                open.iter_mut()
                    .try_for_each(|record| read_moves(moves, record, &mut episode))
            });
            if let Err(cause) = played {
                (has_failed, open, fault) = (true, None, Some((number, cause)));
            }
            if let Some(record) = finished {
                return Some(Ok(record));
            }
        }
        fault.take().map(Err).or_else(|| open.take().map(Ok))
    })
}

/// A line without its comment; nothing if it is a header, such as `Event: x` or `[Event "x"]`.
fn without_remarks(line: &str) -> &str {
    let line = ["#", "//"]
        .iter()
        .fold(line, |line, mark| line.split(mark).next().unwrap_or(line))
        .trim();
    match line.split_once(':') {
        _ if line.starts_with(['*', ';', '[']) => "",
        _ if starts_with_play(line) => line,
        Some((key, value)) if key.eq_ignore_ascii_case("sfen") || starts_with_play(value.trim()) => value.trim(),
        Some(_) if !line.starts_with(|c: char| c.is_ascii_digit()) => "",
        _ => line,
    }
}

/// Whether text starts with a position or with something shaped like a move.
fn starts_with_play(text: &str) -> bool {
    let word = text.split_whitespace().next().unwrap_or_default();
    let runs = word
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let is_move = word.starts_with(|c: char| c.is_ascii_digit())
        && runs
            .skip(1)
            .step_by(2)
            .take(2)
            .filter(|run| run[0].is_ascii_lowercase())
            .count()
            == 2;
    is_move
        || ["position", "startpos", "sfen", "pass"].contains(&word)
        || word.matches('/').count() > 3 && !word.starts_with('/')
}

/// The position with which a line begins, if it does, and the rest of the line.
fn split_start<'a>(line: &'a str, game: &Game) -> std::result::Result<(Option<Position>, &'a str), String> {
    let line = line.strip_prefix("position").unwrap_or(line).trim_start();
    if let Some(moves) = line.strip_prefix("startpos") {
        return Ok((Some(game.start()), moves));
    }
    let first_word = line.split_whitespace().next().unwrap_or_default();
    if first_word != "sfen" && (!first_word.contains('/') || first_word == "1/2-1/2") {
        return Ok((None, line));
    }
    let (position, moves) = line.split_once("moves").unwrap_or((line, ""));
    Ok((
        Some(Position::parse(game, position).map_err(|error| error.to_string())?),
        moves,
    ))
}

pub(crate) fn read_moves(text: &str, record: &mut Record, episode: &mut Episode) -> std::result::Result<(), String> {
    for word in text.split(|c: char| c.is_whitespace() || ",;".contains(c)) {
        let is_number = |text: &str| {
            text.trim_end_matches(['.', ')', ':'])
                .bytes()
                .all(|byte| byte.is_ascii_digit())
        };
        let word = word
            .rsplit_once('.')
            .filter(|(number, _)| is_number(number))
            .map_or(word, |(_, word)| word);
        match word {
            "moves" | "1-0" | "0-1" | "1/2-1/2" | "*" => {}
            "resign" => {
                record.outcome = record.outcome.or(Some(Outcome::Resigned {
                    winner: episode.side_to_move().opponent(),
                }))
            }
            _ if is_number(word) => {}
            _ => {
                record.moves.push(play_numbered(episode, word)?);
                record.outcome = None;
            }
        }
        record.outcome = episode.ending().map(Outcome::Rules).or(record.outcome);
    }
    Ok(())
}
