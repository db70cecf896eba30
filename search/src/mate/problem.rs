//! The mate solver as a tool of its own.

use super::solver::{Effort, MateSolver, Solution, Verdict};
use crate::searcher::{Budget, Control, Purpose};
use funjin_env::inspect::InspectPosition;
use funjin_env::{Action, Ending, Episode, Position, Timeline, WinReason};
use serde_json::{Value, json};

/// The least work that goes into finding a shorter mate than the first.
const SHORTENING_NODES: u64 = 200_000;

/// Looks for a mate by checks, with the side to move as the attacker, which may have no royal.
///
/// It gives up when the budget's nodes or time are spent, when it has used `megabytes`, or when `go_on`, which is
/// shown the nodes so far, says no.
///
/// ```
/// use funjin_env::{Episode, Game};
/// use funjin_search::{Budget, Verdict, solve};
///
/// let problem = Episode::parse(&Game::load("chu")?, "11k/12/12/12/12/12/12/12/12/12/9+G2/8+G3 b")?;
/// assert_eq!(solve(&problem, Budget::nodes(100_000), 64, |_| true).verdict, Verdict::Mate);
/// # Ok::<(), funjin_env::Error>(())
/// ```
pub fn solve(episode: &Episode, budget: Budget, megabytes: u32, mut go_on: impl FnMut(u64) -> bool) -> Solution {
    let Some(mut timeline) = problem_of(episode) else {
        return Solution {
            verdict: Verdict::NoMate,
            line: Vec::new(),
            nodes: 0,
        };
    };
    let effort = Effort {
        nodes: budget.nodes.unwrap_or(u64::MAX),
        work: u64::MAX,
        megabytes,
        shortening: SHORTENING_NODES,
    };
    let mut control = Control::new(budget, Purpose::Analyze { lines: 1 });
    MateSolver::default().solve(&mut timeline, effort, &mut |nodes| control.go_on(nodes) && go_on(nodes))
}

/// The position to solve. A composer leaves out the pieces that play no part, which can make it a finished game;
/// then it is played as a problem. `None` if there is nothing to mate.
fn problem_of(episode: &Episode) -> Option<Timeline> {
    let position = episode.position();
    let attacker = position.side_to_move();
    position.royal_cells(attacker.opponent()).next()?;
    let has_royal = position.royal_cells(attacker).next().is_some();
    let is_bare = matches!(
        episode.ending(),
        Some(Ending::Won {
            by: WinReason::BareKing,
            ..
        })
    );
    match episode.ending() {
        None | Some(Ending::Truncated) => Some(episode.timeline().clone()),
        Some(_) if !has_royal || is_bare => Some(Timeline::new(position.clone().into_problem())),
        Some(_) => None,
    }
}

impl Solution {
    /// The canonical text of the line, when played from the episode that was solved.
    pub fn move_texts(&self, episode: &Episode) -> Vec<String> {
        self.spell(episode, Position::move_text)
    }

    /// The line in any notation.
    pub fn spell(&self, episode: &Episode, notation: impl Fn(&Position, Action) -> String) -> Vec<String> {
        let mut timeline = episode.timeline().clone();
        let mut texts = Vec::new();
        for &action in &self.line {
            texts.push(notation(timeline.position(), action));
            timeline.push(action);
        }
        texts
    }

    /// What `funjin solve --json` prints for the episode that was solved.
    pub fn to_json(&self, episode: &Episode) -> Value {
        json!({
            "position": episode.position().to_string(),
            "result": self.verdict,
            "line": self.move_texts(episode),
            "nodes": self.nodes,
        })
    }
}
