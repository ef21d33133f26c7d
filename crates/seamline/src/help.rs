//! The examples in `--help`, and completions for shells.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;

const EXAMPLES: &str = include_str!("examples.txt");

/// An example shows under the subcommand that it names. Those above the first blank line show under `seamline` itself.
pub(crate) fn with_examples(command: Command) -> Command {
    let listed = |examples: Vec<&str>| format!("Examples:\n  {}", examples.join("\n  "));
    let is_set = |line: &&str| !line.is_empty();
    command.after_help(listed(EXAMPLES.lines().take_while(is_set).collect())).mut_subcommands(|command| {
        let is_own = |line: &&str| line.split(' ').nth(1) == Some(command.get_name());
        let examples = EXAMPLES.lines().skip_while(is_set).filter(is_own).collect();
        command.after_help(listed(examples))
    })
}

pub(crate) fn print_completions(shell: Shell, mut command: Command) -> io::Result<()> {
    // The generator panics where it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "seamline", &mut script);
    io::stdout().write_all(&script)
}
