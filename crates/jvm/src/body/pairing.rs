//! Pairs the members in a class's tree with their declarations from pass one, which are in the same order.

use seamline_java_syntax::ast::{self, Member};

use crate::ty::{ClassId, FieldId, MethodId};
use crate::world::Class;

pub(crate) enum Paired<'a> {
    EnumConstant(&'a ast::EnumConstant<'a>, FieldId),
    Field(&'a ast::Variables<'a>, &'a ast::Declarator<'a>, FieldId),
    Method(&'a ast::Method<'a>, MethodId),
    /// A method or constructor that is not in the tree.
    Generated(MethodId),
    Initializer(&'a ast::Block<'a>),
    Type(&'a ast::TypeDecl<'a>, ClassId),
    /// A member class that is not in the tree.
    GeneratedType(ClassId),
}

/// A record's `components` are its first fields, and are not among its members.
pub(crate) fn pair_members<'a>(class: &Class, members: &'a [Member<'a>], components: usize) -> Vec<Paired<'a>> {
    let mut fields = class.fields().skip(components);
    let mut methods = class.methods();
    let mut classes = class.member_classes().iter();
    let mut paired = Vec::with_capacity(members.len());
    for member in members {
        match *member {
            Member::EnumConstant(constant) => paired.extend(fields.next().map(|id| Paired::EnumConstant(constant, id))),
            Member::Field(all) => {
                paired.extend(all.declarators.iter().zip(&mut fields).map(|(one, id)| Paired::Field(all, one, id)));
            }
            Member::Method(method) => paired.extend(methods.next().map(|id| Paired::Method(method, id))),
            Member::Initializer { body, .. } => paired.push(Paired::Initializer(body)),
            Member::Type(decl) => paired.extend(classes.next().map(|id| Paired::Type(decl, *id))),
        }
    }
    paired.extend(methods.map(Paired::Generated));
    paired.extend(classes.copied().map(Paired::GeneratedType));
    paired
}
