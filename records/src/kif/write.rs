//! Writing Chu KIF.

use super::board::{check_game, square_text};
use super::header::SFEN_HEADER;
use super::{diagram, ending};
use crate::error::{Error, Result};
use crate::label::{GameLabel, RULES_HEADER};
use crate::notation::path;
use crate::record::Record;
use funjin_env::{Action, Position, Square};

const MOVES_HEADING: &str = "手数----指手---------消費時間--";
/// The pieces that KIF names otherwise than by the kanji of what they move as.
const NAMES: [(&str, &str); 2] = [("+P", "金将"), ("+F", "小角")];

impl Record {
    /// The game in Chu KIF, from which its options and its outcome read back. Any other game is an error.
    pub fn to_kif(&self) -> Result<String> {
        check_game(self.game()).map_err(Error::Request)?;
        let mut lines = self.kif_header()?;
        lines.push(MOVES_HEADING.into());

        let mut previous = None;
        let moves = self.spell_moves(|position, action| move_lines(position, action, &mut previous))?;
        for (move_lines, number) in moves.into_iter().zip(1..) {
            let unfit = || Error::Request(format!("move {number} has more than two legs, which KIF cannot hold"));
            lines.extend(move_lines.ok_or_else(unfit)?);
        }

        if let Some(outcome) = self.outcome {
            lines.extend(ending::write(outcome, self.replay()?.position()));
            lines.push(format!("*{outcome}"));
        }
        Ok(lines.join("\n") + "\n")
    }

    fn kif_header(&self) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for (side, player) in ["先手", "後手"].into_iter().zip(&self.players) {
            if !player.name.is_empty() {
                let on_one_line = player.name.replace(|c: char| c.is_control() || c.is_whitespace(), " ");
                lines.push(format!("{side}：{on_one_line}"));
            }
        }
        if let Some(rules) = GameLabel::of(self.game())?.to_header() {
            lines.push(format!("{RULES_HEADER}：{rules}"));
        }

        let sfen = self.start.to_string();
        // Only a first move can give a diagram its ply number.
        let loses_ply = self.moves.is_empty() && self.start.ply() != 1;
        if self.start.lion_mark().is_some() || sfen.contains('*') || loses_ply {
            lines.push(format!("{SFEN_HEADER}：{sfen}"));
        }
        if self.start != self.game().start() || self.start.ply() != 1 {
            lines.extend(diagram::write(&self.start));
        }
        Ok(lines)
    }
}

/// One line for each leg, if there are at most two. `previous` is where the move before ended.
fn move_lines(position: &Position, action: Action, previous: &mut Option<Square>) -> Option<Vec<String>> {
    let (squares, remark) = match (path(position, action), position.pass_squares()) {
        (Some((squares, true)), _) => (squares, "成"),
        (Some((squares, false)), _) if squares.first() == squares.last() => (squares, "（居食い）"),
        (Some((squares, false)), _) => (squares, ""),
        // A pass is a step out and back. Some programs add (じっと), which lishogi refuses.
        (None, Some((from, via))) => (vec![from, via, from], ""),
        (None, None) => return None,
    };

    let name = piece_name(position, squares[0]);
    let line = |part: &str, from: Square, to: &str, remark: &str| {
        format!(
            "{:>4}手目{part} {to}{name}{remark} （←{}）",
            position.ply(),
            square_text(from)
        )
    };
    let lines = match squares[..] {
        [from, to] if *previous == Some(to) => vec![line("  ", from, "仝", remark)],
        [from, to] => vec![line("  ", from, &square_text(to), remark)],
        [from, via, to] => vec![
            line("一歩目", from, &square_text(via), ""),
            line("二歩目", via, &square_text(to), remark),
        ],
        _ => return None,
    };
    *previous = squares.last().copied();
    Some(lines)
}

fn piece_name(position: &Position, square: Square) -> &str {
    let Some(piece) = position.piece_at(square) else {
        return "";
    };
    let kind = &position.game().kinds()[piece.kind];
    let entry = NAMES.iter().find(|(id, _)| *id == kind.id());
    entry.map_or(kind.kanji(), |(_, name)| name)
}
