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
            return show_piece(&game, find_piece(&game, id.trim())?, global);
        }
        if self.pieces {
            return list_pieces(&game, global);
        }
        let episode = Episode::parse(&game, &self.position)?;
        self.show_position(&episode, global)
    }

    fn show_position(&self, episode: &Episode, global: &Global) -> anyhow::Result<()> {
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

        say!("{board}")?;
        if !self.svg {
            say!("\n{position}\n{}", status(episode))?;
        }
        Ok(())
    }
}

fn status(episode: &Episode) -> String {
    if let Some(ending) = episode.ending() {
        return format!("The game is over: {ending}.");
    }
    let moves = episode.legal_actions().len();
    format!("{} to move, with {moves} legal moves.", episode.side_to_move())
}

fn find_piece<'a>(game: &'a Game, text: &str) -> Result<&'a PieceKind, BadInput> {
    if let Some(index) = game.kind_index(text) {
        return Ok(&game.kinds()[index]);
    }
    let is_named = |kind: &&PieceKind| kind.name().eq_ignore_ascii_case(text) || kind.kanji() == text;
    match game.kinds().iter().find(is_named) {
        Some(kind) => Ok(kind),
        None => Err(BadInput(format!(
            "{} has no piece `{text}`; `--pieces` lists them",
            game.name()
        ))),
    }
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

fn show_piece(game: &Game, kind: &PieceKind, global: &Global) -> anyhow::Result<()> {
    if global.json {
        return say_json(&describe(game, kind));
    }
    say!("{}\n", card(game, kind))?;
    match promotion(game, kind) {
        Some(promoted) => say!("It promotes to {}", card(game, promoted))?,
        None => say!("It does not promote.")?,
    }
    Ok(())
}

/// A piece's names and moves, above its diagram.
fn card(game: &Game, kind: &PieceKind) -> String {
    let heading = format!("{}  {} {}  ({})", kind.id(), kind.name(), kind.kanji(), kind.notation());
    format!("{heading}\n\n{}", game.move_diagram(kind))
}

fn list_pieces(game: &Game, global: &Global) -> anyhow::Result<()> {
    if global.json {
        let pieces: Vec<Value> = game.kinds().iter().map(|kind| describe(game, kind)).collect();
        return say_json(&pieces);
    }

    say!("{}", row(["id", "name", "kanji", "worth", "moves", "promotes to"]))?;
    for kind in game.kinds() {
        let worth = kind.worth().to_string();
        let becomes = promotion(game, kind).map_or("", PieceKind::name);
        say!(
            "{}",
            row([kind.id(), kind.name(), kind.kanji(), &worth, &kind.notation(), becomes])
        )?;
    }

    if game.options().next().is_some() {
        say!()?;
    }
    for (name, about) in game.options() {
        say!("--rule {name:<22}{about}")?;
    }
    Ok(())
}

fn row([id, name, kanji, worth, moves, becomes]: [&str; 6]) -> String {
    // A kanji is two columns wide, which `format!` does not know.
    let padding = " ".repeat(10usize.saturating_sub(kanji.width()));
    let row = format!("{id:<6}{name:<22}{kanji}{padding}{worth:>5}  {moves:<34}{becomes}");
    row.trim_end().to_owned()
}
