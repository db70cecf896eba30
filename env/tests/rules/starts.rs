//! A game file's `start`.

use crate::support::{Play, game};
use funjin_env::{Episode, Game, Side};

fn chu_from(start: &str) -> funjin_env::Result<Game> {
    Game::from_definition(&format!("format = 2\nextends = \"chu\"\nstart = \"{start}\""))
}

#[test]
fn armies_may_differ_and_white_may_move_first() {
    let start = "kp10/12/12/12/12/12/12/12/12/12/+P11/N9RK w - 1";
    let handicap = chu_from(start).unwrap();
    assert_eq!(handicap.start().to_string(), start);
    assert_eq!(handicap.start().side_to_move(), Side::White);
    assert!(Episode::new(handicap.start()).allows("11a11b"));

    let stored = Game::from_definition(&handicap.definition()).unwrap();
    assert_eq!(stored, handicap);
    assert_eq!(stored.start().to_string(), start);
    assert_ne!(handicap, game("chu"));
    assert!(handicap.same_encoding(&game("chu")));
}

#[test]
fn a_start_that_cannot_be_played_is_refused() {
    let faults = [
        ("k11/12 b", "`start`"),
        ("kp10/12/12/12/12/12/12/12/12/12/12/N9R1 b", "Black has no royal"),
        ("k11/12/12/12/12/12/12/12/12/12/12/N8RRK w", "over before it begins"),
    ];
    for (start, words) in faults {
        let message = chu_from(start).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let both =
        "files = 1\nranks = 4\nsetup = [\"K\"]\nstart = \"k/1/1/K b\"\npieces.K = { moves = \"W\", royal = true }";
    let message = Game::from_definition(both).unwrap_err().to_string();
    assert!(message.contains("either `setup` or `start`"), "{message}");
}
