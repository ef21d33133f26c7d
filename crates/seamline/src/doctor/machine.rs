//! What Seamline takes from the machine.

use std::env;
use std::path::Path;
use std::time::Duration;

use seamline_embedding::Library;
use seamline_git::Repository;
use seamline_lsp::{Error, Servers};

use super::{Finding, Level};

pub(super) fn git(root: &Path) -> Finding {
    let Some(repository) = Repository::around(root) else {
        return Level::Note.of("git", "the root is in no repository. `risks` and `diff` work only on those inside it");
    };
    match repository.commit("HEAD") {
        Ok(Some(commit)) => Level::Ok.of("git", format!("HEAD is {commit:.12}")),
        Ok(None) => Level::Note.of("git", "there is no commit yet to compare with"),
        Err(error) => Level::Warn.of("git", error),
    }
}

pub(super) fn model() -> Finding {
    let chosen = Library::of_user().and_then(|library| {
        library.choice().map(|choice| library.folder_of(&choice).map(|folder| (choice.0, folder))).transpose()
    });
    match chosen {
        Ok(Some((name, folder))) if folder.is_dir() => Level::Ok.of("model", name),
        Ok(Some((name, _))) => Level::Warn.of("model", format!("{name} is gone. Run `seamline model pull`")),
        Ok(None) => Level::Note.of("model", "none, so search goes by words alone. Run `seamline model pull`"),
        Err(error) => Level::Warn.of("model", error),
    }
}

pub(super) fn language_servers(root: &Path) -> Vec<Finding> {
    let servers = Servers::new(root, Box::new(|name| env::var_os(name)), Duration::ZERO);
    let (mut findings, mut absent) = (Vec::new(), Vec::new());
    for (language, program) in servers.programs() {
        match program {
            Ok(program) => findings.push(Level::Ok.of("lsp", format!("{language}: {}", program.display()))),
            Err(Error::Unsupported(_)) => absent.push(language),
            Err(error) => findings.push(Level::Warn.of("lsp", error)),
        }
    }
    if !absent.is_empty() {
        findings
            .push(Level::Note.of("lsp", format!("no server for {}. Only the lsp tools need one", absent.join(", "))));
    }
    findings
}
