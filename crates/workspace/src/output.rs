//! Tells the folders that tools write from source folders of the same names.

/// Folders that never hold the project's own code.
const TOOL_FOLDERS: &[&str] = &[
    ".cache",
    ".gradle",
    ".idea",
    ".m2",
    ".metadata",
    ".next",
    ".nuxt",
    ".terraform",
    ".tox",
    ".venv",
    ".yarn",
    "__MACOSX",
    "__pycache__",
    "bower_components",
    "node_modules",
    "site-packages",
];

const JVM_BUILD_FILES: &[&str] =
    &["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

/// A folder is output if it has this `name`, stands `beside` one of these entries, and is `holding` one of those.
struct Output {
    name: &'static str,
    beside: &'static [&'static str],
    /// Empty where the contents don't matter.
    holding: &'static [&'static str],
}

const OUTPUTS: &[Output] = &[
    Output { name: "target", beside: &["pom.xml", "build.sbt", "Cargo.toml"], holding: &[] },
    Output { name: "target", beside: &["src"], holding: &["classes", "generated-sources", "maven-status"] },
    Output { name: "build", beside: JVM_BUILD_FILES.split_at(1).1, holding: &[] },
    Output { name: "build", beside: &["package.json", "pyproject.toml"], holding: &[] },
    Output { name: "build", beside: &["src"], holding: &["classes", "generated", "libs", "resources", "tmp"] },
    Output { name: "out", beside: &["package.json"], holding: &[] },
    Output { name: "out", beside: JVM_BUILD_FILES, holding: &[] },
    Output { name: "out", beside: &["src", ".idea"], holding: &["artifacts", "production"] },
    Output { name: "bin", beside: JVM_BUILD_FILES, holding: &["default", "main", "test"] },
    Output { name: "dist", beside: &["package.json", "pyproject.toml"], holding: &[] },
    Output { name: "vendor", beside: &["go.mod"], holding: &["modules.txt"] },
];

/// Where, in a build's output folder, generators write source code.
const GENERATED_FOLDERS: &[&str] = &["generated", "generated-sources", "generated-src", "generated-test-sources"];

pub(crate) fn is_tool_folder(name: &str) -> bool {
    TOOL_FOLDERS.contains(&name)
}

pub(crate) fn is_generated_folder(name: &str) -> bool {
    GENERATED_FOLDERS.contains(&name)
}

pub(crate) fn may_be_output(name: &str) -> bool {
    OUTPUTS.iter().any(|output| output.name == name)
}

/// Whether an entry of this name has a bearing on how its siblings are judged.
pub(crate) fn marks_output(name: &str) -> bool {
    OUTPUTS.iter().any(|output| output.beside.contains(&name))
}

pub(crate) fn is_output<'a>(
    name: &str,
    has_sibling: impl Fn(&str) -> bool,
    children: &(impl Iterator<Item = &'a str> + Clone),
) -> bool {
    let holds = |names: &[&str]| children.clone().any(|child| names.contains(&child));
    let fits = |output: &Output| {
        output.name == name
            && output.beside.iter().any(|sibling| has_sibling(sibling))
            && (output.holding.is_empty() || holds(output.holding))
    };
    let is_module_or_package =
        || holds(JVM_BUILD_FILES) || children.clone().any(|child| child.strip_suffix(".java").is_some());
    OUTPUTS.iter().any(fits) && !is_module_or_package()
}

/// Whether an ignore pattern such as `build/` is aimed at output, and hits a package of that name only by accident.
pub(crate) fn aims_at_output(pattern: &str) -> bool {
    may_be_output(pattern.trim_start_matches("**/").trim_end_matches(['/', '*']))
}
