//! Installs outside programs into a folder, once for each choice of versions.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{process, project};

pub(crate) fn install(folder: &Path, installer: &mut Command, packages: &[&str]) -> Result<()> {
    let (receipt, wanted) = (folder.with_extension("installed"), packages.join(" "));
    if folder.is_dir() && fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    println!("installing {wanted}");
    project::clear(folder)?;
    process::output(installer.args(packages)).with_context(|| format!("cannot install {wanted}"))?;
    Ok(fs::write(receipt, wanted)?)
}

pub(crate) fn from_conda(folder: &Path, packages: &[&str]) -> Result<()> {
    let mut micromamba = Command::new("micromamba");
    micromamba.args(["create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge", "-p"]).arg(folder);
    install(folder, &mut micromamba, packages)
}
