//! Reads TypeScript and JavaScript: lowers each file to a [`Unit`], and tells the binder which file an import means.

mod lower;
mod parsing;
mod recovery;
mod resolution;
mod stubs;

use std::sync::Arc;

use seamline_lang_model::{Dialect, Location, Manifests, Part, Traits, Unit};

use crate::resolution::Resolver;

/// The export that holds what `require` gives, where that is not the module itself.
const WHOLE_EXPORT: &str = "module.exports";
const DEFAULT_EXPORT: &str = "default";
/// The member that stands for an index signature.
const INDEX: &str = "@index";
/// The member that stands for a call signature.
const CALL: &str = "@call";

static TRAITS: Traits = Traits {
    has_packages: false,
    calls_construct: false,
    calls_variables: true,
    text: "String",
    list: "Array",
    constructor: "constructor",
    call: CALL,
    protocol: |part| match part {
        Part::Item | Part::Key | Part::Nth(_) => &["[Symbol.iterator]", "@item"],
        Part::Index(_) => &[INDEX],
        Part::Awaited => &["@awaited"],
    },
};

pub struct TypeScript {
    resolver: Resolver,
}

impl TypeScript {
    pub fn new(manifests: &Manifests) -> Self {
        Self { resolver: Resolver::new(manifests) }
    }
}

impl Dialect for TypeScript {
    fn traits(&self) -> &'static Traits {
        &TRAITS
    }

    fn lower(&self, path: &str, text: &str) -> Result<Unit, String> {
        let (module, markers) = resolution::keys(path);
        Ok(Unit { module, markers, ..parsing::read(path, text)? })
    }

    fn prelude(&self) -> &'static Arc<Unit> {
        stubs::prelude()
    }

    fn stub(&self, specifier: &str) -> Option<&'static Arc<Unit>> {
        stubs::of(specifier)
    }

    fn locate(&self, specifier: &str, importer: &str, exists: &dyn Fn(&str) -> bool) -> Location {
        self.resolver.locate(specifier, importer, exists)
    }

    /// A module that does not replace its exports as a whole stands for them itself.
    fn submodule(&self, module: &str, name: &str, _exists: &dyn Fn(&str) -> bool) -> Option<String> {
        [WHOLE_EXPORT, DEFAULT_EXPORT].contains(&name).then(|| module.to_owned())
    }
}
