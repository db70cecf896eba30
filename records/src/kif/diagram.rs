//! The board diagram of a game that does not start from the usual position.

use super::board::{EDGE, ORDINARY_SHOGI, RANKS, square_at};
use funjin_env::{Game, Piece, Position, Side, Square};
use funjin_support::excerpt;

const FILES_LINE: &str = " １２ １１ １０ ９  ８  ７  ６  ５  ４  ３  ２  １";
const EMPTY_SQUARES: [char; 4] = ['・', '･', '·', '.'];

/// Each piece's id and its names. The first is the one that is written.
const KANJI: [(&str, &[&str]); 39] = [
    ("P", &["歩", "兵"]),
    ("I", &["仲"]),
    ("C", &["銅"]),
    ("S", &["銀"]),
    ("G", &["金"]),
    ("F", &["豹"]),
    ("T", &["虎"]),
    ("E", &["象"]),
    ("L", &["香"]),
    ("A", &["反"]),
    ("M", &["横"]),
    ("V", &["竪", "堅"]),
    ("B", &["角"]),
    ("R", &["飛"]),
    ("H", &["馬"]),
    ("D", &["龍", "竜"]),
    ("O", &["麒"]),
    ("X", &["鳳"]),
    ("Q", &["奔"]),
    ("N", &["獅", "師"]),
    ("K", &["玉", "王"]),
    ("+P", &["成歩", "と", "杏", "个", "仝", "成金", "成兵"]),
    ("+I", &["成象"]),
    ("+C", &["成横"]),
    ("+S", &["成竪", "成堅"]),
    ("+G", &["成飛"]),
    ("+F", &["成角"]),
    ("+T", &["鹿"]),
    ("+E", &["太"]),
    ("+L", &["駒"]),
    ("+A", &["鯨"]),
    ("+M", &["猪"]),
    ("+V", &["牛"]),
    ("+B", &["成馬"]),
    ("+R", &["成龍", "成竜"]),
    ("+H", &["鷹"]),
    ("+D", &["鷲"]),
    ("+O", &["成獅", "成師"]),
    ("+X", &["成奔"]),
];

/// The pieces in one row, from the text after its first bar.
pub(super) fn read_row(game: &Game, row: usize, text: &str) -> Result<Vec<(Square, Piece)>, String> {
    let between_bars = text.split('|').next().unwrap_or(text);
    let cells = split_cells(between_bars);
    match cells.len() {
        EDGE => {}
        9 => return Err(format!("this row of the diagram has 9 squares: {ORDINARY_SHOGI}")),
        count => return Err(format!("this row of the diagram has {count} squares, not {EDGE}")),
    }

    let mut pieces = Vec::new();
    for (column, cell) in cells.iter().enumerate() {
        if !cell.ends_with(EMPTY_SQUARES) {
            pieces.push((square_at(row, column), read_piece(game, cell)?));
        }
    }
    Ok(pieces)
}

/// A cell is one character, with the marks before it.
fn split_cells(text: &str) -> Vec<String> {
    let mut cells = Vec::new();
    let mut cell = String::new();
    for c in text.chars().filter(|c| !c.is_whitespace()) {
        cell.push(c);
        if !['v', 'V', '^', '成'].contains(&c) {
            cells.push(std::mem::take(&mut cell));
        }
    }
    cells
}

fn read_piece(game: &Game, cell: &str) -> Result<Piece, String> {
    let side = if cell.contains(['v', 'V']) {
        Side::White
    } else {
        Side::Black
    };
    let name = cell.replace(['v', 'V', '^'], "");
    let entry = KANJI.iter().find(|(_, names)| names.contains(&name.as_str()));
    match entry.and_then(|(id, _)| game.kind_index(id)) {
        Some(kind) => Ok(Piece { side, kind }),
        None => Err(format!("the diagram has an unknown piece `{}`", excerpt(&name))),
    }
}

pub(super) fn write(position: &Position) -> Vec<String> {
    let border = format!("+{}+", "-".repeat(4 * EDGE));
    let mut lines = vec![FILES_LINE.to_owned(), border.clone()];
    for (row, rank) in RANKS.iter().enumerate() {
        let cells: String = (0..EDGE)
            .map(|column| write_cell(position, square_at(row, column)))
            .collect();
        lines.push(format!("|{cells}|{rank}"));
    }
    lines.push(border);

    if position.side_to_move() == Side::White {
        lines.push("後手番".to_owned());
    }
    lines
}

fn write_cell(position: &Position, square: Square) -> String {
    let Some(Piece { side, kind }) = position.piece_at(square) else {
        return "  ・".to_owned();
    };
    let id = position.game().kinds()[kind].id().trim_end_matches('*');
    let entry = KANJI.iter().find(|(known, _)| *known == id);
    let name = entry.map_or(id, |(_, names)| names[0]);
    let mark = if side == Side::White { "v" } else { "" };
    format!("{:>3}", format!("{mark}{name}"))
}
