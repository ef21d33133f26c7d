//! Lowers the bodies of a Kotlin file.

mod call;
mod expression;

use seamline_jvm_decl::kotlin::Role;
use seamline_kotlin_syntax::ast::{self, Declaration, ExprKind};
use seamline_model::summary::{Expr, FileSummary};
use seamline_model::{LineIndex, Modifiers};

use super::{Summarizer, summarize_with};
use crate::body::Bindings;
use crate::kotlin::{Paired, pair_members, top_level_classes};
use crate::ty::{ClassId, MethodId};
use crate::world::{SourceFile, Symbol, World};

pub(crate) fn summarize_kotlin<'a>(
    world: &'a World<'a>,
    file: &SourceFile,
    tree: &'a ast::File<'a>,
    text: &'a str,
    lines: &'a LineIndex,
    bindings: &'a Bindings,
) -> FileSummary {
    summarize_with(world, file, text, lines, bindings, |summarizer| {
        for (syntax, id) in top_level_classes(tree, file) {
            summarizer.kotlin_class(id, syntax, syntax.map_or(&tree.declarations, |class| &class.members));
        }
    })
    .file
}

impl<'a> Summarizer<'a> {
    fn kotlin_class(&mut self, id: ClassId, syntax: Option<&'a ast::Class<'a>>, members: &'a [Declaration<'a>]) {
        let world = self.world;
        if let Some(class) = syntax {
            self.primary_constructor(id, class);
            for (entry, field) in class.entries.iter().zip(world[id].fields()) {
                self.member(Symbol::Field(field), |this| {
                    let value = this.constructor_call(entry.name.at, None, &entry.args);
                    entry.body.as_ref().inspect(|body| this.kotlin_local_class(body));
                    this.write_own(field, value);
                });
            }
        }
        let mut initializers = Vec::new();
        for member in pair_members(world, id, members) {
            match member {
                Paired::Function(function, method) => self.kotlin_function(function, method),
                Paired::Property(ast::Variable { value: Some(value), .. }, field) => {
                    self.member(Symbol::Field(field), |this| {
                        this.declare_constructor_params(id);
                        let value = this.value(value);
                        this.write_own(field, value);
                    });
                }
                Paired::Property(..) => {}
                Paired::Initializer(body) => initializers.push(body),
                Paired::Class(class, id) => self.kotlin_class(id, Some(class), &class.members),
            }
        }
        if !initializers.is_empty() {
            self.member(Symbol::Class(id), |this| {
                this.declare_constructor_params(id);
                for body in initializers {
                    this.value(body);
                }
            });
        }
        for method in world[id].methods() {
            let decl = world.method(method);
            let is_plain = decl.modifiers & (Modifiers::SYNTHETIC | Modifiers::ABSTRACT) == Modifiers::SYNTHETIC;
            if is_plain
                && (matches!(decl.role(), Some(Role::Getter | Role::Setter)) || decl.name.starts_with("component"))
            {
                self.member(Symbol::Method(method), |this| this.generated(method));
            }
        }
    }

    fn kotlin_local_class(&mut self, class: &'a ast::Class<'a>) {
        if let Some(&id) = self.local_classes.get(&class.span.start) {
            self.kotlin_class(id, Some(class), &class.members);
        }
    }

    fn primary_constructor(&mut self, id: ClassId, class: &'a ast::Class<'a>) {
        let constructor = self.world[id].primary_constructor();
        if constructor.is_none() && class.supertypes.iter().all(|it| it.args.is_none()) {
            return;
        }
        self.member(constructor.map_or(Symbol::Class(id), Symbol::Method), |this| {
            this.declare_constructor_params(id);
            for supertype in &class.supertypes {
                if let Some(args) = &supertype.args {
                    let receiver = this.add(Expr::This);
                    this.constructor_call(supertype.ty.at(), Some(receiver), args);
                }
                supertype.delegate.as_ref().map(|delegate| this.value(delegate));
            }
            let params = class.constructor.iter().flat_map(|constructor| &constructor.params);
            let properties = params.filter(|param| param.modifiers.has("val") || param.modifiers.has("var"));
            for (param, field) in properties.zip(this.world[id].fields().skip(class.entries.len())) {
                this.locals.value(param.name.text).inspect(|value| this.write_own(field, *value));
            }
        });
    }

    fn declare_constructor_params(&mut self, class: ClassId) {
        self.world[class].primary_constructor().inspect(|constructor| self.declare_params(*constructor));
    }

    fn declare_params(&mut self, method: MethodId) {
        let (decl, member) = (self.world.method(method), self.world.node_id(Symbol::Method(method)));
        for (param, index) in decl.params.iter().zip(0..u16::MAX) {
            let value = self.add(Expr::Param { member, index, name: param.name.clone() });
            self.locals.declare(&param.name, Some(value));
            if index == 0 && decl.is_extension() {
                self.receivers.insert(decl.extent.start_byte, value);
            }
        }
    }

    fn kotlin_function(&mut self, function: &'a ast::Function<'a>, method: MethodId) {
        if function.body.is_none() && function.delegation.is_none() {
            return;
        }
        self.member(Symbol::Method(method), |this| {
            this.declare_params(method);
            if let Some((keyword, args)) = &function.delegation {
                let receiver = this.add(Expr::This);
                this.constructor_call(keyword.at, Some(receiver), args);
            }
            if let Some(body) = &function.body {
                let value = this.value(body);
                this.results.extend((!matches!(body.kind, ExprKind::Block(_))).then_some(value));
            }
        });
    }
}
