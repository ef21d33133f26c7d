//! Which aggregator builds each Maven project.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Model, POM, executions, known};
use crate::{Launch, Tool, path};

const FAILSAFE: &str = "maven-failsafe-plugin";

/// The folder of the POM that lists each project, by the project's folder.
pub(super) struct Reactors(BTreeMap<String, String>);

impl Reactors {
    pub(super) fn of(tree: &[(String, Rc<Model>)]) -> Self {
        let mut aggregators = BTreeMap::new();
        for (folder, model) in tree {
            let written = model.lineage.iter().take(1).flat_map(|pom| &pom.modules);
            for module in written.filter_map(|module| path::resolve(folder, &known(model, module)?)) {
                let module = if path::name(&module) == POM { path::parent(&module) } else { &module };
                aggregators.entry(module.to_owned()).or_insert_with(|| folder.clone());
            }
        }
        Self(aggregators)
    }

    pub(super) fn launch(&self, folder: &str, model: &Model) -> Launch {
        // POMs may list each other in a circle.
        let above = std::iter::successors(Some(folder), |folder| self.0.get(*folder).map(String::as_str));
        let root = above.take(self.0.len() + 1).last().unwrap_or(folder);
        let by_name = || format!(":{}", model.expand("${project.artifactId}"));
        let project = match path::is_within(folder, root).then(|| path::below(folder, root)) {
            // `-pl` gives these characters a meaning.
            Some(below) if !below.starts_with(['-', '+', '!', '?']) && !below.contains([',', ':']) => below.to_owned(),
            _ => by_name(),
        };
        Launch { tool: Tool::Maven, root: root.to_owned(), project, has_failsafe: has_failsafe(model) }
    }
}

/// The plugin runs only where an execution binds it, which a parent that was not found may hold.
fn has_failsafe(model: &Model) -> bool {
    model.builds().flat_map(|build| build.list(&["plugins"])).any(|plugin| plugin.value("artifactId") == FAILSAFE)
        && (executions(model, FAILSAFE).next().is_some() || !model.missing.is_empty())
}
