//! Runs that are stopped, killed, copied or damaged, and go on.

use crate::support::{Ran, Scratch, TINY};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

#[test]
fn kills_and_thread_counts_change_nothing() {
    let scratch = Scratch::new();
    scratch.ok(&format!(
        "train chu --out whole --generations 12 --threads 1 --seed 5 {TINY}"
    ));
    let moments = [
        "config.toml",
        "resume/000002.samples",
        "checkpoints/000004.safetensors",
        "resume/000005.state",
        "resume/000008.samples",
    ];
    for (index, moment) in moments.into_iter().enumerate() {
        let line = format!(
            "train chu --out broken --generations 12 --threads {} --seed 5 {TINY}",
            1 + index % 3
        );
        let mut child = scratch.command(&line).spawn().unwrap();
        scratch.wait_for(&mut child, &format!("broken/{moment}"));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    // A moved folder resumes too, and remembers its settings.
    std::fs::rename(scratch.path("broken"), scratch.path("moved")).unwrap();
    scratch.ok("train chu --out moved --generations 12 --threads 3");
    scratch.assert_same_run("whole", "moved");
}

/// Copies a file at a time, as `cp -r` does, passing over those that have gone meanwhile.
fn copy_slowly(from: &Path, to: &Path, pause: Duration) {
    std::fs::create_dir(to).unwrap();
    for entry in Vec::from_iter(std::fs::read_dir(from).unwrap().flatten()) {
        std::thread::sleep(pause);
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_slowly(&entry.path(), &target, pause);
        } else {
            let _ = std::fs::copy(entry.path(), target);
        }
    }
}

#[test]
fn a_folder_copied_while_its_run_is_live_resumes_elsewhere() {
    let scratch = Scratch::new();
    let line = format!("train sho.toml --out live --minutes 5 --threads 1 {TINY} --set replay.samples=500");
    let mut child = scratch.command(&line).stderr(Stdio::null()).spawn().unwrap();
    scratch.wait_for(&mut child, "live/resume/000004.samples");
    let copies = [0, 1, 10].map(|milliseconds| {
        let copy = format!("copy{milliseconds}");
        copy_slowly(
            &scratch.path("live"),
            &scratch.path(&copy),
            Duration::from_millis(milliseconds),
        );
        copy
    });
    child.kill().unwrap();
    child.wait().unwrap();
    for copy in copies {
        let before = scratch.json(&format!("train sho.toml --out {copy} --generations 0"))["generation"]
            .as_u64()
            .unwrap();
        assert!(before >= 3, "{copy} went back to generation {before}");
        let after = scratch.json(&format!("train sho.toml --out {copy} --generations {}", before + 1));
        assert_eq!(after["metrics"]["generation"], before + 1);
    }
}

#[test]
fn a_run_goes_on_without_some_samples_or_any_state_and_says_so() {
    let scratch = Scratch::new();
    let resume = |generations: u32, words: &str| {
        scratch.notes_that(&format!("train sho.toml --generations {generations}"), words);
        let metrics = scratch.json_lines("runs/sho/metrics.jsonl");
        assert_eq!(metrics.last().unwrap()["total_samples"], 144 * generations);
    };
    scratch.ok(&format!("train sho.toml --generations 6 {TINY}"));
    std::fs::remove_file(scratch.path("runs/sho/resume/000005.samples")).unwrap();
    resume(7, "going on from generation 6 with 2 of its 3 files");
    for state in ["000006.state", "000007.state"] {
        scratch.write(&format!("runs/sho/resume/{state}"), "");
    }
    scratch.refused("train sho.toml --generations 8", "delete its `resume` folder");
    std::fs::remove_dir_all(scratch.path("runs/sho/resume")).unwrap();
    scratch.refused("train sho.toml --seed 1", "`seed` is 0");
    let settings = scratch.read_text("runs/sho/config.toml");
    scratch.write("runs/sho/config.toml", settings.replace("aims = true", "aims = false"));
    scratch.refused("train sho.toml", "`model.aims` is true");
    scratch.write("runs/sho/config.toml", settings);
    resume(8, "going on from checkpoint 7");
    assert_eq!(funjin_models::Agent::load(&scratch.path("runs/sho")).unwrap().age(), 8);
}

#[test]
fn a_state_left_over_from_an_earlier_copy_costs_no_checkpoints() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --out run --generations 2 {TINY}"));
    let early = scratch.files("run/resume");
    scratch.ok("train sho.toml --out run --generations 9");
    for (lost, words) in [
        (&["000007.samples"][..], "from generation 9"),
        (&["000008.state", "000009.state"], "checkpoint 9"),
    ] {
        for (name, bytes) in &early {
            std::fs::write(scratch.path("run/resume").join(name), bytes).unwrap();
        }
        for name in lost {
            std::fs::remove_file(scratch.path("run/resume").join(name)).unwrap();
        }
        scratch.notes_that("train sho.toml --out run --generations 9", words);
        assert_eq!(scratch.files("run/checkpoints").len(), 9);
    }
}

#[test]
fn a_damaged_resume_state_falls_back_to_the_one_before() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --out whole --generations 5 {TINY}"));
    for (run, file) in [("state", "000004.state"), ("samples", "000004.samples")] {
        scratch.ok(&format!("train sho.toml --out {run} --generations 4 {TINY}"));
        scratch.write(&format!("{run}/resume/{file}"), "funjinrs and then rubbish");
        scratch.notes_that(
            &format!("train {run}/config.toml --generations 5"),
            "going back to generation 3",
        );
        scratch.assert_same_run("whole", run);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_cleanly_and_says_how_to_resume() {
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("train sho.toml --out it's__mine --minutes 5 {TINY}"));
    // Tests that run in the background ignore Ctrl-C, and a child would inherit that.
    let heed_ctrl_c = || {
        // SAFETY: `signal` touches no memory of ours.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: `signal` may be called between fork and exec.
    unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, heed_ctrl_c) };
    let mut child = command.spawn().unwrap();
    scratch.wait_for(&mut child, "it's mine/checkpoints/000001.safetensors");
    // SAFETY: `kill` takes two numbers, and the process is our own child, not yet reaped.
    assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.status, Some(130));
    assert!(
        ran.stderr.contains(r#"funjin train sho.toml --out "it's mine""#),
        "{}",
        ran.stderr
    );
    let next = scratch.json_lines("it's mine/metrics.jsonl").len() + 1;
    assert_eq!(
        scratch.json(&format!("train sho.toml --out it's__mine --generations {next}"))["generation"],
        next
    );
}
