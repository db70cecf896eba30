//! The board diagram of a game that does not start from the usual position.

use super::{EDGE, RANKS};
use funjin_env::{Game, Piece, Position, Side, Square};
use funjin_support::excerpt;

/// Each piece's id and its kanji. Where there are several, the first is written.
const KANJI: &str = "P=歩 I=仲 C=銅 S=銀 G=金 F=豹 T=虎 E=象 L=香 A=反 M=横 V=竪 B=角 R=飛 H=馬 D=龍 O=麒 X=鳳 Q=奔 N=獅 K=玉 \
    +P=成歩 +I=成象 +C=成横 +S=成竪 +G=成飛 +F=成角 +T=鹿 +E=太 +L=駒 +A=鯨 +M=猪 +V=牛 +B=成馬 +R=成龍 +H=鷹 +D=鷲 +O=成獅 +X=成奔 \
    K=王 D=竜 N=師 V=堅 +P=と +P=成金 +R=成竜 +O=成師 +S=成堅";

fn kanji_table() -> impl Iterator<Item = (&'static str, &'static str)> {
    KANJI.split(' ').filter_map(|entry| entry.split_once('='))
}

/// The pieces in one row: the text between its bars.
pub(super) fn read_row(game: &Game, row: usize, text: &str) -> Result<Vec<(Square, Piece)>, String> {
    let (mut pieces, mut column, mut side, mut name) = (Vec::new(), 0, Side::Black, String::new());
    for c in text.chars().filter(|c| !c.is_whitespace()) {
        match c {
            'v' | 'V' => side = Side::White,
            '成' => name.push(c),
            '・' | '･' | '·' => column += 1,
            _ => {
                name.push(c);
                let kind = kanji_table()
                    .find(|entry| entry.1 == name)
                    .and_then(|entry| game.kind_index(entry.0));
                let kind = kind.ok_or_else(|| format!("the diagram has an unknown piece `{}`", excerpt(&name)))?;
                pieces.push((Square((row * EDGE + column) as u16), Piece { side, kind }));
                (column, side, name) = (column + 1, Side::Black, String::new());
            }
        }
    }
    if column == EDGE {
        Ok(pieces)
    } else {
        Err(format!("this row of the diagram has {column} squares, not {EDGE}"))
    }
}

pub(super) fn write(position: &Position) -> Vec<String> {
    let cell = |square: usize| {
        let Some(Piece { side, kind }) = position.piece_at(Square(square as u16)) else {
            return "  ・".to_owned();
        };
        let id = position.game().kinds()[kind].id().trim_end_matches('*');
        let kanji = kanji_table().find(|entry| entry.0 == id).map_or(id, |entry| entry.1);
        format!(
            "{:>3}",
            if side == Side::White {
                format!("v{kanji}")
            } else {
                kanji.to_owned()
            }
        )
    };
    let border = format!("+{}+", "-".repeat(4 * EDGE));
    let mut lines = vec![
        " １２ １１ １０ ９  ８  ７  ６  ５  ４  ３  ２  １".to_owned(),
        border.clone(),
    ];
    lines.extend((0..EDGE).map(|row| {
        format!(
            "|{}|{}",
            (row * EDGE..(row + 1) * EDGE).map(cell).collect::<String>(),
            RANKS[row]
        )
    }));
    lines.push(border);
    lines.extend((position.side_to_move() == Side::White).then(|| "後手番".to_owned()));
    lines
}
