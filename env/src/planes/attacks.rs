//! Planes that show which squares each side attacks.

use crate::rules::attack_map::AttackMap;
use crate::rules::attackers::Attackers;
use crate::{Game, Observation, Position};
use ndarray::Array3;

/// The dearest tier needs no plane: it would be the same as `attacks`.
const TIERS: usize = 7;
const OF_A_SIDE: usize = 3 + TIERS;

impl Game {
    /// The names of the [attack planes](Position::attack_planes), in order.
    pub fn attack_planes(&self) -> Vec<String> {
        let mut names = Vec::new();
        for owner in ["mover", "opponent"] {
            names.extend(["attacks", "attacks-twice", "attacks-in-passing"].map(|what| format!("{owner}-{what}")));
            names.extend((0..TIERS).map(|tier| format!("{owner}-attacks-by-tier-{tier}")));
        }
        names
    }

    /// The shape of what [`Timeline::observe`](crate::Timeline::observe) gives.
    pub fn observed_shape(&self, observation: Observation) -> [usize; 3] {
        let [planes, ranks, files] = self.plane_shape();
        let attacks = if observation == Observation::Attacks {
            2 * OF_A_SIDE
        } else {
            0
        };
        [planes + attacks, ranks, files]
    }

    pub(crate) fn attack_plane_bytes(&self) -> usize {
        2 * OF_A_SIDE * self.squares()
    }
}

impl Position {
    /// From the mover's seat, for the mover and then its opponent: the squares that it attacks or defends; those that it
    /// does with two pieces or more; those where it can capture in passing; and for each tier of worth, from the
    /// cheapest, those that a piece of that tier or a cheaper one attacks.
    ///
    /// ```
    /// use funjin_env::{Game, Position};
    ///
    /// let position = Position::parse(&Game::load("chu")?, "k11/12/12/12/12/12/12/12/12/12/P11/11K b")?;
    /// let planes = position.attack_planes();
    /// assert_eq!([planes[[0, 9, 0]], planes[[0, 8, 0]]], [1, 0]);
    /// # Ok::<(), funjin_env::Error>(())
    /// ```
    pub fn attack_planes(&self) -> Array3<u8> {
        let mut planes = Array3::zeros([2 * OF_A_SIDE, self.game.ranks(), self.game.files()]);
        let cells = planes.as_slice_mut().expect("a new array is contiguous");
        self.write_attack_planes(&mut AttackMap::default(), cells);
        planes
    }

    /// `map` is working memory.
    pub(crate) fn write_attack_planes(&self, map: &mut AttackMap, planes: &mut [u8]) {
        let (own, opposing) = planes.split_at_mut(planes.len() / 2);
        map.map_all(self, self.side);
        write_side(map.squares().iter(), own);
        map.map_all(self, self.side.opponent());
        write_side(map.squares().iter().rev(), opposing);
    }
}

fn write_side<'a>(squares: impl ExactSizeIterator<Item = &'a Attackers> + Clone, planes: &mut [u8]) {
    let mut planes = planes.chunks_mut(squares.len());
    fill(planes.next(), squares.clone(), Attackers::any);
    fill(planes.next(), squares.clone(), Attackers::several);
    fill(planes.next(), squares.clone(), Attackers::in_passing);
    for tier in 0..TIERS as u8 {
        fill(planes.next(), squares.clone(), |attackers| attackers.cheapest() <= tier);
    }
}

fn fill<'a>(
    plane: Option<&mut [u8]>,
    squares: impl Iterator<Item = &'a Attackers>,
    is_set: impl Fn(Attackers) -> bool,
) {
    for (cell, &attackers) in plane.unwrap_or_default().iter_mut().zip(squares) {
        *cell = is_set(attackers).into();
    }
}
