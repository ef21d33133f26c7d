//! Tells by its name what a file is to us.

use crate::config::CONFIG_FILE;

pub(crate) const MODULE_INFO: &str = "module-info.java";

/// In rising order of precedence.
pub(crate) const IGNORE_FILES: [&str; 2] = [".gitignore", ".ignore"];

/// The languages besides Java. The indexer decides which of them it reads, and counts the rest.
const OTHER_LANGUAGES: &[(&str, &[&str])] = &[
    ("C", &["c", "h"]),
    ("C#", &["cs"]),
    ("C++", &["cc", "cpp", "cxx", "hh", "hpp"]),
    ("Clojure", &["clj"]),
    ("Dart", &["dart"]),
    ("Go", &["go"]),
    ("Groovy", &["groovy"]),
    ("JavaScript", &["js", "jsx", "mjs", "cjs"]),
    ("JSP", &["jsp"]),
    ("Kotlin", &["kt", "kts"]),
    ("PHP", &["php"]),
    ("Python", &["py"]),
    ("Ruby", &["rb"]),
    ("Rust", &["rs"]),
    ("Scala", &["scala"]),
    ("Swift", &["swift"]),
    ("TypeScript", &["ts", "tsx", "mts", "cts"]),
    ("Visual Basic", &["vb"]),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileKind {
    Java,
    Sql,
    Yaml,
    Properties,
    /// Part of a Maven or Gradle build, or another language's manifest.
    Build,
    Dockerfile,
    /// A `.env` file, or what may be nginx's configuration.
    ServiceConfig,
    LombokConfig,
    Ignore,
    /// The root's `seamline.toml`.
    Config,
    /// Source code in the named language, which is not Java.
    OtherSource(&'static str),
}

impl FileKind {
    /// The language in which this file has a say on what an import means.
    pub fn configured_language(path: &str) -> Option<&'static str> {
        match seamline_jvm_build::path::name(path) {
            "go.mod" | "go.work" => Some("Go"),
            "pyproject.toml" => Some("Python"),
            "package.json" | "jsconfig.json" => Some("TypeScript"),
            name => name.strip_suffix(".json").is_some_and(|stem| stem.starts_with("tsconfig")).then_some("TypeScript"),
        }
    }

    /// Outside the JVM, tests lie among the code, and are told by their names.
    pub(crate) fn is_named_as_test(path: &str) -> bool {
        let name = seamline_jvm_build::path::name(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let is_in = |folders: &[&str]| path.split('/').any(|part| folders.contains(&part));
        match Self::of(path) {
            Some(Self::OtherSource("Go")) => stem.ends_with("_test") || is_in(&["testdata"]),
            Some(Self::OtherSource("Python")) => {
                stem.starts_with("test_")
                    || stem.ends_with("_test")
                    || ["conftest", "tests"].contains(&stem)
                    || is_in(&["test", "tests"])
            }
            Some(Self::OtherSource("TypeScript" | "JavaScript")) => {
                stem.rsplit_once(['.', '-']).is_some_and(|(_, last)| ["test", "spec", "cy"].contains(&last))
                    || is_in(&["__tests__", "__mocks__", "test", "tests", "e2e"])
            }
            _ => false,
        }
    }

    /// `None` for a file of no interest.
    pub fn of(path: &str) -> Option<Self> {
        let name = seamline_jvm_build::path::name(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        let is = |known: &str| extension.eq_ignore_ascii_case(known);
        Some(match name {
            // macOS keeps the metadata of `A.java` in `._A.java` on foreign disks and in archives.
            _ if name.starts_with("._") => return None,
            _ if extension == "java" => Self::Java,
            _ if path == CONFIG_FILE => Self::Config,
            _ if seamline_jvm_build::is_build_file(name) || Self::configured_language(path).is_some() => Self::Build,
            _ if IGNORE_FILES.contains(&name) => Self::Ignore,
            "lombok.config" => Self::LombokConfig,
            _ if is("sql") => Self::Sql,
            _ if is("yml") || is("yaml") => Self::Yaml,
            _ if is("properties") => Self::Properties,
            _ if is("env") || is("conf") || name.ends_with(".conf.template") => Self::ServiceConfig,
            _ if matches!(stem, "Dockerfile" | "dockerfile" | "Containerfile") || is("dockerfile") => Self::Dockerfile,
            _ => Self::OtherSource(OTHER_LANGUAGES.iter().find(|(_, known)| known.contains(&extension))?.0),
        })
    }
}
