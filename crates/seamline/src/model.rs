//! `seamline model`: fetches an embedding model, and says which one is in use.

use seamline_embedding::{Choice, DEFAULT_MODEL, Library, MODEL_VARIABLE, Progress};
use seamline_query::Failure;

use crate::progress::Bar;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Download a model from Hugging Face, or take one from a folder, and search with it from now on
    Pull {
        /// `owner/name`, `owner/name@revision` or a folder
        #[arg(default_value = DEFAULT_MODEL)]
        model: String,
    },
    /// Show which model is in use, and where it is
    Show,
}

pub(crate) fn run(command: &Command) -> Result<String, Failure> {
    let text = Library::of_user().and_then(|library| match command {
        Command::Pull { model } => pull(&library, model),
        Command::Show => match library.choice() {
            Some(choice) => Ok(format!("{}, in {}", choice.0, library.folder_of(&choice)?.display())),
            None => Ok("No model is in use, so search goes by words alone. Run `seamline model pull`.".to_owned()),
        },
    });
    text.map_err(|error| Failure::new(error.to_string()))
}

fn pull(library: &Library, wanted: &str) -> seamline_embedding::Result<String> {
    let bar = Bar::on_terminal();
    let show = |progress| {
        let (activity, done, all) = match progress {
            Progress::Downloading(done, all) => ("Downloading, in KiB", done >> 10, all >> 10),
            Progress::Distilling(done, all) => ("Distilling words", done, all),
        };
        if let Some(bar) = &bar {
            bar.set(activity, done, all);
        }
    };
    let (choice, commit) = library.pull(wanted, &show)?;
    let origin = commit.map(|commit| format!(", from commit {commit}")).unwrap_or_default();
    let remark = match library.choice() {
        Some(chosen) if chosen == choice => "Search now uses it.".to_owned(),
        other => format!("But {MODEL_VARIABLE} chooses {}.", other.map_or("none".to_owned(), |Choice(name)| name)),
    };
    Ok(format!("{} is ready{origin}. {remark}", choice.0))
}
