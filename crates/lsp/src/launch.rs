//! Finds the command of a server. Only the user chooses it: nothing in the project has a say.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs, io};

use crate::error::{Error, Result};
use crate::language::{LANGUAGES, Language};

pub(crate) const LIMIT_VARIABLE: &str = "SEAMLINE_LSP_LIMIT_MS";

/// Looks up a variable of the user's environment.
pub type Environment = Box<dyn Fn(&str) -> Option<OsString> + Send + Sync>;

pub(crate) struct Settings(pub(crate) Environment);

impl Settings {
    pub(crate) fn variable(&self, name: &str) -> Option<OsString> {
        self.0(name).filter(|value| !value.is_empty())
    }

    pub(crate) fn time_limit(&self) -> Result<Option<Duration>> {
        let Some(set) = self.variable(LIMIT_VARIABLE) else { return Ok(None) };
        let milliseconds: u32 = set.to_string_lossy().trim().parse().map_err(|_| {
            Error::Invalid(format!("{LIMIT_VARIABLE} is `{}`. Set it to a number of milliseconds.", set.display()))
        })?;
        Ok(Some(Duration::from_millis(milliseconds.into())))
    }

    pub(crate) fn cache_folder(&self) -> Option<PathBuf> {
        self.own_folder(["XDG_CACHE_HOME", "LOCALAPPDATA"], ".cache")
    }

    fn own_folder(&self, variables: [&str; 2], in_home: &str) -> Option<PathBuf> {
        let folder = |name| self.variable(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let base = variables.into_iter().find_map(folder).or_else(|| Some(folder("HOME")?.join(in_home)))?;
        Some(base.join("seamline"))
    }

    pub(crate) fn command(&self, language: &Language, root: &Path) -> Result<Command> {
        let Language { key, server, install, .. } = language;
        let variable = format!("SEAMLINE_LSP_{}", key.to_uppercase());
        let named = match self.variable(&variable) {
            Some(value) => Some(words_of(&variable, value)?),
            None => self.configured(key)?,
        };
        let mut words = named.unwrap_or_default().into_iter();
        let name = PathBuf::from(words.next().unwrap_or_else(|| server.into()));
        // The server runs in the root, where a relative entry would find the project's own `node` or `java`.
        let folders: Vec<_> =
            env::split_paths(&self.variable("PATH").unwrap_or_default()).filter(|it| it.is_absolute()).collect();
        let program = if name.is_absolute() {
            Some(name.clone()).filter(|path| is_program(path))
        } else if name.file_name() == Some(name.as_os_str()) {
            let is_outside = |folder: &&PathBuf| dunce::canonicalize(folder).is_ok_and(|it| !it.starts_with(root));
            folders.iter().filter(is_outside).find_map(|folder| program_in(folder, name.as_os_str()))
        } else {
            return Err(Error::Invalid(format!(
                "The {key} language server is named as `{}`, a relative path. Give an absolute one, or a name on PATH.",
                name.display()
            )));
        };
        let mut command = Command::new(program.ok_or_else(|| {
            let place = if name.is_absolute() { "is not a program" } else { "is not on PATH, outside the project" };
            Error::Unsupported(format!(
                "`{}` {place}. Install it with {install}, or give its absolute path in {variable}.",
                name.display()
            ))
        })?);
        command.args(words).args(language.arguments).current_dir(root);
        match env::join_paths(folders) {
            Ok(path) if !path.is_empty() => command.env("PATH", path),
            _ => command.env_remove("PATH"),
        };
        Ok(command)
    }

    fn configured(&self, key: &str) -> Result<Option<Vec<OsString>>> {
        let Some(folder) = self.own_folder(["XDG_CONFIG_HOME", "APPDATA"], ".config") else { return Ok(None) };
        let path = folder.join("lsp.toml");
        let invalid = |problem: &str| {
            let example = r#"Write each line as in `go = ["/opt/bin/gopls"]`."#;
            Error::Invalid(format!("{} will not do: {}. {example}", path.display(), problem.trim()))
        };
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            text => text.map_err(|error| invalid(&error.to_string()))?,
        };
        let mut commands: BTreeMap<String, Vec<String>> =
            toml::from_str(&text).map_err(|error| invalid(error.message()))?;
        let keys = LANGUAGES.each_ref().map(|language| language.key);
        if let Some(unknown) = commands.keys().find(|key| !keys.contains(&key.as_str())) {
            return Err(invalid(&format!("`{unknown}` is not one of {}", keys.join(", "))));
        }
        Ok(commands.remove(key).map(|words| words.into_iter().map(Into::into).collect()))
    }
}

/// A program, or a JSON list of it and its arguments.
fn words_of(variable: &str, value: OsString) -> Result<Vec<OsString>> {
    let Some(list) = value.to_str().filter(|text| text.starts_with('[')) else { return Ok(vec![value]) };
    let words: Vec<String> = serde_json::from_str(list).map_err(|error| {
        Error::Invalid(format!("{variable} will not do: {error}. Set it to a program, or a JSON list of strings."))
    })?;
    Ok(words.into_iter().map(Into::into).collect())
}

fn program_in(folder: &Path, name: &OsStr) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &["exe", "cmd", "bat", ""] } else { &[""] };
    endings.iter().map(|ending| folder.join(name).with_added_extension(ending)).find(|path| is_program(path))
}

fn is_program(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}
