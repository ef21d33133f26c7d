//! What the binder must be told of a language.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Part, Unit};

/// The texts of a language's project files, such as `go.mod`, by path.
pub type Manifests = BTreeMap<String, String>;

/// A language, as one tree's manifests configure it.
pub trait Dialect: Sync {
    fn traits(&self) -> &'static Traits;

    /// What does not parse is among the unit's gaps. The error is why a whole file is skipped, as a minified one is.
    fn lower(&self, path: &str, text: &str) -> Result<Unit, String>;

    /// Declares what needs no import, as far as project types pass through it: containers, promises, built-in functions.
    /// Its exports are the global names.
    fn prelude(&self) -> &'static Arc<Unit>;

    /// The same for a library's module. A name that it lacks is still taken for that library's.
    fn stub(&self, _specifier: &str) -> Option<&'static Arc<Unit>> {
        None
    }

    /// `exists` tells whether a file has a key as its module or among its markers. It is the only way to learn of other
    /// files, since an update binds a file again just when an answer that it was given may have changed.
    fn locate(&self, specifier: &str, importer: &str, exists: &dyn Fn(&str) -> bool) -> Location;

    /// The method that is asked for the value of a static field that holds its object.
    fn descriptor(&self) -> Option<&'static str> {
        None
    }

    /// The key of the module that `module.name` means where the module declares no such name.
    fn submodule(&self, _module: &str, _name: &str, _exists: &dyn Fn(&str) -> bool) -> Option<String> {
        None
    }

    /// Whether some build has both files. Files that none has together may declare the same name.
    fn are_built_together(&self, _one: &Unit, _other: &Unit) -> bool {
        true
    }

    /// Whether a library's value, named by the way that leads to it, may be a project's object with its own type.
    fn may_hand_back(&self, _path: &str) -> bool {
        true
    }
}

pub enum Location {
    /// With the module's key.
    Project(String),
    Library,
    /// It should be in the tree, and is not.
    Missing,
}

pub struct Traits {
    /// As in Go: a module's files share their names, methods are declared apart from their types, and a type
    /// implements every interface whose methods it has.
    pub has_packages: bool,
    /// Whether calling a class makes an object without `new`.
    pub calls_construct: bool,
    /// Whether a variable or a field that holds an unnamed function stands for it, as the target of a call.
    pub calls_variables: bool,
    /// The prelude's types of a text and of a list.
    pub text: &'static str,
    pub list: &'static str,
    /// The name of every constructor.
    pub constructor: &'static str,
    /// The member that runs when an object is called.
    pub call: &'static str,
    /// The members that lead, one after the other, to a part of an object. Those that are functions are called.
    pub protocol: fn(Part) -> &'static [&'static str],
}
