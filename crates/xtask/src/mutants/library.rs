//! A published library as a Maven project, and its tests run against a copy with wires in it.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::wires::{self, Wire};
use crate::jdk::Jdk;
use crate::maven::{self, Coordinate, Part};
use crate::{process, project, zip};

const JUNIT: &str = "org.junit.platform:junit-platform-console-standalone:1.11.4";

/// Benchmarks need libraries that only a profile adds, and take minutes.
const LEFT_OUT: &[&str] = &["Benchmark", "Performance"];

pub(super) struct Library<'a> {
    pub folder: PathBuf,
    jdk: &'a Jdk,
    classpath: OsString,
}

/// Of one run of one test class.
pub(super) struct Outcome {
    pub class: String,
    failures: u32,
    pub wires: Vec<usize>,
}

impl<'a> Library<'a> {
    pub(super) fn unpack(coordinate: &Coordinate, jdk: &'a Jdk, folder: PathBuf) -> Result<Self> {
        let (root, junit) = (folder.join("project"), JUNIT.parse()?);
        let parts = [Part::Sources, Part::TestSources, Part::Pom].map(|part| (coordinate, part));
        let files = maven::fetch(&[&parts[..], &[(&junit, Part::Classes)]].concat(), &folder.join("downloads"))?;
        project::clear(&root)?;
        let mut classpath = vec![folder.join("classes"), files[3].clone()];
        for (jar, set) in files.iter().zip(["src/main", "src/test"]) {
            zip::unpack_java(jar, "", &root.join(set).join("java"))?;
            classpath.push(root.join(set).join("resources"));
            zip::unpack(jar, "", &root.join(set).join("resources"), |name| !zip::is_java(name))?;
        }
        fs::copy(&files[2], root.join("pom.xml"))?;
        classpath.extend(maven::classpath(&root.join("pom.xml"), &folder)?);
        Ok(Self { folder, jdk, classpath: std::env::join_paths(classpath)? })
    }

    pub(super) fn root(&self) -> PathBuf {
        self.folder.join("project")
    }

    /// Compiles the copy, and runs each test class with no wire armed.
    pub(super) fn record(&self, wires: &[Wire]) -> Result<Vec<Outcome>> {
        let (root, copy, classes) = (self.root(), self.folder.join("wired"), self.folder.join("classes"));
        project::clear(&copy)?;
        project::clear(&classes)?;
        let mut javac = self.jdk.tool("javac");
        javac.args(["-nowarn", "-proc:none", "-cp"]).arg(&self.classpath);
        javac.arg("-d").arg(classes).arg(super::tripwire()).current_dir(&copy);
        let (mut tests, mut is_utf8) = (Vec::new(), true);
        for entry in WalkDir::new(&root).sort_by_file_name() {
            let path = entry?.into_path();
            let file = path.strip_prefix(&root)?.to_string_lossy().replace('\\', "/");
            let is_left_out = file.starts_with("src/test") && LEFT_OUT.iter().any(|word| file.contains(word));
            if zip::is_java(&file) && !is_left_out {
                fs::create_dir_all(copy.join(Path::new(&file).parent().context("a file has a folder")?))?;
                let text = wires::lay(wires, &file, fs::read(&path)?);
                is_utf8 &= str::from_utf8(&text).is_ok();
                fs::write(copy.join(&file), text)?;
                tests.extend(test_class(&file).map(|class| format!("{class}={}", i32::MAX)));
                javac.arg(file);
            }
        }
        process::output(javac.args(["-encoding", if is_utf8 { "UTF-8" } else { "ISO-8859-1" }]))?;
        let outcomes = self.run(None, &tests)?;
        ensure!(
            outcomes.len() == tests.len(),
            "a test class ended the run after {} of {}",
            outcomes.len(),
            tests.len()
        );
        Ok(outcomes)
    }

    /// The first of these classes that has more failures with the wire armed than without.
    pub(super) fn first_to_fail<'o>(
        &self,
        wire: usize,
        classes: impl Iterator<Item = &'o Outcome>,
    ) -> Result<Option<String>> {
        let before: Vec<_> = classes.collect();
        let tests: Vec<_> = before.iter().map(|it| format!("{}={}", it.class, it.failures)).collect();
        let after = if tests.is_empty() { Vec::new() } else { self.run(Some(wire), &tests)? };
        Ok(after
            .into_iter()
            .zip(before)
            .find(|(after, before)| after.failures > before.failures)
            .map(|(it, _)| it.class))
    }

    fn run(&self, armed: Option<usize>, tests: &[String]) -> Result<Vec<Outcome>> {
        let mut java = self.jdk.tool("java");
        java.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8", "-cp"]).arg(&self.classpath);
        java.args(armed.map(|wire| format!("-Darmed={wire}"))).arg("tripwire.Tripwire").args(tests);
        let outcome = |line: &str| {
            let mut words = line.split_whitespace();
            let (class, failures) = (words.next()?.to_owned(), words.next()?.parse().ok()?);
            Some(Outcome { class, failures, wires: words.map(|word| word.parse().ok()).collect::<Option<_>>()? })
        };
        let report = process::output(java.current_dir(self.root()))?;
        report.lines().map(|line| outcome(line).with_context(|| format!("cannot read `{line}`"))).collect()
    }
}

/// By the names that Maven's Surefire takes for tests.
fn test_class(file: &str) -> Option<String> {
    let path = file.strip_prefix("src/test/java/")?.strip_suffix(".java")?;
    let name = path.rsplit('/').next()?;
    let is_test = name.starts_with("Test") || ["Test", "Tests", "TestCase"].iter().any(|end| name.ends_with(end));
    is_test.then(|| path.replace('/', "."))
}
