//! Prints a library class much as Java would declare it, one member a line.

use seamline_jvm_decl::{MemberTypes, Segment, TypeParam, TypeRef, type_key};
use seamline_jvm_library::Classpath;
use seamline_model::{Key, Modifiers};

/// `name` is a binary one, such as `java.util.Map$Entry`.
pub(crate) fn key(name: &str) -> Key {
    let (package, name) = name.rsplit_once('.').unwrap_or(("", name));
    type_key(Key::of(package), Key::of(name))
}

/// A member class is shown as `Outer::Inner`, and a class without its package.
pub(crate) fn outline(classpath: &Classpath, name: &str) -> Vec<String> {
    let Some(class) = classpath.find(key(name)) else { return Vec::new() };
    let decl = &class.decl;
    let supertypes = list(" : ", decl.superclass.iter().chain(&decl.interfaces).map(ty), "");
    let variables = type_params(&decl.type_params);
    let mut lines = vec![format!("{}{} {}{variables}{supertypes}", keywords(decl.modifiers), decl.kind, decl.name)];
    lines.extend(decl.fields.iter().map(|field| {
        let kind = if field.is_enum_constant { "enum ".to_owned() } else { keywords(field.modifiers) };
        let value = list(" = ", field.constant.iter().map(|value| format!("{value:?}")), "");
        format!("{kind}{} {}{value}", ty(&field.ty), field.name)
    }));
    lines.extend(decl.methods.iter().map(|method| {
        let params = list("", method.params.iter().map(|param| ty(&param.ty)), "");
        let dots = if method.modifiers.contains(Modifiers::VARARGS) { "..." } else { "" };
        let throws = list(" throws ", method.throws.iter().map(ty), "");
        let (modifiers, variables) = (keywords(method.modifiers), type_params(&method.type_params));
        format!("{modifiers}{variables}{} {}({params}{dots}){throws}", ty(&method.returns), method.name)
    }));
    if let MemberTypes::Binary(names) = &decl.member_types {
        lines.extend(names.iter().map(|name| format!("member {name}")));
    }
    lines
}

fn keywords(modifiers: Modifiers) -> String {
    modifiers.keywords().map(|keyword| keyword + " ").collect()
}

fn list(open: &str, items: impl Iterator<Item = String>, close: &str) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { String::new() } else { format!("{open}{}{close}", items.join(", ")) }
}

fn type_params(params: &[TypeParam]) -> String {
    let show = |param: &TypeParam| format!("{}{}", param.name, list(" extends ", param.bounds.iter().map(ty), ""));
    list("<", params.iter().map(show), ">")
}

fn ty(reference: &TypeRef) -> String {
    let path = |segments: &[Segment]| {
        let show = |segment: &Segment| format!("{}{}", segment.name, list("<", segment.args.iter().map(ty), ">"));
        segments.iter().map(show).collect::<Vec<_>>().join("::")
    };
    match reference {
        TypeRef::Void => "void".to_owned(),
        TypeRef::Primitive(primitive) => primitive.keyword().to_owned(),
        TypeRef::Named(segments) => path(segments),
        TypeRef::Qualified(class) => path(&class.segments),
        TypeRef::Array(element) => ty(element) + "[]",
        TypeRef::Unbounded | TypeRef::Inferred(_) => "?".to_owned(),
        TypeRef::Extends(bound) => format!("? extends {}", ty(bound)),
        TypeRef::Super(bound) => format!("? super {}", ty(bound)),
    }
}
