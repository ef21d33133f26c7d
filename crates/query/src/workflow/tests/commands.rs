//! The Maven and Gradle commands that run some test classes.

use std::borrow::Cow;

use seamline_model::{Modifiers, Node};
use seamline_store::{BuildTool, Launch, Stored};

use super::Recommendation;
use super::classes::{has_modifier, is_test_method, top_level};
use crate::failure::Result;
use crate::graph::{Graph, is_test, is_type, parent, simple_name};
use crate::text::{group, joined};

/// One line for each build and kind of run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Run {
    Surefire,
    Failsafe,
    Gradle,
}

type Class<'a> = (&'a Launch, &'a Stored<Node>);

/// Lines for a POSIX shell at the root. Each runs whole classes, since their tests may rely on each other. A class
/// outside any Maven or Gradle build has none.
pub(crate) fn commands(graph: &Graph, shown: &[&Recommendation]) -> Result<Vec<String>> {
    let classes = shown.iter().filter_map(|Recommendation { class, .. }| {
        let launch = graph
            .layout()
            .module(&class.file().filter(|file| !file.language.names_by_file())?.module)?
            .launch
            .as_ref()?;
        let run = match launch.tool {
            BuildTool::Gradle => Run::Gradle,
            BuildTool::Maven { has_failsafe: true } if is_integration_test(simple_name(class)) => Run::Failsafe,
            BuildTool::Maven { .. } => Run::Surefire,
        };
        Some(((launch.folder.as_str(), run), (launch, class)))
    });
    let line = |((folder, run), classes): ((&str, Run), Vec<Class>)| {
        let (program, arguments) = match run {
            Run::Gradle => (program(graph, folder, &GRADLE), gradle(graph, classes)?),
            Run::Surefire | Run::Failsafe => (program(graph, folder, &MAVEN), maven(graph, run, &classes)?),
        };
        let command = format!("{program} {}", joined(arguments.iter().map(|word| quoted(word)), " "));
        Ok(if folder.is_empty() { command } else { format!("(cd {} && {command})", quoted(&format!("./{folder}"))) })
    };
    group(classes).into_iter().map(line).chain(super::by_file::commands(shown).into_iter().map(Ok)).collect()
}

/// Failsafe's default patterns.
fn is_integration_test(name: &str) -> bool {
    name.starts_with("IT") || name.ends_with("IT") || name.ends_with("ITCase")
}

struct Wrapper {
    installed: &'static str,
    script: &'static str,
    /// Without this file, the script can't start.
    needs: &'static str,
}

const MAVEN: Wrapper = Wrapper { installed: "mvn", script: "mvnw", needs: ".mvn/wrapper/maven-wrapper.properties" };
const GRADLE: Wrapper = Wrapper { installed: "gradle", script: "gradlew", needs: "gradle/wrapper/gradle-wrapper.jar" };

fn program(graph: &Graph, folder: &str, Wrapper { installed, script, needs }: &Wrapper) -> String {
    let path = |name: &str| if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
    if !graph.exists(&path(script)) || !graph.exists(&path(needs)) {
        (*installed).to_owned()
    } else if graph.is_executable(&path(script)) {
        format!("./{script}")
    } else {
        format!("sh ./{script}")
    }
}

fn maven(graph: &Graph, run: Run, classes: &[Class]) -> Result<Vec<String>> {
    let mut projects: Vec<_> = classes.iter().map(|(launch, _)| launch.project.as_str()).collect();
    projects.sort_unstable();
    projects.dedup();
    let patterns = classes.iter().map(|(_, class)| patterns(graph, class)).collect::<Result<Vec<_>>>()?;
    let (patterns, is_reactor) = (patterns.concat().join(","), projects != [""]);
    let mut arguments = vec![if run == Run::Failsafe { "verify" } else { "test" }.to_owned()];
    if is_reactor {
        let projects = projects.iter().map(|project| if project.is_empty() { "." } else { project });
        arguments.extend(["-pl".to_owned(), joined(projects, ","), "-am".to_owned()]);
    }
    if run == Run::Failsafe {
        arguments.extend([format!("-Dit.test={patterns}"), "-Dtest=none".to_owned()]);
    } else {
        arguments.push(format!("-Dtest={patterns}"));
    }
    // The modules that `-am` adds have none of these classes. Failsafe renamed its property in version 3.
    let plugins: &[_] = match (run, is_reactor) {
        (Run::Failsafe, true) => &["surefire", "failsafe", "it"],
        (Run::Failsafe, false) | (_, true) => &["surefire"],
        (_, false) => &[],
    };
    arguments.extend(plugins.iter().map(|plugin| format!("-D{plugin}.failIfNoSpecifiedTests=false")));
    Ok(arguments)
}

/// By convention, the task that runs a source set has its name.
fn gradle(graph: &Graph, classes: Vec<Class>) -> Result<Vec<String>> {
    let tasks = classes.into_iter().map(|(launch, class)| {
        let set = graph.layout().scope(class.holder().entry()).map_or("test", |scope| &scope.name);
        ((launch.project.as_str(), set), class)
    });
    let mut arguments = Vec::new();
    for ((project, set), classes) in group(tasks) {
        arguments.push(format!("{project}:{set}"));
        for class in classes {
            arguments.extend(patterns(graph, class)?.into_iter().flat_map(|pattern| ["--tests".to_owned(), pattern]));
        }
    }
    Ok(arguments)
}

/// The class's shortest name that no other test has. Its static nested classes do not run unless they are named.
fn patterns(graph: &Graph, class: &Stored<Node>) -> Result<Vec<String>> {
    let simple = simple_name(class);
    let is_rival = |other: &Stored<Node>| is_test(other) && is_type(other) && other.fqn != class.fqn;
    // Gradle takes a pattern for a simple name only if it starts with a capital.
    let is_enough = simple.starts_with(char::is_uppercase) && !graph.named(simple)?.iter().any(is_rival);
    let name = if is_enough { simple } else { &class.fqn };
    let has_static_tests = class.holder().nodes().any(|node| {
        parent(&node).is_some_and(|owner| has_modifier(&owner, Modifiers::STATIC))
            && is_test_method(&node)
            && top_level(&node).id == class.id
    });
    Ok([name.to_owned()].into_iter().chain(has_static_tests.then(|| format!("{name}$*"))).collect())
}

/// One word for the shell, whatever it holds.
pub(super) fn quoted(word: &str) -> Cow<'_, str> {
    if word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./:,=".contains(c)) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}
