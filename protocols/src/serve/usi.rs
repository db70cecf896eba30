//! The engine's side of USI.

use super::EngineProfile;
use super::{Console, MOST_LINES, MOST_MEGABYTES, MOST_THREADS, TIME_TO_FINISH, Thinker, less_overhead, read_time};
use crate::Clock;
use funjin_env::{Episode, Side};
use funjin_records::notation::usi_move;
use funjin_search::{Analysis, Budget, Searcher};
use funjin_support::excerpt;
use funjin_support::lines::command_of;
use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::mpsc::TryRecvError;
use std::time::Instant;

/// Plays as a USI engine until `quit` or the end of the input. A bad command is answered; only a
/// failure to read or write is an error, and a line of over 1 MB, whose kind is `InvalidData`.
pub fn serve_usi(
    searcher: &mut dyn Searcher,
    profile: EngineProfile,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let game = profile.game.clone();
    let (mut console, mut thinker) = (Console::new(input, output), Thinker::new(searcher, profile));
    // After a bad position there is none, since a move in the one before would be a wrong answer.
    let mut episode = Some(Episode::new(game.start()));
    while let Some(line) = console.next() {
        let complaint = match command_of(&line) {
            ("quit", _) => break,
            ("stop" | "ponderhit" | "gameover" | "debug", _) => None,
            ("position", text) => {
                let parsed = Episode::parse(&game, text);
                episode = parsed.clone().ok();
                parsed.err().map(|error| error.to_string())
            }
            ("setoption", text) => {
                let text = text.strip_prefix("name").unwrap_or(text);
                let (name, value) = text.split_once(" value").unwrap_or((text, ""));
                thinker.set(name.trim(), value).err()
            }
            (command, text) => {
                match command {
                    "usi" => introduce(&mut console, &thinker),
                    "isready" => console.say("readyok"),
                    "usinewgame" => thinker.searcher.new_game(),
                    "go" if text.starts_with("mate") => console.say("checkmate notimplemented"),
                    "go" => go(&mut console, &mut thinker, episode.as_ref(), text),
                    _ => console.say(format_args!("info string unknown command `{}`", excerpt(command))),
                }
                None
            }
        };
        complaint
            .into_iter()
            .for_each(|complaint| console.say(format_args!("info string error: {complaint}")));
    }
    console.close()
}

fn introduce(console: &mut Console<impl Write>, thinker: &Thinker) {
    let threads = thinker.resources.threads;
    let tree_mb = thinker.resources.megabytes;
    let lines = thinker.profile.lines;
    console.say(format_args!(
        "id name {}\n\
         id author the funjin project\n\
         option name Threads type spin default {threads} min 1 max {MOST_THREADS}\n\
         option name USI_Hash type spin default {tree_mb} min 1 max {MOST_MEGABYTES}\n\
         option name MultiPV type spin default {lines} min 1 max {MOST_LINES}\n\
         option name ResignBelow type spin default 0 min 0 max 50\n\
         usiok",
        thinker.name()
    ));
}

/// The limits that a `go` command gives the side to move.
fn read_budget(words: &[&str], side: Side) -> Budget {
    let after = |key: &str| words.iter().skip_while(|word| **word != key).nth(1).copied();
    let time = |key: &str| read_time(after(key)?, 1e-3);
    let (left, increment) = (
        time(&format!("{}time", side.letter())),
        time(&format!("{}inc", side.letter())),
    );
    let clock = Clock {
        left: left.unwrap_or_default(),
        increment: increment.unwrap_or_default(),
    };
    let by_clock = left.or(increment).or(time("byoyomi")).map(|_| {
        let moves_to_go = after("movestogo").and_then(|text| text.parse().ok());
        clock.allowance(moves_to_go) + less_overhead(time("byoyomi").unwrap_or_default())
    });
    Budget::new(
        after("depth").and_then(|text| text.parse().ok()),
        after("nodes").and_then(|text| text.parse().ok()),
        time("movetime").into_iter().chain(by_clock).min(),
    )
}

fn go(console: &mut Console<impl Write>, thinker: &mut Thinker, episode: Option<&Episode>, text: &str) {
    let Some(episode) = episode else {
        return console.say("info string error: the last position was refused\nbestmove resign");
    };
    let words: Vec<&str> = text.split_whitespace().collect();
    let given = Some(read_budget(&words, episode.side_to_move())).filter(|budget| *budget != Budget::default());
    let limited = given.unwrap_or(thinker.profile.budget);
    let open_ended = words.contains(&"infinite") || words.contains(&"ponder");
    let mut watch = Watch {
        unseen: console.take_deferred(),
        open_ended,
        deadline: None,
        ponder_hit: false,
    };
    let mut search = |watch: &mut Watch, console: &mut Console<_>, budget| {
        thinker.think(episode, budget, &mut |news| {
            news.into_iter().for_each(|analysis| report(console, episode, analysis));
            watch.go_on(console)
        })
    };
    let mut analysis = search(
        &mut watch,
        console,
        if open_ended { Budget::default() } else { limited },
    );
    analysis.iter().for_each(|analysis| report(console, episode, analysis));
    // The protocol forbids an answer to an open-ended search before the GUI asks for it.
    while open_ended && watch.go_on(console) {
        match console.wait() {
            Some(line) => watch.unseen.push_back(line),
            None => break,
        }
    }
    if watch.ponder_hit {
        (watch.open_ended, watch.deadline) = (false, None);
        analysis = search(&mut watch, console, limited);
        analysis.iter().for_each(|analysis| report(console, episode, analysis));
    }
    console.deferred.extend(watch.unseen);
    match analysis.filter(|analysis| !thinker.resigns(analysis)) {
        Some(analysis) => console.say(format_args!(
            "bestmove {}",
            usi_move(episode.position(), analysis.lines[0].moves[0])
        )),
        None => {
            episode
                .ending()
                .into_iter()
                .for_each(|ending| console.say(format_args!("info string the game is over: {ending}")));
            console.say("bestmove resign");
        }
    }
}

/// Minds the input during a search.
struct Watch {
    /// Commands that came before the search began, and that it has yet to look at.
    unseen: VecDeque<String>,
    open_ended: bool,
    deadline: Option<Instant>,
    ponder_hit: bool,
}

impl Watch {
    fn go_on(&mut self, console: &mut Console<impl Write>) -> bool {
        while self.deadline.is_none_or(|deadline| Instant::now() < deadline) {
            let line = match self.unseen.pop_front().map_or_else(|| console.poll(), Ok) {
                Ok(line) => line,
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => return !self.open_ended && console.failure.is_none(),
            };
            match command_of(&line).0 {
                "isready" => {
                    console.say("readyok");
                    continue;
                }
                "stop" | "gameover" => self.deadline = Some(Instant::now()),
                "ponderhit" | "go" | "quit" if self.open_ended => {
                    (self.deadline, self.ponder_hit) = (Some(Instant::now()), line == "ponderhit");
                }
                "quit" => self.deadline = self.deadline.or(Some(Instant::now() + TIME_TO_FINISH)),
                _ => {}
            }
            // A `stop` stays too: it does nothing alone, but also ends a `go` that waits before it.
            console.deferred.push_back(line);
        }
        false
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
    let (time, rate) = (
        elapsed.as_millis(),
        (*nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64,
    );
    for (line, rank) in lines.iter().zip(1..) {
        let score = line
            .plies_to_mate()
            .map_or(format!("cp {}", line.lead), |plies| format!("mate {plies}"));
        let moves = line.spell(episode, usi_move).join(" ");
        console.say(format_args!(
            "info depth {depth} multipv {rank} score {score} nodes {nodes} nps {rate} time {time} pv {moves}"
        ));
    }
}
