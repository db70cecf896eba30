//! A board as an SVG figure. Nothing in it depends on colour, so it can be printed in grey.

use super::diagram::Script;
use super::moves::rank_name;
use crate::{Game, PieceKind, Position, Side, Square};

const CELL: usize = 36;
const MARGIN: usize = 24;
/// A piece that points up, about its centre.
const OUTLINE: &str = "M0-16.5 12.5-13 15.5 16H-15.5L-12.5-13z";
const LETTER_FONTS: &str = "Helvetica, Arial, Liberation Sans, sans-serif";
const KANJI_FONTS: &str = "Noto Serif CJK JP, Hiragino Mincho ProN, Yu Mincho, serif";

/// How one side's pieces look.
struct Style {
    degrees: u32,
    face: &'static str,
    ink: &'static str,
    promoted_ink: &'static str,
}

const BLACK: Style = Style {
    degrees: 0,
    face: "#2b2b2b",
    ink: "#fff",
    promoted_ink: "#ffc2b0",
};
const WHITE: Style = Style {
    degrees: 180,
    face: "#fff",
    ink: "#000",
    promoted_ink: "#b3140f",
};

impl Position {
    /// The board as SVG, with Black's dark pieces at the bottom and the `marked` squares tinted. A
    /// promoted piece has a bar along its base.
    pub fn svg(&self, script: Script, marked: &[Square]) -> String {
        let game = &self.game;
        let files = game.files();
        let width = edge(files) + MARGIN;
        let height = edge(game.ranks()) + MARGIN;
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
             viewBox='0 0 {width} {height}' font-family='{LETTER_FONTS}' font-size='12' \
             text-anchor='middle'>\n<rect width='100%' height='100%' fill='#fff'/>\n"
        );
        for square in marked {
            let x = edge(square.index() % files);
            let y = edge(square.index() / files);
            svg += &format!("<rect x='{x}' y='{y}' width='{CELL}' height='{CELL}' fill='#f3d98b'/>\n");
        }
        svg += &grid(game);
        svg += &stars(game);
        svg += &coordinates(game);
        svg += &text(width / 2, height - 7, &format!("{} to move", self.side));
        for (square, piece) in self.pieces() {
            let x = middle(square.index() % files);
            let y = middle(square.index() / files);
            let drawing = piece_svg(&game.kinds()[piece.kind], piece.side, script);
            svg += &format!("\n<g transform='translate({x} {y})'>{drawing}</g>");
        }
        svg + "\n</svg>"
    }
}

/// Where a row or a column begins.
fn edge(index: usize) -> usize {
    MARGIN + index * CELL
}

fn middle(index: usize) -> usize {
    edge(index) + CELL / 2
}

fn grid(game: &Game) -> String {
    let width = game.files() * CELL;
    let height = game.ranks() * CELL;
    let mut lines = String::new();
    for column in 0..=game.files() {
        lines += &format!("M{} {MARGIN}v{height}", edge(column));
    }
    for row in 0..=game.ranks() {
        lines += &format!("M{MARGIN} {}h{width}", edge(row));
    }
    format!(
        "<path stroke='#777' stroke-width='0.6' d='{lines}'/>\n\
         <path fill='none' stroke='#000' stroke-width='1.5' d='M{MARGIN} {MARGIN}h{width}v{height}h-{width}z'/>\n"
    )
}

/// As on a real board, four stars show where the promotion zones end.
fn stars(game: &Game) -> String {
    let zone = game.promotion_zone();
    let mut svg = String::new();
    if zone > 0 && 2 * zone < game.files().min(game.ranks()) {
        for column in [zone, game.files() - zone] {
            for row in [zone, game.ranks() - zone] {
                svg += &format!("<circle cx='{}' cy='{}' r='2.2'/>", edge(column), edge(row));
            }
        }
    }
    svg
}

fn coordinates(game: &Game) -> String {
    let files = game.files();
    let mut svg = String::new();
    for column in 0..files {
        svg += &text(middle(column), MARGIN - 7, &(files - column).to_string());
    }
    for row in 0..game.ranks() {
        svg += &text(edge(files) + MARGIN / 2, middle(row) + 4, &rank_name(row));
    }
    svg
}

fn piece_svg(kind: &PieceKind, side: Side, script: Script) -> String {
    let Style {
        degrees,
        face,
        ink,
        promoted_ink,
    } = if side == Side::Black { BLACK } else { WHITE };
    let is_promoted = kind.id().starts_with('+');
    let ink = if is_promoted { promoted_ink } else { ink };

    let mut svg = format!("<title>{side} {}</title>", escape(kind.name()));
    svg +=
        &format!("<path d='{OUTLINE}' transform='rotate({degrees})' fill='{face}' stroke='#000' stroke-width='0.8'/>");
    if is_promoted {
        svg += &format!("<path d='M-12 14.4h24' transform='rotate({degrees})' stroke='{ink}' stroke-width='1.4'/>");
    }
    let label = if script == Script::Kanji && !kind.kanji().is_ascii() {
        kanji_label(kind.kanji(), degrees)
    } else {
        letter_label(kind.id())
    };
    format!("{svg}<g fill='{ink}'>{label}</g>")
}

/// The first two kanji, one above the other, facing as the piece does.
fn kanji_label(kanji: &str, degrees: u32) -> String {
    let style = format!("transform='rotate({degrees})' font-family='{KANJI_FONTS}' font-weight='bold'");
    let signs: Vec<String> = kanji.chars().take(2).map(|sign| escape(&sign.to_string())).collect();
    match &signs[..] {
        [top, bottom] => {
            format!("<g {style} font-size='13'><text y='-1'>{top}</text><text y='11.8'>{bottom}</text></g>")
        }
        _ => format!("<text {style} font-size='18' y='8'>{}</text>", signs.concat()),
    }
}

/// Letters stay upright, and shrink to fit.
fn letter_label(id: &str) -> String {
    let size = (33.0 / id.len() as f32).min(15.0);
    let baseline = 0.36 * size;
    format!("<text font-size='{size:.1}' y='{baseline:.1}'>{}</text>", escape(id))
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
