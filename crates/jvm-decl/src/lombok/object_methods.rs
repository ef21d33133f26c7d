//! `@ToString` and `@EqualsAndHashCode`, written or implied by `@Data` and `@Value`.

use seamline_model::Modifiers;

use super::{DATA, Lombok, VALUE};
use crate::{MethodDecl, TypeDecl, TypeRef};

impl Lombok<'_> {
    pub(super) fn add_object_methods(&self, decl: &mut TypeDecl) {
        let asks_for = |fqn| [fqn, DATA, VALUE].iter().any(|fqn| self.has(&decl.annotations, fqn));
        let (wants_to_string, wants_equality) = (asks_for("lombok.ToString"), asks_for("lombok.EqualsAndHashCode"));
        if wants_to_string {
            self.offer(decl, MethodDecl::generated_to_string(decl.extent));
        }
        // The two must agree, so a written one suppresses both.
        if !wants_equality || self.has_method(decl, "equals", 1) || self.has_method(decl, "hashCode", 0) {
            return;
        }
        decl.methods.extend(MethodDecl::generated_equals_and_hash_code(decl.extent));
        if !decl.modifiers.contains(Modifiers::FINAL) || decl.superclass.is_some() {
            let can_equal = MethodDecl::generated("canEqual", Modifiers::PROTECTED, TypeRef::BOOLEAN, decl.extent);
            self.offer(decl, can_equal.taking("other", TypeRef::java_lang("Object")));
        }
    }
}
