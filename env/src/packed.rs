//! Positions in few bytes, for replay buffers.

use crate::definition::CounterStrike;
use crate::error::{Error, Result};
use crate::geometry::bits;
use crate::position::Mark;
use crate::{Cell, Game, Position, Side, Square, Timeline};
use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

const SQUARES_PER_WORD: usize = 16;

/// A position in two bytes a piece and a bit a square. It leaves out the ply number.
///
/// Once serialised it does not say which game it is of, and can be checked only for fit.
///
/// ```
/// use funjin_env::{Game, Timeline};
///
/// let tenjiku = Game::load("tenjiku")?;
/// let mut timeline = Timeline::new(tenjiku.start());
/// assert!(timeline.unpack(&tenjiku.start().pack()).is_ok());
/// assert!(timeline.unpack(&Game::load("tenjiku-standard")?.start().pack()).is_err());
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PackedPosition {
    /// From the mover's seat: a bit for each occupied square, then the pieces in order.
    words: Box<[u16]>,
    side: Side,
    /// The square, and whether a Lion made the capture.
    mark: Option<(u16, bool)>,
    #[serde(skip)]
    origin: GameTag,
}

/// Tells games with other boards or pieces apart. It takes only what would be padding.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct GameTag([u8; 3]);

impl GameTag {
    fn of(game: &Game) -> GameTag {
        let [a, b, c, ..] = game.tables.pieces_hash.to_le_bytes();
        // Never the default, which stands for an unknown game.
        GameTag([a | 1, b, c])
    }

    fn admits(self, game: &Game) -> bool {
        self == GameTag::default() || self == GameTag::of(game)
    }
}

impl PackedPosition {
    /// The memory that it holds beyond its own size.
    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.words)
    }

    fn mark(&self) -> Option<Mark> {
        let (square, by_lion) = self.mark?;
        Some(Mark {
            square: Square(square),
            by_lion,
        })
    }

    /// Its pieces, each with its cell number, unless it is no position of this game.
    fn pieces(&self, game: &Game) -> Option<impl Iterator<Item = (usize, Cell)> + use<'_>> {
        let (occupied, codes) = self.words.split_at_checked(game.squares().div_ceil(SQUARES_PER_WORD))?;
        let pieces: &[Cell] = bytemuck::cast_slice(codes);
        let count: u32 = occupied.iter().map(|word| word.count_ones()).sum();
        let squares_in_last_word = (game.squares() - 1) % SQUARES_PER_WORD + 1;
        let fits = self.origin.admits(game)
            && count as usize == pieces.len()
            && occupied
                .last()
                .is_some_and(|&word| u32::from(word) >> squares_in_last_word == 0)
            && codes
                .iter()
                .copied()
                .max()
                .is_none_or(|code| usize::from(code) < 2 * game.kinds().len())
            && self.mark().is_none_or(|mark| allows_mark(game, mark));
        fits.then(|| set_cells(occupied).zip(pieces.iter().copied()))
    }
}

impl PackedPosition {
    /// With each rank reversed and each piece replaced by its `twin`, unless it is no position of this game.
    pub(crate) fn mirrored(&self, game: &Game, twin: impl Fn(Cell) -> Cell) -> Option<PackedPosition> {
        let spots = &game.tables.geometry.spots;
        let image = |cell: usize| cell + game.files() - 1 - 2 * usize::from(spots[cell].column);
        let mut words = vec![0; game.squares().div_ceil(SQUARES_PER_WORD)];
        words.reserve_exact(self.words.len().saturating_sub(words.len()));

        let mut row = 0;
        let mut row_start = words.len();
        for (cell, piece) in self.pieces(game)? {
            if spots[cell].row != row {
                words[row_start..].reverse();
                row = spots[cell].row;
                row_start = words.len();
            }
            words[image(cell) / SQUARES_PER_WORD] |= 1 << (image(cell) % SQUARES_PER_WORD);
            words.push(twin(piece).code() as u16);
        }
        words[row_start..].reverse();

        Some(PackedPosition {
            words: words.into(),
            mark: self
                .mark
                .map(|(square, by_lion)| (image(square.into()) as u16, by_lion)),
            ..*self
        })
    }
}

fn set_cells(occupied: &[u16]) -> impl Iterator<Item = usize> {
    let words = occupied.iter().enumerate();
    words.flat_map(|(index, &word)| bits(word.into()).map(move |bit| SQUARES_PER_WORD * index + bit))
}

fn allows_mark(game: &Game, mark: Mark) -> bool {
    let has_rule = match game.tables.definition.lions.counter_strike {
        CounterStrike::Off => false,
        CounterStrike::NonLion => !mark.by_lion,
        CounterStrike::Any => true,
    };
    has_rule && mark.square.index() < game.squares()
}

/// A position equals its own copy that was serialised and read again.
impl PartialEq for PackedPosition {
    fn eq(&self, other: &PackedPosition) -> bool {
        self.words == other.words && self.side == other.side && self.mark == other.mark
    }
}

impl Eq for PackedPosition {}

impl Position {
    /// Packs the position; [`Timeline::unpack`] brings it back.
    pub fn pack(&self) -> PackedPosition {
        let cells = self.cells();
        let pieces = cells.iter().filter(|cell| !cell.is_empty());
        let mut words = Vec::with_capacity(cells.len().div_ceil(SQUARES_PER_WORD) + pieces.clone().count());
        for chunk in cells.chunks(SQUARES_PER_WORD) {
            let mut occupied = 0;
            for cell in chunk.iter().rev() {
                occupied = occupied << 1 | u16::from(!cell.is_empty());
            }
            words.push(occupied);
        }
        words.extend(pieces.map(|cell| cell.code() as u16));

        PackedPosition {
            words: words.into(),
            side: self.side,
            mark: self.mark.map(|mark| (mark.square.0, mark.by_lion)),
            origin: GameTag::of(&self.game),
        }
    }
}

impl Timeline {
    /// Starts again, with no history, from a position packed for a game with the same board and pieces. Any other is
    /// refused, and changes nothing.
    pub fn unpack(&mut self, packed: &PackedPosition) -> Result<()> {
        let position = &mut self.position;
        let Some(pieces) = packed.pieces(&position.game) else {
            return Err(Error::Position("it was packed for another game".into()));
        };
        position.clear();
        position.side = packed.side;
        position.mark = packed.mark();
        dispatch!(Level::new(), _ => position.put_all(packed.side, pieces));
        self.forget_history();
        Ok(())
    }
}
