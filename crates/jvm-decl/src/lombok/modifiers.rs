//! The annotations that change modifiers: `@Value`, `@FieldDefaults` and `@UtilityClass`.

use seamline_model::{Modifiers, SymbolKind};

use super::{Lombok, VALUE};
use crate::TypeDecl;
use crate::generated::ACCESS;

pub(super) const UTILITY_CLASS: &str = "lombok.experimental.UtilityClass";
const NON_FINAL: &str = "lombok.experimental.NonFinal";

impl Lombok<'_> {
    pub(super) fn adjust_modifiers(&self, decl: &mut TypeDecl) {
        if !matches!(decl.kind, SymbolKind::Class | SymbolKind::Enum) {
            return;
        }
        if self.has(&decl.annotations, UTILITY_CLASS) {
            make_members_static(decl);
        }
        let is_value = self.has(&decl.annotations, VALUE);
        if is_value && !self.has(&decl.annotations, NON_FINAL) {
            decl.modifiers |= Modifiers::FINAL;
        }

        let defaults = self.find(&decl.annotations, "lombok.experimental.FieldDefaults");
        let access = match defaults.filter(|defaults| defaults.has_arg("level")) {
            Some(defaults) => defaults.access("level"),
            None => (is_value || self.config.default_private == Some(true)).then_some(Modifiers::PRIVATE),
        };
        let make_final = defaults.and_then(|defaults| defaults.flag("makeFinal"));
        let make_final = make_final.unwrap_or(is_value || self.config.default_final == Some(true));
        for field in decl.fields.iter_mut().filter(|field| !field.is_static() && !field.name.starts_with('$')) {
            if !field.modifiers.intersects(ACCESS)
                && !self.has(&field.annotations, "lombok.experimental.PackagePrivate")
            {
                field.modifiers |= access.unwrap_or_default();
            }
            if make_final && !self.has(&field.annotations, NON_FINAL) {
                field.modifiers |= Modifiers::FINAL;
            }
        }
    }
}

fn make_members_static(decl: &mut TypeDecl) {
    decl.modifiers |= Modifiers::FINAL;
    for field in &mut decl.fields {
        field.modifiers |= Modifiers::STATIC;
    }
    for method in decl.methods.iter_mut().filter(|method| !method.is_constructor()) {
        method.modifiers |= Modifiers::STATIC;
    }
    for member_type in decl.member_types_mut() {
        member_type.modifiers |= Modifiers::STATIC;
    }
}
