//! `funjin show`

use crate::args::{GameArgs, Global};
use crate::exit::BadInput;
use crate::output::say_json;
use funjin_env::{Episode, Game, PieceKind, Script};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  funjin show --game dai --kanji\n  funjin show --game tenjiku --piece FD")]
pub struct Show {
    #[command(flatten)]
    game: GameArgs,
    /// `startpos` or a position, then optionally `moves M1 M2 ...`
    #[arg(long, default_value = "startpos")]
    position: String,
    /// Write the pieces in kanji, not letters
    #[arg(long)]
    kanji: bool,
    /// Write the board as an SVG image
    #[arg(long, conflicts_with_all = ["piece", "pieces"])]
    svg: bool,
    /// Draw how one piece moves, and what it becomes; by id or English name
    #[arg(long, value_name = "ID", conflicts_with_all = ["position", "pieces"])]
    piece: Option<String>,
    /// List the game's pieces and named options
    #[arg(long, conflicts_with = "position")]
    pieces: bool,
}

impl Show {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let game = self.game.load()?;
        if let Some(id) = &self.piece {
            return show_piece(&game, find_piece(&game, id.trim())?, global.json);
        }
        if self.pieces {
            return list_pieces(&game, global.json);
        }
        let episode = Episode::parse(&game, &self.position)?;
        let position = episode.position();
        let script = if self.kanji { Script::Kanji } else { Script::Letters };
        let board = if self.svg {
            position.svg(script, &[])
        } else {
            position.diagram(script)
        };
        if global.json {
            return say_json(&json!({"position": position.to_string(), "ending": episode.ending(), "board": board}));
        }
        if self.svg {
            return Ok(say!("{board}")?);
        }
        say!("{board}\n\n{position}")?;
        Ok(match episode.ending() {
            Some(ending) => say!("The game is over: {ending}."),
            None => say!(
                "{} to move, with {} legal moves.",
                position.side_to_move(),
                episode.legal_actions().len()
            ),
        }?)
    }
}

fn find_piece<'a>(game: &'a Game, text: &str) -> Result<&'a PieceKind, BadInput> {
    let by_name = || {
        game.kinds()
            .iter()
            .find(|kind| kind.name().eq_ignore_ascii_case(text) || kind.kanji() == text)
    };
    game.kind_index(text)
        .map(|index| &game.kinds()[index])
        .or_else(by_name)
        .ok_or_else(|| BadInput(format!("{} has no piece `{text}`; `--pieces` lists them", game.name())))
}

fn promotion<'a>(game: &'a Game, kind: &PieceKind) -> Option<&'a PieceKind> {
    kind.promotes_to().map(|index| &game.kinds()[index])
}

fn describe(game: &Game, kind: &PieceKind) -> Value {
    json!({
        "id": kind.id(),
        "name": kind.name(),
        "kanji": kind.kanji(),
        "moves": kind.notation(),
        "worth": kind.worth(),
        "promotes_to": promotion(game, kind).map(PieceKind::id),
    })
}

fn show_piece(game: &Game, kind: &PieceKind, json: bool) -> anyhow::Result<()> {
    if json {
        return say_json(&describe(game, kind));
    }
    let card = |kind: &PieceKind| {
        format!(
            "{}  {} {}  ({})\n\n{}",
            kind.id(),
            kind.name(),
            kind.kanji(),
            kind.notation(),
            game.move_diagram(kind)
        )
    };
    say!("{}\n", card(kind))?;
    Ok(match promotion(game, kind) {
        Some(promoted) => say!("It promotes to {}", card(promoted)),
        None => say!("It does not promote."),
    }?)
}

fn list_pieces(game: &Game, json: bool) -> anyhow::Result<()> {
    if json {
        return say_json(&game.kinds().iter().map(|kind| describe(game, kind)).collect::<Vec<_>>());
    }
    say!(
        "{:<6}{:<22}{:<10}{:>5}  {:<34}promotes to",
        "id",
        "name",
        "kanji",
        "worth",
        "moves"
    )?;
    for kind in game.kinds() {
        let kanji = kind.kanji().to_owned() + &" ".repeat(10usize.saturating_sub(kind.kanji().width()));
        let becomes = promotion(game, kind).map_or("", PieceKind::name);
        let row = format!(
            "{:<6}{:<22}{kanji}{:>5}  {:<34}{becomes}",
            kind.id(),
            kind.name(),
            kind.worth(),
            kind.notation()
        );
        say!("{}", row.trim_end())?;
    }
    for (index, (name, about)) in game.options().enumerate() {
        say!("{}--rule {name:<22}{about}", if index == 0 { "\n" } else { "" })?;
    }
    Ok(())
}
