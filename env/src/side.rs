//! The two players.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A player. Black moves first, from the bottom of the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    /// The first player, written in upper case.
    #[serde(rename = "b")]
    Black,
    /// The second player, written in lower case.
    #[serde(rename = "w")]
    White,
}

impl Side {
    /// Black, then White.
    pub const BOTH: [Side; 2] = [Side::Black, Side::White];

    /// The other player.
    #[inline]
    pub fn opponent(self) -> Side {
        match self {
            Side::Black => Side::White,
            Side::White => Side::Black,
        }
    }

    /// 0 for Black and 1 for White.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// `"b"` or `"w"`, as in position text.
    pub fn letter(self) -> &'static str {
        match self {
            Side::Black => "b",
            Side::White => "w",
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Side::Black => "Black",
            Side::White => "White",
        })
    }
}
