//! A position: the board, the side to move and the lion mark.

use crate::error::{Error, Result};
use crate::geometry::bits;
use crate::links::{Links, View};
use crate::piece::PieceKind;
use crate::prefetch::prefetch;
use crate::seat::{Cell, Seat};
use crate::sight::Sight;
use crate::{Game, Side};
use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;
use std::sync::Arc;

/// A square, whoever is to move: `row * files + column`, in the order of position text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(pub u16);

impl Square {
    /// Its number as an index.
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A piece on the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Piece {
    /// Its owner.
    pub side: Side,
    /// Its index in [`Game::kinds`].
    pub kind: usize,
}

/// Where a Lion has just been taken, which bars the counter-strike.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Mark {
    pub square: Square,
    /// A Lion made the capture, so even a Lion on the marked square is safe.
    pub by_lion: bool,
}

/// What sets a mating problem apart from a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Problem {
    /// For each side, whether it began with a royal.
    had_royal: [bool; 2],
}

/// Everything that decides the legal moves, but for history. See [`Episode`](crate::Episode) for a
/// game in progress.
///
/// Positions are equal, and hash alike, when they differ in nothing but the ply number.
///
/// ```
/// use funjin_env::{Game, Side};
///
/// let chu = Game::load("chu")?;
/// let lion = chu.start().piece_at(chu.parse_square("7j").unwrap()).unwrap();
/// assert_eq!(lion.side, Side::Black);
/// assert_eq!(chu.kinds()[lion.kind].name(), "Lion");
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Clone)]
pub struct Position {
    pub(crate) game: Game,
    pub(crate) seats: [Seat; 2],
    links: Links,
    pub(crate) side: Side,
    pub(crate) mark: Option<Mark>,
    pub(crate) ply: u32,
    problem: Option<Problem>,
    board_key: u64,
}

/// The SplitMix64 finaliser. It stands in for a Zobrist table, which for Tai would not fit in cache.
#[inline(always)]
fn scramble(value: u64) -> u64 {
    let value = value.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}

/// The square and the piece are as the owner sees them.
#[inline(always)]
fn piece_key(owner: Side, square: usize, piece: Cell) -> u64 {
    scramble(((square << 16) | piece.code() | owner.index()) as u64)
}

#[inline(always)]
fn turn_key(side: Side, mark: Option<Mark>) -> u64 {
    let mark = match mark {
        Some(mark) => 2 + 2 * u64::from(mark.square.0) + u64::from(mark.by_lion),
        None => 0,
    };
    scramble(1 << 40 | mark << 1 | side as u64)
}

impl Position {
    pub(crate) fn empty(game: &Game) -> Position {
        let seat = Seat::empty(&game.tables.geometry);
        Position {
            game: game.clone(),
            seats: [seat.clone(), seat],
            links: Links::new(&game.tables.geometry),
            side: Side::Black,
            mark: None,
            ply: 1,
            problem: None,
            board_key: 0,
        }
    }

    /// Fetches half of what making a move and listing the replies will read.
    #[inline(always)]
    pub(crate) fn prefetch_squares(&self) {
        prefetch(&*self.links.views);
        prefetch(&*self.seats[self.side.opponent().index()].cells);
    }

    /// Fetches the other half.
    #[inline(always)]
    pub(crate) fn prefetch_lines(&self) {
        for seat in &self.seats {
            prefetch(&*seat.lines);
            prefetch(&*seat.sets);
        }
    }

    pub(crate) fn clear(&mut self) {
        for seat in &mut self.seats {
            seat.clear(&self.game.tables.geometry);
        }
        self.mark = None;
        self.ply = 1;
        self.board_key = 0;
        self.problem = None;
    }

    /// A position at ply 1 with these pieces on the board.
    pub fn from_pieces(game: &Game, pieces: impl IntoIterator<Item = (Square, Piece)>, side: Side) -> Result<Position> {
        let mut position = Position::empty(game);
        position.side = side;
        for (square, piece) in pieces {
            let is_vacant = square.index() < game.squares() && position.piece_at(square).is_none();
            if !is_vacant || piece.kind >= game.kinds().len() {
                return Err(Error::Position(format!("{piece:?} cannot be put on {square:?}")));
            }
            let cell = position.seat_square(piece.side, square);
            position.put(piece.side, cell, Cell::own(piece.kind));
        }
        position.check_possible().map_err(Error::Position)?;
        Ok(position)
    }

    /// The position as the start of a mating problem, in which a side that has no royal does not lose for lack of
    /// one. Only three things end a problem: a side that began with a royal loses its last, the side to move has no
    /// move, or a position is repeated. Position text does not say that it is a problem.
    ///
    /// ```
    /// use funjin_env::{Episode, Game, Position};
    ///
    /// let position = Position::parse(&Game::load("chu")?, "k11/12/12/12/12/12/12/12/12/12/12/1R10 b")?;
    /// assert!(Episode::new(position.clone()).ending().is_some());
    /// assert!(Episode::new(position.into_problem()).ending().is_none());
    /// # Ok::<(), funjin_env::Error>(())
    /// ```
    #[must_use]
    pub fn into_problem(mut self) -> Position {
        let had_royal = self.seats.each_ref().map(|seat| seat.tally.royals > 0);
        self.problem.get_or_insert(Problem { had_royal });
        self
    }

    /// Whether it is, or was reached from, the start of a [mating problem](Position::into_problem).
    #[inline]
    pub fn is_problem(&self) -> bool {
        self.problem.is_some()
    }

    /// Whether a side loses when it has no royal.
    #[inline(always)]
    pub(crate) fn needs_royal(&self, side: Side) -> bool {
        self.problem.is_none_or(|problem| problem.had_royal[side.index()])
    }

    /// The game whose position this is.
    #[inline]
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whose turn it is.
    #[inline]
    pub fn side_to_move(&self) -> Side {
        self.side
    }

    /// The number of the ply about to be played, from 1.
    pub fn ply(&self) -> u32 {
        self.ply
    }

    /// Where a Lion has just been captured, if that bars the counter-strike.
    #[inline]
    pub fn lion_mark(&self) -> Option<Square> {
        self.mark.map(|mark| mark.square)
    }

    /// The piece on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let cell = *self.seats[0].cells.get(square.index())?;
        if cell.is_empty() {
            return None;
        }
        let side = if cell.is_own() { Side::Black } else { Side::White };
        Some(Piece {
            side,
            kind: cell.kind(),
        })
    }

    /// Every piece, in the order of position text.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        let squares = (0..self.game.squares() as u16).map(Square);
        squares.filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    /// The board from the mover's seat, in the order of a plane's cells.
    #[inline]
    pub fn cells(&self) -> &[Cell] {
        &self.seat().cells
    }

    /// The summed [worth](PieceKind::worth) of a side's pieces.
    #[inline]
    pub fn material(&self, side: Side) -> u32 {
        self.seats[side.index()].tally.worth
    }

    /// A 64-bit hash of everything but the ply number.
    #[inline]
    pub fn key(&self) -> u64 {
        self.board_key ^ turn_key(self.side, self.mark)
    }

    /// The key after a piece goes from one cell to an empty one, and nothing else changes.
    #[inline]
    pub(crate) fn key_after_step(&self, from: usize, to: usize) -> u64 {
        let piece = self.cells()[from];
        let moved = self.board_key ^ piece_key(self.side, from, piece) ^ piece_key(self.side, to, piece);
        moved ^ turn_key(self.side.opponent(), None)
    }

    /// The square that is cell number `cell` from the mover's seat.
    pub fn square_of_cell(&self, cell: usize) -> Square {
        Square(self.seat_square(self.side, Square(cell as u16)) as u16)
    }

    /// Becomes a copy of `other`, without allocating if the game is the same.
    pub(crate) fn copy_from(&mut self, other: &Position) {
        if !Arc::ptr_eq(&self.game.tables, &other.game.tables) {
            *self = other.clone();
            return;
        }
        for (seat, other) in self.seats.iter_mut().zip(&other.seats) {
            seat.copy_from(other);
        }
        self.links.views.copy_from_slice(&other.links.views);
        self.side = other.side;
        self.mark = other.mark;
        self.ply = other.ply;
        self.board_key = other.board_key;
        self.problem = other.problem;
    }

    #[inline(always)]
    pub(crate) fn seat(&self) -> &Seat {
        &self.seats[self.side.index()]
    }

    #[inline(always)]
    pub(crate) fn sight(&self, side: Side) -> Sight<'_> {
        Sight::new(
            &self.game.tables.geometry,
            &self.game.tables.kinds,
            &self.seats[side.index()],
        )
    }

    /// What the piece on a square of `side`'s seat sees, in that seat's directions.
    #[inline(always)]
    pub(crate) fn view(&self, side: Side, square: usize) -> View {
        self.links.view(side, square)
    }

    #[inline(always)]
    pub(crate) fn kind_of(&self, cell: Cell) -> &PieceKind {
        &self.game.tables.kinds[cell.kind()]
    }

    #[inline(always)]
    pub(crate) fn seat_square(&self, side: Side, square: Square) -> usize {
        match side {
            Side::Black => square.index(),
            Side::White => self.game.tables.geometry.turn(square.index()),
        }
    }

    /// Puts a piece on an empty square, both as `viewer` sees them.
    #[inline(always)]
    pub(crate) fn put(&mut self, viewer: Side, square: usize, cell: Cell) {
        self.toggle::<true>(viewer, square, cell);
        let square = self.seat_square(viewer, Square(square as u16));
        self.links.insert(&self.game.tables.geometry, &self.seats[0], square);
    }

    /// Takes the piece off a square, as `viewer` sees it.
    #[inline(always)]
    pub(crate) fn lift(&mut self, viewer: Side, square: usize) {
        self.toggle::<false>(viewer, square, self.seats[viewer.index()].cells[square]);
        let square = self.seat_square(viewer, Square(square as u16));
        self.links.remove(&self.game.tables.geometry, square);
    }

    /// Puts many pieces on an empty board, as `viewer` sees them. That is quicker than one by one.
    #[inline(always)]
    pub(crate) fn put_all(&mut self, viewer: Side, pieces: impl Iterator<Item = (usize, Cell)>) {
        for (square, cell) in pieces {
            self.toggle::<true>(viewer, square, cell);
        }
        let geometry = &self.game.tables.geometry;
        let black = &self.seats[Side::Black.index()];
        let squares = (0..geometry.ranks).flat_map(|row| {
            let occupied = black.row(row, geometry).occupied();
            bits(occupied).map(move |column| row * geometry.files + column)
        });
        self.links
            .build(geometry, squares.map(|square| (square, black.cells[square])));
    }

    /// What the piece on a square of `viewer`'s seat sees, for [`put_back`](Position::put_back).
    #[inline(always)]
    pub(crate) fn stored_view(&self, viewer: Side, square: usize) -> View {
        self.view(Side::Black, self.seat_square(viewer, Square(square as u16)))
    }

    /// As [`put`](Position::put), on the very board that the piece was lifted from.
    #[inline(always)]
    pub(crate) fn put_back(&mut self, viewer: Side, square: usize, cell: Cell, view: View) {
        self.toggle::<true>(viewer, square, cell);
        let square = self.seat_square(viewer, Square(square as u16));
        self.links.restore(&self.game.tables.geometry, square, view);
    }

    /// Every square's view from Black's seat, padded to whole vectors.
    #[inline(always)]
    pub(crate) fn views(&self) -> &[[u8; 8]] {
        &self.links.views
    }

    /// Adds or removes a piece in both seats and the key.
    #[inline(always)]
    fn toggle<const ADD: bool>(&mut self, viewer: Side, square: usize, cell: Cell) {
        let tables = &*self.game.tables;
        let geometry = &tables.geometry;
        let owner = select_unpredictable(cell.is_own(), viewer, viewer.opponent());
        let square = select_unpredictable(cell.is_own(), square, geometry.turn(square));
        let turned = geometry.turn(square);
        let piece = Cell::own(cell.kind());

        let own_seat = &mut self.seats[owner.index()];
        own_seat.toggle_own::<ADD>(square, &geometry.spots[square], &tables.kinds[piece.kind()]);
        own_seat.cells[square] = if ADD { piece } else { Cell::EMPTY };

        let other_seat = &mut self.seats[owner.opponent().index()];
        other_seat.toggle_lines(&geometry.spots[turned]);
        other_seat.cells[turned] = if ADD { piece.turned() } else { Cell::EMPTY };

        self.board_key ^= piece_key(owner, square, piece);
    }

    /// Refuses a board that no game can reach and that the rules therefore do not cover.
    pub(crate) fn check_possible(&self) -> std::result::Result<(), String> {
        let tables = &*self.game.tables;
        for (square, piece) in self.pieces() {
            let kind = &tables.kinds[piece.kind];
            let cells = &self.seats[piece.side.index()].cells;
            let cell = self.seat_square(piece.side, square);
            let fail = |cause| {
                Err(format!(
                    "the {} on {} {cause}",
                    kind.name(),
                    self.game.square_name(square)
                ))
            };
            if kind.movement.burns && tables.geometry.neighbours(cell).any(|next| cells[next].is_enemy()) {
                return fail("stands next to an enemy, which it would have burned");
            }
            if kind.armed && !tables.in_zone(cell) {
                return fail("is armed outside its promotion zone");
            }
        }
        Ok(())
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.side == other.side
            && self.mark == other.mark
            && self.cells() == other.cells()
            && self.game == other.game
            && self.problem == other.problem
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key());
    }
}
