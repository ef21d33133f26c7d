//! Classes, their bases and their type parameters.

use ruff_python_ast::helpers::map_subscript;
use ruff_python_ast::{self as ast, Expr as Syntax, Stmt};
use seamline_lang_model::{Base, BaseKind, DeclId, DeclKind, Expr, ScopeKind, Space};
use seamline_model::Modifiers;

use super::types::arguments;
use super::{Lowerer, span, start};

impl Lowerer<'_> {
    pub(super) fn class(&mut self, class: &ast::StmtClassDef) {
        let bases: Vec<_> = class.bases().iter().map(|it| (it, self.standard_name(map_subscript(it)))).collect();
        let kinds = bases.iter().filter_map(|(_, standard)| match standard.as_deref()? {
            "typing.Protocol" => Some(DeclKind::Interface),
            "enum.Enum" | "enum.IntEnum" | "enum.StrEnum" | "enum.Flag" | "enum.IntFlag" => Some(DeclKind::Enum),
            _ => None,
        });
        let decl =
            self.declare(kinds.min_by_key(|kind| *kind as u8).unwrap_or(DeclKind::Class), &class.name, span(class));
        let head_end = class.arguments.as_deref().map(span).or(class.type_params.as_deref().map(span));
        self.b[decl].signature = self.b.one_line(start(&class.name)..head_end.unwrap_or(span(&class.name)).end);

        let outer = self.b.enter(decl, ScopeKind::Function);
        self.decorate(decl, &class.decorator_list);
        self.type_parameters(decl, class.type_params.as_deref());
        self.inherited_type_parameters(decl, &bases);
        for (base, standard) in &bases {
            match standard.as_deref() {
                Some("object" | "typing.Generic" | "typing.Protocol") => {}
                Some("abc.ABC") => self.b[decl].modifiers |= Modifiers::ABSTRACT,
                _ => self.base(decl, base, &class.name),
            }
        }
        self.values(class.keywords().iter().map(|keyword| &keyword.value));
        self.in_frame(decl, |this| {
            let methods = class.body.iter().filter_map(Stmt::as_function_def_stmt);
            this.frame.fields.extend(methods.map(|method| (method.name.id.clone(), None)));
            this.statements(&class.body);
        });
        if bases.iter().any(|(_, standard)| standard.as_deref() == Some("typing.NamedTuple")) {
            let items = self.b[decl].members.iter().map(|&it| &self.b[it]).filter(|it| it.kind == DeclKind::Variable);
            let value = self.b.add(Expr::Tuple(items.filter_map(|field| field.ty).collect()));
            self.b[decl].bases.push(Base { value, kind: BaseKind::Lends });
        }
        self.b.leave(outer);
        self.define_declared(&class.name.id, decl);
    }

    fn base(&mut self, class: DeclId, base: &Syntax, own_name: &str) {
        // In `class Client(Client)` the base is what the name meant before.
        let is_namesake = base.as_name_expr().is_some_and(|name| name.id == own_name);
        let earlier = self.b.bound(own_name, Space::Both).filter(|_| is_namesake);
        let value = earlier.unwrap_or_else(|| self.annotation(base));
        self.b[class].bases.push(Base { value, kind: BaseKind::Extends });
    }

    /// Those that `Generic[...]` lists, or else the type variables among the bases' arguments. The class gets its own
    /// of each, since the variable may serve many classes and lie in another file.
    fn inherited_type_parameters(&mut self, class: DeclId, bases: &[(&Syntax, Option<String>)]) {
        let is_list =
            |standard: &Option<String>| matches!(standard.as_deref(), Some("typing.Generic" | "typing.Protocol"));
        let has_list = bases.iter().any(|(base, standard)| base.is_subscript_expr() && is_list(standard));
        let generic = bases.iter().filter(|(_, standard)| !has_list || is_list(standard));
        let names = generic.filter_map(|(base, _)| base.as_subscript_expr()).flat_map(arguments);
        for name in names.filter_map(Syntax::as_name_expr) {
            let is_new = self.b[class].type_params.iter().all(|&known| self.b[known].name != name.id.as_str());
            if is_new && (has_list || self.is_type_variable(&name.id)) {
                let variable = self.b.bound(&name.id, Space::Both);
                self.type_parameter(class, &name.id, span(name), variable);
            }
        }
    }

    /// The class after which `super(...)` looks: the one that it names, if that is of this file.
    pub(super) fn class_for_super(&self, args: &[Syntax]) -> Option<DeclId> {
        let own = self.enclosing_class();
        let Some(Syntax::Name(named)) = args.first() else { return own };
        if own.is_some_and(|class| self.b[class].name == named.id.as_str()) {
            return own;
        }
        let Expr::Decl(class) = self.b.unit[self.b.bound(&named.id, Space::Both)?] else { return None };
        self.b[class].kind.is_type().then_some(class)
    }
}
