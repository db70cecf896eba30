//! Obeying XBoard's commands.

use super::board::Board;
use super::setup::describe;
use super::time_control::TimeControl;
use crate::serve::backend::{Backend, MAX_LINES, MAX_RESIGN_PERCENT};
use crate::serve::console::{Console, Input};
use crate::serve::profile::EngineProfile;
use crate::serve::time::{TIME_TO_FINISH, shorter};
use funjin_env::{Ending, Episode, Game, Side};
use funjin_records::notation::{XboardView, read_xboard_position};
use funjin_search::{Analysis, Budget, Searcher};
use funjin_support::excerpt;
use funjin_support::lines::command_of;
use std::io::{self, Read, Write};
use std::time::Instant;

const VIEW: XboardView = XboardView { turned: false };
/// XBoard shows a score of this plus N as a mate in N moves.
const MATE_SCORE: i32 = 100_000;
const IGNORED_COMMANDS: &str = "xboard accepted rejected random hard easy computer name rating ics otim draw hint bk ? . \
                                lift put hover white black";

/// Plays as an XBoard engine until `quit` or the end of the input. A bad command is answered; only a
/// failure to read or write is an error, and a line of over 1 MB, whose kind is `InvalidData`.
///
/// ```
/// use funjin_protocols::{EngineProfile, serve_xboard};
/// use funjin_search::{Budget, MaterialSearcher};
///
/// let profile = EngineProfile::new("material", &funjin_env::Game::load("chu")?, Budget::depth(1));
/// let commands = "setboard k10p/12/12/12/12/12/12/12/12/12/12/+G10K w\ngo\n";
/// let mut answers = Vec::new();
/// serve_xboard(&mut MaterialSearcher::new(0), profile, commands.as_bytes(), &mut answers)?;
/// assert_eq!(answers, b"move a1a12\n1-0 {royals-lost}\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn serve_xboard(
    searcher: &mut dyn Searcher,
    profile: EngineProfile,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let mut server = Server {
        console: Console::new(input, output),
        game: profile.game.clone(),
        board: Some(Board::new(profile.game.start())),
        backend: Backend::new(searcher, profile),
        mode: Mode::Play(Side::White),
        time_control: TimeControl::default(),
        shows_thinking: false,
    };
    while let Some(line) = server.console.next_command() {
        let (command, arguments) = command_of(&line);
        if command == "quit" {
            break;
        }
        if let Err(complaint) = server.obey(command, arguments) {
            server
                .console
                .say(format_args!("Error ({complaint}): {}", excerpt(&line)));
        }
        if server.mode == Mode::Analyze && !server.console.has_deferred() {
            server.analyze();
        }
    }
    server.console.close()
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    /// It only follows the moves.
    Force,
    Play(Side),
    Analyze,
}

struct Server<'a, W> {
    console: Console<W>,
    backend: Backend<'a>,
    game: Game,
    /// `None` after a bad position or variant, until the next good one.
    board: Option<Board>,
    mode: Mode,
    time_control: TimeControl,
    shows_thinking: bool,
}

impl<W: Write> Server<'_, W> {
    /// An error is the complaint for the GUI.
    fn obey(&mut self, command: &str, arguments: &str) -> Result<(), String> {
        match command {
            "protover" => self.introduce(),
            "ping" => self.console.say(format_args!("pong {arguments}")),
            "new" => self.new_game(),
            "variant" => self.set_variant(arguments)?,
            "setboard" => self.set_board(arguments),
            "force" | "result" | "exit" => self.mode = Mode::Force,
            "analyze" => self.mode = Mode::Analyze,
            "playother" => self.mode = Mode::Play(self.board()?.episode().side_to_move().opponent()),
            "go" => {
                self.mode = Mode::Play(self.board()?.episode().side_to_move());
                self.reply()?;
            }
            "undo" => self.take_back(1)?,
            "remove" => self.take_back(2)?,
            "post" => self.shows_thinking = true,
            "nopost" => self.shows_thinking = false,
            "level" | "st" | "time" | "sd" | "nps" => {
                self.time_control.set(command, arguments).ok_or("bad argument")?
            }
            "cores" => self.backend.set_option("Threads", arguments)?,
            "memory" => self.backend.set_option("Hash", arguments)?,
            "option" => {
                let (name, value) = arguments.split_once('=').ok_or("bad argument")?;
                self.backend.set_option(name, value)?;
            }
            "usermove" => self.answer_move(arguments)?,
            _ if VIEW.read_move(&self.game, command).is_some() => self.answer_move(command)?,
            _ if IGNORED_COMMANDS.split(' ').any(|ignored| ignored == command) => {}
            _ => return Err("unknown command".into()),
        }
        Ok(())
    }

    fn introduce(&mut self) {
        let name = self.backend.name();
        let variant = self.game.name();
        self.console.say(format_args!(
            "feature myname=\"{name}\" variants=\"{variant}\"\n\
             feature ping=1 setboard=1 usermove=1 playother=1 analyze=1 colors=0 sigint=0 sigterm=0 memory=1 smp=1 nps=1\n\
             feature option=\"MultiPV -spin 1 1 {MAX_LINES}\"\n\
             feature option=\"ResignBelow -spin 0 0 {MAX_RESIGN_PERCENT}\"\n\
             feature done=1"
        ));
    }

    fn new_game(&mut self) {
        self.backend.searcher.new_game();
        self.board = Some(Board::new(self.game.start()));
        self.time_control.reset();
        if self.mode != Mode::Analyze {
            self.mode = Mode::Play(Side::White);
        }
    }

    fn set_variant(&mut self, variant: &str) -> Result<(), String> {
        if let Err(complaint) = self.backend.check_variant(variant) {
            self.board = None;
            return Err(complaint);
        }
        match describe(&self.game) {
            Ok(commands) => {
                for command in commands {
                    self.console.say(command);
                }
            }
            // It plays all the same, for a referee that needs no picture.
            Err(cause) => self
                .console
                .say(format_args!("tellusererror XBoard cannot show {variant}: {cause}")),
        }
        Ok(())
    }

    fn set_board(&mut self, text: &str) {
        match read_xboard_position(&self.game, text) {
            Ok(position) => self.board = Some(Board::new(position)),
            Err(error) => {
                self.board = None;
                self.console
                    .say(format_args!("tellusererror Illegal position: {error}"));
            }
        }
    }

    fn board(&mut self) -> Result<&mut Board, &'static str> {
        self.board.as_mut().ok_or("no legal position")
    }

    fn take_back(&mut self, plies: usize) -> Result<(), String> {
        let board = self.board()?;
        *board = board.before(plies).ok_or("no move to take back")?;
        Ok(())
    }

    fn answer_move(&mut self, text: &str) -> Result<(), String> {
        let Err(cause) = self.play_move(text) else {
            return self.reply();
        };
        // XBoard finds the move by the bracket that ends the cause.
        let cause = cause.replace(['(', ')'], "");
        self.console
            .say(format_args!("Illegal move ({cause}): {}", excerpt(text)));
        Ok(())
    }

    fn play_move(&mut self, text: &str) -> Result<(), String> {
        let own_text = VIEW.read_move(&self.game, text);
        let board = self.board()?;
        let action = board.episode().parse_move(&own_text.ok_or("not a move")?);
        action
            .and_then(|action| board.play(action))
            .map_err(|error| error.to_string())
    }

    /// Moves if it is the engine's turn, and announces the result once the game is over.
    fn reply(&mut self) -> Result<(), String> {
        let Mode::Play(own_side) = self.mode else {
            return Ok(());
        };
        let episode = self.board()?.episode().clone();
        if episode.side_to_move() == own_side && episode.ending().is_none() {
            self.make_move(&episode)?;
        }
        if let Some(ending) = self.board()?.episode().ending() {
            self.console
                .say(format_args!("{} {{{}}}", result_text(ending), ending.reason()));
        }
        Ok(())
    }

    fn make_move(&mut self, episode: &Episode) -> Result<(), String> {
        let Some(analysis) = self.think(episode) else {
            return Ok(());
        };
        if self.backend.resigns(&analysis) {
            self.console.say("resign");
            return Ok(());
        }

        let action = analysis.best_move();
        for leg in VIEW.write_move(episode.position(), action).split_inclusive(',') {
            self.console.say(format_args!("move {leg}"));
        }
        self.board()?.play(action).map_err(|error| error.to_string())
    }

    /// The GUI's limits, and within them any that the player was started with: XBoard always has a
    /// clock, so it cannot leave the limit to the engine.
    fn budget(&self, plies_played: u32) -> Budget {
        let given = self.time_control.budget(plies_played);
        let profile = &self.backend.profile;
        if given == Budget::default() {
            return profile.budget;
        }

        let mut budget = given;
        // A network cannot stop at a depth, so it keeps its simulations.
        if profile.is_budget_chosen || given.depth.is_some() {
            budget.nodes = given.nodes.or(profile.budget.nodes);
        }
        if profile.is_budget_chosen {
            budget.depth = given.depth.or(profile.budget.depth);
            budget.time = shorter(given.time, profile.budget.time);
        }
        budget
    }

    /// Searches for a move; `None` if the GUI has moved on meanwhile.
    fn think(&mut self, episode: &Episode) -> Option<Analysis> {
        let budget = self.budget(episode.plies());
        let console = &mut self.console;
        let mut stop_at = None;
        let mut is_abandoned = false;

        let analysis = self.backend.search(episode, budget, &mut |so_far| {
            if let Some(analysis) = so_far
                && self.shows_thinking
            {
                report(console, episode, analysis);
            }
            while let Input::Command(line) = console.look_ahead() {
                match command_of(&line).0 {
                    "?" => stop_at = Some(Instant::now()),
                    "quit" if stop_at.is_none() => stop_at = Some(Instant::now() + TIME_TO_FINISH),
                    "force" | "new" | "result" => is_abandoned = true,
                    _ => {}
                }
            }
            !is_abandoned && !console.has_failed() && stop_at.is_none_or(|stop_at| Instant::now() < stop_at)
        })?;

        if is_abandoned {
            return None;
        }
        if self.shows_thinking {
            report(console, episode, &analysis);
        }
        Some(analysis)
    }

    /// Searches without a limit, until a command other than a request for news arrives.
    fn analyze(&mut self) {
        let Some(board) = &self.board else { return };
        let episode = board.episode();
        let console = &mut self.console;

        let analysis = self.backend.search(episode, Budget::default(), &mut |so_far| {
            if let Some(analysis) = so_far {
                report(console, episode, analysis);
            }
            match console.look_ahead() {
                Input::Command(line) if line == "." => console.take_last_seen(),
                Input::Command(_) | Input::Waiting => {}
                Input::Ended => return false,
            }
            !console.has_deferred()
        });
        if let Some(analysis) = analysis {
            report(console, episode, &analysis);
        }
    }
}

fn result_text(ending: Ending) -> &'static str {
    match ending.winner() {
        Some(winner) if VIEW.is_white(winner) => "1-0",
        Some(_) => "0-1",
        None => "1/2-1/2",
    }
}

fn report(console: &mut Console<impl Write>, episode: &Episode, analysis: &Analysis) {
    let Analysis { depth, nodes, .. } = *analysis;
    let centiseconds = analysis.elapsed.as_millis() / 10;

    for line in &analysis.lines {
        let score = match line.plies_to_mate() {
            Some(plies) => plies.signum() * (MATE_SCORE + (plies.abs() + 1) / 2),
            None => line.lead,
        };
        let moves = line.spell(episode, |position, action| VIEW.write_move(position, action));
        console.say(format_args!(
            "{depth} {score} {centiseconds} {nodes} {}",
            moves.join(" ")
        ));
    }
}
