//! What one frame shows of a slot, and bringing that up to date.

use super::config::{BatchConfig, Observation};
use super::edits::Edits;
use super::mask::{PaddedList, plan_mask, write_mask};
use super::sizes::{Sizes, chosen_bytes};
use crate::planes::{StatePlanes, edit_piece_planes};
use crate::prefetch::prefetch;
use crate::rules::attack_map::AttackMap;
use crate::rules::update::EarlierMoves;
use crate::staged::{toggle_chosen_board, toggle_chosen_planes};
use crate::{Action, Cell, Episode, Game, PartialMove};
use fearless_simd::{Level, dispatch};

/// One environment's rows of a frame.
pub(super) struct EnvRows<'a> {
    pub observation: &'a mut [u8],
    pub mask: &'a mut [u8],
}

/// The edits that are waiting to be made to one environment's rows.
pub(super) struct Plan {
    planes: Edits,
    mask: Edits,
    /// Room for the list that the mask is to show.
    legal: PaddedList,
    attacks: AttackMap,
}

impl Plan {
    pub fn new(game: &Game, sizes: &Sizes) -> Plan {
        Plan {
            planes: Edits::new(game.squares()),
            mask: Edits::new(sizes.most_moves + 1),
            legal: PaddedList::new(sizes.most_moves + 1),
            attacks: AttackMap::default(),
        }
    }
}

pub(super) struct Shown {
    cells: Box<[Cell]>,
    legal: PaddedList,
    /// How many of `legal` are the plain sliders' moves, if it has them all.
    sliders: Option<usize>,
    state: StatePlanes,
    chosen: Vec<Action>,
}

impl Shown {
    /// For rows that are all zero.
    pub fn new(game: &Game, sizes: &Sizes) -> Shown {
        Shown {
            cells: vec![Cell::EMPTY; game.squares()].into(),
            legal: PaddedList::new(sizes.most_moves + 1),
            sliders: None,
            state: StatePlanes::default(),
            chosen: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(&*self.cells);
        prefetch(self.legal.padded());
    }

    #[inline(always)]
    pub fn moves(&self) -> Option<EarlierMoves<'_>> {
        Some(EarlierMoves {
            cells: &self.cells,
            actions: self.legal.padded(),
            sliders: self.sliders?,
        })
    }

    /// Works out the edits that make the rows show an episode. [`write`](Shown::write) must follow.
    pub fn plan(
        &mut self,
        episode: &Episode,
        partial: Option<&PartialMove>,
        config: &BatchConfig,
        rows: &EnvRows,
        plan: &mut Plan,
    ) {
        plan.legal
            .copy_from(partial.map_or(episode.legal_actions(), PartialMove::choices));
        dispatch!(Level::new(), simd => {
            if config.observation != Observation::Board {
                edit_piece_planes(simd, &self.cells, episode.position(), #[inline(always)] |old, new| {
                    plan.planes.clear(rows.observation, old);
                    plan.planes.set(rows.observation, new);
                });
            }
            if config.masks {
                plan_mask(simd, &self.legal, &plan.legal, rows.mask, &mut plan.mask);
            }
        });

        self.cells.copy_from_slice(episode.position().cells());
        self.sliders = episode.slider_count().filter(|_| partial.is_none());
    }

    /// Makes the edits that were planned, and writes the rest of the observation.
    pub fn write(
        &mut self,
        episode: &Episode,
        partial: Option<&PartialMove>,
        config: &BatchConfig,
        rows: EnvRows,
        plan: &mut Plan,
    ) {
        if config.masks {
            write_mask(&self.legal, &plan.legal, rows.mask, &mut plan.mask);
        }
        std::mem::swap(&mut self.legal, &mut plan.legal);
        plan.planes.apply(rows.observation);

        let mut row = rows.observation;
        if config.observation == Observation::Attacks {
            let (before, attacks) = row.split_at_mut(row.len() - episode.game().attack_plane_bytes());
            episode.position().write_attack_planes(&mut plan.attacks, attacks);
            row = before;
        }
        let extra_bytes = partial.map_or(0, |_| chosen_bytes(episode.game(), config.observation));
        let (observation, extra) = row.split_at_mut(row.len() - extra_bytes);
        match config.observation {
            Observation::Planes | Observation::Attacks => {
                let timeline = episode.timeline();
                self.state
                    .write(timeline, episode.plies(), episode.max_plies(), observation);
            }
            Observation::Board => episode.position().write_board(bytemuck::cast_slice_mut(observation)),
        }
        if let Some(partial) = partial {
            self.write_chosen(partial, config.observation, extra);
        }
    }

    fn write_chosen(&mut self, partial: &PartialMove, observation: Observation, extra: &mut [u8]) {
        // The first toggle clears the old cells.
        for chosen in [&self.chosen, partial.chosen()] {
            match observation {
                Observation::Planes | Observation::Attacks => toggle_chosen_planes(chosen, extra),
                Observation::Board => toggle_chosen_board(chosen, bytemuck::cast_slice_mut(extra)),
            }
        }
        self.chosen.clear();
        self.chosen.extend_from_slice(partial.chosen());
    }
}
