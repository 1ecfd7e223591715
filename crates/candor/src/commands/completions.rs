//! `candor completions`: a script that teaches a shell the commands and their options.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{cli::Cli, output::print};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  candor completions bash > ~/.local/share/bash-completion/completions/candor
  candor completions zsh > ~/.zfunc/_candor   With ~/.zfunc in $fpath
  candor completions fish > ~/.config/fish/completions/candor.fish")]
pub struct Arguments {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> u8 {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "candor", &mut script);
    print(&String::from_utf8_lossy(&script)).exit_code()
}
