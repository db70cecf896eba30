//! A board as an SVG image.

use crate::text::moves::rank_name;
use crate::{Piece, Position, Script, Side, Square};

const CELL: usize = 36;
const MARGIN: usize = 24;
/// A piece that points up, about its centre.
const OUTLINE: &str = "M0-16 11-12 14 16H-14L-11-12z";

impl Position {
    /// The board as SVG, with Black at the bottom and the `marked` squares tinted.
    pub fn svg(&self, script: Script, marked: &[Square]) -> String {
        let (files, ranks) = (self.game.files(), self.game.ranks());
        let (width, height) = (files * CELL, ranks * CELL);
        let corner = |square: Square| (MARGIN + square.index() % files * CELL, MARGIN + square.index() / files * CELL);
        let (full_width, full_height) = (width + 2 * MARGIN, height + 2 * MARGIN);
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{full_width}' height='{full_height}' \
             viewBox='0 0 {full_width} {full_height}' font-family='sans-serif' font-size='12' text-anchor='middle'>\n\
             <rect width='100%' height='100%' fill='#e9c888'/>\n"
        );
        for (x, y) in marked.iter().copied().map(corner) {
            svg += &format!("<rect x='{x}' y='{y}' width='{CELL}' height='{CELL}' fill='#8fc27a'/>\n");
        }
        svg += "<path stroke='#5b4420' d='";
        svg.extend((0..=files).map(|column| format!("M{} {MARGIN}v{height}", MARGIN + column * CELL)));
        svg.extend((0..=ranks).map(|row| format!("M{MARGIN} {}h{width}", MARGIN + row * CELL)));
        svg += "'/>\n";
        let middle = |index: usize| MARGIN + index * CELL + CELL / 2;
        svg.extend((0..files).map(|column| text(middle(column), MARGIN - 7, &(files - column).to_string())));
        svg.extend((0..ranks).map(|row| text(full_width - MARGIN / 2, middle(row) + 4, &rank_name(row))));
        svg += &text(full_width / 2, full_height - 7, &format!("{} to move", self.side));
        for (square, piece) in self.pieces() {
            let (x, y) = corner(square);
            let place = format!("translate({} {})", x + CELL / 2, y + CELL / 2);
            svg += &format!("\n<g transform='{place}'>{}</g>", self.piece_svg(piece, script));
        }
        svg + "\n</svg>"
    }

    fn piece_svg(&self, piece: Piece, script: Script) -> String {
        let kind = &self.game.kinds()[piece.kind];
        let (turn, wood) = if piece.side == Side::Black { (0, "#fff3d6") } else { (180, "#d9d2c4") };
        let ink = if kind.id().starts_with('+') { "#b3140f" } else { "#1a1a1a" };
        let kanji: Vec<String> = kind.kanji().chars().take(2).map(String::from).collect();
        let label = match (script, &kanji[..]) {
            (Script::Kanji, [top, bottom]) if !kind.kanji().is_ascii() => {
                format!("<g transform='rotate({turn})'><text y='0'>{}</text>{}</g>", escape(top), text(0, 13, bottom))
            }
            (Script::Kanji, [only]) => format!("<g transform='rotate({turn})'>{}</g>", text(0, 6, only)),
            // Letters stay upright, and shrink to fit.
            _ => format!("<g font-size='{}'>{}</g>", (36 / kind.id().len()).min(13), text(0, 5, kind.id())),
        };
        format!(
            "<title>{} {}</title><path d='{OUTLINE}' transform='rotate({turn})' fill='{wood}' stroke='#5b4420'/>\
             <g fill='{ink}'>{label}</g>",
            piece.side,
            escape(kind.name())
        )
    }
}

fn text(x: usize, y: usize, words: &str) -> String {
    format!("<text x='{x}' y='{y}'>{}</text>", escape(words))
}

/// Names come from users' game files.
fn escape(words: &str) -> String {
    words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}
