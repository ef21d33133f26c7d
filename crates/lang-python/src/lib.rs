//! Reads Python: lowers ruff's syntax tree to the shared form, and finds the module that an import means.

mod library;
mod lower;
mod modules;
mod projects;

use std::sync::Arc;

use seamline_lang_model::{Dialect, Location, Manifests, Part, Traits, Unit};

use crate::projects::Project;

/// Larger files are tables that a program wrote.
const MOST_BYTES: usize = 4 << 20;

static TRAITS: Traits = Traits {
    has_packages: false,
    calls_construct: true,
    calls_variables: false,
    text: "str",
    list: "list",
    constructor: "__init__",
    call: "__call__",
    protocol: |part| match part {
        Part::Item | Part::Key | Part::Nth(_) => &["__iter__", "__next__"],
        Part::Index(_) => &["__getitem__"],
        Part::Awaited => &["_awaited"],
    },
};

pub struct Python {
    projects: Vec<Project>,
}

impl Python {
    pub fn new(manifests: &Manifests) -> Self {
        Self { projects: projects::read(manifests) }
    }
}

impl Dialect for Python {
    fn traits(&self) -> &'static Traits {
        &TRAITS
    }

    fn lower(&self, path: &str, text: &str) -> Result<Unit, String> {
        if text.len() > MOST_BYTES {
            return Err(format!("it is larger than {} MB, and so taken for generated code", MOST_BYTES >> 20));
        }
        if text.contains('\0') {
            return Err("it is binary".to_owned());
        }
        let scripts: Vec<&str> = self.projects.iter().flat_map(|project| project.scripts_in(path)).collect();
        let unit = lower::file(path, text, &scripts);
        Ok(Unit { module: modules::key_of_file(path), markers: modules::markers(path), ..unit })
    }

    fn prelude(&self) -> &'static Arc<Unit> {
        library::prelude()
    }

    fn stub(&self, specifier: &str) -> Option<&'static Arc<Unit>> {
        library::stub(specifier)
    }

    fn locate(&self, specifier: &str, importer: &str, exists: &dyn Fn(&str) -> bool) -> Location {
        modules::Tree { projects: &self.projects, exists }.locate(specifier, importer)
    }

    fn descriptor(&self) -> Option<&'static str> {
        Some("__get__")
    }

    fn submodule(&self, module: &str, name: &str, exists: &dyn Fn(&str) -> bool) -> Option<String> {
        modules::Tree { projects: &self.projects, exists }.submodule(module, name)
    }
}
