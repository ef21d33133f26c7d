//! `seamline setup`: registers the server with an agent, and gives the agent a guide to it.

mod client;
mod entry;
mod guide;
mod plan;

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use seamline_query::Failure;
use seamline_workspace::Root;

pub(crate) use self::client::Client;
pub(crate) use self::entry::{Entry, Settings};
pub(crate) use self::plan::Plan;
use crate::cli::{self, Sets};

#[derive(clap::Args)]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub(crate) struct Command {
    /// The agents to set up [default: those whose files the project has]
    #[arg(value_name = "CLIENT", ignore_case = true)]
    clients: Vec<Client>,
    /// Take out what `setup` put in
    #[arg(long)]
    remove: bool,
    /// Only show what would change
    #[arg(long)]
    dry_run: bool,
    /// Do not ask first on a terminal
    #[arg(long, short)]
    yes: bool,
    /// Name no path of this machine, so that the files can be committed. `seamline` must then be on the PATH
    #[arg(long, conflicts_with = "global")]
    shared: bool,
    /// Change your own settings instead, for every project
    #[arg(long, requires = "clients")]
    global: bool,
    /// The sets of tools to serve, separated by commas [default: core]
    #[arg(long, value_name = "SETS", value_delimiter = ',', value_parser = cli::sets_parser())]
    tools: Vec<Sets>,
}

impl Command {
    pub(crate) fn run(&self, root: Option<&Path>, is_frozen: bool) -> Result<(), Failure> {
        let root = (!self.global).then(|| Root::select(root)).transpose();
        let root = root.map_err(|error| Failure::new(error.to_string()))?;
        let root = root.as_ref().map(Root::path);
        let (clients, mut plan) = (self.clients(root)?, Plan::within(root));
        for &client in &clients {
            self.plan(client, root, &mut plan)
                .map_err(|problem| Failure::new(format!("{problem}\nNothing was changed.")))?;
        }
        if plan.is_empty() {
            let state = if self.remove { "Seamline is not registered" } else { "all is set up" };
            return Ok(writeln!(io::stdout(), "Nothing to change: {state}.")?);
        }
        write!(io::stdout(), "{plan}")?;
        if self.dry_run || is_frozen || !(self.yes || is_approved()?) {
            return Ok(writeln!(io::stdout(), "Nothing was changed.")?);
        }
        plan.apply()?;
        writeln!(io::stdout(), "Done.")?;
        if !self.remove {
            for conventions in clients.iter().map(|client| client.conventions()) {
                writeln!(io::stdout(), "{}: {}.", conventions.title, conventions.next_step)?;
            }
            if !self.shared && !self.global {
                writeln!(io::stdout(), "The entry names paths of this machine. To commit it, run this with --shared.")?;
            }
        }
        Ok(())
    }

    fn clients(&self, root: Option<&Path>) -> Result<Vec<Client>, Failure> {
        let is_meant = |client: &Client| match root.filter(|_| self.clients.is_empty()) {
            Some(root) => self.remove || client.is_used_in(root),
            None => self.clients.contains(client),
        };
        Some(Client::all().filter(is_meant).collect::<Vec<_>>()).filter(|clients| !clients.is_empty()).ok_or_else(
            || {
                let names: Vec<_> = Client::all().map(Client::name).collect();
                Failure::new(format!(
                    "The project has no agent's files. Name one: `seamline setup {}`.",
                    names.join("|")
                ))
            },
        )
    }

    /// `root` is absent for the user's own settings.
    fn plan(&self, client: Client, root: Option<&Path>, plan: &mut Plan) -> Result<(), String> {
        let places = root.map(|root| client.in_project(root)).or_else(|| client.of_user());
        let places = places.ok_or("Your home folder is not known.")?;
        plan.edit(&places.settings, |text| {
            let settings = Settings::parse(client, text)?;
            match (settings.entry(client), self.remove) {
                (Ok(None), true) => Ok(text.to_owned()),
                (_, true) => Ok(settings.without(client)),
                (old, false) => {
                    let old = old?;
                    let new = self.entry(client, root, old.as_ref())?;
                    if old.as_ref() == Some(&new) { Ok(text.to_owned()) } else { settings.with(client, &new) }
                }
            }
        })?;
        let rewrite = if self.remove { guide::without } else { guide::with };
        let front_matter = client.conventions().front_matter;
        places.instructions.iter().try_for_each(|path| plan.edit(path, |text| rewrite(text, front_matter)))
    }

    /// Keeps the flags that the user has added.
    fn entry(&self, client: Client, root: Option<&Path>, old: Option<&Entry>) -> Result<Entry, String> {
        if old.is_some_and(|old| old.command.is_empty()) {
            return Err("has a `seamline` entry that starts no command. Take it out first, with --remove".to_owned());
        }
        let args = old.map(|old| old.args.clone()).filter(|args| args.first().is_some_and(|first| first == "serve"));
        let command = if self.shared {
            "seamline".to_owned()
        } else {
            // An editor that was started from the desktop does not have the shell's PATH.
            let path =
                env::current_exe().map_err(|error| format!("cannot name this program ({error}): use --shared"))?;
            spelled(dunce::simplified(&path))?.to_owned()
        };
        let mut entry = Entry { command, args: args.unwrap_or_else(|| vec!["serve".to_owned()]) };
        match (root.filter(|_| !self.shared), client.conventions().open_folder) {
            (Some(root), _) => entry.set_flag("--root", spelled(root)?),
            // With no root given, the server refuses a home folder in which the agent happens to start.
            (None, ".") if self.global => {}
            (None, open_folder) => entry.set_flag("--root", open_folder),
        }
        entry.set_flag("--format", "text");
        if !self.tools.is_empty() {
            entry.set_flag("--tools", &self.tools.iter().map(ToString::to_string).collect::<Vec<_>>().join(","));
        }
        Ok(entry)
    }
}

/// Clients read `${…}` as a variable, and have no way to escape it.
fn spelled(path: &Path) -> Result<&str, String> {
    let text = path.to_str().filter(|text| !text.contains("${"));
    text.ok_or_else(|| format!("cannot hold the path {}: use --shared", path.display()))
}

fn is_approved() -> io::Result<bool> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Ok(true);
    }
    write!(io::stdout(), "Make these changes? [Y/n] ")?;
    io::stdout().flush()?;
    let mut answer = String::new();
    let has_answered = io::stdin().read_line(&mut answer)? > 0;
    Ok(has_answered && ["", "y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
