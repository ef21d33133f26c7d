//! Generates the built-in table from the class files of JDKs and of the libraries in `signatures.toml`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use seamline_jvm_library::TableBuilder;
use serde::Deserialize;
use walkdir::WalkDir;

use crate::jdk::Jdk;
use crate::maven::{self, Coordinate, Part};
use crate::{process, project, zip};

const JDK_RELEASES: [u32; 2] = [25, 17];

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The homes of a JDK 25 and a JDK 17
    #[arg(required = true, num_args = 2, value_name = "JDK_HOME")]
    jdk_homes: Vec<PathBuf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Library {
    versions: Vec<String>,
    under: Option<String>,
    #[serde(default)]
    take: Vec<String>,
}

impl Library {
    /// `path` is that of a class file in the jar.
    fn wants(&self, path: &str) -> bool {
        let name = path.split(['$', '.']).next().unwrap_or(path).replace('/', ".");
        let under = self.under.as_ref().map_or(String::new(), |package| format!("{package}."));
        let Some(name) = name.strip_prefix(&under) else { return false };
        self.take.iter().any(|pattern| match (pattern.strip_suffix("**"), pattern.strip_suffix('*')) {
            (Some(prefix), _) => name.starts_with(prefix),
            (None, Some(prefix)) => name.strip_prefix(prefix).is_some_and(|rest| !rest.contains('.')),
            (None, None) => name == pattern,
        })
    }
}

pub(crate) fn run(options: &Options) -> Result<()> {
    let work = project::target().join("signatures");
    let mut jdks = options.jdk_homes.iter().map(|home| Jdk::at(home)).collect::<Result<Vec<_>>>()?;
    jdks.sort_by_key(|jdk| Reverse(jdk.release));
    let releases: Vec<_> = jdks.iter().map(|jdk| jdk.release).collect();
    ensure!(releases == JDK_RELEASES, "the table is made from JDKs {JDK_RELEASES:?}, but these are {releases:?}");

    let mut builder = TableBuilder::default();
    for jdk in &jdks {
        add_jdk(&mut builder, jdk, &work.join("jdk"))?;
    }
    add_libraries(&mut builder, &work.join("jars"))?;
    let table = builder.finish()?;

    let mut by_cause = BTreeMap::<_, Vec<_>>::new();
    for (class, supertype) in &table.left_out {
        by_cause.entry(supertype).or_default().push(class);
    }
    for (supertype, classes) in by_cause {
        println!("no jar has {supertype}, so {} left out, such as {}", classes.len(), classes[0]);
    }
    let path = project::root().join("crates/jvm-library/signatures.bin");
    fs::write(&path, &table.bytes)?;
    println!("wrote {} classes in {} bytes to {}", table.class_count, table.bytes.len(), path.display());
    Ok(())
}

fn add_jdk(builder: &mut TableBuilder, jdk: &Jdk, scratch: &Path) -> Result<()> {
    project::clear(scratch)?;
    process::output(jdk.tool("jimage").args(["extract", "--dir"]).arg(scratch).arg(jdk.home.join("lib/modules")))?;
    for entry in WalkDir::new(scratch).sort_by_file_name() {
        let path = entry?.into_path();
        if is_class_file(&path) {
            builder.add_jdk(&fs::read(&path)?).with_context(|| format!("in {}", path.display()))?;
        }
    }
    Ok(fs::remove_dir_all(scratch)?)
}

fn add_libraries(builder: &mut TableBuilder, folder: &Path) -> Result<()> {
    let list = project::root().join("crates/xtask/signatures.toml");
    let libraries: BTreeMap<String, Library> =
        toml::from_str(&fs::read_to_string(&list)?).with_context(|| format!("cannot read {}", list.display()))?;
    let mut releases: Vec<(usize, Coordinate, &Library)> = Vec::new();
    for (name, library) in &libraries {
        for (age, version) in library.versions.iter().enumerate() {
            releases.push((age, format!("{name}:{version}").parse()?, library));
        }
    }
    // Classes move between jars, so all the newest releases go first.
    releases.sort_by_key(|(age, ..)| *age);
    let artifacts: Vec<_> = releases.iter().map(|(_, coordinate, _)| (coordinate, Part::Classes)).collect();
    for (jar, (.., library)) in maven::fetch(&artifacts, folder)?.iter().zip(&releases) {
        let select = |name: &str| is_class_file(Path::new(name)) && !name.starts_with("META-INF/");
        zip::read(jar, select, |name, bytes| Ok(builder.add_library(bytes, library.wants(name))?))?;
    }
    Ok(())
}

fn is_class_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "class")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_take_a_class_a_package_or_a_tree() {
        let take = ["Top", "flat.*", "deep.**"].map(String::from).to_vec();
        let library = Library { versions: Vec::new(), under: Some("a.b".into()), take };
        let wanted = ["a/b/Top.class", "a/b/Top$In.class", "a/b/flat/X.class", "a/b/deep/er/X.class"];
        assert!(wanted.iter().all(|path| library.wants(path)));
        let others = ["a/b/Topic.class", "a/b/flat/sub/X.class", "a/bTop.class", "a/b/deeper/X.class"];
        assert!(!others.iter().any(|path| library.wants(path)));
    }
}
