//! Parses the signatures of stubs (JVMS 4.7.9.1). Each function gives `None` for a malformed one.

use std::ops::Range;

use seamline_jvm_decl::{Primitive, QualifiedType, Segment, TypeParam, TypeRef};

use crate::stub::split_package;

/// Above the 255 dimensions that an array may have; it keeps hostile input from exhausting the stack.
const MAX_DEPTH: u32 = 300;

pub(crate) struct ClassSignature {
    pub type_params: Vec<TypeParam>,
    pub superclass: Option<TypeRef>,
    pub interfaces: Vec<TypeRef>,
}

pub(crate) struct MethodSignature {
    pub type_params: Vec<TypeParam>,
    pub params: Vec<TypeRef>,
    pub returns: TypeRef,
    pub throws: Vec<TypeRef>,
}

/// `<E:Ljava/lang/Object;>Ljava/util/AbstractList<TE;>;Ljava/util/List<TE;>;`
pub(crate) fn class(text: &str) -> Option<ClassSignature> {
    let mut parser = Parser::new(text);
    let type_params = parser.type_params()?;
    let superclass = Some(parser.ty()?).filter(|ty| !is_object(ty));
    let mut interfaces = Vec::new();
    while !parser.rest.is_empty() {
        interfaces.push(parser.ty()?);
    }
    Some(ClassSignature { type_params, superclass, interfaces })
}

/// `<X:Ljava/lang/Throwable;>(Ljava/util/function/Supplier<+TX;>;)TT;^TX;`
pub(crate) fn method(text: &str) -> Option<MethodSignature> {
    let mut parser = Parser::new(text);
    let type_params = parser.type_params()?;
    parser.eat('(').then_some(())?;
    let params = parser.types_until(')')?;
    let returns = parser.ty()?;
    let mut throws = Vec::new();
    while parser.eat('^') {
        throws.push(parser.ty()?);
    }
    Some(MethodSignature { type_params, params, returns, throws })
}

pub(crate) fn field(text: &str) -> Option<TypeRef> {
    Parser::new(text).ty()
}

/// Where a method's first parameter is spelled.
pub(crate) fn first_parameter(text: &str) -> Option<Range<usize>> {
    let start = text.find('(')? + 1;
    let mut parser = Parser::new(&text[start..]);
    parser.ty()?;
    Some(start..text.len() - parser.rest.len())
}

/// How a class's signature spells each of its interfaces.
pub(crate) fn interfaces(text: &str) -> Option<Vec<&str>> {
    let mut parser = Parser::new(text);
    parser.type_params()?;
    parser.ty()?;
    let mut interfaces = Vec::new();
    while !parser.rest.is_empty() {
        let before = parser.rest;
        parser.ty()?;
        interfaces.push(&before[..before.len() - parser.rest.len()]);
    }
    Some(interfaces)
}

fn is_object(ty: &TypeRef) -> bool {
    matches!(ty, TypeRef::Qualified(class)
        if class.package == "java.lang" && matches!(&*class.segments, [only] if only.name == "Object"))
}

struct Parser<'a> {
    rest: &'a str,
    depth: u32,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text, depth: 0 }
    }

    fn eat(&mut self, expected: char) -> bool {
        self.rest.strip_prefix(expected).inspect(|rest| self.rest = rest).is_some()
    }

    fn take_until(&mut self, ends: &[char]) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at(self.rest.find(ends)?);
        self.rest = rest;
        Some(taken)
    }

    fn type_params(&mut self) -> Option<Vec<TypeParam>> {
        let mut params = Vec::new();
        if self.eat('<') {
            while !self.eat('>') {
                let name = self.take_until(&[':'])?.into();
                let mut bounds = Vec::new();
                while self.eat(':') {
                    // The class bound is left empty before an interface bound.
                    if !self.rest.starts_with(':') {
                        bounds.push(self.ty()?);
                    }
                }
                // In `T extends Object & Comparable<T>`, the first bound decides the erasure and must stay.
                if matches!(&*bounds, [only] if is_object(only)) {
                    bounds.clear();
                }
                params.push(TypeParam { name, bounds });
            }
        }
        Some(params)
    }

    fn types_until(&mut self, end: char) -> Option<Vec<TypeRef>> {
        let mut types = Vec::new();
        while !self.eat(end) {
            types.push(self.ty()?);
        }
        Some(types)
    }

    fn ty(&mut self) -> Option<TypeRef> {
        let (tag, rest) = self.rest.split_at_checked(1).filter(|_| self.depth < MAX_DEPTH)?;
        self.rest = rest;
        self.depth += 1;
        let ty = match tag {
            "V" => TypeRef::Void,
            "Z" => TypeRef::Primitive(Primitive::Boolean),
            "B" => TypeRef::Primitive(Primitive::Byte),
            "S" => TypeRef::Primitive(Primitive::Short),
            "C" => TypeRef::Primitive(Primitive::Char),
            "I" => TypeRef::Primitive(Primitive::Int),
            "J" => TypeRef::Primitive(Primitive::Long),
            "F" => TypeRef::Primitive(Primitive::Float),
            "D" => TypeRef::Primitive(Primitive::Double),
            "*" => TypeRef::Unbounded,
            "+" => TypeRef::Extends(Box::new(self.ty()?)),
            "-" => TypeRef::Super(Box::new(self.ty()?)),
            "[" => TypeRef::Array(Box::new(self.ty()?)),
            "T" => self.type_variable()?,
            "L" => self.class_type()?,
            _ => return None,
        };
        self.depth -= 1;
        Some(ty)
    }

    fn type_variable(&mut self) -> Option<TypeRef> {
        let name = self.take_until(&[';'])?.into();
        self.eat(';');
        Some(TypeRef::Named(Box::new([Segment { name, args: Box::default() }])))
    }

    fn class_type(&mut self) -> Option<TypeRef> {
        const ENDS_NAME: &[char] = &[';', '<', '.'];
        let (package, mut name) = split_package(self.take_until(ENDS_NAME)?);
        let mut segments = Vec::with_capacity(1);
        loop {
            let args = if self.eat('<') { self.types_until('>')?.into() } else { Box::default() };
            segments.push(Segment { name: name.into(), args });
            if !self.eat('.') {
                break;
            }
            name = self.take_until(ENDS_NAME)?;
        }
        let class = QualifiedType { package: package.as_str().into(), segments: segments.into() };
        self.eat(';').then(|| TypeRef::Qualified(Box::new(class)))
    }
}
