//! Prints a unit as Java-like lines, with `~` before what is generated.

use seamline_jvm_decl::{
    AnnotationUse, Constant, FieldDecl, MemberTypes, MethodDecl, Segment, TypeDecl, TypeParam, TypeRef, Unit,
};
use seamline_model::Modifiers;

/// Compares line by line, whatever the indentation.
#[track_caller]
pub(crate) fn assert_lines(actual: impl IntoIterator<Item = String>, expected: &str) {
    let actual = join(actual, "\n");
    let expected = join(expected.trim().lines().map(|line| line.trim().to_owned()), "\n");
    assert!(actual == expected, "expected:\n{expected}\n\nfound:\n{actual}");
}

pub(crate) fn outline(unit: &Unit) -> Vec<String> {
    unit.types.iter().flat_map(|decl| type_lines(decl)).collect()
}

fn type_lines(decl: &TypeDecl) -> Vec<String> {
    let supertypes = join(decl.superclass.iter().chain(&decl.interfaces).map(ty), ", ");
    let head = format!("{}{} {}{}", prefix(decl.modifiers, &[]), decl.kind, decl.name, generics(&decl.type_params));
    let mut lines = vec![if supertypes.is_empty() { head } else { format!("{head} : {supertypes}") }];
    lines.extend(decl.fields.iter().map(field));
    lines.extend(decl.methods.iter().map(method));
    if let MemberTypes::Source(types) = &decl.member_types {
        lines.extend(types.iter().flat_map(|member| type_lines(member)));
    }
    lines
}

fn field(field: &FieldDecl) -> String {
    let value = field.constant.as_ref().map(|value| format!(" = {}", constant(value))).unwrap_or_default();
    format!("{}{} {}{value}", prefix(field.modifiers, &[]), ty(&field.ty), field.name)
}

fn method(method: &MethodDecl) -> String {
    let params = method
        .params
        .iter()
        .map(|param| format!("{}{} {}", prefix(Modifiers::empty(), &param.annotations), ty(&param.ty), param.name));
    let returns = if method.name == "<init>" { String::new() } else { ty(&method.returns) + " " };
    let dots = if method.modifiers.contains(Modifiers::VARARGS) { "..." } else { "" };
    let throws = join(method.throws.iter().map(|thrown| format!(" throws {}", ty(thrown))), "");
    let default = method.default.as_ref().map(|value| format!(" default {}", constant(value))).unwrap_or_default();
    let head = prefix(method.modifiers, &method.annotations) + &generics(&method.type_params);
    format!("{head}{returns}{}({}{dots}){throws}{default}", method.name, join(params, ", "))
}

fn prefix(modifiers: Modifiers, annotations: &[AnnotationUse]) -> String {
    let mark = modifiers.contains(Modifiers::SYNTHETIC).then(|| "~".to_owned());
    let words = mark.into_iter().chain(annotations.iter().map(annotation)).chain(modifiers.keywords());
    join(words.map(|word| word + " "), "")
}

fn generics(params: &[TypeParam]) -> String {
    angled(params.iter().map(|param| match param.bounds.as_slice() {
        [] => param.name.to_string(),
        bounds => format!("{} extends {}", param.name, join(bounds.iter().map(ty), " & ")),
    }))
}

fn ty(reference: &TypeRef) -> String {
    let path = |segments: &[Segment]| {
        join(segments.iter().map(|segment| format!("{}{}", segment.name, angled(segment.args.iter().map(ty)))), ".")
    };
    match reference {
        TypeRef::Void => "void".into(),
        TypeRef::Primitive(primitive) => primitive.keyword().into(),
        TypeRef::Named(segments) => path(segments),
        TypeRef::Qualified(qualified) => format!("{}/{}", qualified.package, path(&qualified.segments)),
        TypeRef::Array(element) => ty(element) + "[]",
        TypeRef::Unbounded | TypeRef::Inferred(_) => "?".into(),
        TypeRef::Extends(bound) => format!("? extends {}", ty(bound)),
        TypeRef::Super(bound) => format!("? super {}", ty(bound)),
    }
}

fn annotation(used: &AnnotationUse) -> String {
    let args = join(used.args.iter().map(|(name, value)| format!("{name}={}", constant(value))), ", ");
    if args.is_empty() { format!("@{}", used.name) } else { format!("@{}({args})", used.name) }
}

fn constant(value: &Constant) -> String {
    match value {
        Constant::String(text) => format!("{text:?}"),
        Constant::Char(unit) => format!("char {unit}"),
        Constant::Integer(number) => number.to_string(),
        Constant::Printed(text) | Constant::Name(text) => text.to_string(),
        Constant::Sum(terms) => format!("({})", join(terms.iter().map(constant), " + ")),
        Constant::Class(class) => ty(class) + ".class",
        Constant::Annotation(nested) => annotation(nested),
        Constant::List(items) => format!("{{{}}}", join(items.iter().map(constant), ", ")),
        Constant::Other => "other".into(),
    }
}

fn angled(items: impl Iterator<Item = String>) -> String {
    let text = join(items, ", ");
    if text.is_empty() { text } else { format!("<{text}>") }
}

fn join(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}
