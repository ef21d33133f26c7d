//! Fetches artifacts with `mvn`, which honours the user's mirrors and fills their local cache.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::{env, fs};

use anyhow::{Result, bail};

use crate::process;

const PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Coordinate {
    pub group: String,
    pub artifact: String,
    pub version: String,
}

impl FromStr for Coordinate {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        // The parts go into XML and file names as they are.
        let is_plain = |part: &&str| {
            part.starts_with(char::is_alphanumeric) && part.chars().all(|c| c.is_alphanumeric() || "._-+".contains(c))
        };
        match text.split(':').collect::<Vec<_>>()[..] {
            [group, artifact, version] if [group, artifact, version].iter().all(is_plain) => {
                Ok(Self { group: group.into(), artifact: artifact.into(), version: version.into() })
            }
            _ => bail!("`{text}` is not a Maven coordinate; write group:artifact:version"),
        }
    }
}

impl Coordinate {
    pub(crate) fn xml(&self) -> String {
        let Self { group, artifact, version } = self;
        format!("<groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version>")
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Classes,
    Sources,
    TestSources,
    Pom,
}

/// Copies the artifacts into `folder`, and gives their paths in order.
pub(crate) fn fetch(artifacts: &[(&Coordinate, Part)], folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    let mut items = String::new();
    for (coordinate, part) in artifacts {
        let (suffix, xml) = match part {
            Part::Classes => (".jar", ""),
            Part::Sources => ("-sources.jar", "<classifier>sources</classifier>"),
            Part::TestSources => ("-test-sources.jar", "<classifier>test-sources</classifier>"),
            Part::Pom => (".pom", "<type>pom</type>"),
        };
        let name = format!("{}.{}-{}{suffix}", coordinate.group, coordinate.artifact, coordinate.version);
        if !folder.join(&name).exists() {
            write!(items, "<artifactItem>{}{xml}<destFileName>{name}</destFileName></artifactItem>", coordinate.xml())?;
        }
        paths.push(folder.join(name));
    }
    if !items.is_empty() {
        let plugin = PLUGIN.parse::<Coordinate>()?.xml();
        let build = format!(
            "<build><plugins><plugin>{plugin}<configuration><outputDirectory>.</outputDirectory>\
             <artifactItems>{items}</artifactItems></configuration></plugin></plugins></build>"
        );
        let pom = folder.join("fetch.xml");
        fs::create_dir_all(folder)?;
        let own = "seamline:fetch:1".parse::<Coordinate>()?.xml();
        fs::write(&pom, format!("<project><modelVersion>4.0.0</modelVersion>{own}{build}</project>"))?;
        process::output(&mut goal("copy", &pom))?;
    }
    Ok(paths)
}

/// Brings a POM's dependencies into the local cache, and lists their jars. Every scope counts, since Gradle
/// publishes what the sources compile against as `runtime`.
pub(crate) fn classpath(pom: &Path, scratch: &Path) -> Result<Vec<PathBuf>> {
    let listing = scratch.join("classpath.txt");
    let output = format!("-Dmdep.outputFile={}", listing.display());
    process::output(goal("build-classpath", pom).arg(output))?;
    let text = fs::read_to_string(listing)?;
    Ok(env::split_paths(text.trim()).filter(|path| path.is_file()).collect())
}

fn goal(name: &str, pom: &Path) -> Command {
    let mut command = process::script("mvn");
    command.args(["--batch-mode", "--quiet", "--non-recursive", "--file"]).arg(pom).arg(format!("{PLUGIN}:{name}"));
    command
}
