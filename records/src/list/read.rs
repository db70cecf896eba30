//! Splitting a list into games.

use super::game::ListedGame;
use super::headers::{Headers, game_of_variant, outcome_of_header, split_tag};
use super::remarks::Remarks;
use super::word::{Word, words};
use crate::line::{Fault, Line, Lines};
use crate::notation::{Spelling, read_position};
use crate::record::Record;
use funjin_env::{Game, Position};
use funjin_support::excerpt;
use std::collections::VecDeque;

/// Where a list's games begin.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    /// At a position, at PGN's tags, after a result, or where the numbers start again.
    Games,
    /// At every line.
    GameALine,
}

/// The games of a list, one at a time. A fault is the last item.
pub(crate) struct Games {
    /// `None` after the end or a fault.
    lines: Option<Lines>,
    layout: Layout,
    assumed: Game,
    /// The assumed game, or the one that a header has named since.
    game: Game,
    remarks: Remarks,
    /// Those of the next game.
    headers: Headers,
    open: Option<OpenGame>,
    /// Whether there has been no header since the last line of play.
    follows_play: bool,
    /// The first line of prose, while no game has been found.
    title: Option<Line>,
    has_found_game: bool,
    ready: VecDeque<Result<Record, Fault>>,
}

struct OpenGame {
    headers: Headers,
    game: ListedGame,
}

impl Iterator for Games {
    type Item = Result<Record, Fault>;

    fn next(&mut self) -> Option<Result<Record, Fault>> {
        while self.ready.is_empty() {
            let read = match self.lines.as_mut()?.next() {
                Some(line) => self.read_line(&line),
                None => {
                    self.lines = None;
                    self.read_end()
                }
            };
            if let Err(fault) = read {
                self.lines = None;
                self.ready.push_back(Err(fault));
            }
        }
        self.ready.pop_front()
    }
}

impl Games {
    pub fn new(text: String, assumed: &Game, layout: Layout) -> Games {
        Games {
            lines: Some(Lines::new(text)),
            layout,
            assumed: assumed.clone(),
            game: assumed.clone(),
            remarks: Remarks::default(),
            headers: Headers::default(),
            open: None,
            follows_play: false,
            title: None,
            has_found_game: false,
            ready: VecDeque::new(),
        }
    }

    fn read_line(&mut self, line: &Line) -> Result<(), Fault> {
        let mut text = line.text.as_str();
        if !self.remarks.is_open() {
            if text.starts_with('[') {
                return self.read_tag(line);
            }
            if text.starts_with(['*', ';', '%']) && text != "*" {
                return Ok(());
            }
            if let Some((key, value)) = split_header(text) {
                let key = key.trim().to_lowercase();
                if !holds_play(&key, value) {
                    return self.read_header(&key, line).map_err(|cause| line.fault(cause));
                }
                text = value;
            }
        }

        let play = self.remarks.strip(text, line.number);
        if !play.is_empty() {
            self.read_play(&play, line)?;
        }
        self.check_not_cut(line)
    }

    fn read_tag(&mut self, line: &Line) -> Result<(), Fault> {
        let Some((key, value)) = split_tag(&line.raw).or_else(|| split_tag(&line.text)) else {
            if !line.is_ended && !line.text.contains(']') {
                return Err(line.fault("the file ends within this tag; it is cut short"));
            }
            return Ok(());
        };
        if self
            .open
            .as_ref()
            .is_some_and(|open| open.game.plies() > 0 || open.game.is_terminated())
        {
            self.close();
        }

        let key = key.to_lowercase();
        self.note_game(&key, &value);
        self.headers.read_tag(&key, &value, line);
        self.remarks.semicolon_comments = self.headers.is_pgn();
        self.follows_play = false;
        Ok(())
    }

    fn read_header(&mut self, key: &str, line: &Line) -> Result<(), String> {
        let value = line.raw_value();
        let follows_play = std::mem::take(&mut self.follows_play);
        // A result straight after the moves is theirs, unless this file puts its results first.
        if key == "result"
            && follows_play
            && let Some(open) = self.open.as_mut().filter(|open| !open.headers.has_result())
        {
            if let Some(outcome) = outcome_of_header(value) {
                open.game.state(outcome);
            }
            return Ok(());
        }

        self.note_game(key, value);
        self.headers.read_header(key, value)
    }

    fn note_game(&mut self, key: &str, value: &str) {
        if ["game", "variant"].contains(&key)
            && let Some(game) = game_of_variant(value, &self.assumed)
        {
            self.game = game;
        }
    }

    fn read_play(&mut self, play: &str, line: &Line) -> Result<(), Fault> {
        let (position, moves) = split_position(play, self.headers.game(&self.game));
        let words = words(moves);
        if let Some(position) = position {
            self.close();
            let start = read_position(self.headers.game(&self.game), position);
            self.begin(start.map_err(|error| line.fault(error.to_string()))?);
        } else if self.is_between_games() && is_prose(&words) {
            return self.read_prose(&words, line);
        } else if self.begins_game(&words) {
            self.close();
            self.begin_from_headers()?;
        }

        let comment = self.remarks.take_last_comment();
        let Some(open) = &mut self.open else {
            return Ok(());
        };
        for word in &words {
            open.read(word, &self.game).map_err(|cause| line.fault(cause))?;
        }
        open.game.explain_result(&comment);
        self.follows_play = true;
        Ok(())
    }

    fn is_between_games(&self) -> bool {
        self.open.as_ref().is_none_or(|open| open.game.has_result())
    }

    /// A title is passed over, but moves within prose must not be.
    fn read_prose(&mut self, words: &[Word], line: &Line) -> Result<(), Fault> {
        if words.iter().any(is_move) {
            return Err(line.fault(format!("expected moves or a position, not `{}`", excerpt(&line.text))));
        }
        if !self.has_found_game && self.title.is_none() {
            self.title = Some(line.clone());
        }
        Ok(())
    }

    /// Whether a line without a position is the first of a game.
    fn begins_game(&self, words: &[Word]) -> bool {
        let has_move = words.iter().any(|word| matches!(word, Word::Move(_)));
        let Some(open) = &self.open else {
            let is_empty_pgn = self.headers.is_pgn() && words.iter().any(|word| *word != Word::Filler);
            return has_move || is_empty_pgn || words.contains(&Word::Resigns);
        };
        let numbers_start_again = words.first() == Some(&Word::FirstNumber) && open.game.plies() >= 2;
        has_move && (self.layout == Layout::GameALine || open.game.has_result() || numbers_start_again)
    }

    fn begin_from_headers(&mut self) -> Result<(), Fault> {
        let start = self.headers.start(self.headers.game(&self.game))?;
        self.begin(start);
        Ok(())
    }

    fn begin(&mut self, start: Position) {
        self.has_found_game = true;
        self.title = None;
        self.open = Some(OpenGame {
            headers: std::mem::take(&mut self.headers),
            game: ListedGame::new(start),
        });
    }

    fn close(&mut self) {
        if let Some(OpenGame { headers, game }) = self.open.take() {
            self.ready.push_back(Ok(headers.complete(game)));
        }
    }

    /// A move of XBoard's that is cut may still be legal: `Qd1` for `Qd11`.
    fn check_not_cut(&self, line: &Line) -> Result<(), Fault> {
        let lacks_end =
            |open: &OpenGame| open.game.is_algebraic() && open.headers.has_result_tag() && !open.game.is_terminated();
        if !line.is_ended && self.open.as_ref().is_some_and(lacks_end) {
            return Err(line.fault("the file ends here, before the game's result; it is cut short"));
        }
        Ok(())
    }

    fn read_end(&mut self) -> Result<(), Fault> {
        if let Some(title) = &self.title {
            let start = excerpt(&title.text);
            return Err(title.fault(format!(
                "this is not a game record, but text without moves or positions: `{start}`"
            )));
        }
        self.remarks.check_closed()?;

        self.close();
        if self.headers.has_start() {
            self.begin_from_headers()?;
            self.close();
        }
        Ok(())
    }
}

impl OpenGame {
    fn read(&mut self, word: &Word, game: &Game) -> Result<(), String> {
        let is_first_move = self.game.plies() == 0;
        let read = self.game.read(word);
        // A PGN without a variant is given its chance, since no game of chess opens with a legal move of ours.
        let is_suspect = is_first_move && self.game.is_algebraic() && (read.is_err() || self.headers.has_variant());
        match self.headers.other_game(game) {
            Some(cause) if is_suspect => Err(cause),
            _ => read,
        }
    }
}

/// The key and value of a line such as `Event: club night`.
fn split_header(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(':')?;
    let is_in_comment = key.contains(['#', '{']) || key.contains("//");
    if is_in_comment || key.starts_with(|c: char| c.is_ascii_digit() || c == '(') || starts_with_position(key) {
        return None;
    }
    match words(key).first() {
        Some(word) if is_move(word) => None,
        _ => Some((key, value.trim())),
    }
}

/// Whether a header is only a label before moves or a position, such as `Opening: 7i7h`.
fn holds_play(key: &str, value: &str) -> bool {
    let first = value.split_whitespace().next().unwrap_or_default();
    let is_plain_move = first.starts_with(|c: char| c.is_ascii_digit()) && words(first).first().is_some_and(is_move);
    ["moves", "sfen", "fen"].contains(&key) || is_plain_move || first == "pass" || starts_with_position(value)
}

fn starts_with_position(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    let is_board = first.matches('/').count() > 3 && !first.starts_with('/') && !first.contains("//");
    is_board || ["position", "startpos", "sfen"].contains(&first)
}

/// The position with which a line begins, if it does, and the rest of the line.
fn split_position<'a>(play: &'a str, game: &Game) -> (Option<&'a str>, &'a str) {
    let play = play.strip_prefix("position").unwrap_or(play).trim_start();
    if let Some(moves) = play.strip_prefix("startpos") {
        return (Some("startpos"), moves);
    }

    let first = play.split_whitespace().next().unwrap_or_default();
    let has_games_ranks = first.split('/').count() == game.ranks() && first != "1/2-1/2";
    if !has_games_ranks && !starts_with_position(play) {
        return (None, play);
    }
    let (position, moves) = play.split_once("moves").unwrap_or((play, ""));
    (Some(position), moves)
}

fn is_move(word: &Word) -> bool {
    matches!(word, Word::Move(text) if Spelling::of(text).is_some())
}

/// Whether a line has an ordinary word before any move. A mistyped move has digits, and is none.
fn is_prose(words: &[Word]) -> bool {
    let is_ordinary = |word: &Word| matches!(word, Word::Move(text) if !text.contains(|c: char| c.is_ascii_digit()));
    words.iter().take_while(|word| !is_move(word)).any(is_ordinary)
}
