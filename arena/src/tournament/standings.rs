//! What a tournament found.

use super::ledger::Ledger;
use crate::rating::{Meeting, fit};
use crate::{Estimate, SprtState, Tally};
use std::collections::{HashMap, HashSet};

/// A player's results over all its games.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Its label, which no other player here has.
    pub name: String,
    /// Its [identity](crate::Player::id).
    pub id: String,
    /// Its rating, against the anchor's 0.
    pub elo: Estimate,
    /// The index of the player at 0 on its scale. Players with different anchors never met, even
    /// through others, so their ratings cannot be compared.
    pub anchor: usize,
    /// False when only [sweeps](Tally::is_sweep) link it to the anchor. The far end of its interval
    /// is then a convention, not a measurement.
    pub bounded: bool,
    /// The games that it played.
    pub games: u32,
    /// The points that it took.
    pub points: f64,
    /// The moves that it chose.
    pub moves: u64,
    /// The wall-clock time that those took.
    pub seconds: f64,
}

impl Standing {
    /// The wall-clock milliseconds that its average move took.
    pub fn ms_per_move(&self) -> f64 {
        1000.0 * self.seconds / self.moves.max(1) as f64
    }
}

/// The games between two players.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Pairing {
    /// The index of the player named first.
    pub a: usize,
    /// The index of the other.
    pub b: usize,
    /// The results, counted for `a`.
    pub tally: Tally,
}

/// Ratings and results.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Standings {
    /// The players, in the order in which they were given.
    pub players: Vec<Standing>,
    /// The pairings, in the order of their players.
    pub pairings: Vec<Pairing>,
    /// The test, if one was asked for.
    pub sprt: Option<SprtState>,
}

/// A player as a ledger numbers it.
#[derive(Clone)]
pub(super) struct Entrant {
    pub name: String,
    pub id: String,
}

impl Standings {
    pub(super) fn new(entrants: &[Entrant], pairings: &[(usize, usize)], ledger: &Ledger, anchor: usize) -> Standings {
        let pairings: Vec<Pairing> = pairings
            .iter()
            .map(|&(a, b)| Pairing {
                a,
                b,
                tally: ledger.tally((a, b)),
            })
            .collect();
        let meetings: Vec<Meeting> = pairings
            .iter()
            .map(|p| Meeting {
                a: p.a,
                b: p.b,
                tally: &p.tally,
            })
            .collect();
        let places = fit(entrants.len(), &meetings, anchor);
        let players = entrants
            .iter()
            .zip(places)
            .enumerate()
            .map(|(index, (entrant, place))| {
                let own = || {
                    pairings
                        .iter()
                        .filter(|pairing| pairing.a == index || pairing.b == index)
                };
                let points = |Pairing { a, tally, .. }: &Pairing| match *a == index {
                    true => tally.points(),
                    false => f64::from(tally.games()) - tally.points(),
                };
                let (moves, seconds) = ledger.effort(index);
                Standing {
                    name: entrant.name.clone(),
                    id: entrant.id.clone(),
                    elo: place.elo,
                    anchor: place.anchor,
                    bounded: place.bounded,
                    games: own().map(|pairing| pairing.tally.games()).sum(),
                    points: own().map(points).sum(),
                    moves,
                    seconds,
                }
            });
        Standings {
            players: players.collect(),
            pairings,
            sprt: None,
        }
    }
}

/// Marks the second and later of equal words `#2`, `#3` and so on.
pub(super) fn distinguish(words: impl Iterator<Item = String>) -> Vec<String> {
    let (mut taken, mut counts) = (HashSet::new(), HashMap::new());
    let spell = |word: String| loop {
        let count = *counts.entry(word.clone()).and_modify(|count| *count += 1).or_insert(1);
        let spelling = if count == 1 {
            word.clone()
        } else {
            format!("{word}#{count}")
        };
        if taken.insert(spelling.clone()) {
            break spelling;
        }
    };
    words.map(spell).collect()
}

/// The index of the player with this name, or of the last.
pub(super) fn find_anchor(entrants: &[Entrant], name: Option<&str>) -> crate::Result<usize> {
    let Some(name) = name else {
        return Ok(entrants.len().saturating_sub(1));
    };
    entrants
        .iter()
        .position(|entrant| entrant.name == name.trim())
        .ok_or_else(|| {
            let names: Vec<String> = entrants.iter().map(|entrant| format!("`{}`", entrant.name)).collect();
            crate::Error::Request(format!(
                "the anchor `{name}` is none of the players: {}",
                names.join(", ")
            ))
        })
}
