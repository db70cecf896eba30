//! The conditions of a match or a tournament.

use crate::rating::Sprt;
use crate::referee::Referee;
use funjin_records::Opening;

/// The conditions of a match or a tournament.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MatchConfig {
    /// Games a pairing: two from each opening, with the sides swapped, unless they are fixed.
    pub games: u32,
    /// Fixes the openings and the players' random choices.
    pub seed: u64,
    /// The ply cap and adjudication.
    pub referee: Referee,
    /// The random moves in a generated opening; at most half the ply cap is used.
    pub opening_plies: u32,
    /// Openings to use in place of generated ones.
    pub openings: Vec<Opening>,
    /// Whether only the first player meets the others, in place of a round robin.
    pub gauntlet: bool,
    /// Whether the earlier player of each pairing is always Black. Each game then has an opening of its own.
    pub fixed_sides: bool,
    /// A test that ends a two-player match as soon as it can.
    pub sprt: Option<Sprt>,
    /// The name of the player at Elo 0; by default the last.
    pub anchor: Option<String>,
}

impl Default for MatchConfig {
    fn default() -> MatchConfig {
        MatchConfig {
            games: 100,
            seed: 0,
            referee: Referee::default(),
            opening_plies: 4,
            openings: Vec::new(),
            gauntlet: false,
            fixed_sides: false,
            sprt: None,
            anchor: None,
        }
    }
}
