//! What an outside engine answers, over either protocol. The engine is `cat`, reading the input.
#![no_main]

use funjin_arena::Player;
use funjin_env::Episode;
use funjin_fuzz::GAMES;
use std::sync::LazyLock;
use tempfile::NamedTempFile;

static REPLIES: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());
static ENGINES: LazyLock<[Player; 2]> = LazyLock::new(|| {
    std::fs::write(REPLIES.path(), "usiok\nreadyok\nfeature done=1\n").unwrap();
    let spec = |protocol| format!("{protocol}:cat '{}'", REPLIES.path().display());
    ["usi", "xboard"].map(|protocol| Player::parse(&spec(protocol), &GAMES[0], 0).unwrap())
});

libfuzzer_sys::fuzz_target!(
    init: {
        // SAFETY: it sets no handler. A Rust `main` would do the same, but libFuzzer has its own.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
        LazyLock::force(&ENGINES);
    },
    |input: &[u8]| {
        let Some((protocol, replies)) = input.split_first() else { return };
        std::fs::write(REPLIES.path(), replies).unwrap();
        let episode = Episode::new(GAMES[0].start());
        if let Ok(choice) = ENGINES[usize::from(protocol % 2)].mover(0).choose(&episode) {
            assert!(episode.legal_actions().contains(&choice.action));
        }
    }
);
