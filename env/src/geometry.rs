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

/// The directions whose bits are set in `mask`.
pub(crate) fn directions(mask: u8) -> impl Iterator<Item = usize> + Clone {
    bits(mask.into())
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            bit
        })
    })
}

/// The direction and distance of an offset that lies on one of the eight lines.
#[inline]
pub(crate) fn along_line((rows, columns): Offset) -> Option<(usize, u8)> {
    if rows != 0 && columns != 0 && rows.abs() != columns.abs() {
        return None;
    }
    const BY_SIGNS: [Option<usize>; 9] = [
        Some(7),
        Some(0),
        Some(1),
        Some(6),
        None,
        Some(2),
        Some(5),
        Some(4),
        Some(3),
    ];
    let direction = BY_SIGNS[(4 + 3 * rows.signum() + columns.signum()) as usize]?;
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
        let diagonals = files + ranks - 1;
        let spot = |square: usize| {
            let (row, column) = (square / files, square % files);
            let room = |step: i8, at: usize, size: usize| match step {
                -1 => at,
                1 => size - 1 - at,
                _ => MAX_EDGE,
            };
            let lines = [
                column,
                files + ranks + row + column,
                files + row,
                files + ranks + diagonals + row + files - 1 - column,
            ];
            Spot {
                row: row as u8,
                column: column as u8,
                lines: lines.map(|line| line as u8),
                room: DIRECTIONS.map(|(r, c)| room(r, row, ranks).min(room(c, column, files)) as u8),
            }
        };
        let spots: Vec<Spot> = (0..files * ranks).map(spot).collect();
        let mut line_ends = vec![0; files + ranks + 2 * diagonals];
        for spot in &spots {
            for direction in (0..8).filter(|&d| spot.room[d] == 0) {
                let bit = spot.bit(direction & 3);
                let beyond = if ascends(direction) { bit + 1 } else { bit - 1 };
                line_ends[usize::from(spot.lines[direction & 3])] |= 1 << beyond;
            }
        }
        let steps = DIRECTIONS.map(|(r, c)| isize::from(r) * files as isize + isize::from(c));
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
        (row < self.ranks && column < self.files).then(|| row * self.files + column)
    }

    #[inline(always)]
    pub fn offset(&self, from: usize, to: usize) -> Offset {
        let (from, to) = (&self.spots[from], &self.spots[to]);
        (to.row as i8 - from.row as i8, to.column as i8 - from.column as i8)
    }

    pub fn neighbours(&self, square: usize) -> impl Iterator<Item = usize> + '_ {
        let room = self.spots[square].room;
        (0..8)
            .filter(move |&d| room[d] > 0)
            .map(move |d| self.walk(square, d, 1))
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
        let (row, column) = (usize::from(spot.row), usize::from(spot.column));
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
        let (files, rows_per_word) = (geometry.files, geometry.rows_per_word);
        for (index, rows) in self.rows[..geometry.ranks].chunks(rows_per_word).enumerate() {
            for bit in bits(rows.iter().rev().fold(0, |word, row| word << files | row)) {
                visit(index * rows_per_word * files + bit);
            }
        }
    }
}
