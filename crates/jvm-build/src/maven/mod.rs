//! Maven: POMs, their effective models, and the projects that they declare.

mod model;
mod models;
mod pom;
mod reactor;

use std::rc::Rc;

pub(crate) use model::{Model, interpolate};
pub(crate) use models::Models;

use self::reactor::Reactors;
use crate::declared::{DeclaredProject, DeclaredSet, MAIN, TEST};
use crate::path;
use crate::xml::Element;

pub(crate) const POM: &str = "pom.xml";

pub(crate) fn projects(set_folders: &[&str], models: &mut Models) -> Vec<DeclaredProject> {
    let tree = models.of_tree();
    let reactors = Reactors::of(&tree);
    tree.into_iter().map(|(folder, model)| project(folder, model, set_folders, &reactors)).collect()
}

fn project(folder: String, model: Rc<Model>, set_folders: &[&str], reactors: &Reactors) -> DeclaredProject {
    let source_set = |name, element, goal| {
        let declared = model.builds().find_map(|build| build.child(element));
        let added = executions(&model, "build-helper-maven-plugin")
            .filter(|execution| execution.list(&["goals"]).iter().any(|it| it.text() == goal))
            .flat_map(|execution| execution.list(&["configuration", "sources"]));
        let folders = declared.into_iter().chain(added).filter_map(|written| known(&model, written.text()));
        let mut set = DeclaredSet::conventional(&folder, name);
        set.folders.extend(folders.filter_map(|written| path::resolve(&folder, &written)));
        set
    };
    let mut main = source_set(MAIN, "sourceDirectory", "add-source");
    main.dependencies.clone_from(&model.dependencies);
    let test = source_set(TEST, "testSourceDirectory", "add-test-source");

    let compiler_encoding = plugins(&model, "maven-compiler-plugin")
        .find_map(|plugin| known(&model, plugin.at(&["configuration", "encoding"])?.text()));
    DeclaredProject {
        launch: reactors.launch(&folder, &model),
        group: model.expand("${project.groupId}"),
        name: known(&model, "${project.artifactId}").unwrap_or_default().into(),
        version: model.expand("${project.version}"),
        encoding: compiler_encoding.or_else(|| known(&model, "${project.build.sourceEncoding}")),
        may_be_published: !set_folders.contains(&main.folders[0].as_str()),
        sets: vec![main, test],
        folder,
        model,
    }
}

/// The text with its placeholders filled, if they all can be.
fn known(model: &Model, text: &str) -> Option<String> {
    Some(model.expand(text)).filter(|value| !value.is_empty() && !value.contains("${")).map(String::from)
}

fn plugins<'m>(model: &'m Model, name: &'m str) -> impl Iterator<Item = &'m Element> {
    let of_build = |build: &'m Element| [build.list(&["plugins"]), build.list(&["pluginManagement", "plugins"])];
    model.builds().flat_map(of_build).flatten().filter(move |plugin| plugin.value("artifactId") == name)
}

fn executions<'m>(model: &'m Model, plugin: &'m str) -> impl Iterator<Item = &'m Element> {
    plugins(model, plugin).flat_map(|plugin| plugin.list(&["executions"]))
}
