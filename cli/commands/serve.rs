//! `funjin serve`

use crate::args::Global;
use crate::interrupt;
use crate::output::say_json;
use funjin_web::Viewer;
use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::Duration;

const USUAL_PORT: u16 = 1225;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  funjin serve\n  funjin serve runs/chu ladder game.kif")]
pub struct Serve {
    /// Runs, checkpoints, tournaments, records and game files, or folders of them; nothing else is read
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The port; 0 takes any free one [default: 1225 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The address to listen on. There is no password: whoever can reach it can read the paths
    #[arg(long, value_name = "IP", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
}

impl Serve {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let viewer = Viewer::new(&self.paths, global.seed())?;
        let stop = interrupt::catch();
        let url = self.listen(&viewer)?;

        if global.json {
            say_json(&serde_json::json!({"url": url}))?;
        } else {
            say!("{url}")?;
        }
        if !self.host.is_loopback() {
            note!(
                "warning: whoever can reach {} can use the viewer, and read the files that it shows",
                self.host
            );
        }
        note!("Open this address in a browser. Ctrl-C stops the viewer.");

        while !stop.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    }

    fn listen(&self, viewer: &Viewer) -> funjin_web::Result<String> {
        let listen_on = |port| viewer.listen((self.host, port).into());
        match self.port {
            Some(port) => listen_on(port),
            None => listen_on(USUAL_PORT).or_else(|_| listen_on(0)),
        }
    }
}
