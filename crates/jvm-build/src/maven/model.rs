//! A POM's effective model: what it means, given its parents and the BOMs that it imports.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::pom::Pom;
use crate::Str;
use crate::dependency::{Artifact, Dependency, Exclusion, Packaging, Scope, TESTS_CLASSIFIER};
use crate::xml::Element;

/// Stops properties that are defined in terms of themselves.
const MAX_SUBSTITUTIONS: usize = 32;

#[derive(Default)]
pub(crate) struct Model {
    /// The POM, then its parents. Empty for a Gradle project.
    pub(super) lineage: Vec<Rc<Pom>>,
    pub(super) imports: Vec<Rc<Model>>,
    /// A BOM has thousands of entries and a project uses dozens, so each is worked out on first use.
    pub(super) managed: RefCell<FxHashMap<Artifact, Option<Rc<Dependency>>>>,
    pub(crate) dependencies: Vec<Dependency>,
    /// The coordinates of the parents and BOMs that were not found.
    pub(crate) missing: Vec<String>,
}

impl Model {
    pub(crate) fn managed(&self, artifact: &Artifact) -> Option<Rc<Dependency>> {
        if let Some(known) = self.managed.borrow().get(artifact) {
            return known.clone();
        }
        let written = self.lineage.iter().flat_map(|pom| [pom.managed.get(&artifact.name), pom.managed.get("")]);
        let found = (written.flatten().flat_map(|entries| entries.iter().rev()))
            .filter(|entry| self.expand(entry.value("artifactId")) == artifact.name)
            .map(|entry| self.dependency(entry))
            .find(|entry| entry.artifact == *artifact)
            .map(Rc::new)
            .or_else(|| self.imports.iter().find_map(|bom| bom.managed(artifact)));
        if found.is_some() || !self.imports.is_empty() {
            self.managed.borrow_mut().insert(artifact.clone(), found.clone());
        }
        found
    }

    pub(crate) fn complete(&self, dependency: &mut Dependency) {
        if let Some(managed) = self.managed(&dependency.artifact) {
            dependency.fill_from(&managed);
        }
    }

    /// Whether a jar is published with the POM.
    pub(crate) fn has_classes(&self) -> bool {
        self.lineage.first().is_some_and(|pom| pom.has_classes && pom.relocation.is_none())
    }

    /// The `<build>` sections that apply, strongest first.
    pub(super) fn builds(&self) -> impl Iterator<Item = &Element> {
        self.lineage.iter().flat_map(|pom| &pom.builds)
    }

    pub(super) fn expand(&self, text: &str) -> Str {
        interpolate(text, |name| self.property(name))
    }

    fn property(&self, name: &str) -> Option<&str> {
        let pom = self.lineage.first()?;
        let field = name.strip_prefix("project.").or_else(|| name.strip_prefix("pom."));
        let built_in = |field: &str| match field {
            "groupId" => Some(pom.group.as_str()),
            "artifactId" => Some(pom.name.as_str()),
            "version" => Some(pom.version.as_str()),
            "basedir" => Some("."),
            "parent.basedir" => Some(".."),
            "build.directory" => Some("target"),
            _ => Some(pom.parent.as_ref()?.child(field.strip_prefix("parent.")?)?.text()),
        };
        let declared = || self.lineage.iter().find_map(|pom| pom.properties.get(name)).map(Str::as_str);
        field.and_then(built_in).or_else(declared).or_else(|| built_in(name))
    }

    /// Reads a `<dependency>` element.
    pub(super) fn dependency(&self, element: &Element) -> Dependency {
        let value = |element: &Element, name| self.expand(element.value(name));
        let (packaging, implied_classifier) = match value(element, "type").as_str() {
            "" | "jar" | "bundle" | "ejb" | "maven-plugin" => (Packaging::Jar, ""),
            "test-jar" => (Packaging::Jar, TESTS_CLASSIFIER),
            "pom" => (Packaging::Pom, ""),
            _ => (Packaging::Archive, ""),
        };
        let classifier = Some(value(element, "classifier")).filter(|it| !it.is_empty());
        let exclusions = element.list(&["exclusions"]).iter();
        Dependency {
            artifact: Artifact {
                group: value(element, "groupId"),
                name: value(element, "artifactId"),
                classifier: classifier.unwrap_or_else(|| implied_classifier.into()),
                packaging,
            },
            version: value(element, "version"),
            scope: match value(element, "scope").as_str() {
                "compile" => Some(Scope::Compile),
                "provided" | "system" => Some(Scope::Provided),
                "runtime" => Some(Scope::Runtime),
                "test" => Some(Scope::Test),
                _ => None,
            },
            optional: value(element, "optional") == "true",
            exclusions: exclusions
                .map(|it| Exclusion { group: value(it, "groupId"), name: value(it, "artifactId") })
                .collect(),
            project: None,
        }
    }

    /// The POM's own, then those that it inherits. Of two in one POM the later counts, in the earlier's place.
    pub(super) fn effective_dependencies(&self) -> Vec<Dependency> {
        if let Some(relocation) = self.lineage.first().and_then(|pom| pom.relocation.as_ref()) {
            let [group, name, version] =
                ["groupId", "artifactId", "version"].map(|field| match relocation.value(field) {
                    "" => self.expand(self.property(field).unwrap_or_default()),
                    moved => self.expand(moved),
                });
            return vec![Dependency::on(&group, &name, &version)];
        }
        let mut all: Vec<Dependency> = Vec::new();
        for pom in &self.lineage {
            let overruling = all.len();
            for mut dependency in pom.dependencies.iter().map(|element| self.dependency(element)) {
                self.complete(&mut dependency);
                match all.iter().position(|other| other.artifact == dependency.artifact) {
                    Some(index) if index >= overruling => all[index] = dependency,
                    None if !dependency.artifact.name.is_empty() => all.push(dependency),
                    _ => {}
                }
            }
        }
        all
    }
}

/// Replaces each `${name}` that has a value, and those within the values. The others stay as they are.
pub(crate) fn interpolate<V: AsRef<str>>(text: &str, value_of: impl Fn(&str) -> Option<V>) -> Str {
    let mut text = Str::from(text);
    let mut from = 0;
    for _ in 0..MAX_SUBSTITUTIONS {
        let Some(start) = text[from..].find('$').map(|at| from + at) else { break };
        let name = text[start..].strip_prefix("${").and_then(|rest| rest.split_once('}')).map(|(name, _)| name);
        match name.and_then(|name| Some((name.len(), value_of(name)?))) {
            Some((length, value)) => text.replace_range(start..start + length + "${}".len(), value.as_ref()),
            None => from = start + 1,
        }
    }
    text
}
