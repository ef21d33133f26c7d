//! Pairs the members in a class's tree with their declarations from pass one, which start at the same offsets.

use rustc_hash::FxHashMap;
use seamline_jvm_decl::kotlin::{Form, Role};
use seamline_kotlin_syntax::ast::{self, Declaration};
use seamline_model::Modifiers;

use crate::ty::{ClassId, FieldId, MethodId};
use crate::world::{Class, SourceFile, World};

pub(crate) enum Paired<'a> {
    /// Or a written accessor.
    Function(&'a ast::Function<'a>, MethodId),
    Property(&'a ast::Variable<'a>, FieldId),
    Initializer(&'a ast::Expr<'a>),
    Class(&'a ast::Class<'a>, ClassId),
}

impl Class {
    pub(crate) fn primary_constructor(&self) -> Option<MethodId> {
        let mut constructors = self.methods_named(crate::world::known::INIT);
        constructors.find(|method| self.decl.methods[method.index as usize].role() == Some(Role::PrimaryConstructor))
    }
}

/// Each class with its syntax. The class of the top-level members has none.
pub(crate) fn top_level_classes<'a>(
    tree: &'a ast::File<'a>,
    file: &SourceFile,
) -> impl Iterator<Item = (Option<&'a ast::Class<'a>>, ClassId)> {
    let written =
        tree.declarations.iter().filter_map(|it| if let Declaration::Class(it) = it { Some(it) } else { None });
    written.map(Some).chain([None]).zip(file.types().iter().copied())
}

pub(crate) fn pair_members<'a>(world: &World, id: ClassId, members: &'a [Declaration<'a>]) -> Vec<Paired<'a>> {
    let class = &world[id];
    let written = class.methods().filter(|method| !world.method(*method).modifiers.contains(Modifiers::SYNTHETIC));
    let methods: FxHashMap<_, _> = written.map(|method| (world.method(method).extent.start_byte, method)).collect();
    let fields: FxHashMap<_, _> = class.fields().map(|field| (world.field(field).extent.start_byte, field)).collect();
    let function = |syntax: &'a ast::Function<'a>| Some(Paired::Function(syntax, *methods.get(&syntax.span.start)?));
    let mut classes = class.member_classes().iter().filter(|_| class.decl.kotlin != Some(Form::Facade));
    let mut paired = Vec::new();
    for member in members {
        match member {
            Declaration::Function(syntax) => paired.extend(function(syntax)),
            Declaration::Property(property) => {
                let field = fields.get(&property.variable.span.start);
                paired.extend(field.map(|field| Paired::Property(&property.variable, *field)));
                paired.extend(property.getter.iter().chain(&property.setter).filter_map(function));
            }
            Declaration::Initializer(body) => paired.push(Paired::Initializer(body)),
            Declaration::Class(syntax) => paired.extend(classes.next().map(|id| Paired::Class(syntax, *id))),
        }
    }
    paired
}
