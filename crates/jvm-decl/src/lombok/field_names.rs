//! `@FieldNameConstants`.

use seamline_model::{Modifiers, Str, SymbolKind};

use super::{Field, Lombok, Source};
use crate::{Constant, FieldDecl, TypeDecl, TypeRef};

impl Lombok<'_> {
    pub(super) fn add_field_names(&self, decl: &mut TypeDecl, source: &Source) {
        let Some(annotation) = self.find(&source.annotations, "lombok.experimental.FieldNameConstants") else { return };
        let Some(access) = annotation.access("level") else { return };
        let name = annotation.chosen_name("innerTypeName").or(self.config.field_names_type.as_deref());
        let kind = if annotation.is_set("asEnum") { SymbolKind::Enum } else { SymbolKind::Class };
        let static_final = Modifiers::STATIC | Modifiers::FINAL;
        let is_named = |field: &&Field| {
            let by_default = field.is_property() && !field.decl.modifiers.contains(Modifiers::TRANSIENT);
            !self.has(&field.decl.annotations, "lombok.experimental.FieldNameConstants.Exclude")
                && (self.has(&field.decl.annotations, "lombok.experimental.FieldNameConstants.Include")
                    || by_default && !annotation.is_set("onlyExplicitlyIncluded"))
        };

        let fresh = TypeDecl::empty(name.unwrap_or("Fields"), kind, access | static_final, decl.extent);
        decl.merge_member_type(fresh, |names| {
            for Field { decl: field, .. } in source.fields.iter().filter(is_named) {
                let is_uppercase = self.config.field_names_uppercase == Some(true);
                let name = if is_uppercase { upper_snake_case(&field.name) } else { field.name.clone() };
                let is_enum_constant = names.kind == SymbolKind::Enum;
                let ty = if is_enum_constant { names.own_type() } else { TypeRef::java_lang("String") };
                names.offer_field(FieldDecl {
                    is_enum_constant,
                    constant: (!is_enum_constant).then(|| Constant::String(field.name.as_str().into())),
                    ..FieldDecl::generated(&name, Modifiers::PUBLIC | static_final, ty, field.extent)
                });
            }
        });
    }
}

fn upper_snake_case(name: &str) -> Str {
    let mut text = Str::default();
    let mut after_capital = true;
    for letter in name.chars() {
        if letter.is_uppercase() && !after_capital {
            text.push('_');
        }
        after_capital = letter.is_uppercase();
        text.extend(letter.to_uppercase());
    }
    text
}
