//! The engine's side of the XBoard protocol, version 2.

use super::EngineProfile;
use super::{Console, MOST_LINES, TIME_TO_FINISH, Thinker, less_overhead, read_time};
use crate::Clock;
use funjin_env::{Action, Episode, Game, Position, Side};
use funjin_records::notation::{XboardView, read_xboard_position};
use funjin_search::{Analysis, Budget, Searcher};
use funjin_support::excerpt;
use funjin_support::lines::command_of;
use std::io::{self, Read, Write};
use std::sync::mpsc::TryRecvError;
use std::time::{Duration, Instant};

const VIEW: XboardView = XboardView { turned: false };
/// XBoard shows a score of this plus N as a mate in N moves.
const MATE: i32 = 100_000;
const IGNORED: &str = "xboard accepted rejected random hard easy computer name rating ics otim draw hint bk ? . \
                       lift put hover white black";

/// Plays as an XBoard engine until `quit` or the end of the input. A bad command is answered; only a
/// failure to read or write is an error, and a line of over 1 MB, whose kind is `InvalidData`.
pub fn serve_xboard(
    searcher: &mut dyn Searcher,
    profile: EngineProfile,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let game = profile.game.clone();
    let mut server = Server {
        console: Console::new(input, output),
        thinker: Thinker::new(searcher, profile),
        board: Some(Board::new(game.start())),
        game,
        mode: Mode::Play(Side::White),
        control: TimeControl::default(),
        post: false,
    };
    while let Some(line) = server.console.next().filter(|line| line != "quit") {
        let (command, text) = command_of(&line);
        if let Err(cause) = server.obey(command, text) {
            server.console.say(format_args!("Error ({cause}): {}", excerpt(&line)));
        }
        if server.mode == Mode::Analyze && server.console.deferred.is_empty() {
            server.analyze();
        }
    }
    server.console.close()
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Force,
    Play(Side),
    Analyze,
}

struct Board {
    start: Position,
    moves: Vec<Action>,
    episode: Episode,
}

impl Board {
    fn new(start: Position) -> Board {
        Board {
            episode: Episode::new(start.clone()),
            start,
            moves: Vec::new(),
        }
    }

    fn play(&mut self, action: Action) {
        self.moves.extend(self.episode.play(action).ok().map(|()| action));
    }
}

#[derive(Default)]
struct TimeControl {
    /// The moves in each period, or 0, and the increment.
    level: (u32, Duration),
    per_move: Option<Duration>,
    left: Option<Duration>,
    depth: Option<u32>,
    /// With this, time is counted in nodes.
    nodes_per_second: Option<f64>,
}

impl TimeControl {
    fn read_level(&mut self, text: &str) -> Option<()> {
        let [moves, base, increment] = text.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let (minutes, seconds) = base.split_once(':').unwrap_or((base, "0"));
        let base = read_time(minutes, 60.0)? + read_time(seconds, 1.0)?;
        (self.level, self.per_move, self.left) = ((moves.parse().ok()?, read_time(increment, 1.0)?), None, Some(base));
        Some(())
    }

    fn budget(&self, plies_played: u32) -> Budget {
        let (period, increment) = self.level;
        let moves_to_go = (plies_played / 2).checked_rem(period).map(|made| period - made);
        let fixed = self.per_move.map(|time| self.left.map_or(time, |left| time.min(left)));
        let by_clock = self.left.map(|left| Clock { left, increment }.allowance(moves_to_go));
        match self.nodes_per_second.zip(fixed.or(by_clock)) {
            Some((rate, time)) => Budget::new(self.depth, Some((rate * time.as_secs_f64()) as u64), None),
            None => Budget::new(self.depth, None, fixed.map(less_overhead).or(by_clock)),
        }
    }
}

struct Server<'a, W> {
    console: Console<W>,
    thinker: Thinker<'a>,
    game: Game,
    /// `None` after a bad position or variant, until the next good one.
    board: Option<Board>,
    mode: Mode,
    control: TimeControl,
    post: bool,
}

impl<W: Write> Server<'_, W> {
    fn obey(&mut self, command: &str, text: &str) -> Result<(), String> {
        let bad = || "bad argument".to_owned();
        match command {
            "protover" => self.introduce(),
            "ping" => self.console.say(format_args!("pong {text}")),
            "new" => {
                self.thinker.searcher.new_game();
                (self.board, self.control.depth) = (Some(Board::new(self.game.start())), None);
                self.mode = if self.mode == Mode::Analyze {
                    Mode::Analyze
                } else {
                    Mode::Play(Side::White)
                };
            }
            "variant" if text == self.game.name() => {}
            "variant" => {
                self.board = None;
                return Err(format!(
                    "this engine plays {}; start it with another --game",
                    self.game.name()
                ));
            }
            "setboard" => {
                let position = read_xboard_position(&self.game, text);
                self.board = position.clone().ok().map(Board::new);
                position.err().into_iter().for_each(|error| {
                    self.console
                        .say(format_args!("tellusererror Illegal position: {error}"))
                });
            }
            "force" | "result" | "exit" => self.mode = Mode::Force,
            "analyze" => self.mode = Mode::Analyze,
            "playother" => self.mode = Mode::Play(self.board()?.episode.side_to_move().opponent()),
            "go" => {
                self.mode = Mode::Play(self.board()?.episode.side_to_move());
                self.reply();
            }
            "undo" => self.take_back(1)?,
            "remove" => self.take_back(2)?,
            "post" | "nopost" => self.post = command == "post",
            "level" => self.control.read_level(text).ok_or_else(bad)?,
            "st" => (self.control.per_move, self.control.left) = (Some(read_time(text, 1.0).ok_or_else(bad)?), None),
            "time" => self.control.left = Some(read_time(text, 0.01).ok_or_else(bad)?),
            "sd" => self.control.depth = Some(text.parse().map_err(|_| bad())?),
            "nps" => self.control.nodes_per_second = Some(text.parse().map_err(|_| bad())?).filter(|&rate| rate > 0.0),
            "cores" => self.thinker.set("Threads", text)?,
            "memory" => self.thinker.set("Hash", text)?,
            "option" => text
                .split_once('=')
                .ok_or_else(bad)
                .and_then(|(name, value)| self.thinker.set(name, value))?,
            "usermove" => self.hear_move(text),
            _ if VIEW.read_move(&self.game, command).is_some() => self.hear_move(command),
            _ if IGNORED.split(' ').any(|ignored| ignored == command) => {}
            _ => return Err("unknown command".into()),
        }
        Ok(())
    }

    fn introduce(&mut self) {
        let (name, variant) = (self.thinker.name(), self.game.name());
        self.console.say(format_args!(
            "feature myname=\"{name}\" variants=\"{variant}\"\n\
             feature ping=1 setboard=1 usermove=1 playother=1 analyze=1 colors=0 sigint=0 sigterm=0 memory=1 smp=1 nps=1\n\
             feature option=\"MultiPV -spin 1 1 {MOST_LINES}\"\n\
             feature option=\"ResignBelow -spin 0 0 50\"\n\
             feature done=1"
        ));
    }

    fn board(&mut self) -> Result<&mut Board, String> {
        self.board.as_mut().ok_or_else(|| "no legal position".to_owned())
    }

    fn take_back(&mut self, plies: usize) -> Result<(), String> {
        let board = self.board()?;
        let kept = board.moves.len().checked_sub(plies).ok_or("no move to take back")?;
        let earlier = std::mem::replace(board, Board::new(board.start.clone()));
        earlier.moves[..kept].iter().for_each(|&action| board.play(action));
        Ok(())
    }

    fn hear_move(&mut self, text: &str) {
        let own_text = VIEW.read_move(&self.game, text).ok_or("not a move".to_owned());
        let played = self.board().and_then(|board| {
            let action = board
                .episode
                .parse_move(&own_text?)
                .map_err(|error| error.to_string())?;
            board.play(action);
            Ok(())
        });
        match played {
            Ok(()) => self.reply(),
            Err(cause) => self.console.say(format_args!(
                "Illegal move ({}): {}",
                cause.replace(['(', ')'], ""),
                excerpt(text)
            )),
        }
    }

    /// The GUI's limits, and within them any that the player was started with: XBoard always has a
    /// clock, so it cannot leave the limit to the engine.
    fn budget(&self, plies_played: u32) -> Budget {
        let (given, own) = (self.control.budget(plies_played), self.thinker.profile.budget);
        if given == Budget::default() {
            return own;
        }
        let own = if self.thinker.profile.is_budget_chosen {
            own
        } else {
            Budget::default()
        };
        // A network cannot stop at a depth, so it keeps its simulations, whatever time comes with that.
        let by_depth = given.depth.and(self.thinker.profile.budget.nodes);
        let time = given.time.into_iter().chain(own.time).min();
        Budget::new(given.depth.or(own.depth), given.nodes.or(own.nodes).or(by_depth), time)
    }

    /// Moves if it is the engine's turn, and announces the result once the game is over.
    fn reply(&mut self) {
        let (Mode::Play(side), Some(board)) = (self.mode, &self.board) else {
            return;
        };
        if side == board.episode.side_to_move() && board.episode.ending().is_none() {
            let episode = board.episode.clone();
            let Some(analysis) = self.think(&episode) else { return };
            if self.thinker.resigns(&analysis) {
                return self.console.say("resign");
            }
            let action = analysis.lines[0].moves[0];
            for leg in VIEW.write_move(episode.position(), action).split_inclusive(',') {
                self.console.say(format_args!("move {leg}"));
            }
            self.board.iter_mut().for_each(|board| board.play(action));
        }
        if let Some(ending) = self.board.as_ref().and_then(|board| board.episode.ending()) {
            let result = ending
                .winner()
                .map_or("1/2-1/2", |winner| if VIEW.is_white(winner) { "1-0" } else { "0-1" });
            self.console.say(format_args!("{result} {{{}}}", ending.reason()));
        }
    }

    /// Searches for a move; `None` if the GUI has moved on meanwhile.
    fn think(&mut self, episode: &Episode) -> Option<Analysis> {
        let (budget, console, post) = (self.budget(episode.plies()), &mut self.console, self.post);
        let (mut unseen, mut deadline, mut abandoned) = (console.take_deferred(), None, false);
        let analysis = self.thinker.think(episode, budget, &mut |news| {
            news.into_iter()
                .filter(|_| post)
                .for_each(|analysis| report(console, episode, analysis));
            while let Some(line) = unseen.pop_front().or_else(|| console.poll().ok()) {
                match command_of(&line).0 {
                    "?" => deadline = Some(Instant::now()),
                    "quit" => deadline = deadline.or(Some(Instant::now() + TIME_TO_FINISH)),
                    "force" | "new" | "result" => abandoned = true,
                    _ => {}
                }
                console.deferred.push_back(line);
            }
            !abandoned && console.failure.is_none() && deadline.is_none_or(|deadline| Instant::now() < deadline)
        });
        console.deferred.extend(unseen);
        analysis.filter(|_| !abandoned).inspect(|analysis| {
            if post {
                report(console, episode, analysis);
            }
        })
    }

    /// Searches without a limit, until a command other than a request for news arrives.
    fn analyze(&mut self) {
        let (Some(Board { episode, .. }), console) = (&self.board, &mut self.console) else {
            return;
        };
        let analysis = self.thinker.think(episode, Budget::default(), &mut |news| {
            news.into_iter().for_each(|analysis| report(console, episode, analysis));
            match console.poll() {
                Ok(line) if line != "." => console.deferred.push_back(line),
                Err(TryRecvError::Disconnected) => return false,
                _ => {}
            }
            console.deferred.is_empty()
        });
        analysis.iter().for_each(|analysis| report(console, episode, analysis));
    }
}

fn report(console: &mut Console<impl Write>, episode: &Episode, analysis: &Analysis) {
    let Analysis {
        lines,
        depth,
        nodes,
        elapsed,
        ..
    } = analysis;
    for line in lines {
        let score = line
            .plies_to_mate()
            .map_or(line.lead, |plies| plies.signum() * (MATE + (plies.abs() + 1) / 2));
        let moves = line.spell(episode, |position, action| VIEW.write_move(position, action));
        console.say(format_args!(
            "{depth} {score} {} {nodes} {}",
            elapsed.as_millis() / 10,
            moves.join(" ")
        ));
    }
}
