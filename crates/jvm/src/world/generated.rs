//! The fields that generated members read and write, although they have no body to say so.

use seamline_jvm_decl::CONSTRUCTOR;
use seamline_model::{Key, Modifiers, SymbolKind};

use super::World;
use crate::ty::{FieldId, MethodId};

impl World<'_> {
    /// The field of a generated accessor, which lies where its field does.
    pub(crate) fn origin_field(&self, method: MethodId) -> Option<FieldId> {
        let decl = Some(self.method(method)).filter(|decl| decl.modifiers.contains(Modifiers::SYNTHETIC))?;
        let origins: Vec<FieldId> =
            self[method.class].fields().filter(|field| self.field(*field).extent == decl.extent).collect();
        let name = decl.name.to_lowercase();
        let is_named =
            |field: &FieldId| origins.len() == 1 || name.ends_with(self.field(*field).name.to_lowercase().as_str());
        origins.iter().copied().filter(is_named).max_by_key(|field| self.field(*field).name.len())
    }

    /// The fields that take their namesakes among the parameters of a generated constructor, of a record's
    /// canonical one, or of a builder's generated setter.
    pub(crate) fn assigned_fields(&self, method: MethodId) -> Vec<FieldId> {
        let (class, decl) = (&self[method.class], self.method(method));
        let is_generated = decl.modifiers.contains(Modifiers::SYNTHETIC);
        let holder = if decl.name == CONSTRUCTOR {
            let components = || class.decl.fields.iter().filter(|field| !field.modifiers.contains(Modifiers::STATIC));
            let is_canonical = class.decl.kind == SymbolKind::Record
                && components().map(|field| &field.name).eq(decl.params.iter().map(|param| &param.name));
            (is_generated || is_canonical).then_some(class.id)
        } else {
            let is_fluent =
                || self.erase(&self.signature(method).returns).class().is_some_and(|result| result.id == class.id);
            let is_setter = is_generated && !decl.modifiers.contains(Modifiers::STATIC) && is_fluent();
            class.outer.filter(|_| is_setter && self.origin_field(method).is_none())
        };
        let Some(holder) = holder else { return Vec::new() };
        decl.params.iter().filter_map(|param| self[holder].fields_named(Key::of(&param.name)).next()).collect()
    }
}
