//! burn takes minutes to build, so the crates that need no network must not depend on it.

use std::process::Command;

fn dependencies(package: &str) -> String {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--offline", "--prefix", "none", "--package", package])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn needs_burn(package: &str) -> bool {
    dependencies(package).lines().any(|line| line.starts_with("burn "))
}

#[test]
fn only_the_crates_with_networks_need_burn() {
    for name in ["support", "env", "search", "records", "protocols"] {
        assert!(!needs_burn(&format!("funjin-{name}")), "{name}");
    }
    assert!(needs_burn("funjin-models"));
}
