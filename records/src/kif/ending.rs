//! How KIF says that a game ended: a closing word in place of a move, or a summary that starts with まで.

use crate::outcome::{Forfeit, Outcome};
use funjin_env::{DrawReason, Ending, Position, Side};

/// What a closing word says. It always speaks of the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Closing {
    Resigns,
    IsMated,
    Forfeits(Forfeit),
    WinsByForfeit(Forfeit),
    Declares,
    AgreesOnDraw,
    Repetition,
    NoResult,
}

/// Where one word starts another, the longer comes first.
const CLOSING_WORDS: [(&str, Closing); 20] = [
    ("投了", Closing::Resigns),
    ("不詰", Closing::NoResult),
    ("詰み", Closing::IsMated),
    ("詰", Closing::IsMated),
    ("切れ負け", Closing::Forfeits(Forfeit::Time)),
    ("時間切れ", Closing::Forfeits(Forfeit::Time)),
    ("Time-up", Closing::Forfeits(Forfeit::Time)),
    ("反則負け", Closing::Forfeits(Forfeit::IllegalMove)),
    ("反則勝ち", Closing::WinsByForfeit(Forfeit::IllegalMove)),
    ("不戦敗", Closing::Forfeits(Forfeit::Absence)),
    ("不戦勝", Closing::WinsByForfeit(Forfeit::Absence)),
    ("入玉勝ち", Closing::Declares),
    ("宣言勝ち", Closing::Declares),
    ("持将棋", Closing::AgreesOnDraw),
    ("引き分け", Closing::AgreesOnDraw),
    ("引分け", Closing::AgreesOnDraw),
    ("引分", Closing::AgreesOnDraw),
    ("千日手", Closing::Repetition),
    ("中断", Closing::NoResult),
    ("封じ手", Closing::NoResult),
];
const SIDE_NAMES: [(&str, Side); 4] = [
    ("先手", Side::Black),
    ("下手", Side::Black),
    ("後手", Side::White),
    ("上手", Side::White),
];

impl Closing {
    /// The closing word with which `text` starts, and what follows it.
    pub fn split(text: &str) -> Option<(Closing, &str)> {
        CLOSING_WORDS
            .iter()
            .find_map(|&(word, closing)| Some((closing, text.strip_prefix(word)?)))
    }

    pub fn outcome(self, mover: Side) -> Option<Outcome> {
        let opponent = mover.opponent();
        Some(match self {
            Closing::Resigns => Outcome::Resigned { winner: opponent },
            Closing::IsMated => Outcome::Mated { winner: opponent },
            Closing::Forfeits(by) => Outcome::Forfeited { winner: opponent, by },
            Closing::WinsByForfeit(by) => Outcome::Forfeited { winner: mover, by },
            Closing::Declares => Outcome::Stated { winner: Some(mover) },
            Closing::AgreesOnDraw => Outcome::Agreed,
            Closing::Repetition => Outcome::Stated { winner: None },
            Closing::NoResult => return None,
        })
    }

    pub fn is_foul(self) -> bool {
        matches!(
            self,
            Closing::Forfeits(Forfeit::IllegalMove) | Closing::WinsByForfeit(Forfeit::IllegalMove)
        )
    }
}

pub(super) fn side_named(name: &str) -> Option<Side> {
    let (_, side) = SIDE_NAMES.iter().find(|(known, _)| *known == name)?;
    Some(*side)
}

/// The outcome in a summary such as `まで3手で先手の勝ち` or `まで64手で千日手`.
pub(super) fn read_summary(text: &str, mover: Side) -> Option<Outcome> {
    // The verdict is about the side that is named last: 先手の時間切れにより後手の勝ち.
    let mentions = SIDE_NAMES
        .iter()
        .filter_map(|&(name, side)| Some((text.rfind(name)?, side)));
    let Some((offset, side)) = mentions.max_by_key(|&(offset, _)| offset) else {
        let (_, closing) = CLOSING_WORDS.iter().find(|(word, _)| text.contains(word))?;
        return closing.outcome(mover);
    };

    let verdict = &text[offset..];
    let winner = if verdict.contains('勝') {
        side
    } else if ["負", "敗", "投了", "時間切れ", "反則"]
        .iter()
        .any(|word| verdict.contains(word))
    {
        side.opponent()
    } else {
        return None;
    };

    let forfeit = |by| Outcome::Forfeited { winner, by };
    Some(if text.contains("反則") {
        forfeit(Forfeit::IllegalMove)
    } else if text.contains("切れ") {
        forfeit(Forfeit::Time)
    } else if text.contains("不戦") {
        forfeit(Forfeit::Absence)
    } else if text.contains("投了") {
        Outcome::Resigned { winner }
    } else {
        Outcome::Stated { winner: Some(winner) }
    })
}

/// The line that ends a game at `end`, if it needs one.
///
/// lishogi refuses a file with a closing word that it does not know, such as 反則負け or 不戦勝. It passes over a
/// summary, so those endings get one.
pub(super) fn write(outcome: Outcome, end: &Position) -> Option<String> {
    let mover_lost = outcome.winner() == Some(end.side_to_move().opponent());
    let word = match (outcome, outcome.winner()) {
        (Outcome::Rules(Ending::Drawn(DrawReason::Repetition)), _) => "千日手",
        (Outcome::Rules(Ending::Won { .. } | Ending::Drawn(_)), _) => return None,
        (Outcome::Resigned { .. }, _) if mover_lost => "投了",
        (Outcome::Mated { .. }, _) if mover_lost => "詰み",
        (Outcome::Forfeited { by: Forfeit::Time, .. }, _) if mover_lost => "切れ負け",
        (Outcome::Forfeited { by, .. }, _) if !mover_lost && by != Forfeit::Absence => "反則勝ち",
        (_, Some(winner)) => return Some(write_summary(outcome, winner, end.ply() - 1)),
        (Outcome::Agreed, None) => "持将棋",
        (Outcome::Stated { .. }, None) => "引き分け",
        (_, None) => "中断",
    };
    Some(format!("{:>4}手目   {word}", end.ply()))
}

fn write_summary(outcome: Outcome, winner: Side, plies: u32) -> String {
    let name = if winner == Side::Black { "先手" } else { "後手" };
    let verdict = match outcome {
        Outcome::Forfeited {
            by: Forfeit::Absence, ..
        } => "不戦勝",
        Outcome::Forfeited { .. } => "反則勝ち",
        _ => "勝ち",
    };
    format!("まで{plies}手で{name}の{verdict}")
}
