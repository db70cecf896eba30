//! Splitting a list into games.

use super::game::ListedGame;
use super::headers::{Headers, game_of_variant, outcome_of_header, split_tag};
use super::remarks::Remarks;
use super::shape::{holds_play, is_prose, mentions_play, split_header, split_position};
use super::word::{Word, words};
use crate::line::{Fault, Line, Lines};
use crate::notation::read_position;
use crate::record::Located;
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
    /// The number of the line in hand.
    line: usize,
    ready: VecDeque<Result<Located, Fault>>,
}

struct OpenGame {
    headers: Headers,
    game: ListedGame,
    line: usize,
}

impl Iterator for Games {
    type Item = Result<Located, Fault>;

    fn next(&mut self) -> Option<Result<Located, Fault>> {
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
            line: 0,
            ready: VecDeque::new(),
        }
    }

    fn read_line(&mut self, line: &Line) -> Result<(), Fault> {
        self.line = line.number;
        line.check_last_character()?;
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
        if let Some(position) = position {
            self.close();
            let start = read_position(self.headers.game(&self.game), position);
            self.begin(start.map_err(|error| line.fault(error.to_string()))?);
        } else if self.is_between_games() && is_prose(moves) {
            return self.read_prose(moves, line);
        } else if self.begins_game(moves) {
            self.close();
            self.begin_from_headers()?;
        }

        let comment = self.remarks.take_last_comment();
        let Some(open) = &mut self.open else {
            return Ok(());
        };
        for word in words(moves) {
            open.read(&word, &self.game).map_err(|cause| line.fault(cause))?;
        }
        open.game.explain_result(&comment);
        self.follows_play = true;
        Ok(())
    }

    fn is_between_games(&self) -> bool {
        self.open.as_ref().is_none_or(|open| open.game.has_result())
    }

    /// A title is passed over, but moves or positions within prose must not be.
    fn read_prose(&mut self, text: &str, line: &Line) -> Result<(), Fault> {
        if mentions_play(text) {
            return Err(line.fault(format!("expected moves or a position, not `{}`", excerpt(&line.text))));
        }
        if !self.has_found_game && self.title.is_none() {
            self.title = Some(line.clone());
        }
        Ok(())
    }

    /// Whether a line without a position is the first of a game.
    fn begins_game(&self, moves: &str) -> bool {
        let has_move = words(moves).any(|word| matches!(word, Word::Move(_)));
        let Some(open) = &self.open else {
            let is_empty_pgn = self.headers.is_pgn() && words(moves).any(|word| word != Word::Filler);
            return has_move || is_empty_pgn || words(moves).any(|word| word == Word::Resigns);
        };
        let numbers_start_again = words(moves).next() == Some(Word::FirstNumber) && open.game.plies() >= 2;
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
            line: self.line,
        });
    }

    fn close(&mut self) {
        if let Some(OpenGame { headers, game, line }) = self.open.take() {
            let record = headers.complete(game);
            self.ready.push_back(Ok(Located { line, record }));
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
