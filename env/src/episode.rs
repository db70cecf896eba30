//! One game in progress.

use crate::error::{Error, Result};
use crate::rules::update::EarlierMoves;
use crate::{Action, Ending, Game, MoveList, Position, Side, Timeline};
use funjin_support::excerpt;

/// History is set aside for this many plies at the most; a longer run of quiet moves allocates.
const RESERVED_PLIES: u32 = 1 << 13;

/// A game in progress: it knows its legal actions and its ending, and refuses illegal moves.
///
/// ```
/// use funjin_env::{Episode, Game};
///
/// let mut episode = Episode::new(Game::load("chu")?.start());
/// episode.play_text("7i7h")?;
/// assert_eq!(episode.legal_actions().len(), 36);
/// assert!(episode.play_text("7h7g").unwrap_err().to_string().contains("White is to move"));
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Clone)]
pub struct Episode {
    timeline: Timeline,
    legal: MoveList,
    ending: Option<Ending>,
    plies: u32,
    max_plies: Option<u32>,
}

impl Episode {
    /// Starts from a position, with no cap on the length.
    pub fn new(start: Position) -> Episode {
        let mut episode = Episode {
            timeline: Timeline::new(start),
            legal: MoveList::new(),
            ending: None,
            plies: 0,
            max_plies: None,
        };
        episode.refresh(None);
        episode
    }

    /// Starts from a position, to be truncated after `max_plies` more plies.
    pub fn with_max_plies(start: Position, max_plies: u32) -> Episode {
        let mut episode = Episode {
            max_plies: Some(max_plies),
            ..Episode::new(start)
        };
        episode.refresh(None);
        episode
    }

    /// Reads `startpos` or a position, then optionally `moves M1 M2 ...`. There is no cap.
    pub fn parse(game: &Game, text: &str) -> Result<Episode> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let split = words.iter().position(|&word| word == "moves").unwrap_or(words.len());
        let mut episode = Episode::new(Position::parse(game, &words[..split].join(" "))?);
        for (number, word) in words[split..].iter().enumerate().skip(1) {
            episode.play_text(word).map_err(|error| match error {
                Error::Move { text, reason } => Error::Move {
                    text: format!("move {number}, {text}"),
                    reason,
                },
                other => other,
            })?;
        }
        Ok(episode)
    }

    /// Starts again from a position, keeping the cap and the memory.
    pub fn restart(&mut self, start: &Position) {
        self.timeline.restart(start);
        self.plies = 0;
        self.refresh(None);
    }

    /// Sets memory aside, so that play from positions with up to `most_moves` moves allocates nothing.
    pub(crate) fn reserve(&mut self, most_moves: usize) {
        let plies = self.max_plies.unwrap_or(u32::MAX).min(RESERVED_PLIES);
        self.timeline.history.reserve(plies as usize);
        self.legal.reserve(most_moves);
    }

    /// About how much memory the board and the history take after [`reserve`](Episode::reserve).
    pub(crate) fn estimated_bytes(game: &Game, max_plies: u32) -> usize {
        const PER_SQUARE: usize = 20;
        const PER_PLY: usize = 32;
        const FIXED: usize = 5000;
        PER_SQUARE * game.squares() + PER_PLY * max_plies.min(RESERVED_PLIES) as usize + FIXED
    }

    /// Works out the ending and the legal actions of the current position.
    #[inline]
    fn refresh(&mut self, earlier: Option<&EarlierMoves>) {
        self.ending = self.timeline.ending(&mut self.legal);
        if self.ending.is_none() {
            self.timeline.legal_actions_after(earlier, &mut self.legal);
            if self.legal.is_empty() {
                self.ending = Some(self.timeline.no_moves_ending());
            } else if self.max_plies.is_some_and(|cap| self.plies >= cap) {
                self.ending = Some(Ending::Truncated);
            }
        }
        if self.ending.is_some() {
            self.legal.clear();
        }
    }

    /// The game being played.
    #[inline]
    pub fn game(&self) -> &Game {
        self.position().game()
    }

    /// The current position.
    #[inline]
    pub fn position(&self) -> &Position {
        self.timeline.position()
    }

    /// Whose turn it is.
    #[inline]
    pub fn side_to_move(&self) -> Side {
        self.position().side_to_move()
    }

    /// The position with its history, for a search to copy.
    #[inline]
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// The legal actions, in no useful order; none once the episode has ended.
    #[inline]
    pub fn legal_actions(&self) -> &[Action] {
        &self.legal
    }

    /// How the episode ended, or `None` while it is on.
    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// The plies played since the episode's own start.
    #[inline]
    pub fn plies(&self) -> u32 {
        self.plies
    }

    /// The length at which it is truncated.
    #[inline]
    pub fn max_plies(&self) -> Option<u32> {
        self.max_plies
    }

    /// Plays an action. An illegal one changes nothing.
    pub fn play(&mut self, action: Action) -> Result<()> {
        self.check(action)?;
        self.play_unchecked(action, None);
        Ok(())
    }

    /// Plays a move given as text, and returns its action.
    pub fn play_text(&mut self, text: &str) -> Result<Action> {
        let action = self.parse_move(text)?;
        self.play_unchecked(action, None);
        Ok(action)
    }

    /// The legal action that a move's text stands for. lishogi's spellings are read too.
    pub fn parse_move(&self, text: &str) -> Result<Action> {
        let refuse = |reason| Error::Move {
            text: excerpt(text),
            reason,
        };
        let route = self.position().read_move(text).map_err(refuse)?;
        match self.game().action_of(route) {
            Some(action) if self.legal.contains(&action) => Ok(action),
            _ => Err(refuse(self.refusal(route))),
        }
    }

    /// Says why an action is illegal, if it is.
    pub fn check(&self, action: Action) -> Result<()> {
        if self.legal.contains(&action) {
            return Ok(());
        }
        let count = self.game().action_count();
        if action.index() >= count {
            return Err(Error::Move {
                text: format!("action {}", action.0),
                reason: format!("actions run from 0 to {}", count - 1),
            });
        }
        Err(Error::Move {
            text: format!("action {} ({})", action.0, self.position().move_text(action)),
            reason: self.refusal(self.game().route(action)),
        })
    }

    #[inline]
    pub(crate) fn play_unchecked(&mut self, action: Action, earlier: Option<&EarlierMoves>) {
        self.timeline.advance(action);
        self.plies += 1;
        self.refresh(earlier);
    }

    #[inline(always)]
    pub(crate) fn slider_count(&self) -> Option<usize> {
        self.legal.slider_count()
    }
}

impl std::fmt::Debug for Episode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Episode { plies, ending, .. } = self;
        write!(f, "Episode({}, {plies} plies, {ending:?})", self.position())
    }
}
