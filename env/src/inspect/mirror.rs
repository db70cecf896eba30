//! The board seen in a mirror, with left and right changed over.

use crate::geometry::Offset;
use crate::piece::SKI_LANDINGS;
use crate::{Action, Cell, Game, PackedPosition, PieceKind, Route};

/// Takes the positions and moves of a game to their mirror images, which play alike.
///
/// ```
/// use funjin_env::inspect::Mirror;
/// use funjin_env::{Episode, Game};
///
/// let chu = Game::load("chu")?;
/// let start = Episode::new(chu.start());
/// let image = Mirror::of(&chu).unwrap().action(start.parse_move("12i12h")?);
/// assert_eq!(image, start.parse_move("1i1h")?);
/// # Ok::<(), funjin_env::Error>(())
/// ```
pub struct Mirror {
    game: Game,
    /// The image of each kind.
    kinds: Vec<usize>,
    actions: Vec<Action>,
}

impl Mirror {
    /// `None` if a piece that favours one hand has no exact twin for the other.
    pub fn of(game: &Game) -> Option<Mirror> {
        let kinds = game.kinds();
        let mut twins = Vec::new();
        for (index, kind) in kinds.iter().enumerate() {
            let mut candidates = std::iter::once(index).chain(0..kinds.len());
            twins.push(candidates.find(|&other| are_twins(kinds, kind, &kinds[other]))?);
        }

        let table = &game.tables.actions;
        let mut actions = vec![Action::PASS];
        for route in &table.routes[1..] {
            let image = |cell| image_of(cell, game);
            let via: Vec<usize> = route.via().map(image).collect();
            actions.push(table.find(Route::new(
                image(route.from()),
                &via,
                image(route.to()),
                route.promotes(),
            ))?);
        }
        Some(Mirror {
            game: game.clone(),
            kinds: twins,
            actions,
        })
    }

    /// The image of a move; one that is not in the game's table stays as it is.
    #[inline]
    pub fn action(&self, action: Action) -> Action {
        self.actions.get(action.index()).copied().unwrap_or(action)
    }

    /// The image of a position, unless that is of another game.
    pub fn position(&self, position: &PackedPosition) -> Option<PackedPosition> {
        position.mirrored(&self.game, |piece| {
            let twin = Cell::own(self.kinds[piece.kind()]);
            if piece.is_own() { twin } else { twin.turned() }
        })
    }
}

fn image_of(cell: usize, game: &Game) -> usize {
    let column = cell % game.files();
    cell - column + (game.files() - 1 - column)
}

/// Whether each is the other's image, and so are the kinds that they become.
fn are_twins(kinds: &[PieceKind], one: &PieceKind, other: &PieceKind) -> bool {
    let both = |one: Option<u16>, other: Option<u16>, test: &dyn Fn(&PieceKind, &PieceKind) -> bool| match (one, other)
    {
        (Some(one), Some(other)) => test(&kinds[usize::from(one)], &kinds[usize::from(other)]),
        (one, other) => one == other,
    };
    are_images(one, other) && both(one.promoted, other.promoted, &are_images) && both(one.twin, other.twin, &are_images)
}

fn are_images(one: &PieceKind, other: &PieceKind) -> bool {
    let standing = |kind: &PieceKind| {
        let promotion = [kind.chooses_promotion, kind.armed, kind.last_rank, kind.waits];
        let endings = [kind.royal, kind.in_army, kind.too_weak_to_win, kind.irreversible];
        let movement = &kind.movement;
        let contagion = [kind.is_promoted, kind.contagious, kind.immune];
        let powers = [kind.lion, kind.poor_bridge, movement.burns, movement.emperor];
        (promotion, contagion, endings, powers, [movement.rank, movement.area])
    };
    standing(one) == standing(other) && moves_of(one, 1) == moves_of(other, -1)
}

/// Each way of moving, as an offset and its ranges or powers. With a `hand` of -1 left and right are changed over.
fn moves_of(kind: &PieceKind, hand: i8) -> Vec<(Offset, Vec<u8>)> {
    let movement = &kind.movement;
    let lines = &movement.lines;
    let steps = movement.multi_step;
    let masks = [
        movement.hook,
        movement.jump,
        lines.vault,
        lines.sweep,
        steps.lion,
        steps.sting,
        steps.dog,
        steps.igui,
    ];
    let skis = SKI_LANDINGS.map(|first| lines.ski_ranges(first));
    let mut moves = Vec::new();
    for (direction, offset) in super::DIRECTIONS.into_iter().enumerate() {
        let mut powers = vec![movement.ranges[direction], lines.trample[direction]];
        powers.extend(skis.map(|ranges| ranges[direction]));
        powers.extend(masks.map(|mask| mask >> direction & 1));
        moves.push((offset, powers));
    }
    moves.extend(movement.leaps.iter().map(|leap| (leap.offset, vec![1])));
    moves.extend(movement.rides.iter().map(|ride| (ride.offset, vec![ride.range])));
    for ((_, columns), _) in &mut moves {
        *columns *= hand;
    }
    moves.sort_unstable();
    moves
}
