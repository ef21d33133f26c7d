//! Classes, objects and aliases, with the members that the compiler adds.

use std::sync::Arc;

use seamline_kotlin_syntax::ast::{self, ClassKind, Declaration};
use seamline_model::{Modifiers, SymbolKind};

use super::{Callable, Form, Lowering, Role, access};
use crate::{Constant, FieldDecl, MemberTypes, MethodDecl, TypeDecl, TypeRef, implicit};

const CONSTANT: Modifiers = Modifiers::PUBLIC.union(Modifiers::STATIC).union(Modifiers::FINAL);

pub(super) fn as_class<'t, 'a>(declaration: &'t Declaration<'a>) -> Option<&'t ast::Class<'a>> {
    if let Declaration::Class(class) = declaration { Some(class) } else { None }
}

fn shape(class: &ast::Class) -> (SymbolKind, Form, Modifiers) {
    let has = |word| class.modifiers.has(word);
    match class.kind {
        ClassKind::Alias => (SymbolKind::TypeAlias, Form::Alias, Modifiers::empty()),
        ClassKind::Interface => (SymbolKind::Interface, Form::Class, Modifiers::ABSTRACT),
        ClassKind::Object if has("companion") => (SymbolKind::Class, Form::Companion, Modifiers::FINAL),
        ClassKind::Object if !class.name.text.is_empty() => (SymbolKind::Class, Form::Object, Modifiers::FINAL),
        _ if has("annotation") => (SymbolKind::Annotation, Form::Class, Modifiers::ABSTRACT),
        _ if has("enum") => (SymbolKind::Enum, Form::Class, Modifiers::empty()),
        _ if has("sealed") => (SymbolKind::Class, Form::Class, Modifiers::ABSTRACT | Modifiers::SEALED),
        _ if has("abstract") => (SymbolKind::Class, Form::Class, Modifiers::ABSTRACT),
        // A compiler plugin opens Spring's classes, so no class is known to be final.
        _ => (SymbolKind::Class, Form::Class, Modifiers::empty()),
    }
}

impl Lowering<'_> {
    pub fn class(&self, class: &ast::Class) -> TypeDecl {
        let (kind, form, implied) = shape(class);
        let mut decl =
            TypeDecl::empty(class.name.text, kind, access(&class.modifiers) | implied, self.extent(class.span));
        decl.kotlin = Some(form);
        decl.type_params = self.builtins.type_params(&class.type_params);
        decl.annotations = self.annotations(&class.modifiers.annotations, &[""]);
        for supertype in &class.supertypes {
            let ty = self.builtins.reference(&supertype.ty);
            // Without a primary constructor, a superclass looks like an interface until its name is resolved.
            if supertype.args.is_some() || form == Form::Alias {
                decl.superclass = Some(ty);
            } else {
                decl.interfaces.push(ty);
            }
        }
        let member = |member: &ast::Class| {
            let mut decl = self.class(member);
            decl.modifiers.set(Modifiers::STATIC, !member.modifiers.has("inner"));
            Arc::new(decl)
        };
        decl.member_types = MemberTypes::Source(class.members.iter().filter_map(as_class).map(member).collect());
        decl.fields.extend(class.entries.iter().map(|entry| FieldDecl {
            name: entry.name.text.into(),
            is_enum_constant: true,
            modifiers: CONSTANT,
            ty: TypeRef::named(class.name.text, []),
            constant: None,
            annotations: self.annotations(&entry.modifiers.annotations, &["", "field"]),
            extent: self.extent(entry.span),
        }));
        if let Some(constructor) = &class.constructor {
            self.add_primary_constructor(&mut decl, constructor);
        }
        self.add_members(&mut decl, &class.members);
        add_generated_members(&mut decl, class);
        decl
    }

    fn add_primary_constructor(&self, decl: &mut TypeDecl, constructor: &ast::Function) {
        let properties = constructor.params.iter().filter(|it| it.modifiers.has("val") || it.modifiers.has("var"));
        if decl.kind == SymbolKind::Annotation {
            return decl.methods.extend(properties.map(|element| self.annotation_element(element)));
        }
        self.add_function(decl, constructor, Role::PrimaryConstructor);
        properties.for_each(|property| self.add_parameter_property(decl, property));
    }

    pub(super) fn add_members(&self, decl: &mut TypeDecl, members: &[Declaration]) {
        for member in members {
            match member {
                Declaration::Function(function) => self.add_function(decl, function, Role::Function),
                Declaration::Property(property) => self.add_property(decl, property),
                Declaration::Class(_) | Declaration::Initializer(_) => {}
            }
        }
    }
}

fn add_generated_members(decl: &mut TypeDecl, class: &ast::Class) {
    let extent = decl.extent;
    let with_role =
        |method, role| MethodDecl { kotlin: Some(Box::new(Callable { role, ..Callable::default() })), ..method };
    let is_instantiable = decl.kind == SymbolKind::Enum || decl.kind == SymbolKind::Class && !decl.name.is_empty();
    if is_instantiable && !decl.methods.iter().any(MethodDecl::is_constructor) {
        let is_open = decl.kind == SymbolKind::Class && class.kind == ClassKind::Class;
        let access = if is_open { Modifiers::PUBLIC } else { Modifiers::PRIVATE };
        let constructor = MethodDecl::generated_constructor(access, Vec::new(), extent);
        decl.methods.push(with_role(constructor, Role::PrimaryConstructor));
    }
    if decl.kind == SymbolKind::Enum {
        implicit::add_enum_methods(decl);
        let entries = TypeRef::qualified("java.util", "List", [decl.own_type()]);
        let getter = MethodDecl::generated("getEntries", Modifiers::PUBLIC | Modifiers::STATIC, entries, extent);
        decl.offer_method(with_role(getter, Role::Getter));
    }
    if decl.kotlin == Some(Form::Object) {
        decl.offer_field(FieldDecl::generated("INSTANCE", CONSTANT, decl.own_type(), extent));
    }
    for companion in class.members.iter().filter_map(as_class).filter(|member| member.modifiers.has("companion")) {
        let name = companion.name.text;
        decl.offer_field(FieldDecl::generated(name, CONSTANT, TypeRef::named(name, []), extent));
    }
    if class.modifiers.has("data") && class.constructor.is_some() {
        add_data_members(decl);
    }
}

fn add_data_members(decl: &mut TypeDecl) {
    let params = decl.methods.first().map(|primary| primary.params.clone()).unwrap_or_default();
    let component = |(field, at): (&FieldDecl, u32)| {
        MethodDecl::generated(&format!("component{at}"), Modifiers::PUBLIC, field.ty.clone(), field.extent)
    };
    let mut members: Vec<_> = decl.fields.iter().take(params.len()).zip(1..).map(component).collect();
    let defaults = (0..params.len() as u32).map(|at| (at, Constant::Other)).collect();
    members.push(MethodDecl {
        params: params.into_iter().map(|param| crate::ParamDecl { annotations: Vec::new(), ..param }).collect(),
        kotlin: Some(Box::new(Callable { defaults, ..Callable::default() })),
        ..MethodDecl::generated("copy", Modifiers::PUBLIC, decl.own_type(), decl.extent)
    });
    members.push(MethodDecl::generated_to_string(decl.extent));
    members.extend(MethodDecl::generated_equals_and_hash_code(decl.extent));
    for member in members {
        decl.offer_method(member);
    }
}
