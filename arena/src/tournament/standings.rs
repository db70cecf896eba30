//! What a tournament found.

use super::entrant::Entrant;
use super::results::{Matchup, Results};
use crate::player::Compute;
use crate::rating::{Estimate, Meeting, SprtState, Tally, fit};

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
    /// What it cost, if it was entered as one of a run's checkpoints.
    pub compute: Option<Compute>,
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

impl Pairing {
    /// The points of one of its two players, given by index.
    pub fn points_of(&self, player: usize) -> f64 {
        if player == self.a {
            self.tally.points()
        } else {
            f64::from(self.tally.games()) - self.tally.points()
        }
    }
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
    /// False if the fit ran out of steps, so that the ratings are not yet the likeliest.
    pub converged: bool,
}

impl Standings {
    pub(super) fn new(entrants: &[Entrant], matchups: &[Matchup], results: &Results, anchor: usize) -> Standings {
        let pairing = |&(a, b): &Matchup| Pairing {
            a,
            b,
            tally: results.tally((a, b)),
        };
        let pairings: Vec<Pairing> = matchups.iter().map(pairing).collect();
        let meetings: Vec<Meeting> = pairings
            .iter()
            .map(|Pairing { a, b, tally }| Meeting { a: *a, b: *b, tally })
            .collect();
        let fit = fit(entrants.len(), &meetings, anchor);
        let efforts = results.efforts(entrants.len());

        let mut players = Vec::new();
        for ((entrant, rating), effort) in entrants.iter().zip(fit.ratings).zip(efforts) {
            players.push(Standing {
                name: entrant.name.clone(),
                id: entrant.id.clone(),
                elo: rating.elo,
                anchor: rating.anchor,
                bounded: rating.is_bounded,
                games: 0,
                points: 0.0,
                moves: effort.moves,
                seconds: effort.seconds,
                compute: entrant.compute,
            });
        }
        for pairing in &pairings {
            for player in [pairing.a, pairing.b] {
                players[player].games += pairing.tally.games();
                players[player].points += pairing.points_of(player);
            }
        }

        Standings {
            players,
            pairings,
            sprt: None,
            converged: fit.has_converged,
        }
    }
}
