//! Reading Chu KIF.

use super::{EDGE, SFEN_HEADER, check_game, diagram, read_square};
use crate::notation::path_text;
use crate::read::narrowed;
use crate::{Forfeit, Outcome, Participant, Record};
use funjin_env::{Episode, Game, Piece, Position, Side, Square};
use funjin_support::excerpt;

type Fallible<T> = Result<T, String>;

const CLOSING_WORDS: [&str; 13] = [
    "投了",
    "中断",
    "千日手",
    "持将棋",
    "引き分け",
    "詰み",
    "不詰",
    "切れ負け",
    "時間切れ",
    "反則勝ち",
    "反則負け",
    "不戦勝",
    "不戦敗",
];

fn is_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with(['*', '#', '&'])
}

pub(crate) fn is_kif(text: &str) -> bool {
    let mut lines = text.lines().map(narrowed).filter(|line| !is_comment(line));
    lines.any(|line| {
        line.contains("手目")
            || line.contains('←')
            || line.starts_with("手数-")
            || line.starts_with('|') && line.contains('・')
    })
}

/// Reads the main line of a game. A fault comes with its line.
pub(crate) fn read(text: &str, game: &Game) -> Result<Record, (usize, String)> {
    check_game(game).map_err(|cause| (1, cause))?;
    let mut lines = text.lines().zip(1..).map(|(raw, number)| (number, narrowed(raw), raw));
    let mut lines = lines
        .by_ref()
        .filter(|line| !is_comment(&line.1))
        .take_while(|line| !line.1.starts_with("変化"))
        .peekable();
    let (mut header, mut last_number) = (Header::default(), 1);
    while let Some((number, line, raw)) = lines.next_if(|line| split_number(&line.1).is_none()) {
        header.read_line(&line, raw, game).map_err(|cause| (number, cause))?;
        last_number = number;
    }
    let first_ply = lines
        .peek()
        .and_then(|line| split_number(&line.1))
        .map_or(1, |(ply, _)| ply);
    let start = header.start(game, first_ply).map_err(|cause| (last_number, cause))?;
    let record = Record {
        players: header.players,
        ..Record::new(start)
    };
    let mut moves = Moves {
        episode: record.first_episode(),
        record,
        previous: None,
        first_leg: None,
        closed: false,
    };
    for (number, line, _) in lines {
        moves.read_line(&line).map_err(|cause| (number, cause))?;
        last_number = number;
    }
    if moves.first_leg.is_some() {
        return Err((
            last_number,
            format!("move {} has no second leg (二歩目)", moves.episode.position().ply()),
        ));
    }
    Ok(Record {
        outcome: moves.episode.ending().map(Outcome::Rules).or(moves.record.outcome),
        ..moves.record
    })
}

/// A move line's ply number, and the rest without spaces.
fn split_number(line: &str) -> Option<(u32, String)> {
    let (number, rest) = line.split_at(line.find(|c: char| !c.is_ascii_digit())?);
    let rest: String = rest.split_whitespace().collect();
    let is_move = |rest: &&str| rest.contains('(') || CLOSING_WORDS.iter().any(|word| rest.starts_with(word));
    let rest = rest.strip_prefix("手目").or(Some(rest.as_str())
        .filter(is_move)
        .filter(|_| !line.contains('/') || line.contains('←')))?;
    Some((number.parse().ok()?, rest.to_owned()))
}

#[derive(Default)]
struct Header {
    players: [Participant; 2],
    rows: usize,
    pieces: Vec<(Square, Piece)>,
    white_to_move: bool,
    handicap: Option<String>,
    position: Option<Position>,
}

impl Header {
    fn read_line(&mut self, line: &str, raw: &str, game: &Game) -> Fallible<()> {
        if let Some(row) = line.strip_prefix('|') {
            if self.rows == EDGE {
                return Err(format!("the diagram has more than {EDGE} rows"));
            }
            self.pieces.extend(diagram::read_row(
                game,
                self.rows,
                row.split('|').next().unwrap_or(row),
            )?);
            self.rows += 1;
            return Ok(());
        }
        self.white_to_move |= line.starts_with("後手番") || line.starts_with("上手番");
        let Some((key, _)) = line.split_once(':') else {
            // A title is harmless, but a move whose number is damaged must not be passed over.
            return if line.contains('←') {
                Err(not_a_move(line))
            } else {
                Ok(())
            };
        };
        // Names keep their full-width letters.
        let value = raw.split_once([':', '：']).map_or("", |(_, value)| value.trim());
        match key.trim() {
            "先手" | "下手" => self.players[0] = Participant::named(value),
            "後手" | "上手" => self.players[1] = Participant::named(value),
            "手合割" if !["", "平手", "中将棋"].contains(&value) => self.handicap = Some(value.to_owned()),
            SFEN_HEADER => self.position = Some(Position::parse(game, value).map_err(|error| error.to_string())?),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, game: &Game, first_ply: u32) -> Fallible<Position> {
        match (self.position.take(), self.rows, &self.handicap) {
            (Some(position), ..) => Ok(position),
            (None, 0, None) => Ok(game.start()),
            (None, 0, Some(handicap)) => Err(format!(
                "the handicap `{}` needs a diagram of the board",
                excerpt(handicap)
            )),
            (None, EDGE, _) => {
                let side = if self.white_to_move { Side::White } else { Side::Black };
                let numbered = Position::from_pieces(game, self.pieces.drain(..), side).and_then(|position| {
                    Position::parse(
                        game,
                        &format!("{} {first_ply}", position.to_string().trim_end_matches(" 1")),
                    )
                });
                numbered.map_err(|error| error.to_string())
            }
            (None, rows, _) => Err(format!("the diagram has {rows} rows, not {EDGE}")),
        }
    }
}

fn not_a_move(line: &str) -> String {
    format!(
        "expected a move such as `1手目 7八歩兵 （←7九）`, not `{}`",
        excerpt(line)
    )
}

struct Leg {
    from: Square,
    /// `None` for 仝, the square on which the move before ended.
    to: Option<Square>,
    promotes: bool,
}

impl Leg {
    fn read(text: &str) -> Option<Leg> {
        let text = text.trim_start_matches(['▲', '△', '☗', '☖']);
        let (to, rest) = match text.strip_prefix(['仝', '同']) {
            Some(rest) => (None, rest),
            None => read_square(text).map(|(square, rest)| (Some(square), rest))?,
        };
        // The piece's name says how it moves now, not what it is, so only its square is relied on.
        let (at, from) = rest
            .match_indices(['←', '('])
            .find_map(|(at, mark)| Some((at, read_square(&rest[at + mark.len()..])?.0)))?;
        let name = &rest[..at];
        Some(Leg {
            from,
            to,
            promotes: name.chars().skip(1).any(|c| c == '成') && !name.contains("不成"),
        })
    }
}

struct Moves {
    record: Record,
    episode: Episode,
    previous: Option<Square>,
    first_leg: Option<Leg>,
    closed: bool,
}

impl Moves {
    fn read_line(&mut self, line: &str) -> Fallible<()> {
        let (ply, text) = match split_number(line) {
            Some(numbered) => numbered,
            None if line.starts_with("まで") || line.contains(':') && !line.contains('←') => return Ok(()),
            None if CLOSING_WORDS.contains(&line) => (self.episode.position().ply(), line.to_owned()),
            None => return Err(not_a_move(line)),
        };
        let expected = self.episode.position().ply();
        if let Some(word) = CLOSING_WORDS
            .into_iter()
            .find(|word| text.trim_start_matches(['▲', '△']).starts_with(word))
        {
            (self.record.outcome, self.closed) = (outcome_of(word, self.episode.side_to_move()), true);
            return Ok(());
        }
        if self.closed || ply != expected {
            let due = if self.closed {
                "the game has been closed".into()
            } else {
                format!("move {expected} is next")
            };
            return Err(format!("this is move {ply}, but {due}"));
        }
        let (first, second) = (text.strip_prefix("一歩目"), text.strip_prefix("二歩目"));
        let leg = Leg::read(first.or(second).unwrap_or(&text)).ok_or_else(|| not_a_move(line))?;
        let to = leg
            .to
            .or(self.previous)
            .ok_or_else(|| format!("move {ply} has 仝, but no move comes before it"))?;
        let (squares, promotes) = match (self.first_leg.take(), first, second) {
            (None, Some(_), _) => {
                self.first_leg = Some(leg);
                return Ok(());
            }
            (None, None, None) => (vec![leg.from, to], leg.promotes),
            (Some(first), None, Some(_)) if first.to.is_none_or(|middle| middle == leg.from) => {
                (vec![first.from, leg.from, to], first.promotes || leg.promotes)
            }
            _ => return Err(format!("the legs of move {ply} (一歩目, then 二歩目) do not join up")),
        };
        let action = self
            .episode
            .play_text(&path_text(self.episode.game(), &squares, promotes));
        self.record
            .moves
            .push(action.map_err(|error| format!("move {ply}, {error}"))?);
        self.previous = Some(to);
        Ok(())
    }
}

/// What a closing word means when `mover` is to move. The others claim what the rules decide.
fn outcome_of(word: &str, mover: Side) -> Option<Outcome> {
    match word {
        "投了" => Some(Outcome::Resigned {
            winner: mover.opponent(),
        }),
        "切れ負け" | "時間切れ" => Some(Outcome::Forfeited {
            winner: mover.opponent(),
            by: Forfeit::Time,
        }),
        "反則負け" => Some(Outcome::Forfeited {
            winner: mover.opponent(),
            by: Forfeit::IllegalMove,
        }),
        "反則勝ち" => Some(Outcome::Forfeited {
            winner: mover,
            by: Forfeit::IllegalMove,
        }),
        "持将棋" | "引き分け" => Some(Outcome::Agreed),
        _ => None,
    }
}
