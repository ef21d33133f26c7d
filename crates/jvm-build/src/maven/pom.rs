//! One POM as written, with its active profiles merged in and its placeholders still in place.

use rustc_hash::FxHashMap;

use crate::xml::{self, Element};
use crate::{Str, SyntaxError, version};

/// The JDK that profiles are activated for. It is fixed, so that a tree gives the same graph on any machine.
const ASSUMED_JDK: &str = "21.0.1";

#[derive(Debug, Default)]
pub(super) struct Pom {
    /// The group and version are the parent's where the POM has none of its own.
    pub(super) group: Str,
    pub(super) name: Str,
    pub(super) version: Str,
    pub(super) has_classes: bool,
    pub(super) parent: Option<Element>,
    pub(super) relocation: Option<Element>,
    pub(super) properties: FxHashMap<Str, Str>,
    pub(super) dependencies: Vec<Element>,
    /// By artifact id. Those whose id has a placeholder are under the empty string.
    pub(super) managed: FxHashMap<Str, Vec<Element>>,
    pub(super) imports: Vec<Element>,
    pub(super) builds: Vec<Element>,
    /// The projects that it aggregates, as written.
    pub(super) modules: Vec<Str>,
}

impl Pom {
    pub(super) fn of_project(text: &str) -> (Self, Option<SyntaxError>) {
        Self::parse(text, &[])
    }

    /// Passes over the bulky sections that say nothing of dependencies.
    pub(super) fn of_library(text: &str) -> Self {
        Self::parse(text, &["build", "contributors", "developers", "licenses", "modules", "reporting"]).0
    }

    fn parse(text: &str, skipped: &[&str]) -> (Self, Option<SyntaxError>) {
        let (mut document, mut error) = xml::parse(text, skipped);
        if document.child("project").is_none() {
            error.get_or_insert(SyntaxError { offset: 0, message: "has no <project> element".to_owned() });
        }
        let mut project = document.take("project");
        let present = |element: Element| (!element.children.is_empty()).then_some(element);
        let parent = present(project.take("parent"));
        let inherited = |name| match project.value(name) {
            "" => parent.as_ref().map_or("", |parent| parent.value(name)).into(),
            own => Str::from(own),
        };
        let mut pom = Self {
            group: inherited("groupId"),
            name: project.value("artifactId").into(),
            version: inherited("version"),
            has_classes: project.value("packaging") != "pom",
            relocation: present(project.take("distributionManagement").take("relocation")),
            parent,
            ..Self::default()
        };
        let profiles = active_profiles(project.take("profiles").children);
        std::iter::once(project).chain(profiles).for_each(|section| pom.merge(section));
        (pom, error)
    }

    /// Adds the project's or a profile's settings, which overrule earlier ones.
    fn merge(&mut self, mut section: Element) {
        let properties = section.list(&["properties"]).iter();
        self.properties.extend(properties.map(|property| (property.name.clone(), property.text().into())));
        self.dependencies.extend(section.take("dependencies").children);
        for entry in section.take("dependencyManagement").take("dependencies").children {
            if entry.value("scope") == "import" {
                self.imports.push(entry);
            } else {
                let name = Some(entry.value("artifactId")).filter(|name| !name.contains('$')).unwrap_or_default();
                self.managed.entry(name.into()).or_default().push(entry);
            }
        }
        self.modules.extend(section.list(&["modules"]).iter().map(|module| module.text().into()));
        self.builds.insert(0, section.take("build"));
    }
}

/// As in Maven, the default profiles give way to any other active profile of the same POM.
fn active_profiles(mut profiles: Vec<Element>) -> Vec<Element> {
    if profiles.iter().any(is_activated) {
        profiles.retain(is_activated);
    } else {
        profiles.retain(|profile| profile.child("activation").is_some_and(|it| it.value("activeByDefault") == "true"));
    }
    profiles
}

/// Whether a build with no options would activate the profile. Conditions on the system or on files never hold.
fn is_activated(profile: &Element) -> bool {
    let holds = |condition: &Element| match (condition.name.as_str(), condition.text()) {
        ("jdk", wanted) => match wanted.strip_prefix('!') {
            Some(unwanted) => !ASSUMED_JDK.starts_with(unwanted),
            None => ASSUMED_JDK.starts_with(wanted) || version::satisfies(ASSUMED_JDK, wanted),
        },
        ("property", _) => condition.value("name").starts_with('!') || condition.value("value").starts_with('!'),
        _ => false,
    };
    let mut conditions = profile.list(&["activation"]).iter().filter(|it| it.name != "activeByDefault").peekable();
    conditions.peek().is_some() && conditions.all(holds)
}
