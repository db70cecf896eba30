//! Bad input gets a message that names the cause, and changes nothing.

use crate::support::{Scratch, TINY, replaced};

#[test]
fn malformed_arguments_are_named() {
    let scratch = Scratch::new();
    scratch.refused("show --position 12/12__b__-__1", "12 ranks");
    scratch.refused("show --game tenjku", "did you mean `tenjiku`");
    scratch.refused("show --game chu --piece ZZ", "no piece `ZZ`");
    scratch.refused("perft --depth 1 --rule pawn-wait", "did you mean `pawn-waits`");
    scratch.refused("bench env --seconds 0", "--seconds");
    scratch.refused("bench selfplay --width 50", "multiple of 16");
    scratch.refused("selfplay --player random --games 1 --out sho.toml", "exists already");
}

#[test]
fn faulty_settings_are_named_before_any_folder_is_made() {
    let scratch = Scratch::new();
    scratch.refused(
        "train chu --set learner.learning_rat=0.1",
        "did you mean `learner.learning_rate`",
    );
    scratch.refused("train chu --set simulations=9", "did you mean `search.simulations`");
    scratch.refused("train chu --set search.kind=magic", "`gumbel` or `puct`");
    scratch.refused(
        "train chu --set value_target.lambda=2",
        "`value_target.lambda` must be 0 to 1",
    );
    scratch.refused("train chu --set learner.reuse=nan", "`learner.reuse`");
    scratch.refused("train chu --set width", "KEY=VALUE");
    scratch.refused("train chu --set game=dai", "as the first argument");
    scratch.refused("train chu --minutes 0", "--minutes");
    for (text, words) in [
        (
            "game = \"chu\"\n\n[learner]\nbach = 4\n",
            "my.toml, line 4: unknown key `learner.bach`; did you mean `learner.batch`",
        ),
        (
            "game = \"chu\"\n[learner]\nbatch = \"many\"\n",
            "my.toml, line 3: `learner.batch`",
        ),
        ("game = \"chu\"\nseed = = 1\n", "my.toml, line 2"),
        ("format = 2\ngame = \"chu\"\nnovelty = 1\n", "config format 2"),
        ("format = 0\ngame = \"chu\"\n", "config format 0"),
        ("seed = 1\n", "needs `game"),
        (
            &format!("game = \"chu\"\nrules = {}", "[{a.a.a.a=".repeat(5000)),
            "my.toml, line 2",
        ),
        (&" ".repeat(2 << 20), "over the limit"),
    ] {
        scratch.write("my.toml", text);
        scratch.refused("train my.toml", words);
    }
    assert!(!scratch.path("runs").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_generation_beyond_memory_is_refused_before_any_folder_is_made() {
    let scratch = Scratch::new();
    let within_4_gb = |sizes: &str| {
        let script = format!("ulimit -v 4000000 && exec \"$0\" train tai --threads 1 --generations 0 {sizes}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_funjin")]);
        crate::support::Ran::from(shell.current_dir(scratch.path("")).output().unwrap())
    };
    for sizes in [
        "--set selfplay.games=65536 --set selfplay.plies=700 --set replay.memory_mb=64",
        "--set selfplay.games=1 --set selfplay.plies=50000000",
    ] {
        let ran = within_4_gb(sizes);
        assert_eq!(ran.status, Some(2), "{}", ran.stderr);
        assert!(ran.stderr.contains("MB of memory"), "{}", ran.stderr);
    }
    assert!(!scratch.path("runs").exists());
    assert_eq!(within_4_gb("--set selfplay.games=4096").status, Some(0));
}

#[test]
fn a_run_refuses_another_seed_game_or_network_by_name() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train chu --out run --generations 1 {TINY}"));
    let before = scratch.files("run");
    scratch.refused("train chu --out run --seed 1", "`seed` is 0");
    scratch.refused("train chu --out run --set model.width=32", "`model.width` is 64");
    scratch.refused("train dai --out run", "belongs to the game chu");
    scratch.refused(
        "train chu --out run --rule pawn-waits",
        "cannot resume as chu (pawn-waits)",
    );
    assert!(scratch.files("run") == before);
}

#[test]
fn a_folder_that_is_in_use_or_no_run_is_left_alone() {
    let scratch = Scratch::new();
    let mut child = scratch
        .command(&format!("train sho.toml --out run --minutes 5 --threads 1 {TINY}"))
        .spawn()
        .unwrap();
    scratch.wait_for(&mut child, "run/config.toml");
    let second = scratch.run("train sho.toml --out run --generations 1");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        second.status == Some(2) && second.stderr.contains("in use"),
        "{}",
        second.stderr
    );

    std::fs::create_dir(scratch.path("mine")).unwrap();
    scratch.write("mine/config.toml", "precious = true");
    let before = scratch.files("mine");
    scratch.refused("train chu --out mine", "not a training run");
    scratch.refused("train chu --out sho.toml", "not a folder");
    assert!(scratch.files("mine") == before);
}

#[test]
fn a_damaged_newer_or_foreign_checkpoint_is_refused() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --out run --generations 1 {TINY}"));
    let path = scratch.path("run/checkpoints/000001.safetensors");
    let whole = std::fs::read(&path).unwrap();
    scratch.refused("tournament --game chu run random --games 2", "trained on sho");

    let mut flipped = whole.clone();
    *flipped.last_mut().unwrap() ^= 1;
    for (bytes, words) in [
        (flipped, "checksum"),
        (replaced(&whole, b"zone = 3", b"zone = 2"), "checksum"),
        (whole[..whole.len() / 2].to_vec(), "damaged"),
        (Vec::new(), "damaged"),
        (
            replaced(&whole, br#"\"format\":2"#, br#"\"format\":7"#),
            "it has format 7",
        ),
    ] {
        std::fs::write(&path, bytes).unwrap();
        let before = scratch.files("run");
        scratch.refused("tournament --game sho.toml run random --games 2", words);
        scratch.refused("train sho.toml --out run --generations 2", words);
        assert!(scratch.files("run") == before);
    }
    std::fs::remove_file(&path).unwrap();
    scratch.ok("train sho.toml --out run --generations 1");
    assert!(std::fs::read(&path).unwrap() == whole);
}
