//! Outside engines, played by shell scripts.

use std::process::{Command, Stdio};

/// An engine for either protocol that answers `go` with `reply`. It starts a child of its own, and
/// logs both process ids and all that it hears.
pub fn script(reply: &str) -> String {
    format!(
        r#"sleep 600 >/dev/null 2>&1 &
echo $$ $! >> pids
while read -r line; do
  echo "$line" >> heard
  case "$line" in
    usi) echo "id name scripted"; echo usiok ;;
    isready) echo readyok ;;
    protover*) echo 'feature ping=1 setboard=1 usermove=1 done=1' ;;
    ping*) echo "pong ${{line#ping }}" ;;
    quit) exit ;;
    go*) {reply} ;;
  esac
done"#
    )
}

pub fn is_running(process: &str) -> bool {
    // Where nobody reaps orphans, one that was killed stays as a zombie.
    if let Ok(status) = std::fs::read_to_string(format!("/proc/{process}/stat")) {
        return !status.contains(") Z ");
    }
    let mut probe = Command::new("sh");
    probe.args(["-c", &format!("kill -0 {process}")]).stderr(Stdio::null());
    probe.status().unwrap().success()
}
