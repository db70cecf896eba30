//! The shape of a board: directions, lines and sets of squares.
//!
//! Inside the engine a square is `row * files + column` from one player's seat, with row 0 farthest
//! away and column 0 on the left. The other seat's number for it is [`Geometry::turn`].

/// The longest edge of a board. A line and its two end marks must fit in a `u64`.
pub(crate) const MAX_EDGE: usize = 36;

/// A displacement in rows and columns; forward is a negative row.
pub(crate) type Offset = (i8, i8);

/// The eight directions as steps in rows and columns, clockwise from forward. `direction & 3` is its axis.
pub const DIRECTIONS: [(i8, i8); 8] = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];

/// The direction of each step, laid out as the block of squares around a piece.
#[rustfmt::skip]
const DIRECTION_BY_SIGNS: [Option<usize>; 9] = [
    Some(7), Some(0), Some(1),
    Some(6), None,    Some(2),
    Some(5), Some(4), Some(3),
];

/// The directions whose bits are set in `mask`.
pub(crate) fn directions(mask: u8) -> impl Iterator<Item = usize> + Clone {
    bits(mask.into())
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let bit = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(bit)
    })
}

/// The offset of the square `distance` steps away.
pub(crate) fn step_times(direction: usize, distance: u8) -> Offset {
    let (rows, columns) = DIRECTIONS[direction];
    (rows * distance as i8, columns * distance as i8)
}

/// The directions to the right and to the left of one.
#[inline(always)]
pub(crate) fn right_angles(direction: usize) -> [usize; 2] {
    [(direction + 2) % 8, (direction + 6) % 8]
}

/// How many steps in a direction bring a piece level with an offset, if that is a whole number over 0.
#[inline]
pub(crate) fn steps_towards((rows, columns): Offset, direction: usize) -> Option<usize> {
    let (row_step, column_step) = DIRECTIONS[direction];
    let product = rows * row_step + columns * column_step;
    let step_squared = row_step * row_step + column_step * column_step;
    if product <= 0 || product % step_squared != 0 {
        return None;
    }
    Some((product / step_squared) as usize)
}

/// The direction and distance of an offset that lies on one of the eight lines.
#[inline]
pub(crate) fn along_line((rows, columns): Offset) -> Option<(usize, u8)> {
    if rows != 0 && columns != 0 && rows.abs() != columns.abs() {
        return None;
    }
    let direction = DIRECTION_BY_SIGNS[(4 + 3 * rows.signum() + columns.signum()) as usize]?;
    Some((direction, king_steps((rows, columns))))
}

/// How many king steps an offset spans.
pub(crate) fn king_steps((rows, columns): Offset) -> u8 {
    rows.unsigned_abs().max(columns.unsigned_abs())
}

/// Where one square lies.
#[derive(Debug, Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Spot {
    pub row: u8,
    pub column: u8,
    /// The line through the square on each axis.
    pub lines: [u8; 4],
    /// The number of squares before the edge in each direction.
    pub room: [u8; 8],
}

impl Spot {
    fn new(row: usize, column: usize, files: usize, ranks: usize) -> Spot {
        // Lines are numbered: files, ranks, rising diagonals, falling diagonals.
        let first_rising = files + ranks;
        let first_falling = first_rising + files + ranks - 1;
        let lines = [
            column,
            first_rising + row + column,
            files + row,
            first_falling + row + files - 1 - column,
        ];
        let room_along = |step: i8, place: usize, size: usize| match step {
            -1 => place,
            1 => size - 1 - place,
            _ => MAX_EDGE,
        };
        let room = |(rows, columns): Offset| room_along(rows, row, ranks).min(room_along(columns, column, files));
        Spot {
            row: row as u8,
            column: column as u8,
            lines: lines.map(|line| line as u8),
            room: DIRECTIONS.map(|step| room(step) as u8),
        }
    }

    /// The square's bit in its line. Bit 0 marks the edge.
    #[inline(always)]
    pub fn bit(&self, axis: usize) -> u32 {
        u32::from(if axis == 2 { self.column } else { self.row }) + 1
    }
}

/// Whether a direction runs towards higher bits of its line.
#[inline(always)]
pub(crate) fn ascends(direction: usize) -> bool {
    (2..6).contains(&direction)
}

#[derive(Debug, Clone)]
pub(crate) struct Geometry {
    pub files: usize,
    pub ranks: usize,
    pub spots: Vec<Spot>,
    /// What one step in each direction adds to a square's number.
    pub steps: [isize; 8],
    /// For each line, the two bits just beyond its ends.
    pub line_ends: Vec<u64>,
    rows_per_word: usize,
}

impl Geometry {
    pub fn new(files: usize, ranks: usize) -> Geometry {
        let spot = |square: usize| Spot::new(square / files, square % files, files, ranks);
        let spots: Vec<Spot> = (0..files * ranks).map(spot).collect();

        let diagonals = files + ranks - 1;
        let mut line_ends = vec![0; files + ranks + 2 * diagonals];
        for spot in &spots {
            for direction in (0..8).filter(|&direction| spot.room[direction] == 0) {
                let bit = spot.bit(direction & 3);
                let beyond = if ascends(direction) { bit + 1 } else { bit - 1 };
                line_ends[usize::from(spot.lines[direction & 3])] |= 1 << beyond;
            }
        }

        let steps = DIRECTIONS.map(|(rows, columns)| isize::from(rows) * files as isize + isize::from(columns));
        Geometry {
            files,
            ranks,
            spots,
            steps,
            line_ends,
            rows_per_word: 64 / files,
        }
    }

    #[inline(always)]
    pub fn squares(&self) -> usize {
        self.spots.len()
    }

    /// The same square from the other seat.
    #[inline(always)]
    pub fn turn(&self, square: usize) -> usize {
        self.squares() - 1 - square
    }

    /// The square `distance` steps away, which the caller knows to be on the board.
    #[inline(always)]
    pub fn walk(&self, square: usize, direction: usize, distance: usize) -> usize {
        square.wrapping_add_signed(self.steps[direction] * distance as isize)
    }

    #[inline(always)]
    pub fn shift(&self, square: usize, (rows, columns): Offset) -> Option<usize> {
        let spot = &self.spots[square];
        let row = usize::from(spot.row).wrapping_add_signed(rows.into());
        let column = usize::from(spot.column).wrapping_add_signed(columns.into());
        if row < self.ranks && column < self.files {
            Some(row * self.files + column)
        } else {
            None
        }
    }

    /// As [`shift`](Geometry::shift), with no branch: off the board it gives `square` itself.
    #[inline(always)]
    pub fn shift_or_stay(&self, square: usize, (rows, columns): Offset) -> usize {
        let spot = &self.spots[square];
        let row = usize::from(spot.row).wrapping_add_signed(rows.into());
        let column = usize::from(spot.column).wrapping_add_signed(columns.into());
        let is_on_board = (row < self.ranks) & (column < self.files);
        let shifted = row.wrapping_mul(self.files).wrapping_add(column);
        std::hint::select_unpredictable(is_on_board, shifted, square)
    }

    #[inline(always)]
    pub fn offset(&self, from: usize, to: usize) -> Offset {
        let from = &self.spots[from];
        let to = &self.spots[to];
        (to.row as i8 - from.row as i8, to.column as i8 - from.column as i8)
    }

    pub fn neighbours(&self, square: usize) -> impl Iterator<Item = usize> + '_ {
        let room = self.spots[square].room;
        (0..8)
            .filter(move |&direction| room[direction] > 0)
            .map(move |direction| self.walk(square, direction, 1))
    }

    /// The bits of a [`SquareSet`] row that are on the board.
    pub fn row_mask(&self) -> u64 {
        (1 << self.files) - 1
    }
}

/// A set of squares, as one bit a column in each row.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SquareSet {
    pub rows: [u64; MAX_EDGE],
}

impl SquareSet {
    pub const EMPTY: SquareSet = SquareSet { rows: [0; MAX_EDGE] };

    #[inline]
    pub fn insert(&mut self, spot: &Spot) {
        self.rows[usize::from(spot.row)] |= 1 << spot.column;
    }

    #[inline]
    pub fn remove(&mut self, spot: &Spot) {
        self.rows[usize::from(spot.row)] &= !(1 << spot.column);
    }

    #[inline]
    pub fn contains(&self, spot: &Spot) -> bool {
        self.rows[usize::from(spot.row)] >> spot.column & 1 == 1
    }

    /// Adds the squares at distances `first..=last` from `spot`.
    #[inline]
    pub fn insert_run(&mut self, spot: &Spot, direction: usize, first: usize, last: usize) {
        if first > last {
            return;
        }
        let (rows, columns) = DIRECTIONS[direction];
        let row = usize::from(spot.row);
        let column = usize::from(spot.column);
        if rows == 0 {
            let lowest = if columns > 0 { column + first } else { column - last };
            self.rows[row] |= ((1 << (last - first + 1)) - 1) << lowest;
            return;
        }
        for distance in first as isize..last as isize + 1 {
            let bit = column.wrapping_add_signed(distance * isize::from(columns));
            self.rows[row.wrapping_add_signed(distance * isize::from(rows))] |= 1 << bit;
        }
    }

    /// Whether it has a square that `other` lacks.
    pub fn exceeds(&self, other: &SquareSet) -> bool {
        self.rows.iter().zip(other.rows).any(|(own, other)| own & !other != 0)
    }

    /// The set together with every square next to it.
    #[inline(always)]
    pub fn grown(&self, geometry: &Geometry) -> SquareSet {
        let mut grown = SquareSet::EMPTY;
        for row in 0..geometry.ranks {
            let below = self.rows.get(row + 1).copied().unwrap_or(0);
            let band = self.rows[row.saturating_sub(1)] | self.rows[row] | below;
            grown.rows[row] = (band | band << 1 | band >> 1) & geometry.row_mask();
        }
        grown
    }

    #[inline(always)]
    pub fn for_each(&self, geometry: &Geometry, mut visit: impl FnMut(usize)) {
        // As many rows as fit share a word, since each loop that ends costs a mispredicted branch.
        let Geometry {
            files, rows_per_word, ..
        } = *geometry;
        for (index, rows) in self.rows[..geometry.ranks].chunks(rows_per_word).enumerate() {
            let mut word = 0;
            for row in rows.iter().rev() {
                word = word << files | row;
            }
            for bit in bits(word) {
                visit(index * rows_per_word * files + bit);
            }
        }
    }
}
