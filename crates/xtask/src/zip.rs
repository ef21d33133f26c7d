//! Reads jars and source archives.

use std::fs;
use std::io::Read;
use std::path::{Component, Path};

use anyhow::{Context, Result, ensure};
use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive};

/// Visits the name and content of each file that `select` takes.
pub(crate) fn read(
    path: &Path,
    select: impl Fn(&str) -> bool,
    mut visit: impl FnMut(&str, &[u8]) -> Result<()>,
) -> Result<()> {
    let mut read_all = || -> Result<()> {
        let archive = ZipArchive::from_slice(fs::read(path)?)?;
        let mut records = archive.entries();
        while let Some(record) = records.next_entry()? {
            let name = String::from_utf8_lossy(record.file_path().as_bytes()).into_owned();
            if record.is_dir() || !select(&name) {
                continue;
            }
            let entry = archive.get_entry(record.wayfinder())?;
            let mut content = Vec::new();
            if record.compression_method() == CompressionMethod::STORE {
                content.extend(entry.data());
            } else {
                entry.verifying_reader(DeflateDecoder::new(entry.data())).read_to_end(&mut content)?;
            }
            visit(&name, &content).with_context(|| format!("in {name}"))?;
        }
        Ok(())
    };
    read_all().with_context(|| format!("cannot read {}", path.display()))
}

/// Unpacks the Java files under `prefix` into `folder`, and counts them.
pub(crate) fn unpack_java(path: &Path, prefix: &str, folder: &Path) -> Result<usize> {
    unpack(path, prefix, folder, is_java)
}

pub(crate) fn is_java(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension == "java")
}

/// The same for the files that `wanted` takes.
pub(crate) fn unpack(path: &Path, prefix: &str, folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<usize> {
    let mut count = 0;
    // The other releases in a multi-release jar would declare the same classes again.
    let select = |name: &str| wanted(name) && name.starts_with(prefix) && !name.starts_with("META-INF/");
    read(path, select, |name, content| {
        let relative = Path::new(&name[prefix.len()..]);
        ensure!(relative.components().all(|part| matches!(part, Component::Normal(_))), "the path leaves the folder");
        let file = folder.join(relative);
        fs::create_dir_all(file.parent().unwrap_or(folder))?;
        count += 1;
        Ok(fs::write(file, content)?)
    })?;
    Ok(count)
}
