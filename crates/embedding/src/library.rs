//! The user's folder of models, and which of them is in use. No project has a say in that.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::hub::{self, Reference};
use crate::{Error, Model, Result};

/// A model's name, a folder, or `none`. It overrules the last pull.
pub const MODEL_VARIABLE: &str = "SEAMLINE_MODEL";

const IN_USE: &str = "in-use";
const DISTILLED: &str = "distilled";

pub struct Library {
    folder: PathBuf,
}

/// A model's name, or the absolute path of its folder.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Choice(pub String);

/// How much is done, and of how much.
#[derive(Debug, Clone, Copy)]
pub enum Progress {
    Downloading(u64, u64),
    Distilling(u64, u64),
}

impl Library {
    pub fn of_user() -> Result<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let caches = || {
            variable("XDG_CACHE_HOME")
                .or_else(|| variable("LOCALAPPDATA"))
                .or_else(|| Some(env::home_dir()?.join(".cache")))
        };
        let folder = variable("SEAMLINE_MODELS_DIR").or_else(|| Some(caches()?.join("seamline").join("models")));
        folder.map(Self::at).ok_or(Error::NoHome)
    }

    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn choice(&self) -> Option<Choice> {
        let chosen = env::var(MODEL_VARIABLE).ok().filter(|name| !name.is_empty());
        let chosen = chosen.or_else(|| fs::read_to_string(self.folder.join(IN_USE)).ok())?;
        Some(chosen.trim()).filter(|name| !["", "none"].contains(name)).map(|name| Choice(name.to_owned()))
    }

    pub fn folder_of(&self, Choice(chosen): &Choice) -> Result<PathBuf> {
        if Path::new(chosen).is_absolute() {
            return Ok(chosen.into());
        }
        match Reference::parse(chosen).map(|reference| self.pulled(&reference)) {
            Ok(folder) if folder.is_dir() => Ok(folder),
            _ if Path::new(chosen).is_dir() => Ok(chosen.into()),
            Ok(_) => Err(Error::NotPulled(chosen.clone())),
            Err(error) => Err(error),
        }
    }

    fn pulled(&self, reference: &Reference) -> PathBuf {
        self.folder.join(reference.name.replace('/', "--"))
    }

    /// Uses no network. A transformer that was never opened is distilled first.
    pub fn open(&self, choice: &Choice, progress: &dyn Fn(Progress)) -> Result<Model> {
        self.open_folder(&self.folder_of(choice)?, progress)
    }

    fn open_folder(&self, folder: &Path, progress: &dyn Fn(Progress)) -> Result<Model> {
        Model::open(folder, &self.folder.join(DISTILLED), &|done, all| progress(Progress::Distilling(done, all)))
    }

    /// Makes a model ready, and the one in use. Gives the commit that it came from, if it was downloaded.
    pub fn pull(&self, wanted: &str, progress: &dyn Fn(Progress)) -> Result<(Choice, Option<String>)> {
        let (choice, commit) = if Path::new(wanted).is_dir() {
            let folder = std::path::absolute(wanted).map_err(Error::io(wanted.as_ref()))?;
            (Choice(folder.display().to_string()), None)
        } else {
            let reference = Reference::parse(wanted)?;
            let folder = self.pulled(&reference);
            let is_here = reference.is_pinned() && hub::is_default(|file| fs::read(folder.join(file)).ok());
            (Choice(reference.name.to_owned()), (!is_here).then(|| self.install(&reference, progress)).transpose()?)
        };
        self.open(&choice, progress)?;
        let in_use = self.folder.join(IN_USE);
        fs::create_dir_all(&self.folder).and_then(|()| fs::write(&in_use, &choice.0)).map_err(Error::io(&in_use))?;
        Ok((choice, commit))
    }

    /// The files replace an earlier version only once they are known to load.
    fn install(&self, reference: &Reference, progress: &dyn Fn(Progress)) -> Result<String> {
        let download = hub::download(reference, &|done, all| progress(Progress::Downloading(done, all)))?;
        let name = reference.name.replace('/', "--");
        let (draft, folder) = (self.folder.join(format!(".{name}.draft")), self.pulled(reference));
        let write = |(file, bytes): &(&str, Vec<u8>)| {
            let path = draft.join(file);
            fs::create_dir_all(path.parent().unwrap_or(&draft))
                .and_then(|()| fs::write(&path, bytes))
                .map_err(Error::io(&path))
        };
        // A pull that was killed may have left one.
        let _ = fs::remove_dir_all(&draft);
        let installed = download.files.iter().try_for_each(write).and_then(|()| {
            self.open_folder(&draft, progress)?;
            let _ = fs::remove_dir_all(&folder);
            fs::rename(&draft, &folder).map_err(Error::io(&folder))
        });
        let _ = fs::remove_dir_all(&draft);
        installed.map(|()| download.commit)
    }
}
