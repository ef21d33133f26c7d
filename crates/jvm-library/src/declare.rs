//! Turns a stub into the declarations that the resolver reads.

use std::fmt::{Debug, UpperExp};
use std::sync::Arc;

use seamline_jvm_decl::{Constant, FieldDecl, MemberTypes, MethodDecl, ParamDecl, Primitive, TypeDecl, TypeRef};
use seamline_model::{Extent, Modifiers, Str, SymbolKind};

use crate::stub::{Field, Method, Stub, Value, access, split_package};
use crate::{ClassFileError, LibraryClass, signature};

const COMMON_FLAGS: &[(u16, Modifiers)] = &[
    (access::PUBLIC, Modifiers::PUBLIC),
    (access::PROTECTED, Modifiers::PROTECTED),
    (access::PRIVATE, Modifiers::PRIVATE),
    (access::STATIC, Modifiers::STATIC),
    (access::FINAL, Modifiers::FINAL),
    (access::ABSTRACT, Modifiers::ABSTRACT),
];
const FIELD_FLAGS: &[(u16, Modifiers)] =
    &[(access::VOLATILE, Modifiers::VOLATILE), (access::TRANSIENT, Modifiers::TRANSIENT)];
const METHOD_FLAGS: &[(u16, Modifiers)] = &[
    (access::SYNCHRONIZED, Modifiers::SYNCHRONIZED),
    (access::NATIVE, Modifiers::NATIVE),
    (access::VARARGS, Modifiers::VARARGS),
];

pub(crate) fn class(stub: &Stub) -> Result<LibraryClass, ClassFileError> {
    let (package, name) = split_package(&stub.name);
    let header = signature::class(&stub.signature).ok_or_else(|| malformed(&stub.signature))?;
    let in_interface = stub.access & access::INTERFACE != 0;
    let mut modifiers = modifiers(stub.access, &[]);
    modifiers.set(Modifiers::SEALED, stub.is_sealed);
    let decl = TypeDecl {
        kotlin: None,
        name: name.rsplit_once('.').map_or(name, |(_, simple)| simple).into(),
        kind: kind(stub),
        modifiers,
        type_params: header.type_params,
        superclass: header.superclass,
        interfaces: header.interfaces,
        fields: stub.fields.iter().map(field).collect::<Result<_, _>>()?,
        methods: stub.methods.iter().map(|stub| method(stub, in_interface)).collect::<Result<_, _>>()?,
        member_types: MemberTypes::Binary(stub.member_types.iter().map(Str::new).collect()),
        annotations: Vec::new(),
        extent: Extent::default(),
    };
    Ok(LibraryClass { package: Str::new(package), decl: Arc::new(decl) })
}

fn malformed(signature: &str) -> ClassFileError {
    ClassFileError(format!("malformed signature `{signature:.100}`"))
}

fn kind(stub: &Stub) -> SymbolKind {
    match stub.access {
        flags if flags & access::ANNOTATION != 0 => SymbolKind::Annotation,
        flags if flags & access::INTERFACE != 0 => SymbolKind::Interface,
        flags if flags & access::ENUM != 0 => SymbolKind::Enum,
        _ if stub.is_record => SymbolKind::Record,
        _ => SymbolKind::Class,
    }
}

fn modifiers(flags: u16, specific: &[(u16, Modifiers)]) -> Modifiers {
    COMMON_FLAGS.iter().chain(specific).filter(|(flag, _)| flags & flag != 0).map(|(_, modifier)| *modifier).collect()
}

fn field(stub: &Field) -> Result<FieldDecl, ClassFileError> {
    let ty = signature::field(&stub.signature).ok_or_else(|| malformed(&stub.signature))?;
    Ok(FieldDecl {
        name: Str::new(&stub.name),
        is_enum_constant: stub.access & access::ENUM != 0,
        modifiers: modifiers(stub.access, FIELD_FLAGS),
        constant: stub.value.as_ref().map(|value| constant(value, &ty)),
        ty,
        annotations: Vec::new(),
        extent: Extent::default(),
    })
}

fn method(stub: &Method, in_interface: bool) -> Result<MethodDecl, ClassFileError> {
    let parsed = signature::method(&stub.signature).ok_or_else(|| malformed(&stub.signature))?;
    let mut modifiers = modifiers(stub.access, METHOD_FLAGS);
    modifiers.set(Modifiers::DEFAULT, in_interface && stub.access & (access::ABSTRACT | access::STATIC) == 0);
    // The resolver takes the last parameter of a varargs method for an array; a class file need not be that honest.
    if !matches!(parsed.params.last(), Some(TypeRef::Array(_))) {
        modifiers.remove(Modifiers::VARARGS);
    }
    let params = parsed.params.into_iter().map(|ty| ParamDecl { name: Str::default(), ty, annotations: Vec::new() });
    Ok(MethodDecl {
        kotlin: None,
        name: Str::new(&stub.name),
        modifiers,
        type_params: parsed.type_params,
        params: params.collect(),
        returns: parsed.returns,
        throws: parsed.throws,
        annotations: Vec::new(),
        default: None,
        extent: Extent::default(),
    })
}

fn constant(value: &Value, ty: &TypeRef) -> Constant {
    match (value, ty) {
        (Value::Integer(bit), TypeRef::Primitive(Primitive::Boolean)) => {
            Constant::Printed(if *bit == 0 { "false" } else { "true" }.into())
        }
        (Value::Integer(unit), TypeRef::Primitive(Primitive::Char)) => {
            u16::try_from(*unit).map_or(Constant::Other, Constant::Char)
        }
        (Value::Integer(number), _) => Constant::Integer(*number),
        (Value::Float(number), _) => Constant::Printed(print_floating(*number).into()),
        (Value::Double(number), _) => Constant::Printed(print_floating(*number).into()),
        (Value::String(text), _) => Constant::String(text.as_str().into()),
    }
}

/// As `Double.toString` does.
fn print_floating(number: impl Into<f64> + Copy + Debug + UpperExp) -> String {
    let size = number.into().abs();
    if !size.is_finite() || size == 0.0 || (1e-3..1e7).contains(&size) {
        return format!("{number:?}").replace("inf", "Infinity");
    }
    let text = format!("{number:E}");
    if text.contains('.') { text } else { text.replace('E', ".0E") }
}
