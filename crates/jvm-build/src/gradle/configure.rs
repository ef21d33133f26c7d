//! Applies the statements of a build's scripts to its projects, in Gradle's order.

use std::ops::Range;

use super::Scripts;
use super::notation::{self, Notation};
use super::project::{GradleProject, environment};
use super::script::{self, Call};
use super::tokens::Token;
use crate::declared::MAIN;
use crate::dependency::{Dependency, Exclusion, Packaging, Scope};
use crate::path;

/// The longest chain of scripts that apply each other.
const MAX_APPLY_DEPTH: usize = 16;

/// How a configuration's dependencies are seen when compiling.
#[derive(Clone, Copy, PartialEq)]
enum Exposure {
    /// By the source set and by its dependents.
    Exported,
    /// By the source set alone.
    Internal,
}

/// A configuration's name is a source set's (left out for main), followed by one of these.
const CONFIGURATIONS: &[(&str, Exposure)] = &[
    ("CompileOnlyApi", Exposure::Exported),
    ("Api", Exposure::Exported),
    ("ProvidedCompile", Exposure::Internal),
    ("Compile", Exposure::Exported),
    ("CompileClasspath", Exposure::Internal),
    ("CompileOnly", Exposure::Internal),
    ("Implementation", Exposure::Internal),
    ("Optional", Exposure::Internal),
    ("Provided", Exposure::Internal),
    ("Shadow", Exposure::Internal),
];

pub(super) fn run(build: &mut [GradleProject], scripts: &Scripts) {
    let mut configurer = Configurer { latest: vec![(0, 0..0); build.len()], build, scripts, depth: 0 };
    for index in 0..configurer.build.len() {
        if let Some(script) = configurer.build[index].script.clone() {
            configurer.apply_script(index, &script);
        }
    }
}

struct Configurer<'b, 's> {
    build: &'b mut [GradleProject],
    scripts: &'s Scripts<'s>,
    /// For each project, the set and the place in it of the dependencies that a nested `exclude` would be about.
    latest: Vec<(usize, Range<usize>)>,
    depth: usize,
}

impl Configurer<'_, '_> {
    fn notation(&self, project: usize) -> Notation<'_> {
        Notation { environment: environment(self.build, project), build: self.build, current: &self.build[project] }
    }

    /// Notes that a plugin or script is applied to a project; false if it was before.
    fn mark_applied(&mut self, project: usize, what: &str) -> bool {
        let applied = &mut self.build[project].applied;
        let is_new = !applied.iter().any(|earlier| earlier == what);
        applied.extend(is_new.then(|| what.to_owned()));
        is_new
    }

    fn apply_script(&mut self, project: usize, file: &str) {
        if self.depth == MAX_APPLY_DEPTH || !self.mark_applied(project, file) {
            return;
        }
        self.depth += 1;
        for chain in self.scripts.chains(file) {
            let (targets, statement) = self.targets(project, chain);
            for target in targets {
                self.apply(target, statement);
            }
        }
        self.depth -= 1;
    }

    /// The projects that a statement is about, and the calls that follow the one that selects them.
    fn targets<'c, 'a>(&self, project: usize, chain: &'c [Call<'a>]) -> (Vec<usize>, &'c [Call<'a>]) {
        let (mut targets, mut statement) = (vec![project], chain);
        for (at, call) in chain.iter().enumerate() {
            let Some(&current) = targets.first() else { break };
            let family = |with_current: bool| {
                let is_member = |&index: &usize| path::is_within(&self.build[index].id, &self.build[current].id);
                (0..self.build.len()).filter(is_member).filter(|&index| with_current || index != current).collect()
            };
            targets = match call.name {
                "allprojects" => family(true),
                "subprojects" => family(false),
                "project" if !call.enclosed.is_empty() => {
                    self.notation(current).project_at(call.enclosed).into_iter().collect()
                }
                "configure" if !call.enclosed.is_empty() => {
                    let items = script::collection(call.enclosed).unwrap_or(call.enclosed);
                    let listed = script::arguments(items).map(|(_, item)| self.notation(current).project(item));
                    // A filter cannot be evaluated, so it is taken to pass every project.
                    listed
                        .collect::<Option<_>>()
                        .unwrap_or_else(|| family(items.iter().any(|it| it.is_name("allprojects"))))
                }
                _ => continue,
            };
            statement = &chain[at + 1..];
        }
        (targets, statement)
    }

    fn apply(&mut self, project: usize, chain: &[Call]) {
        let Some(last) = chain.last() else { return };
        let within = |name| script::after(chain, name);
        let environment = environment(self.build, project);
        if let Some(plugin) = notation::plugin(chain, &environment) {
            self.build[project].variables.extend(plugin.boot_version());
            if plugin.is_applied
                && self.mark_applied(project, &plugin.id)
                && let Some(script) = self.scripts.plugin(&plugin.id, &self.build[project].folder)
            {
                self.apply_script(project, script);
            }
        } else if last.name == "apply" {
            for script in environment.paths(script::named_argument(last.arguments(), "from").unwrap_or_default()) {
                self.apply_script(project, &script);
            }
        } else if let (Some(_), "mavenBom" | "dependency") = (within("dependencyManagement"), last.name) {
            let entries = self.notation(project).dependencies(last.arguments());
            let GradleProject { platforms, constraints, .. } = &mut self.build[project];
            if last.name == "mavenBom" {
                // The last BOM imported has the last word.
                platforms.splice(0..0, entries);
            } else {
                constraints.extend(entries);
            }
        } else if let (Some(calls), None, false) = (within("dependencies"), within("buildscript"), last.assigns) {
            self.apply_to_dependencies(project, calls, chain);
        } else if let Some([.., set, language, setting]) = within("sourceSets")
            && matches!(language.name, "java" | "kotlin" | "groovy" | "scala")
            && matches!(setting.name, "srcDir" | "srcDirs" | "setSrcDirs")
        {
            let folders = environment.paths(setting.arguments());
            let set = self.build[project].set(set.name);
            self.build[project].sets[set].folders.extend(folders);
        } else if let (Some([configuration, .., _]), "exclude") = (within("configurations"), last.name)
            && matches!(configuration.name, "all" | "configureEach" | "implementation" | "compile")
        {
            let exclusion = self.exclusion(project, last.arguments());
            self.build[project].exclusions.extend(exclusion);
        } else if last.name == "encoding" && within("options").is_some() && within("javadoc").is_none() {
            self.build[project].encoding = environment.text(last.arguments());
        } else {
            let definitions = environment.definitions(within("dependencies").unwrap_or(chain));
            self.build[project].variables.extend(definitions);
        }
    }

    /// `calls` are those of `chain` within its `dependencies` block.
    fn apply_to_dependencies(&mut self, project: usize, calls: &[Call], chain: &[Call]) {
        match calls {
            [constraints, entry] if constraints.name == "constraints" => {
                let entries = self.notation(project).dependencies(entry.arguments());
                self.build[project].constraints.extend(entries);
            }
            [_, exclude] if exclude.name == "exclude" => {
                let exclusion = self.exclusion(project, exclude.arguments());
                let (set, latest) = self.latest[project].clone();
                for dependency in &mut self.build[project].sets[set].dependencies[latest] {
                    dependency.exclusions.extend(exclusion.clone());
                }
            }
            [call] => {
                let (configuration, notation) = match call.arguments() {
                    [Token::Text(name), Token::Symbol(','), rest @ ..] if call.name == "add" => (name.as_str(), rest),
                    notation => (call.name, notation),
                };
                // Test suites and Kotlin's source sets have `dependencies` blocks of their own.
                let owner =
                    script::after(chain, "suites").or(script::after(chain, "sourceSets")).and_then(<[Call]>::first);
                self.add_dependencies(project, owner.map(|call| call.name), configuration, notation);
            }
            _ => {}
        }
    }

    fn add_dependencies(&mut self, project: usize, owner: Option<&str>, configuration: &str, notation: &[Token]) {
        let (platforms, dependencies): (Vec<_>, Vec<_>) = self
            .notation(project)
            .dependencies(notation)
            .into_iter()
            .partition(|it| it.artifact.packaging == Packaging::Pom);
        self.build[project].platforms.extend(platforms);
        self.latest[project] = (0, 0..0);
        let Some((set, exposure)) = parse_configuration(configuration) else { return };
        let set = self.build[project].set(owner.unwrap_or(set));
        let all = &mut self.build[project].sets[set].dependencies;
        self.latest[project] = (set, all.len()..all.len() + dependencies.len());
        let (scope, optional) = (Some(Scope::Compile), exposure == Exposure::Internal);
        all.extend(dependencies.into_iter().map(|dependency| Dependency { scope, optional, ..dependency }));
    }

    fn exclusion(&self, project: usize, arguments: &[Token]) -> Option<Exclusion> {
        let environment = environment(self.build, project);
        let mut positional = environment.texts(arguments).into_iter();
        let [group, name] = ["group", "module"].map(|field| match script::named_argument(arguments, field) {
            Some(value) => environment.text(value).or(Some(String::new())),
            None => positional.next(),
        });
        let any = |part: Option<String>| part.as_deref().unwrap_or("*").into();
        (group.is_some() || name.is_some()).then(|| Exclusion { group: any(group), name: any(name) })
    }
}

/// The source set that a configuration feeds; `None` for one that is not compiled against, such as `runtimeOnly`.
fn parse_configuration(name: &str) -> Option<(&str, Exposure)> {
    CONFIGURATIONS.iter().find_map(|&(suffix, exposure)| {
        let set = if name.eq_ignore_ascii_case(suffix) { MAIN } else { name.strip_suffix(suffix)? };
        Some((set, exposure))
    })
}
