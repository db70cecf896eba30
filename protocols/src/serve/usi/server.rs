//! Obeying USI commands.

use super::go::Go;
use super::watcher::Watcher;
use crate::serve::backend::{Backend, MAX_LINES, MAX_MEGABYTES, MAX_RESIGN_PERCENT, MAX_THREADS};
use crate::serve::console::Console;
use crate::serve::profile::EngineProfile;
use funjin_env::Episode;
use funjin_records::notation::usi_move;
use funjin_search::{Analysis, Budget, Searcher, Verdict, solve};
use funjin_support::excerpt;
use funjin_support::lines::command_of;
use std::io::{self, Read, Write};

/// The names under which GUIs choose the game.
const VARIANT_OPTIONS: [&str; 3] = ["USI_Variant", "UCI_Variant", "Variant"];

/// Plays as a USI engine until `quit` or the end of the input. A bad command is answered; only a
/// failure to read or write is an error, and a line of over 1 MB, whose kind is `InvalidData`.
///
/// ```
/// use funjin_protocols::{EngineProfile, serve_usi};
/// use funjin_search::{Budget, MaterialSearcher};
///
/// let profile = EngineProfile::new("material", &funjin_env::Game::load("chu")?, Budget::depth(1));
/// let commands = "position sfen k10p/12/12/12/12/12/12/12/12/12/12/+G10K b - 1\ngo\n";
/// let mut answers = Vec::new();
/// serve_usi(&mut MaterialSearcher::new(0), profile, commands.as_bytes(), &mut answers)?;
/// assert!(answers.ends_with(b"bestmove 12l12a\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn serve_usi(
    searcher: &mut dyn Searcher,
    profile: EngineProfile,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let mut server = Server {
        console: Console::new(input, output),
        episode: Some(Episode::new(profile.game.start())),
        variant_complaint: None,
        backend: Backend::new(searcher, profile),
    };
    while let Some(line) = server.console.next_command() {
        let (command, arguments) = command_of(&line);
        if command == "quit" {
            break;
        }
        if let Err(complaint) = server.obey(command, arguments) {
            server.complain(&complaint);
        }
    }
    server.console.close()
}

struct Server<'a, W> {
    console: Console<W>,
    backend: Backend<'a>,
    /// `None` after a bad position, since a move in the one before would be a wrong answer.
    episode: Option<Episode>,
    /// Set while the GUI has chosen a game that is not ours.
    variant_complaint: Option<String>,
}

impl<W: Write> Server<'_, W> {
    /// An error is the complaint for the GUI.
    fn obey(&mut self, command: &str, arguments: &str) -> Result<(), String> {
        match command {
            "usi" => self.introduce(),
            "isready" => self.console.say("readyok"),
            "setoption" => self.set_option(arguments)?,
            "usinewgame" => self.backend.searcher.new_game(),
            "position" => self.set_position(arguments)?,
            "go" if arguments.starts_with("mate") => self.go_mate(&Go::new(arguments)),
            "go" => self.go(&Go::new(arguments)),
            "stop" | "ponderhit" | "gameover" | "debug" => {}
            _ => self.report_unknown(command),
        }
        Ok(())
    }

    fn is_plain(&self) -> bool {
        self.backend.profile.is_plain
    }

    fn report_unknown(&mut self, command: &str) {
        let quote = if self.is_plain() { '\'' } else { '`' };
        let command = excerpt(command);
        self.console
            .say(format_args!("info string unknown command {quote}{command}{quote}"));
    }

    fn complain(&mut self, complaint: &str) {
        self.console.say(format_args!("info string error: {complaint}"));
    }

    fn introduce(&mut self) {
        if self.is_plain() {
            let name = &self.backend.profile.name;
            self.console.say(format_args!("id name {name}\nusiok"));
            return;
        }

        let name = self.backend.name();
        let threads = self.backend.resources.threads;
        let megabytes = self.backend.resources.megabytes;
        let lines = self.backend.profile.lines;
        let game = self.backend.profile.game.name();
        self.console.say(format_args!(
            "id name {name}\n\
             id author the funjin project\n\
             option name Threads type spin default {threads} min 1 max {MAX_THREADS}\n\
             option name USI_Hash type spin default {megabytes} min 1 max {MAX_MEGABYTES}\n\
             option name MultiPV type spin default {lines} min 1 max {MAX_LINES}\n\
             option name ResignBelow type spin default 0 min 0 max {MAX_RESIGN_PERCENT}\n\
             option name USI_Variant type combo default {game} var {game}\n\
             usiok"
        ));
    }

    fn set_option(&mut self, arguments: &str) -> Result<(), String> {
        let arguments = arguments.strip_prefix("name").unwrap_or(arguments);
        let (name, value) = arguments.split_once(" value").unwrap_or((arguments, ""));
        let name = name.trim();

        if VARIANT_OPTIONS.iter().any(|option| option.eq_ignore_ascii_case(name)) {
            let verdict = self.backend.check_variant(value.trim());
            self.variant_complaint = verdict.clone().err();
            return verdict;
        }
        self.backend.set_option(name, value)
    }

    fn set_position(&mut self, arguments: &str) -> Result<(), String> {
        self.episode = None;
        let episode = Episode::parse(&self.backend.profile.game, arguments).map_err(|error| error.to_string())?;
        self.episode = Some(episode);
        Ok(())
    }

    /// The position to search, or the reason why there is none.
    fn episode_to_search(&self) -> Result<Episode, String> {
        match (&self.variant_complaint, &self.episode) {
            (Some(complaint), _) => Err(complaint.clone()),
            (None, None) => Err("the last position was refused".into()),
            (None, Some(episode)) => Ok(episode.clone()),
        }
    }

    fn go(&mut self, go: &Go) {
        let episode = match self.episode_to_search() {
            Ok(episode) => episode,
            Err(complaint) => {
                if !self.is_plain() {
                    self.complain(&complaint);
                }
                self.console.say("bestmove resign");
                return;
            }
        };

        let budget = go.budget(episode.side_to_move(), self.backend.profile.budget);
        let analysis = if go.is_open_ended() {
            self.search_until_told(&episode, budget)
        } else {
            self.search_within(&episode, budget)
        };

        if self.is_plain() {
            if let Some(analysis) = &analysis {
                let best_move = usi_move(episode.position(), analysis.best_move());
                self.console
                    .say(format_args!("info nodes {} pv {best_move}", analysis.nodes));
            }
        } else if let Some(ending) = episode.ending() {
            self.console.say(format_args!("info string the game is over: {ending}"));
        }
        match analysis {
            Some(analysis) if !self.backend.resigns(&analysis) => {
                let best_move = usi_move(episode.position(), analysis.best_move());
                self.console.say(format_args!("bestmove {best_move}"));
            }
            _ => self.console.say("bestmove resign"),
        }
    }

    /// `go mate MILLISECONDS` or `go mate infinite`.
    fn go_mate(&mut self, go: &Go) {
        let episode = match self.episode_to_search() {
            Ok(episode) => episode,
            Err(complaint) => {
                self.complain(&complaint);
                self.console.say("checkmate timeout");
                return;
            }
        };

        // Even without a time it ends by itself, when its memory is full.
        let mut watcher = Watcher::limited();
        let budget = Budget::new(None, None, go.time("mate"));
        let megabytes = self.backend.resources.megabytes;
        let solution = solve(&episode, budget, megabytes, |_| watcher.go_on(&mut self.console));

        self.console.say(format_args!("info nodes {}", solution.nodes));
        let answer = match solution.verdict {
            Verdict::Mate => solution.spell(&episode, usi_move).join(" "),
            Verdict::NoMate => "nomate".to_owned(),
            Verdict::Unknown => "timeout".to_owned(),
        };
        self.console.say(format_args!("checkmate {answer}"));
    }

    /// Searches without a limit until the GUI speaks, and then within `budget` if it said `ponderhit`.
    fn search_until_told(&mut self, episode: &Episode, budget: Budget) -> Option<Analysis> {
        let mut watcher = Watcher::open_ended();
        let analysis = self.search(episode, Budget::default(), &mut watcher);
        // Even a search that has found a mate may not answer before it is asked to.
        while watcher.go_on(&mut self.console) {
            self.console.wait_for_command();
        }

        if watcher.is_ponder_hit() {
            return self.search_within(episode, budget);
        }
        analysis
    }

    fn search_within(&mut self, episode: &Episode, budget: Budget) -> Option<Analysis> {
        let mut watcher = if self.is_plain() {
            Watcher::until_own_stop()
        } else {
            Watcher::limited()
        };
        self.search(episode, budget, &mut watcher)
    }

    fn search(&mut self, episode: &Episode, budget: Budget, watcher: &mut Watcher) -> Option<Analysis> {
        let is_plain = self.is_plain();
        let console = &mut self.console;
        if is_plain {
            return self.backend.search(episode, budget, &mut |_| watcher.go_on(console));
        }

        let analysis = self.backend.search(episode, budget, &mut |so_far| {
            if let Some(analysis) = so_far {
                report(console, episode, analysis);
            }
            watcher.go_on(console)
        })?;
        report(console, episode, &analysis);
        Some(analysis)
    }
}

fn report(console: &mut Console<impl Write>, episode: &Episode, analysis: &Analysis) {
    let Analysis { depth, nodes, .. } = *analysis;
    let time = analysis.elapsed.as_millis();
    let rate = (nodes as f64 / analysis.elapsed.as_secs_f64().max(1e-6)) as u64;

    for (line, rank) in analysis.lines.iter().zip(1..) {
        let score = match line.plies_to_mate() {
            Some(plies) => format!("mate {plies}"),
            None => format!("cp {}", line.lead),
        };
        let moves = line.spell(episode, usi_move).join(" ");
        console.say(format_args!(
            "info depth {depth} multipv {rank} score {score} nodes {nodes} nps {rate} time {time} pv {moves}"
        ));
    }
}
