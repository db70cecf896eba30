//! Writing Chu KIF.

use super::{MOVES_HEADING, SFEN_HEADER, check_game, diagram, square_text};
use crate::error::{Error, Result};
use crate::notation::path;
use crate::{Forfeit, Outcome, Record};
use funjin_env::{Action, DrawReason, Ending, Position, Square};

/// The pieces that KIF names otherwise than by the kanji of what they move as.
const NAMES: [(&str, &str); 3] = [("+P", "金将"), ("+F", "小角"), ("+G", "金飛車")];

impl Record {
    /// The game in Chu KIF. Any other game is an error.
    pub fn to_kif(&self) -> Result<String> {
        check_game(self.game()).map_err(Error::Request)?;
        let named = ["先手", "後手"]
            .into_iter()
            .zip(&self.players)
            .filter(|(_, player)| !player.name.is_empty());
        let one_line = |name: &str| name.replace(|c: char| c.is_control() || c.is_whitespace(), " ");
        let mut lines: Vec<String> = named
            .map(|(side, player)| format!("{side}：{}", one_line(&player.name)))
            .collect();
        let sfen = self.start.to_string();
        if self.start.lion_mark().is_some() || sfen.contains('*') {
            lines.push(format!("{SFEN_HEADER}：{sfen}"));
        }
        if self.start != self.game().start() || self.start.ply() != 1 {
            lines.extend(diagram::write(&self.start));
        }
        lines.push(MOVES_HEADING.into());
        let mut previous = None;
        lines.extend(
            self.spell_moves(|position, action| move_lines(position, action, &mut previous))?
                .concat(),
        );
        if let Some(outcome) = self.outcome {
            let end = self.replay()?;
            lines.extend(
                closing_word(outcome, end.position()).map(|word| format!("{:>4}手目   {word}", end.position().ply())),
            );
            lines.push(format!("*{outcome}"));
        }
        Ok(lines.join("\n") + "\n")
    }
}

/// One line for each leg. `previous` is where the move before ended.
fn move_lines(position: &Position, action: Action, previous: &mut Option<Square>) -> Vec<String> {
    let pass = || {
        position
            .pass_squares()
            .map(|(from, via)| (vec![from, via, from], false))
    };
    let Some((squares, promotes)) = path(position, action).or_else(pass) else {
        return Vec::new();
    };
    let name = position.piece_at(squares[0]).map_or("", |piece| {
        let kind = &position.game().kinds()[piece.kind];
        NAMES
            .iter()
            .find(|entry| entry.0 == kind.id())
            .map_or(kind.kanji(), |entry| entry.1)
    });
    let (last_leg, end) = (squares.len() - 2, squares[squares.len() - 1]);
    let line = |(index, leg): (usize, &[Square])| {
        let label = if last_leg == 0 {
            "  "
        } else {
            ["一歩目", "二歩目"][index.min(1)]
        };
        let to = if last_leg == 0 && *previous == Some(leg[1]) {
            "仝".into()
        } else {
            square_text(leg[1])
        };
        let remark = match index == last_leg {
            true if action == Action::PASS => "(じっと)",
            true if promotes => "成",
            true if end == squares[0] => "（居食い）",
            _ => "",
        };
        format!(
            "{:>4}手目{label} {to}{name}{remark} （←{}）",
            position.ply(),
            square_text(leg[0])
        )
    };
    let lines = squares.windows(2).enumerate().map(line).collect();
    *previous = Some(end);
    lines
}

/// KIF's word for an ending, which always speaks of the side to move.
fn closing_word(outcome: Outcome, end: &Position) -> Option<&'static str> {
    let mover_lost = outcome.winner() == Some(end.side_to_move().opponent());
    Some(match outcome {
        Outcome::Rules(Ending::Drawn(DrawReason::Repetition)) => "千日手",
        Outcome::Rules(Ending::Won { .. } | Ending::Drawn(_)) => return None,
        Outcome::Resigned { .. } if mover_lost => "投了",
        Outcome::Forfeited { by: Forfeit::Time, .. } if mover_lost => "切れ負け",
        Outcome::Forfeited { .. } if mover_lost => "反則負け",
        Outcome::Forfeited { .. } => "反則勝ち",
        Outcome::Agreed => "持将棋",
        _ => "中断",
    })
}
