//! Reading, binding and assigning names and fields.
//!
//! The builder holds the names of the file and of functions. Those of a class are in its frame alone: they are seen
//! only from there, and only once they are bound.

use std::ops::Range;

use ruff_python_ast::helpers::is_dunder;
use ruff_python_ast::name::Name;
use ruff_python_ast::{self as ast, Expr as Syntax};
use seamline_lang_model::{DeclId, DeclKind, Expr, ExprId, Part, Space};
use seamline_model::Modifiers;

use super::{Lowerer, Place, span, start};

/// One underscore is a convention that other modules often break, and two are enforced within a class.
pub(super) fn visibility(name: &str, is_member: bool) -> Modifiers {
    match name.starts_with('_') && !is_dunder(name) {
        true if is_member && name.starts_with("__") => Modifiers::PRIVATE,
        true => Modifiers::PROTECTED,
        false => Modifiers::PUBLIC,
    }
}

impl Lowerer<'_> {
    pub(super) fn read(&mut self, name: &ast::ExprName) -> ExprId {
        if let Some(this) = self.b.bound(&name.id, Space::Both).filter(|&it| matches!(self.b.unit[it], Expr::This(_))) {
            return this;
        }
        let read = self.b.name(&name.id, Space::Both, start(name));
        let meant = match self.b.unit[read] {
            Expr::Free(..) if self.is_in_class() => {
                self.frame.defined.get(&name.id).map(|&member| Expr::Alias(member, Space::Both))
            }
            // What is `None` so far is used only once a loop or a closure has given it another value.
            Expr::Local { decl, value: Some(value), narrowed } if matches!(self.b.unit[value], Expr::Null) => {
                Some(Expr::Local { decl, value: None, narrowed })
            }
            _ => None,
        };
        if let Some(meant) = meant {
            self.b.unit.exprs[read.0 as usize] = meant;
        }
        read
    }

    /// Binds what an import, a `def` or a `class` gives. One in a branch is an alternative to that before it.
    pub(super) fn define(&mut self, name: &Name, value: ExprId) {
        let value = match (self.frame.defined.get(name).copied(), self.frame.place) {
            (Some(_), Place::Fallback) => return,
            (Some(earlier), Place::Branch) if !self.is_same(earlier, value) => self.either(vec![earlier, value]),
            _ => value,
        };
        self.frame.defined.insert(name.clone(), value);
        if self.frame.shared.contains(name) {
            self.b.assign(name, value, 0);
        }
        if !self.is_in_class() {
            self.b.bind_alias(name, Space::Both, value);
        }
    }

    fn is_same(&self, one: ExprId, other: ExprId) -> bool {
        match (&self.b.unit[one], &self.b.unit[other]) {
            (Expr::Module(one), Expr::Module(other)) => one == other,
            (Expr::Member { object: a, name: one, .. }, Expr::Member { object: b, name: other, .. }) => {
                one == other && self.is_same(*a, *b)
            }
            _ => false,
        }
    }

    /// Declares a function, a class or an alias in the current frame, and binds no name.
    pub(super) fn declare(&mut self, kind: DeclKind, name: &str, range: Range<u32>) -> DeclId {
        let (owner, is_member) = (self.frame.decl, self.is_in_class());
        let decl = if is_member {
            self.b.declare_member(owner, kind, name, range)
        } else {
            self.b.declare_in(owner, kind, name, range)
        };
        self.b[decl].modifiers = if self.is_in_function() { Modifiers::PRIVATE } else { visibility(name, is_member) };
        decl
    }

    pub(super) fn define_declared(&mut self, name: &Name, decl: DeclId) {
        let value = self.b.add(Expr::Decl(decl));
        self.define(name, value);
    }

    /// The variable of this frame that an assignment to a name means, which it declares if need be.
    pub(super) fn variable(&mut self, name: &Name, range: Range<u32>) -> Option<DeclId> {
        if self.is_in_class() {
            return self.field(self.frame.decl, name, range);
        }
        // `f = wrap(f)`, or `module = None` where an import has failed: the name still stands for the first.
        let is_defined = !self.is_in_function() && self.frame.defined.contains_key(name);
        if is_defined || self.frame.shared.contains(name) {
            return None;
        }
        self.b.variable(name).or_else(|| {
            let variable = self.declare(DeclKind::Variable, name, range);
            self.b[variable].is_symbol = self.frame.decl == DeclId::FILE && name != "_";
            self.b.bind_in_function(variable, Space::Both);
            Some(variable)
        })
    }

    /// Absent where a method has the name.
    fn field(&mut self, class: DeclId, name: &Name, range: Range<u32>) -> Option<DeclId> {
        let frame = self.outer.iter_mut().chain([&mut self.frame]).rfind(|frame| frame.decl == class)?;
        *frame.fields.entry(name.clone()).or_insert_with(|| {
            let field = self.b.declare_member(class, DeclKind::Variable, name, range);
            self.b[field].modifiers = visibility(name, true);
            Some(field)
        })
    }

    pub(super) fn assign_name(&mut self, name: &Name, range: Range<u32>, value: ExprId) {
        self.forget(name);
        let at = range.start;
        match self.variable(name, range) {
            Some(field) if self.is_in_class() => {
                self.b[field].values.push(value);
                let field = self.b.add(Expr::Decl(field));
                self.frame.defined.insert(name.clone(), field);
            }
            Some(variable) => self.b.set(variable, value),
            None if self.frame.shared.contains(name) => self.b.assign(name, value, at),
            None => {}
        }
    }

    /// Gives the field that `self.x` or `cls.x` declares.
    pub(super) fn assign_attribute(&mut self, target: &ast::ExprAttribute, value: Option<ExprId>) -> Option<DeclId> {
        let object = self.value(&target.value);
        let member = self.b.member(object, &target.attr, Space::Both, start(&target.attr));
        match value {
            Some(value) => self.b.assign_member(member, value),
            None => self.b.mark_written(member),
        }
        let mut receiver = self.b.bound(&target.value.as_name_expr()?.id, Space::Both)?;
        if let Expr::TypeOf(object) = self.b.unit[receiver] {
            receiver = object;
        }
        let Expr::This(class) = self.b.unit[receiver] else { return None };
        let field = self.field(class, &target.attr.id, span(target))?;
        self.b[field].values.extend(value);
        Some(field)
    }

    pub(super) fn assign(&mut self, target: &Syntax, value: ExprId) {
        self.unpack(target, value, &|this, target, value| match target {
            Syntax::Name(name) => this.assign_name(&name.id, span(name), value),
            Syntax::Attribute(attribute) => {
                this.assign_attribute(attribute, Some(value));
                this.forget_path(target);
            }
            _ => _ = this.value(target),
        });
    }

    /// The variables of a comprehension belong to its block alone.
    pub(super) fn assign_in_block(&mut self, target: &Syntax, value: ExprId) {
        self.unpack(target, value, &|this, target, value| {
            let Syntax::Name(name) = target else { return };
            let variable = this.b.declare(DeclKind::Variable, &name.id, span(name));
            this.b[variable].is_symbol = false;
            this.b.bind(variable, Space::Both);
            this.b.set(variable, value);
        });
    }

    fn unpack(&mut self, target: &Syntax, value: ExprId, assign: &dyn Fn(&mut Self, &Syntax, ExprId)) {
        let (Syntax::Tuple(ast::ExprTuple { elts, .. }) | Syntax::List(ast::ExprList { elts, .. })) = target else {
            return assign(self, target, value);
        };
        let mut is_after_star = false;
        for (position, item) in (0..=u16::MAX).zip(elts) {
            is_after_star |= item.is_starred_expr();
            let part = self.b.add(Expr::Part(value, if is_after_star { Part::Item } else { Part::Nth(position) }));
            let (item, part) = match item {
                Syntax::Starred(rest) => (&*rest.value, self.b.add(Expr::List(vec![part]))),
                _ => (item, part),
            };
            self.nested(item, |this| this.unpack(item, part, assign));
        }
    }
}
