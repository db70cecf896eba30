//! A board as an SVG figure. Nothing in it depends on colour, so it can be printed in grey.

use crate::text::moves::rank_name;
use crate::{Piece, Position, Script, Side, Square};

const CELL: usize = 36;
const MARGIN: usize = 24;
/// A piece that points up, about its centre.
const OUTLINE: &str = "M0-16.5 12.5-13 15.5 16H-15.5L-12.5-13z";
const LETTER_FONTS: &str = "Helvetica, Arial, Liberation Sans, sans-serif";
const KANJI_FONTS: &str = "Noto Serif CJK JP, Hiragino Mincho ProN, Yu Mincho, serif";

impl Position {
    /// The board as SVG, with Black's dark pieces at the bottom and the `marked` squares tinted. A
    /// promoted piece has a bar along its base.
    pub fn svg(&self, script: Script, marked: &[Square]) -> String {
        let (files, ranks) = (self.game.files(), self.game.ranks());
        let (width, height) = (files * CELL, ranks * CELL);
        let corner = |square: Square| {
            (
                MARGIN + square.index() % files * CELL,
                MARGIN + square.index() / files * CELL,
            )
        };
        let (full_width, full_height) = (width + 2 * MARGIN, height + 2 * MARGIN);
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{full_width}' height='{full_height}' \
             viewBox='0 0 {full_width} {full_height}' font-family='{LETTER_FONTS}' font-size='12' \
             text-anchor='middle'>\n<rect width='100%' height='100%' fill='#fff'/>\n"
        );
        for (x, y) in marked.iter().copied().map(corner) {
            svg += &format!("<rect x='{x}' y='{y}' width='{CELL}' height='{CELL}' fill='#f3d98b'/>\n");
        }
        svg += "<path stroke='#777' stroke-width='0.6' d='";
        svg.extend((0..=files).map(|column| format!("M{} {MARGIN}v{height}", MARGIN + column * CELL)));
        svg.extend((0..=ranks).map(|row| format!("M{MARGIN} {}h{width}", MARGIN + row * CELL)));
        svg += &format!(
            "'/>\n<path fill='none' stroke='#000' stroke-width='1.5' d='M{MARGIN} {MARGIN}h{width}v{height}h-{width}z'/>\n"
        );
        // As on a real board, four stars show where the promotion zones end.
        let zone = self.game.promotion_zone();
        if zone > 0 && 2 * zone < files.min(ranks) {
            for (column, row) in [zone, files - zone]
                .into_iter()
                .flat_map(|x| [(x, zone), (x, ranks - zone)])
            {
                svg += &format!(
                    "<circle cx='{}' cy='{}' r='2.2'/>",
                    MARGIN + column * CELL,
                    MARGIN + row * CELL
                );
            }
        }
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
        let (turn, face, plain, red) = match piece.side {
            Side::Black => (0, "#2b2b2b", "#fff", "#ffc2b0"),
            Side::White => (180, "#fff", "#000", "#b3140f"),
        };
        let is_promoted = kind.id().starts_with('+');
        let ink = if is_promoted { red } else { plain };
        let kanji: Vec<String> = kind
            .kanji()
            .chars()
            .take(2)
            .map(|sign| escape(&sign.to_string()))
            .collect();
        let turned = format!("transform='rotate({turn})' font-family='{KANJI_FONTS}' font-weight='bold'");
        let label = match (script == Script::Kanji && !kind.kanji().is_ascii(), &kanji[..]) {
            (true, [top, bottom]) => {
                format!("<g {turned} font-size='13'><text y='-1'>{top}</text><text y='11.8'>{bottom}</text></g>")
            }
            (true, [only]) => format!("<text {turned} font-size='18' y='8'>{only}</text>"),
            // Letters stay upright, and shrink to fit.
            _ => {
                let size = (33.0 / kind.id().len() as f32).min(15.0);
                format!(
                    "<text font-size='{size:.1}' y='{:.1}'>{}</text>",
                    0.36 * size,
                    escape(kind.id())
                )
            }
        };
        let bar = format!("<path d='M-12 14.4h24' transform='rotate({turn})' stroke='{ink}' stroke-width='1.4'/>");
        format!(
            "<title>{} {}</title><path d='{OUTLINE}' transform='rotate({turn})' fill='{face}' stroke='#000' \
             stroke-width='0.8'/>{}<g fill='{ink}'>{label}</g>",
            piece.side,
            escape(kind.name()),
            if is_promoted { &bar } else { "" }
        )
    }
}

fn text(x: usize, y: usize, words: &str) -> String {
    format!("<text x='{x}' y='{y}'>{}</text>", escape(words))
}

/// Names come from users' game files.
fn escape(words: &str) -> String {
    words
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(char::is_control, " ")
}
