//! Random positions.

use crate::simple::{Board, Man, Rules, Square};
use funjin_env::inspect::InspectKind;
use funjin_env::{Game, Side};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

/// Pieces strewn over a window of the board, so that even a few of them meet.
#[derive(Debug)]
pub struct Scatter {
    window: Window,
    men: Vec<Placement>,
    /// Which sides are sure of a royal.
    royals: [bool; 2],
    white_to_move: bool,
    /// The marked piece, and whether a Lion made the mark.
    mark: Option<(Index, bool)>,
}

#[derive(Debug)]
struct Window {
    size: usize,
    top: Index,
    left: Index,
}

#[derive(Debug)]
struct Placement {
    row: Index,
    column: Index,
    kind: Index,
    has_power: bool,
    is_black: bool,
}

pub fn scatter(men: std::ops::Range<usize>) -> impl Strategy<Value = Scatter> {
    let sizes = prop_oneof![3..9usize, Just(36)];
    let window = (sizes, any::<Index>(), any::<Index>()).prop_map(|(size, top, left)| Window { size, top, left });
    let placement =
        any::<(Index, Index, Index, bool, bool)>().prop_map(|(row, column, kind, has_power, is_black)| Placement {
            row,
            column,
            kind,
            has_power,
            is_black,
        });
    let royals = [prop::bool::weighted(0.97), prop::bool::weighted(0.97)];
    let turn = any::<(bool, Option<(Index, bool)>)>();
    let parts = (window, vec(placement, men), royals, turn);
    parts.prop_map(|(window, men, royals, (white_to_move, mark))| Scatter {
        window,
        men,
        royals,
        white_to_move,
        mark,
    })
}

impl Window {
    fn square(&self, game: &Game, placed: &Placement) -> Square {
        let place = |length: usize, corner: Index, within: Index| {
            let size = self.size.min(length);
            (corner.index(length - size + 1) + within.index(size)) as i32
        };
        (
            place(game.ranks(), self.top, placed.row),
            place(game.files(), self.left, placed.column),
        )
    }
}

impl Scatter {
    pub fn board<'a>(&self, game: &Game, rules: &'a Rules) -> Board<'a> {
        let is_royal = |kind: &usize| rules.kinds[*kind].royal;
        let has_power = |kind: &usize| game.kinds()[*kind].powers()[1..].contains(&true) || is_royal(kind);
        let all: Vec<usize> = (0..rules.kinds.len()).collect();
        let royal: Vec<usize> = all.iter().copied().filter(is_royal).collect();
        let powerful: Vec<usize> = all.iter().copied().filter(has_power).collect();

        let mut board = rules.empty_board();
        for (number, placed) in self.men.iter().enumerate() {
            let man = if self.royals.get(number) == Some(&true) {
                Man {
                    side: Side::BOTH[number],
                    kind: *placed.kind.get(&royal),
                }
            } else {
                let side = if placed.is_black { Side::Black } else { Side::White };
                let kinds = if placed.has_power { &powerful } else { &all };
                Man {
                    side,
                    kind: *placed.kind.get(kinds),
                }
            };
            let square = self.window.square(game, placed);
            if could_stand(&board, square, man) {
                board.set(square, Some(man));
            }
        }
        board.side = if self.white_to_move { Side::White } else { Side::Black };

        let rule = rules.word("lions", "counter_strike");
        let enemies: Vec<Square> = board.men(board.side.opponent()).map(|(square, _)| square).collect();
        if let Some((marked, by_lion)) = self.mark
            && rule != "off"
            && !enemies.is_empty()
        {
            board.mark = Some((*marked.get(&enemies), by_lion && rule == "any"));
        }
        board
    }
}

fn could_stand(board: &Board, square: Square, man: Man) -> bool {
    let clashes = |other: Man| other.side != man.side && (board.kind(man).burns || board.kind(other).burns);
    board.at(square).is_none()
        && (!board.kind(man).armed || board.rules.in_zone(man.side, square))
        && !board
            .around(square)
            .into_iter()
            .filter_map(|next| board.at(next))
            .any(clashes)
}
