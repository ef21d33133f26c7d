//! Where Maven and Gradle keep their downloads, and a record of what was looked for there.

use std::env;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Stamp, xml};

/// The local Maven repository and Gradle's module cache, each only if it exists.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caches {
    pub(crate) maven: Option<PathBuf>,
    pub(crate) gradle: Option<PathBuf>,
}

impl Caches {
    pub fn none() -> Self {
        Self::default()
    }

    pub fn new(maven_repository: Option<PathBuf>, gradle_home: Option<PathBuf>) -> Self {
        // A path that is not Unicode could not be stored.
        let usable = |folder: &PathBuf| folder.is_dir() && folder.to_str().is_some();
        Self {
            maven: maven_repository.filter(usable),
            gradle: gradle_home.map(|home| home.join("caches").join("modules-2").join("files-2.1")).filter(usable),
        }
    }

    /// The current user's caches, or none if `SEAMLINE_DEPS` is `none`.
    pub fn from_env() -> Self {
        Self::of_user(env::home_dir().as_deref(), &|name| env::var(name).ok())
    }

    /// The caches of a user with this home folder and these environment variables.
    pub fn of_user(home: Option<&Path>, variable: &dyn Fn(&str) -> Option<String>) -> Self {
        let variable = |name: &str| variable(name).filter(|value| !value.is_empty());
        if variable("SEAMLINE_DEPS").is_some_and(|value| value.eq_ignore_ascii_case("none")) {
            return Self::none();
        }
        let from_options = || {
            let options = variable("MAVEN_OPTS")?;
            let value = options.split_whitespace().find_map(|option| option.strip_prefix("-Dmaven.repo.local="))?;
            Some(PathBuf::from(value.trim_matches(['"', '\''])))
        };
        let user_folder = home.map(|home| home.join(".m2"));
        let global_folder = variable("MAVEN_HOME").map(|folder| Path::new(&folder).join("conf"));
        let from_settings = || {
            let mut folders = user_folder.iter().chain(&global_folder);
            folders.find_map(|folder| local_repository(&folder.join("settings.xml"), home, &variable))
        };
        let maven = from_options().or_else(from_settings).or_else(|| Some(user_folder.as_ref()?.join("repository")));
        Self::new(maven, variable("GRADLE_USER_HOME").map(PathBuf::from).or_else(|| Some(home?.join(".gradle"))))
    }
}

fn local_repository(
    settings: &Path,
    home: Option<&Path>,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Option<PathBuf> {
    let text = seamline_decode::read(&settings.canonicalize().ok()?, None).ok()?;
    let (document, _) = xml::parse(&text, &[]);
    let written = document.at(&["settings", "localRepository"])?.text();
    let expanded = crate::maven::interpolate(written, |name| match name.strip_prefix("env.") {
        Some(name) => variable(name),
        None => home.filter(|_| name == "user.home")?.to_str().map(str::to_owned),
    });
    (!expanded.is_empty()).then(|| PathBuf::from(expanded.as_str()))
}

/// Every cache entry that a result depends on, with what was found there.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lookups {
    pub(crate) caches: Caches,
    pub(crate) seen: Vec<(PathBuf, Option<Stamp>)>,
}

impl Lookups {
    /// Whether each lookup would find the same again.
    pub fn still_hold(&self, caches: &Caches) -> bool {
        self.caches == *caches && self.seen.iter().all(|(path, stamp)| stamp_of(path) == *stamp)
    }
}

pub(crate) fn stamp_of(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|metadata| Stamp::of(&metadata))
}
