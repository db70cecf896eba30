//! One kind of piece.

use super::movement::Movement;
use super::worth;
use crate::definition::PieceEntry;
use crate::geometry::Geometry;

/// One kind of piece. `+P` is a kind of its own, though it moves as another does.
///
/// ```
/// let chu = funjin_env::Game::load("chu")?;
/// let kirin = &chu.kinds()[chu.kind_index("O").unwrap()];
/// assert_eq!(kirin.notation(), "FD");
/// assert_eq!(chu.kinds()[kirin.promotes_to().unwrap()].name(), "Lion");
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Debug, Clone)]
// The fields that every move reads come first, so that they share a cache line.
#[repr(C, align(64))]
pub struct PieceKind {
    pub(crate) worth: u32,
    /// A bound on its number of moves, now or after promoting.
    pub(crate) most_moves: u32,
    pub(crate) promoted: Option<u16>,
    /// Under the `armed` rule, what it becomes on declining, or on leaving the zone once armed.
    pub(crate) twin: Option<u16>,
    /// Whether the player chooses when it promotes.
    pub(crate) chooses_promotion: bool,
    pub(crate) promotes_on_capture: bool,
    pub(crate) armed: bool,
    pub(crate) royal: bool,
    // Whether each of the game file's lists holds it.
    pub(crate) last_rank: bool,
    pub(crate) waits: bool,
    pub(crate) lion: bool,
    pub(crate) poor_bridge: bool,
    pub(crate) in_army: bool,
    pub(crate) too_weak_to_win: bool,
    pub(crate) irreversible: bool,
    /// Whether it burns, or will on promoting.
    pub(crate) may_burn: bool,
    pub(crate) dead_ranks: u8,
    pub(crate) tier: u8,
    pub(crate) movement: Movement,
    pub(crate) is_promoted: bool,
    pub(crate) contagious: bool,
    pub(crate) immune: bool,
    pub(crate) id: String,
    pub(crate) entry: PieceEntry,
}

impl PieceKind {
    /// Its id in upper case, such as `P` or `+P`. An armed piece's id ends in `*`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The English name of what it moves as.
    pub fn name(&self) -> &str {
        if self.entry.name.is_empty() {
            &self.id
        } else {
            &self.entry.name
        }
    }

    /// The kanji of what it moves as, or its id if the game file gives none.
    pub fn kanji(&self) -> &str {
        if self.entry.kanji.is_empty() {
            &self.id
        } else {
            &self.entry.kanji
        }
    }

    /// Whether a side stays in the game as long as it has this piece.
    #[inline]
    pub fn is_royal(&self) -> bool {
        self.royal
    }

    /// The index in [`Game::kinds`](crate::Game::kinds) of what it promotes to.
    #[inline]
    pub fn promotes_to(&self) -> Option<usize> {
        self.promoted.map(usize::from)
    }

    /// Its value, derived from how it moves. A Gold General is worth about 200.
    #[inline]
    pub fn worth(&self) -> u32 {
        self.worth
    }

    /// Its moves as the game file spells them, such as `BbsR, sting fW`.
    pub fn notation(&self) -> String {
        let entry = &self.entry;
        let mut parts = Vec::new();
        if !entry.moves.is_empty() {
            parts.push(entry.moves.clone());
        }
        let powers = [
            ("lion", &entry.lion),
            ("sting", &entry.sting),
            ("dog", &entry.dog),
            ("hook", &entry.hook),
            ("jump", &entry.jump),
            ("ski", &entry.ski),
            ("onward2", &entry.onward2),
            ("onward3", &entry.onward3),
            ("onward4", &entry.onward4),
            ("vault", &entry.vault),
            ("sweep", &entry.sweep),
            ("trample", &entry.trample),
            ("igui", &entry.igui),
        ];
        for (key, betza) in powers {
            if let Some(betza) = betza {
                parts.push(format!("{key} {betza}"));
            }
        }
        for (key, number) in [("area", entry.area), ("rank", entry.rank)] {
            if number > 0 {
                parts.push(format!("{key} {number}"));
            }
        }
        for (key, is_set) in [
            ("burns", entry.burns),
            ("emperor", entry.emperor),
            ("royal", entry.royal),
        ] {
            if is_set {
                parts.push(key.to_owned());
            }
        }
        parts.join(", ")
    }

    /// Whether both have the same moves and powers, and are royal or not alike.
    pub(crate) fn moves_as(&self, other: &PieceKind) -> bool {
        self.royal == other.royal && self.movement.is_like(&other.movement)
    }

    /// Whether a general of this rank can neither jump over it nor sweep it.
    #[inline(always)]
    pub(crate) fn stops_jump(&self, rank: u8) -> bool {
        self.royal | (self.movement.rank >= rank)
    }

    pub(super) fn new(id: String, entry: &PieceEntry, movement: Movement, geometry: &Geometry) -> PieceKind {
        let worth = worth::estimate(&movement, entry.royal, geometry);
        let destinations = if movement.far {
            geometry.squares()
        } else {
            let slides: usize = movement.ranges.into_iter().map(usize::from).sum();
            slides + movement.leaps.len()
        };
        PieceKind {
            id,
            promoted: None,
            chooses_promotion: false,
            promotes_on_capture: false,
            is_promoted: false,
            contagious: false,
            immune: entry.royal,
            twin: None,
            armed: false,
            last_rank: false,
            waits: false,
            royal: entry.royal,
            lion: false,
            poor_bridge: false,
            in_army: true,
            too_weak_to_win: false,
            irreversible: false,
            may_burn: movement.burns,
            dead_ranks: if entry.royal { 0 } else { movement.dead_ranks() },
            worth,
            tier: if entry.royal {
                worth::ROYAL_TIER
            } else {
                worth::tier(worth)
            },
            most_moves: (destinations + movement.patterns().count()) as u32,
            entry: entry.clone(),
            movement,
        }
    }
}
