//! `funjin completions`

use clap_complete::Shell;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                        funjin completions bash > ~/.local/share/bash-completion/completions/funjin\n  \
                        funjin completions zsh > ~/.zfunc/_funjin\n  \
                        funjin completions fish > ~/.config/fish/completions/funjin.fish")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<()> {
        // The generator panics if it cannot write, so it is not given standard output.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::command(), "funjin", &mut script);
        Ok(say!("{}", String::from_utf8(script)?.trim_end())?)
    }
}
