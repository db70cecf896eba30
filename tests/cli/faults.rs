//! A kill, a full disk and a read-only folder at every write. strace makes the system calls fail.

use crate::support::{Ran, Scratch, TINY_RESNET};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

/// Names with a `?` are not on every architecture.
const FAULTS: [(&str, &str); 10] = [
    ("write", "signal=KILL"),
    ("write", "error=ENOSPC"),
    ("fsync", "signal=KILL"),
    ("fsync", "error=ENOSPC"),
    ("fdatasync", "error=ENOSPC"),
    ("?rename,?renameat", "signal=KILL"),
    ("?rename,?renameat", "error=EROFS"),
    ("?mkdir,mkdirat", "error=EROFS"),
    ("?unlink,unlinkat", "signal=KILL"),
    ("?unlink,unlinkat", "error=EROFS"),
];
/// Short games, so that some end and are recorded.
const RUN: &str = "train sho.toml --generations 3 --max-plies 6 --set model.width=16 --set selfplay.games=2 \
                   --set selfplay.plies=4 --set learner.batch=8 --set learner.reuse=1 --set search.simulations=2 \
                   --set evaluation.every=0 --set replay.samples=8 --set keep.game_files=1";

fn can_trace() -> bool {
    let works = Command::new("strace")
        .args(["-o", "/dev/null", "true"])
        .status()
        .is_ok_and(|status| status.success());
    assert!(works || std::env::var_os("CI").is_none(), "CI needs strace");
    if !works {
        eprintln!("skipped: injecting faults needs strace");
    }
    works
}

/// Runs a command under strace, with an `effect` on some system calls. The text is strace's logs.
fn traced(scratch: &Scratch, line: &str, calls: &str, effect: &str) -> (Ran, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut strace = Command::new("strace");
    // Each thread has a log of its own. In a shared one, a thread that ends cuts another's line in two.
    strace.args(["-ff", "-e", "status=failed", "-e", &format!("trace={calls}")]);
    strace.args(["-e", &format!("inject={calls}:{effect}")]);
    strace.arg("-o").arg(folder.path().join("log"));
    strace.arg(env!("CARGO_BIN_EXE_funjin"));
    strace.args(line.split_whitespace()).args(["--threads", "1"]);
    let ran = Ran::from(strace.current_dir(scratch.path("")).output().unwrap());
    let logs = std::fs::read_dir(folder.path()).unwrap();
    let texts = logs.map(|log| std::fs::read_to_string(log.unwrap().path()).unwrap());
    (ran, texts.collect())
}

/// Runs a command, spoiling each thread's `nth` of some system calls, and checks what it says. False if it makes fewer.
fn spoil(scratch: &Scratch, line: &str, (calls, effect): (&str, &str), nth: usize) -> bool {
    let (Ran { status, stderr, .. }, log) = traced(scratch, line, calls, &format!("{effect}:when={nth}"));
    let spoiled_its_message = log
        .lines()
        .any(|call| call.contains("write(2,") && call.contains("(INJECTED)"));
    let names_the_cause = stderr.contains("No space left") || stderr.contains("Read-only") || spoiled_its_message;
    assert!(
        matches!(status, None | Some(0)) || status == Some(1) && names_the_cause,
        "{line}: {stderr}"
    );
    assert!(!stderr.contains("panicked"), "{line}: {stderr}");
    log.contains("(INJECTED)") || log.contains("killed by SIGKILL")
}

/// Spoils each call in turn, with a new `--out` that begins with `name`, and hands that to `check`. Returns their number.
fn sweep(scratch: &Scratch, line: &str, name: &str, check: impl Fn(&str) + Sync) -> usize {
    let of_kind = |(kind, fault): (usize, (&str, &str))| {
        let mut spoiled = 0;
        loop {
            let nth = spoiled + 1;
            let out = format!("{name}-{kind}-{nth}");
            if !spoil(scratch, &format!("{line} --out {out}"), fault, nth) {
                return spoiled;
            }
            check(&out);
            spoiled += 1;
        }
    };
    // Rayon's threads would print a failure in the output of whichever test started them.
    std::thread::scope(|scope| {
        let kinds = FAULTS.into_iter().enumerate();
        let sweeps: Vec<_> = kinds.map(|kind| scope.spawn(move || of_kind(kind))).collect();
        sweeps.into_iter().map(|sweep| sweep.join().unwrap()).sum()
    })
}

/// The files under a final name.
fn visible(scratch: &Scratch, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = if scratch.path(folder).is_dir() {
        scratch.files(folder)
    } else {
        BTreeMap::new()
    };
    files.retain(|path, _| !path.file_name().unwrap().to_str().unwrap().starts_with('.'));
    files
}

#[test]
fn a_run_survives_a_fault_at_any_write() {
    if !can_trace() {
        return;
    }
    let scratch = Scratch::new();
    scratch.ok(&format!("{RUN} --out whole"));
    let whole = visible(&scratch, "whole");
    let check = |out: &str| {
        for (path, bytes) in visible(&scratch, out) {
            let is_whole = match path.extension().and_then(|extension| extension.to_str()) {
                Some("safetensors" | "toml") => bytes == whole[&path],
                Some("jsonl") => bytes.last().is_none_or(|&last| last == b'\n'),
                _ => true,
            };
            assert!(is_whole, "{out}/{}", path.display());
        }
        // A half-written state or file of samples would draw a note.
        let notes = scratch.notes(&format!("{RUN} --out {out} --threads 1"));
        assert!(!notes.contains("note:"), "{out}: {notes}");
        let kept = |folder: &str| visible(&scratch, &format!("{folder}/checkpoints"));
        assert!(kept(out) == kept("whole"), "{out}");
        assert_eq!(scratch.json_lines(&format!("{out}/metrics.jsonl")).len(), 3, "{out}");
    };
    assert!(sweep(&scratch, RUN, "out", check) > 100);
    scratch.assert_same_run("whole", "out-0-12");
}

#[test]
fn a_dataset_survives_a_fault_at_any_write() {
    if !can_trace() {
        return;
    }
    let scratch = Scratch::new();
    scratch.ok("selfplay --game chu --player random --games 2 --max-plies 90 --out games.jsonl");
    let line = "export dataset games.jsonl --shard-mb 1";
    scratch.ok(&format!("{line} --out whole"));
    let whole = visible(&scratch, "whole");
    let check = |out: &str| {
        let files = visible(&scratch, out);
        assert!(files.iter().all(|(path, bytes)| *bytes == whole[path]), "{out}");
        if !files.contains_key(&PathBuf::from("manifest.json")) {
            scratch.ok(&format!("{line} --out {out}"));
        }
        assert!(visible(&scratch, out) == whole, "{out}");
    };
    assert!(whole.len() > 2 && sweep(&scratch, line, "out", check) > 25);
}

#[test]
fn an_exported_network_is_whole_or_absent_after_a_fault_at_any_write() {
    if !can_trace() {
        return;
    }
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --generations 1 {TINY_RESNET}"));
    for kind in ["onnx", "half"] {
        let line = format!("export {kind} runs/sho");
        scratch.ok(&format!("{line} --out {kind}"));
        let whole = scratch.read(kind);
        let check = |out: &str| {
            let written = std::fs::read(scratch.path(out)).ok();
            assert!(written.is_none_or(|bytes| bytes == whole), "{out}");
        };
        assert!(sweep(&scratch, &line, kind, check) > 5);
    }
}

#[test]
fn a_file_system_without_locks_draws_a_warning() {
    if !can_trace() {
        return;
    }
    let scratch = Scratch::new();
    for error in ["ENOLCK", "ENOSYS", "EOPNOTSUPP"] {
        let train = format!("{RUN} --out {error}");
        let export = format!("export dataset {error} --out {error}-data");
        for line in [train, export] {
            let (ran, _) = traced(&scratch, &line, "flock", &format!("error={error}"));
            assert_eq!(ran.status, Some(0), "{line}: {}", ran.stderr);
            assert!(ran.stderr.contains("warning: cannot lock"), "{line}: {}", ran.stderr);
        }
    }
}

#[test]
fn a_folder_that_may_not_be_written_is_named_and_left_alone() {
    use std::os::unix::{fs::PermissionsExt, process::CommandExt};
    const NOBODY: u32 = 65534;
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --out run --generations 1 {TINY_RESNET}"));
    // Root may write anywhere, and nobody else may be able to reach the build folder.
    let mut copy = Command::new("cp");
    copy.arg(env!("CARGO_BIN_EXE_funjin")).arg(scratch.path("funjin"));
    assert!(copy.status().unwrap().success());
    let set_mode = |mode| {
        for name in ["", "run", "run/checkpoints", "run/resume", "run/games"] {
            std::fs::set_permissions(scratch.path(name), PermissionsExt::from_mode(mode)).unwrap();
        }
    };
    set_mode(0o555);
    let before = visible(&scratch, "run/checkpoints");
    for line in [
        "train sho.toml --out run --generations 2",
        "train sho.toml --out new",
        "export onnx run --out sho.onnx",
        "export half run --out sho.safetensors",
        "export dataset run --out data",
    ] {
        let mut command = Command::new(scratch.path("funjin"));
        command.args(line.split_whitespace());
        // SAFETY: `geteuid` takes nothing and cannot fail.
        if unsafe { libc::geteuid() } == 0 {
            command.uid(NOBODY);
        }
        let ran = Ran::from(command.current_dir(scratch.path("")).output().unwrap());
        assert!(
            ran.status == Some(1) && ran.stderr.contains("cannot write"),
            "{line}: {}",
            ran.stderr
        );
    }
    set_mode(0o755);
    assert!(visible(&scratch, "run/checkpoints") == before);
}
