//! Fetches a body of code, and asks javac what its calls bind to.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};

use crate::jdk::Jdk;
use crate::maven::{self, Coordinate, Part};
use crate::{process, project, zip};

/// Source jars that can be named by their artifact alone, each followed by what its POM leaves out.
const KNOWN_JARS: &[&[&str]] = &[
    &["com.google.guava:guava:33.4.8-jre"],
    &[
        "org.apache.kafka:kafka-clients:3.9.1",
        "com.fasterxml.jackson.core:jackson-annotations:2.23",
        "com.fasterxml.jackson.core:jackson-core:2.23.0",
        "com.fasterxml.jackson.core:jackson-databind:2.23.0",
        "com.google.protobuf:protobuf-java:3.25.5",
        "io.opentelemetry.proto:opentelemetry-proto:1.3.2-alpha",
        "org.bitbucket.b_c:jose4j:0.9.7",
    ],
    &[
        "org.springframework:spring-context:7.1.0",
        "io.micrometer:context-propagation:1.2.1",
        "io.projectreactor:reactor-core:3.9.0",
        "jakarta.annotation:jakarta.annotation-api:3.0.0",
        "jakarta.ejb:jakarta.ejb-api:4.0.1",
        "jakarta.enterprise.concurrent:jakarta.enterprise.concurrent-api:3.1.1",
        "jakarta.inject:jakarta.inject-api:2.0.1",
        "jakarta.validation:jakarta.validation-api:3.1.1",
        "javax.money:money-api:1.1",
        "org.apache-extras.beanshell:bsh:2.0b6",
        "org.apache.groovy:groovy:5.1.3",
        "org.aspectj:aspectjweaver:1.9.27",
        "org.crac:crac:1.5.0",
        "org.hibernate.validator:hibernate-validator:9.0.1.Final",
        "org.reactivestreams:reactive-streams:1.0.4",
        "org.springframework:spring-instrument:6.2.19",
    ],
];

#[derive(Clone)]
pub(super) enum Corpus {
    Module(String),
    Jar {
        coordinate: Coordinate,
        /// What the sources need but the POM does not list, as is usual for Gradle's optional dependencies. Only
        /// javac gets these: the POM stays as it was published.
        unlisted: Vec<Coordinate>,
    },
}

pub(super) struct Prepared {
    pub name: String,
    pub sources: PathBuf,
    pub truth: PathBuf,
}

impl FromStr for Corpus {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(known) = KNOWN_JARS.iter().find(|known| known[0].split(':').nth(1) == Some(text)) {
            return known.join("+").parse();
        }
        if text.chars().all(|c| c.is_alphanumeric() || c == '.') {
            return Ok(Self::Module(text.to_owned()));
        }
        let mut parts = text.split('+').map(str::parse);
        let coordinate = parts.next().context("no code is named")??;
        Ok(Self::Jar { coordinate, unlisted: parts.collect::<Result<_>>()? })
    }
}

impl Corpus {
    /// Does nothing if `work` already has javac's answers.
    pub(super) fn prepare(&self, jdk: &Jdk, work: &Path) -> Result<Prepared> {
        let name = match self {
            Self::Module(module) => format!("{module}-{}", jdk.release),
            Self::Jar { coordinate, .. } => format!("{}-{}", coordinate.artifact, coordinate.version),
        };
        let folder = work.join(&name);
        let prepared = Prepared { name, sources: folder.join("src"), truth: folder.join("truth.tsv") };
        if prepared.truth.exists() {
            return Ok(prepared);
        }

        eprintln!("preparing {}", folder.display());
        project::clear(&prepared.sources)?;
        let javac_options = self.unpack(jdk, &folder, &prepared.sources)?;
        let unfinished = folder.join("truth.part");
        let mut oracle = jdk.tool("java");
        oracle.arg("-Xss64m").arg(super::oracle()).arg(&prepared.sources);
        process::output(oracle.args(javac_options).stdout(File::create(&unfinished)?))
            .with_context(|| format!("javac cannot compile {}; name what it lacks after a `+`", prepared.name))?;
        fs::rename(unfinished, &prepared.truth)?;
        Ok(prepared)
    }

    /// Gives the options that javac needs for these sources.
    fn unpack(&self, jdk: &Jdk, folder: &Path, sources: &Path) -> Result<[OsString; 2]> {
        match self {
            Self::Module(module) => {
                jdk.unpack_module(module, sources)?;
                let mut patch = OsString::from(format!("{module}="));
                patch.push(sources);
                Ok(["--patch-module".into(), patch])
            }
            Self::Jar { coordinate, unlisted } => {
                let mut artifacts = vec![(coordinate, Part::Sources), (coordinate, Part::Pom)];
                artifacts.extend(unlisted.iter().map(|coordinate| (coordinate, Part::Classes)));
                let files = maven::fetch(&artifacts, &folder.join("downloads"))?;
                zip::unpack_java(&files[0], "", sources)?;
                let pom = sources.join("pom.xml");
                fs::copy(&files[1], &pom)?;
                let jars = maven::classpath(&pom, folder)?;
                Ok(["-classpath".into(), std::env::join_paths(jars.iter().chain(&files[2..]))?])
            }
        }
    }
}
