//! The rules that only Go has: names that several builds declare, promoted members, and loops over functions.

use std::collections::VecDeque;

use seamline_lang_model::{BaseKind, DeclKind, Part, Space};

use crate::Binder;
use crate::members::MOST_BASES;
use crate::ty::{Bindings, DeclRef, FileId, Meaning, Ty};

impl Binder<'_> {
    /// A name that each build takes from another file means all those that can be built with the file being bound.
    pub(crate) fn export_of_any(&self, files: &[FileId], name: &str, space: Space) -> Option<Meaning> {
        let mut variants = Vec::new();
        for &file in files {
            match self.export_of(file, name, space) {
                Some(meaning) if self.unit(file).condition.is_empty() => return Some(meaning),
                found => variants.extend(found.map(|meaning| (file, meaning))),
            }
        }
        if variants.len() > 1 {
            variants.retain(|(file, _)| self.dialect.are_built_together(&self.own.unit, &self.unit(*file)));
        }
        (!variants.is_empty()).then(|| Meaning::any(variants.into_iter().map(|(_, meaning)| meaning)))
    }

    /// The member that is embedded least deeply. An underlying type lends its fields, but not its own methods.
    pub(crate) fn promoted(&self, class: DeclRef, bindings: &Bindings, name: &str) -> Option<Meaning> {
        let (mut pending, mut seen, mut possible) = (VecDeque::new(), vec![class], None);
        self.add_bases(class, bindings, &mut pending);
        while let Some((ty, is_lent)) = pending.pop_front().filter(|_| seen.len() <= MOST_BASES) {
            let found = match &ty {
                Ty::Any(variants) => {
                    variants.iter().rev().for_each(|variant| pending.push_front((variant.clone(), is_lent)));
                    continue;
                }
                Ty::Object(base, _) if seen.contains(base) => continue,
                Ty::Object(base, bindings) if is_lent || self.source(base.0).is_some() => {
                    seen.push(*base);
                    self.add_bases(*base, bindings, &mut pending);
                    let has_methods = !is_lent || self.kind(*base) == DeclKind::Interface;
                    let own = self.own_member(*base, &self.unit(base.0), name);
                    let own = own.filter(|it| has_methods || it.decls.iter().all(|&it| !self.kind(it).is_callable()));
                    own.map(|it| Meaning { ty: it.ty.substitute(bindings), ..it })
                }
                Ty::Object(..) | Ty::Library(_) | Ty::Unknown => self.member(&ty, name, Space::Value),
                _ => None,
            };
            match found {
                Some(found) if !found.decls.is_empty() => return Some(found),
                _ => possible = possible.or(found),
            }
        }
        possible
    }

    /// Each with whether it is the underlying type, which lies no deeper than the type itself.
    fn add_bases(&self, class: DeclRef, bindings: &Bindings, pending: &mut VecDeque<(Ty, bool)>) {
        for base in &self.unit(class.0)[class.1].bases {
            let ty = self.named_type(class.0, base.value).substitute(bindings);
            if base.kind == BaseKind::Lends { pending.push_front((ty, true)) } else { pending.push_back((ty, false)) }
        }
    }

    /// A loop over a function gets what that passes to its one parameter.
    pub(crate) fn yielded(&self, function: &Ty, part: Part) -> Option<Ty> {
        let position =
            [Part::Key, Part::Item].iter().position(|it| *it == part).filter(|_| self.traits.has_packages)?;
        Some(self.parameter_of(&self.parameter_of(function, 0), position)).filter(|ty| *ty != Ty::Nothing)
    }
}
