//! Where games start: distinct positions in which neither side is already lost.

use funjin_env::{Episode, Game, Position};
use funjin_records::{Error, Opening, Result};
use funjin_search::Material;
use funjin_support::hash::digest;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use std::collections::HashSet;

/// The lead that a search may find in an opening: about half a Gold General.
const MARGIN: i32 = 100;
/// In Tenjiku the second ply can cost a second of captures; past this, the first must do.
const MOST_NODES: u64 = 50_000;
/// After each so many failures in a row the margin doubles, for a game with no level openings.
const FAILURES_PER_DOUBLING: u32 = 25;
/// After this many in a row the game is taken to have no more openings.
const MOST_FAILURES: u32 = 300;

/// An endless list of openings. The first ones do not depend on how many are asked for.
pub struct Openings {
    found: Vec<Opening>,
    generator: Option<Generator>,
}

impl Openings {
    /// Distinct openings of `plies` random moves each, screened by a search of up to two plies and the
    /// captures after them: it must find no forced win, and about level material.
    pub fn generate(game: &Game, plies: u32, seed: u64) -> Openings {
        let rng = Xoshiro256PlusPlus::seed_from_u64(digest(&format!("openings {seed}")));
        let generator = Generator {
            start: game.start(),
            plies,
            rng,
            material: Material::default(),
            seen: HashSet::new(),
        };
        Openings {
            found: Vec::new(),
            generator: Some(generator),
        }
    }

    pub(crate) fn from_list(list: Vec<Opening>) -> Openings {
        Openings {
            found: list,
            generator: None,
        }
    }

    /// The opening with this number, from 0. When the distinct ones run out, they come round again.
    pub fn get(&mut self, index: usize) -> Result<&Opening> {
        while let Some(generator) = self.generator.as_mut().filter(|_| self.found.len() <= index) {
            match generator.next() {
                Some(opening) => self.found.push(opening),
                None => self.generator = None,
            }
        }
        let none = "every random opening of this game is already decided; use fewer opening plies, or an openings file";
        index
            .checked_rem(self.found.len())
            .map(|index| &self.found[index])
            .ok_or_else(|| Error::Request(none.into()))
    }
}

struct Generator {
    start: Position,
    plies: u32,
    rng: Xoshiro256PlusPlus,
    material: Material,
    seen: HashSet<u64>,
}

impl Generator {
    fn next(&mut self) -> Option<Opening> {
        (0..MOST_FAILURES).find_map(|failures| self.attempt(MARGIN << (failures / FAILURES_PER_DOUBLING)))
    }

    fn attempt(&mut self, margin: i32) -> Option<Opening> {
        let (mut episode, mut moves) = (Episode::new(self.start.clone()), Vec::new());
        // Screening each move keeps the yield up where most moves lose at once, as in Tai.
        for _ in 0..self.plies {
            let mut actions = episode.legal_actions().to_vec();
            actions.shuffle(&mut self.rng);
            let action;
            (action, episode) = actions.into_iter().find_map(|action| {
                let mut next = episode.clone();
                (next.play(action).is_ok() && self.is_level(&next, 1, margin)).then_some((action, next))
            })?;
            moves.push(action);
        }
        let key = episode.position().key();
        let fits = !self.seen.contains(&key) && (self.plies == 0 || self.is_level(&episode, 2, margin));
        (fits && self.seen.insert(key)).then(|| Opening::new(self.start.clone(), moves))
    }

    fn is_level(&mut self, episode: &Episode, depth: u32, margin: i32) -> bool {
        let found = self
            .material
            .search_while(episode, depth, &mut self.rng, |so_far| so_far.nodes < MOST_NODES);
        found.is_some_and(|found| found.proof.is_none() && found.score.abs() <= margin)
    }
}
