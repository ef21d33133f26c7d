//! Tells Lombok's annotations from others of the same simple name, and reads their arguments.

use seamline_model::{Modifiers, Str};

use super::Lombok;
use crate::{AnnotationUse, Constant, Import, ImportKind};

impl Lombok<'_> {
    /// The annotation of the type `fqn` among these.
    pub(super) fn find<'a>(&self, annotations: &'a [AnnotationUse], fqn: &str) -> Option<&'a AnnotationUse> {
        annotations.iter().find(|annotation| denotes(self.imports, &annotation.name, fqn))
    }

    pub(super) fn has(&self, annotations: &[AnnotationUse], fqn: &str) -> bool {
        self.find(annotations, fqn).is_some()
    }

    /// Those of a field's annotations that are repeated on the members and parameters made from it.
    pub(super) fn copyable(&self, annotations: &[AnnotationUse]) -> Vec<AnnotationUse> {
        let listed = |name: &str| self.config.copyable_annotations.iter().any(|fqn| denotes(self.imports, name, fqn));
        annotations.iter().filter(|annotation| listed(&annotation.name)).cloned().collect()
    }
}

/// Whether a name, as this file writes it, stands for `fqn`. A single import hides those on demand.
fn denotes(imports: &[Import], written: &str, fqn: &str) -> bool {
    let Some(qualifier) = fqn.strip_suffix(written) else { return false };
    let Some(qualifier) = qualifier.strip_suffix('.') else { return qualifier.is_empty() };
    let first = written.split('.').next().unwrap_or(written);
    let is_single = |import: &&Import| matches!(import.kind, ImportKind::Single | ImportKind::StaticSingle);
    let mut singles = imports.iter().filter(is_single).filter_map(|import| import.path.rsplit_once('.'));
    match singles.find(|(_, name)| *name == first) {
        Some((imported_from, _)) => imported_from == qualifier,
        None => imports.iter().any(|import| import.path == qualifier && !is_single(&import)),
    }
}

impl AnnotationUse {
    fn arg(&self, name: &str) -> Option<&Constant> {
        self.args.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.arg(name).and_then(text)
    }

    /// A name that the user chose, where the empty string stands for the default.
    pub(super) fn chosen_name(&self, name: &str) -> Option<&str> {
        self.text(name).filter(|text| !text.is_empty())
    }

    pub(super) fn texts(&self, name: &str) -> Option<Vec<Str>> {
        Some(items(self.arg(name)?).iter().filter_map(text).map(Str::from).collect())
    }

    pub(super) fn flag(&self, name: &str) -> Option<bool> {
        if let Constant::Printed(value) = self.arg(name)? { Some(value == "true") } else { None }
    }

    pub(super) fn is_set(&self, name: &str) -> bool {
        self.flag(name) == Some(true)
    }

    pub(super) fn has_arg(&self, name: &str) -> bool {
        self.arg(name).is_some()
    }

    /// An `AccessLevel` argument, which is public unless written. `NONE` gives nothing.
    pub(super) fn access(&self, name: &str) -> Option<Modifiers> {
        let Some(Constant::Name(level)) = self.arg(name) else { return Some(Modifiers::PUBLIC) };
        match level.rsplit('.').next() {
            Some("NONE") => None,
            Some("PRIVATE") => Some(Modifiers::PRIVATE),
            Some("PROTECTED") => Some(Modifiers::PROTECTED),
            Some("PACKAGE" | "MODULE") => Some(Modifiers::empty()),
            _ => Some(Modifiers::PUBLIC),
        }
    }

    /// The annotations of `onMethod_ = {@A, @B}`, or of the older `onMethod = @__({@A, @B})`.
    pub(super) fn passed_on(&self, name: &str) -> Vec<Self> {
        let value = self.args.iter().find(|(known, _)| known.trim_end_matches('_') == name);
        value.map_or_else(Vec::new, |(_, value)| unwrapped(value))
    }
}

fn unwrapped(value: &Constant) -> Vec<AnnotationUse> {
    match value {
        Constant::List(items) => items.iter().flat_map(unwrapped).collect(),
        Constant::Annotation(wrapper) if wrapper.name.chars().all(|letter| matches!(letter, '_' | 'X' | 'x')) => {
            wrapper.arg("value").map_or_else(Vec::new, unwrapped)
        }
        Constant::Annotation(annotation) => vec![AnnotationUse::clone(annotation)],
        _ => Vec::new(),
    }
}

fn text(value: &Constant) -> Option<&str> {
    if let Constant::String(text) = value { Some(text) } else { None }
}

fn items(value: &Constant) -> &[Constant] {
    if let Constant::List(items) = value { items } else { std::slice::from_ref(value) }
}
