//! Working out the features of a position's pieces.
//!
//! None depends on who is to move, so they are kept from Black's seat, and follow the attack maps from one position
//! to the next.

use super::aims::Aims;
use super::control::{self, Control};
use super::piece::{OWNER_BIT, PieceFeatures, Seat, freedom};
use super::royals::Royals;
use super::summary::{self, GLOBALS, GainLanes, Gains};
use super::threat::{Defence, gains, threats};
use crate::architecture::Architecture;
use crate::config::ModelConfig;
use crate::inputs::{FeatureSet, WorthScale};
use crate::sparse::lanes::{LANES, Vector, widened, zero};
use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use funjin_env::inspect::{AttackTracker, AttackerLanes, Attackers, InspectKind};
use funjin_env::{Cell, PieceKind, Position, Side};

/// A piece with fewer slides than this on an open board is not told how many it has.
const FEW_SLIDES: u32 = 8;

const MOST_GLOBALS: usize = GLOBALS + 2 * control::OF_A_SIDE;

/// How many of the [dense inputs](Extractor::globals) a network has rows for.
pub(in crate::sparse) fn global_count(config: &ModelConfig) -> usize {
    if config.control { MOST_GLOBALS } else { GLOBALS }
}

/// What a kind of piece is, wherever it stands. The default is an empty square.
#[derive(Clone, Copy, Default)]
struct KindFacts {
    cheaper: u32,
    /// All ones if its slides count towards its freedom.
    slide_mask: u32,
    worth: f32,
    is_royal: bool,
}

impl KindFacts {
    fn of(kind: &PieceKind, config: &ModelConfig) -> KindFacts {
        let slides: u32 = kind.ranges().into_iter().map(u32::from).sum();
        let counts_slides = config.mobility && slides >= FEW_SLIDES;
        KindFacts {
            cheaper: Attackers::cheaper_than(kind.tier()),
            slide_mask: if counts_slides { u32::MAX } else { 0 },
            worth: kind.worth() as f32,
            is_royal: kind.is_royal(),
        }
    }
}

/// What stands on sixteen squares.
#[derive(Clone)]
#[repr(align(64))]
struct Occupants {
    bare: [u32; LANES],
    cheaper: [u32; LANES],
    slide_masks: [u32; LANES],
    worths: [f32; LANES],
}

impl Occupants {
    fn nobody() -> Occupants {
        Occupants {
            bare: [PieceFeatures::bare(Cell::EMPTY); LANES],
            cheaper: [0; LANES],
            slide_masks: [0; LANES],
            worths: [0.0; LANES],
        }
    }
}

/// Works features out, keeping its memory from one position to the next.
pub(in crate::sparse) struct Extractor {
    pub(super) config: ModelConfig,
    /// By kind, and then for an empty square.
    facts: Vec<KindFacts>,
    /// The worth of both armies.
    starting_material: f32,
    /// For a network that is not shown attacks.
    no_attacks: Vec<Attackers>,
    tracker: AttackTracker,
    occupants: Vec<Occupants>,
    pub(super) royals: Royals,
    control: Control,
    /// Whether `royals` and `pieces` are those of the tracker's board.
    is_current: bool,
    pieces: Vec<PieceFeatures>,
    /// What each side's pieces risk.
    risks: [Gains; 2],
    seat: Seat,
    pub(super) aims: Aims,
}

impl Extractor {
    pub fn new(architecture: &Architecture) -> Extractor {
        let Architecture { game, config, inputs } = architecture;
        let FeatureSet::V1 = inputs.features;
        let WorthScale::V1 = inputs.worths;

        let facts = game.kinds().iter().map(|kind| KindFacts::of(kind, config));
        let chunks = game.squares().div_ceil(LANES);
        let start = game.start();
        Extractor {
            config: config.clone(),
            facts: facts.chain([KindFacts::default()]).collect(),
            starting_material: start.material(Side::Black) as f32 + start.material(Side::White) as f32,
            no_attacks: vec![Attackers::default(); if config.attacks { 0 } else { chunks * LANES }],
            tracker: AttackTracker::new(game),
            occupants: vec![Occupants::nobody(); chunks],
            royals: Royals::new(game),
            control: Control::new(game),
            is_current: false,
            pieces: vec![PieceFeatures::NONE; chunks * LANES],
            risks: Default::default(),
            seat: Seat::default(),
            aims: Aims::new(game),
        }
    }

    /// Goes back to an empty board, from which an unrelated position is reached sooner.
    pub fn clear(&mut self) {
        self.tracker.clear();
        self.occupants.fill(Occupants::nobody());
        self.control.clear();
        self.is_current = false;
    }

    /// Each square's piece from Black's seat, padded to whole vectors.
    #[inline(always)]
    pub fn pieces(&self) -> &[PieceFeatures] {
        &self.pieces
    }

    /// That of the side to move.
    #[inline(always)]
    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// By square from Black's seat.
    #[inline(always)]
    pub(super) fn attackers(&self, side: Side) -> &[Attackers] {
        attackers_shown(&self.tracker, &self.no_attacks, side)
    }

    /// Takes a position. All else is then said of that one.
    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, position: &Position) {
        self.seat = Seat::of_mover(position);
        self.tracker.update(position);
        let was_current = std::mem::replace(&mut self.is_current, true);
        if was_current && self.tracker.changes().is_empty() {
            return;
        }
        let has_royal_moved = self.replace_occupants();
        let are_royals_stale = has_royal_moved || !was_current;
        if are_royals_stale {
            self.royals.update(simd, position, self.config.attacks);
        }
        self.classify(simd);
        if self.config.control {
            self.update_control(simd, are_royals_stale);
        }
    }

    #[inline(always)]
    fn update_control<S: Simd>(&mut self, simd: S, are_royals_stale: bool) {
        for change in self.tracker.changes() {
            self.control
                .set_occupant(change.square, [change.new.is_own(), change.new.is_enemy()]);
        }
        if are_royals_stale {
            self.control.set_royals(simd, &self.royals);
        }
        for side in Side::BOTH {
            self.control
                .set_attacks(simd, side.index(), self.tracker.attackers(side));
        }
    }

    /// Returns whether a royal has come or gone.
    #[inline(always)]
    fn replace_occupants(&mut self) -> bool {
        let facts_of = |cell: Cell| self.facts[cell.kind().min(self.facts.len() - 1)];
        let mut has_royal_moved = false;
        for change in self.tracker.changes() {
            let facts = facts_of(change.new);
            let occupants = &mut self.occupants[change.square / LANES];
            let lane = change.square % LANES;
            occupants.bare[lane] = PieceFeatures::bare(change.new);
            occupants.cheaper[lane] = facts.cheaper;
            occupants.slide_masks[lane] = facts.slide_mask;
            occupants.worths[lane] = facts.worth;
            has_royal_moved |= facts.is_royal | facts_of(change.old).is_royal;
        }
        has_royal_moved
    }

    /// Works out every piece's classes, and each side's greatest risks.
    #[inline(always)]
    fn classify<S: Simd>(&mut self, simd: S) {
        let (black_attacks, _) = attackers_shown(&self.tracker, &self.no_attacks, Side::Black).as_chunks();
        let (white_attacks, _) = attackers_shown(&self.tracker, &self.no_attacks, Side::White).as_chunks();
        let (slide_counts, _) = self.tracker.slide_counts().as_chunks();
        let (black_nearness, _) = self.royals.nearness[0].as_chunks();
        let (white_nearness, _) = self.royals.nearness[1].as_chunks();
        let black_loose = u32x16::splat(simd, self.royals.loose[0] as u32);
        let white_loose = u32x16::splat(simd, self.royals.loose[1] as u32);

        let mut risks = [GainLanes::new(simd); 2];
        let chunks = self.pieces.as_chunks_mut().0.iter_mut().zip(&self.occupants);
        for (index, (pieces, occupants)) in chunks.enumerate() {
            let bare = u32x16::load_array_ref(simd, &occupants.bare);
            let is_white = (bare & OWNER_BIT).simd_ne(0);
            let defenders = AttackerLanes::select(simd, is_white, &white_attacks[index], &black_attacks[index]);
            let threats = threats(
                AttackerLanes::select(simd, is_white, &black_attacks[index], &white_attacks[index]),
                Defence::by(defenders),
                u32x16::load_array_ref(simd, &occupants.cheaper),
                is_white.select(white_loose, black_loose),
            );
            let nearnesses = is_white.select(
                widened(simd, &white_nearness[index]),
                widened(simd, &black_nearness[index]),
            );
            let slides = widened(simd, &slide_counts[index]) & u32x16::load_array_ref(simd, &occupants.slide_masks);
            *pieces = PieceFeatures::classed(bare, threats, nearnesses, freedom(slides));

            let gains = gains(threats, Vector::load_array_ref(simd, &occupants.worths));
            risks[0].add(is_white.select(zero(simd), gains));
            risks[1].add(is_white.select(gains, zero(simd)));
        }
        self.risks = [risks[0].of_all_lanes(), risks[1].of_all_lanes()];
    }

    /// The dense inputs.
    #[inline(always)]
    pub fn globals(&self, position: &Position, occurrences: u32) -> [f32; MOST_GLOBALS] {
        let mover = position.side_to_move().index();
        let mut inputs = [0.0; MOST_GLOBALS];
        let (summary, control) = inputs.split_at_mut(GLOBALS);
        summary.copy_from_slice(&if self.config.summary {
            let risks = [self.risks[mover], self.risks[1 - mover]];
            summary::full(position, occurrences, risks, self.starting_material)
        } else {
            summary::plain(position, occurrences)
        });
        if self.config.control {
            control.copy_from_slice([self.control.inputs(mover), self.control.inputs(1 - mover)].as_flattened());
        }
        inputs
    }
}

#[inline(always)]
fn attackers_shown<'a>(tracker: &'a AttackTracker, no_attacks: &'a [Attackers], side: Side) -> &'a [Attackers] {
    if no_attacks.is_empty() {
        tracker.attackers(side)
    } else {
        no_attacks
    }
}
