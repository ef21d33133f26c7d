//! The members that the language declares implicitly.

use seamline_model::{Modifiers, SymbolKind};

use crate::generated::ACCESS;
use crate::{FieldDecl, MethodDecl, ParamDecl, TypeDecl, TypeRef};

/// Adds default constructors (JLS 8.8.9) and the methods of enums (8.9.3), in member types too. This comes after
/// Lombok, whose constructors take the default one's place.
pub(crate) fn add_members(decl: &mut TypeDecl) {
    decl.member_types_mut().for_each(add_members);
    let access = match decl.kind {
        SymbolKind::Class if !decl.name.is_empty() => decl.modifiers & ACCESS,
        SymbolKind::Enum => {
            add_enum_methods(decl);
            Modifiers::PRIVATE
        }
        _ => return,
    };
    if !decl.methods.iter().any(MethodDecl::is_constructor) {
        decl.offer_method(MethodDecl::generated_constructor(access, Vec::new(), decl.extent));
    }
}

pub(crate) fn add_enum_methods(decl: &mut TypeDecl) {
    let modifiers = Modifiers::PUBLIC | Modifiers::STATIC;
    let values = MethodDecl::generated("values", modifiers, TypeRef::Array(Box::new(decl.own_type())), decl.extent);
    let value_of = MethodDecl::generated("valueOf", modifiers, decl.own_type(), decl.extent);
    decl.offer_method(values);
    decl.offer_method(value_of.taking("name", TypeRef::java_lang("String")));
}

/// JLS 8.10.3 and 8.10.4.
pub(crate) fn add_record_members(decl: &mut TypeDecl, is_varargs: bool) {
    let components = || decl.fields.iter().filter(|field| !field.is_static());
    let param = |field: &FieldDecl| ParamDecl {
        name: field.name.clone(),
        ty: field.ty.clone(),
        annotations: field.annotations.clone(),
    };
    let accessor =
        |field: &FieldDecl| MethodDecl::generated(&field.name, Modifiers::PUBLIC, field.ty.clone(), field.extent);

    let mut modifiers = decl.modifiers & ACCESS;
    modifiers.set(Modifiers::VARARGS, is_varargs);
    let mut members =
        vec![MethodDecl::generated_constructor(modifiers, components().map(param).collect(), decl.extent)];
    members.extend(components().map(accessor));
    let of_object = std::iter::once(MethodDecl::generated_to_string(decl.extent))
        .chain(MethodDecl::generated_equals_and_hash_code(decl.extent));
    members.extend(of_object.map(|method| MethodDecl { modifiers: method.modifiers | Modifiers::FINAL, ..method }));
    for member in members {
        decl.offer_method(member);
    }
}
