//! Reads the ways in which a script names a dependency, a project or a plugin.

use super::project::GradleProject;
use super::script::{self, Call};
use super::tokens::Token;
use super::variables::Environment;
use crate::dependency::{Dependency, FIXTURES_CLASSIFIER, Packaging, TESTS_CLASSIFIER};
use crate::path;

pub(super) const BOOT_PLUGIN: &str = "org.springframework.boot";

/// The variable that holds the version of Spring Boot's plugin. No script can spell its name.
pub(super) const BOOT_VERSION: &str = "<boot version>";

/// `:a:b` as `a/b`.
pub(super) fn project_path(written: &str) -> String {
    written.trim_matches(':').replace(':', "/")
}

pub(super) struct Plugin {
    pub(super) id: String,
    version: Option<String>,
    pub(super) is_applied: bool,
}

impl Plugin {
    /// The definition of [`BOOT_VERSION`] that this amounts to.
    pub(super) fn boot_version(&self) -> Option<(String, Vec<String>)> {
        Some((BOOT_VERSION.to_owned(), vec![self.version.clone().filter(|_| self.id == BOOT_PLUGIN)?]))
    }
}

/// The plugin that a statement applies or declares.
pub(super) fn plugin(chain: &[Call], environment: &Environment) -> Option<Plugin> {
    let last = chain.last()?;
    if last.name == "apply"
        && let Some(id) = script::named_argument(last.arguments(), "plugin")
    {
        return Some(Plugin { id: environment.text(id)?, version: None, is_applied: true });
    }
    if last.name == "classpath" {
        let coordinates = environment.text(last.arguments())?;
        let version = coordinates.strip_prefix("org.springframework.boot:spring-boot-gradle-plugin:")?;
        return Some(Plugin { id: BOOT_PLUGIN.to_owned(), version: Some(version.to_owned()), is_applied: false });
    }
    let [first, options @ ..] = script::after(chain, "plugins")? else { return None };
    let written = match first.name {
        "id" | "alias" => environment.text(first.arguments())?,
        bare => bare.to_owned(),
    };
    let option = |name: &str| {
        let infix = first.trailing.split(|token| token.is_name(name)).nth(1);
        let infix = infix.and_then(|rest| rest.split(|token| token.is_name("apply")).next());
        infix.or_else(|| options.iter().find(|call| call.name == name).map(Call::arguments))
    };
    let (id, version) =
        written.split_once(':').map_or((&*written, None), |(id, version)| (id, Some(version.to_owned())));
    Some(Plugin {
        id: id.to_owned(),
        version: option("version").and_then(|tokens| environment.text(tokens)).or(version),
        is_applied: !option("apply").is_some_and(|tokens| tokens.iter().any(|token| token.is_name("false"))),
    })
}

/// What a dependency's notation is read against.
pub(super) struct Notation<'a> {
    pub(super) environment: Environment<'a>,
    pub(super) build: &'a [GradleProject],
    pub(super) current: &'a GradleProject,
}

impl Notation<'_> {
    /// A platform comes back with the packaging of a POM.
    pub(super) fn dependencies(&self, tokens: &[Token]) -> Vec<Dependency> {
        let named = |name| self.environment.text(script::named_argument(tokens, name)?);
        if let (Some(group), Some(name)) = (named("group"), named("name")) {
            let mut dependency = Dependency::on(&group, &name, &named("version").unwrap_or_default());
            dependency.artifact.classifier = named("classifier").unwrap_or_default().into();
            return vec![dependency];
        }
        let texts = self.environment.texts(tokens);
        if matches!(texts.len(), 2 | 3) && !texts.iter().any(|text| text.contains(':')) {
            return coordinates(&texts.join(":")).into_iter().collect();
        }
        script::arguments(tokens).flat_map(|(_, expression)| self.expression(expression)).collect()
    }

    fn expression(&self, expression: &[Token]) -> Vec<Dependency> {
        if let Some(items) = script::collection(expression) {
            return self.dependencies(items);
        }
        let mentions = |name| expression.iter().any(|token| token.is_name(name));
        let amended = |inner, amend: fn(&mut Dependency)| {
            let mut dependencies = self.dependencies(inner);
            dependencies.iter_mut().for_each(amend);
            dependencies
        };
        match expression {
            [.., Token::Name(function), Token::Group(inner)]
                if matches!(&**function, "platform" | "enforcedPlatform") =>
            {
                amended(inner, |dependency| dependency.artifact.packaging = Packaging::Pom)
            }
            [Token::Name(function), Token::Group(inner)] if function == "testFixtures" => {
                amended(inner, |dependency| dependency.artifact.classifier = FIXTURES_CLASSIFIER.into())
            }
            _ if mentions("BOM_COORDINATES") => vec![boot_bom(&self.environment)],
            _ if let Some(project) = self.project(expression) => {
                let mut dependency = Dependency::on("", &self.build[project].name, "");
                dependency.project = Some(self.build[project].folder.clone());
                if (mentions("sourceSets") && mentions("test")) || self.names_test_configuration(expression) {
                    dependency.artifact.classifier = TESTS_CLASSIFIER.into();
                }
                vec![dependency]
            }
            _ => self.environment.texts(expression).iter().filter_map(|text| coordinates(text)).collect(),
        }
    }

    /// `project(path: ':a', configuration: 'testArtifacts')`
    fn names_test_configuration(&self, expression: &[Token]) -> bool {
        let [_, Token::Group(inner), ..] = expression else { return false };
        let written = script::named_argument(inner, "configuration").or(script::arguments(inner).nth(1).map(|it| it.1));
        written.and_then(|tokens| self.environment.text(tokens)).is_some_and(|name| crate::is_test_set(&name))
    }

    /// `project(':a:b')`, `projects.a.b` or `rootProject`
    pub(super) fn project(&self, expression: &[Token]) -> Option<usize> {
        match expression {
            [function, Token::Group(inner), ..] if function.is_name("project") => self.project_at(inner),
            [root] if root.is_name("rootProject") => Some(0),
            [root, accessors @ ..] if root.is_name("projects") => {
                let names = accessors.iter().filter_map(|token| match token {
                    Token::Name(name) => Some(name.to_lowercase()),
                    _ => None,
                });
                let wanted = names.collect::<Vec<_>>().join("/");
                self.build.iter().position(|project| project.id.replace(['-', '_'], "").to_lowercase() == wanted)
            }
            _ => None,
        }
    }

    /// Falls back on the only project of that name, since settings may move projects in ways that we cannot follow.
    pub(super) fn project_at(&self, arguments: &[Token]) -> Option<usize> {
        let written = self.environment.text(script::named_argument(arguments, "path").unwrap_or(arguments))?;
        let base = if written.starts_with(':') { "" } else { &self.current.id };
        let id = path::join(base, &project_path(&written));
        self.build.iter().position(|project| project.id == id).or_else(|| {
            let mut named = (0..self.build.len()).filter(|&index| self.build[index].name == path::name(&id));
            named.next().filter(|_| named.next().is_none())
        })
    }
}

pub(super) fn boot_bom(environment: &Environment) -> Dependency {
    let version = environment.get(BOOT_VERSION).and_then(<[String]>::first);
    Dependency::on(BOOT_PLUGIN, "spring-boot-dependencies", version.map_or("", String::as_str))
}

/// `group:name`, then perhaps `:version`, `:classifier` and `@extension`.
fn coordinates(text: &str) -> Option<Dependency> {
    let (text, extension) = text.split_once('@').unwrap_or((text, "jar"));
    let mut parts = text.split(':').map(str::trim);
    let (group, name) = (parts.next().filter(|it| !it.is_empty())?, parts.next()?);
    let mut dependency = Dependency::on(group, name, parts.next().unwrap_or_default().trim_end_matches('!'));
    dependency.artifact.classifier = parts.next().unwrap_or_default().into();
    matches!(extension, "jar" | "pom").then_some(dependency)
}
