//! A member's declaration in one line.

use seamline_jvm_decl::{CONSTRUCTOR, MethodDecl, Segment, TypeRef};
use seamline_model::Modifiers;

pub(super) fn field(ty: &TypeRef, name: &str) -> String {
    let mut text = String::new();
    write_type(&mut text, ty);
    text + " " + name
}

pub(super) fn method(decl: &MethodDecl, class_name: &str) -> String {
    let mut text = String::with_capacity(64);
    if !decl.type_params.is_empty() {
        text.push('<');
        write_list(&mut text, &decl.type_params, ", ", |text, param| {
            text.extend([param.name.as_str(), if param.bounds.is_empty() { "" } else { " extends " }]);
            write_list(text, &param.bounds, " & ", write_type);
        });
        text.push_str("> ");
    }
    if decl.name == CONSTRUCTOR {
        text.push_str(class_name);
    } else {
        write_type(&mut text, &decl.returns);
        text.extend([" ", &decl.name]);
    }
    text.push('(');
    write_list(&mut text, &decl.params, ", ", |text, param| {
        let is_variable = decl.modifiers.contains(Modifiers::VARARGS)
            && decl.params.last().is_some_and(|last| std::ptr::eq(last, param));
        match &param.ty {
            TypeRef::Array(element) if is_variable => {
                write_type(text, element);
                text.push_str("...");
            }
            ty => write_type(text, ty),
        }
        text.extend([" ", &param.name]);
    });
    text + ")"
}

fn write_list<T>(text: &mut String, items: &[T], separator: &str, write: impl Fn(&mut String, &T)) {
    for (at, item) in items.iter().enumerate() {
        text.push_str(if at == 0 { "" } else { separator });
        write(text, item);
    }
}

fn write_type(text: &mut String, ty: &TypeRef) {
    match ty {
        TypeRef::Void => text.push_str("void"),
        TypeRef::Primitive(primitive) => text.push_str(primitive.keyword()),
        TypeRef::Named(segments) => write_list(text, segments, ".", write_segment),
        TypeRef::Qualified(ty) => write_list(text, &ty.segments, ".", write_segment),
        TypeRef::Array(element) => {
            write_type(text, element);
            text.push_str("[]");
        }
        TypeRef::Unbounded | TypeRef::Inferred(_) => text.push('?'),
        TypeRef::Extends(bound) | TypeRef::Super(bound) => {
            text.push_str(if matches!(ty, TypeRef::Extends(_)) { "? extends " } else { "? super " });
            write_type(text, bound);
        }
    }
}

fn write_segment(text: &mut String, segment: &Segment) {
    text.push_str(&segment.name);
    if !segment.args.is_empty() {
        text.push('<');
        write_list(text, &segment.args, ", ", write_type);
        text.push('>');
    }
}
