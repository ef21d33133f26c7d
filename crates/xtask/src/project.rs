//! This repository: its folders, and the binary under test.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::process;

pub(crate) fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.ancestors().nth(2).unwrap_or(xtask)
}

pub(crate) fn target() -> PathBuf {
    env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), |folder| root().join(folder))
}

/// Makes `folder` exist and be empty.
pub(crate) fn clear(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))
}

#[derive(clap::Args)]
pub(crate) struct Binary {
    /// Use this `seamline` instead of building one
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

impl Binary {
    /// The given binary, or else one built with this Cargo profile.
    pub(crate) fn get(&self, profile: &str) -> Result<PathBuf> {
        if let Some(path) = &self.binary {
            anyhow::ensure!(
                path.is_file(),
                "there is no binary at {}; build it, or leave out --binary",
                path.display()
            );
            return Ok(std::path::absolute(path)?);
        }
        let cargo = env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
        let arguments = ["build", "--locked", "--bin", "seamline", "--profile", profile];
        let mut build = Command::new(cargo);
        // Some build scripts watch what `cargo run` sets, and would be run again with all that depends on them.
        let is_from_run = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_from_run)) {
            build.env_remove(name);
        }
        process::show(build.current_dir(root()).args(arguments))?;
        let folder = if profile == "dev" { "debug" } else { profile };
        Ok(target().join(folder).join(format!("seamline{}", env::consts::EXE_SUFFIX)))
    }
}
