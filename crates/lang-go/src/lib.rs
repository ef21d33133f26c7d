//! Reads Go: lowers a file to the form that the binder takes, and finds the package that an import means.

mod constraints;
mod lower;
mod modules;
mod syntax;

use std::sync::{Arc, LazyLock, OnceLock};

use seamline_lang_model::{Dialect, Location, Manifests, Part, Traits, Unit};

use crate::modules::Modules;

/// Only generators write more, and what they write at that size is data.
const LARGEST_FILE: usize = 4 << 20;

static TRAITS: Traits = Traits {
    has_packages: true,
    calls_construct: false,
    calls_variables: false,
    text: "string",
    list: "__slice",
    constructor: "@new",
    call: "@call",
    protocol: |part| match part {
        Part::Key => &["__key"],
        Part::Item | Part::Index(_) | Part::Nth(_) | Part::Awaited => &["__item"],
    },
};

/// Only a generic package can hand a project's type back without a type assertion.
const STUBS: [(&str, &str); 7] = [
    ("cmp", include_str!("stubs/cmp.prelude")),
    ("errors", include_str!("stubs/errors.prelude")),
    ("iter", include_str!("stubs/iter.prelude")),
    ("maps", include_str!("stubs/maps.prelude")),
    ("slices", include_str!("stubs/slices.prelude")),
    ("sync", include_str!("stubs/sync.prelude")),
    ("sync/atomic", include_str!("stubs/atomic.prelude")),
];

pub struct Go {
    modules: Modules,
}

impl Go {
    pub fn new(manifests: &Manifests) -> Self {
        Self { modules: Modules::new(manifests) }
    }
}

impl Dialect for Go {
    fn traits(&self) -> &'static Traits {
        &TRAITS
    }

    fn lower(&self, path: &str, text: &str) -> Result<Unit, String> {
        if text.contains('\0') {
            return Err("it is binary".to_owned());
        }
        if text.len() > LARGEST_FILE {
            return Err(format!("it is larger than {} MB, and so taken for generated data", LARGEST_FILE >> 20));
        }
        lower::file(path, text, &self.modules)
    }

    fn prelude(&self) -> &'static Arc<Unit> {
        static PRELUDE: LazyLock<Arc<Unit>> = LazyLock::new(|| library("", include_str!("stubs/builtin.prelude")));
        &PRELUDE
    }

    fn stub(&self, specifier: &str) -> Option<&'static Arc<Unit>> {
        static UNITS: [OnceLock<Arc<Unit>>; STUBS.len()] = [const { OnceLock::new() }; STUBS.len()];
        let ((name, text), unit) = STUBS.iter().zip(&UNITS).find(|((name, _), _)| *name == specifier)?;
        Some(unit.get_or_init(|| library(name, text)))
    }

    fn locate(&self, specifier: &str, importer: &str, exists: &dyn Fn(&str) -> bool) -> Location {
        self.modules.locate(specifier, importer, exists)
    }

    fn are_built_together(&self, one: &Unit, other: &Unit) -> bool {
        constraints::can_both_hold(&one.condition, &other.condition)
    }

    /// Only a generic function can. A method has no type parameters, and most of the standard library's have a stub.
    fn may_hand_back(&self, path: &str) -> bool {
        let Some((package, name)) = path.split_once("::") else { return true };
        !name.contains("::") && (!modules::is_standard(package) || ["unique", "weak"].contains(&package))
    }
}

fn library(name: &str, text: &str) -> Arc<Unit> {
    let mut unit = lower::file("", text, &Modules::default()).unwrap_or_default();
    // A call of a stub's function is named after the declaration around that.
    if let Some(file) = unit.decls.first_mut() {
        file.name = name.into();
    }
    Arc::new(unit)
}
