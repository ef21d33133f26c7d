//! Statements. Each function that gives a `bool` tells whether control reaches the end of what it has walked.

use ruff_python_ast::{self as ast, Expr as Syntax, Stmt};
use seamline_lang_model::{DeclId, DeclKind, Expr, ExprId};
use seamline_model::Modifiers;

use super::{Lowerer, Place, span};

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, body: &[Stmt]) -> bool {
        let (mut reaches_end, mut overloads) = (true, Vec::new());
        for (at, statement) in body.iter().enumerate() {
            if let Stmt::FunctionDef(function) = statement
                && self.is_overload_of(function, body.get(at + 1))
            {
                overloads.push(function);
                continue;
            }
            reaches_end &= self.nested(statement, |this| this.statement(statement, &overloads)).unwrap_or(true);
            overloads.clear();
        }
        reaches_end
    }

    fn block(&mut self, place: Place, body: &[Stmt]) -> bool {
        let around = self.frame.place;
        self.frame.place = around.max(place);
        let reaches_end = self.statements(body);
        self.frame.place = around;
        reaches_end
    }

    fn statement(&mut self, statement: &Stmt, overloads: &[&ast::StmtFunctionDef]) -> bool {
        match statement {
            Stmt::FunctionDef(function) => self.function(function, overloads),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Import(import) => self.import(import),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::TypeAlias(alias) => self.alias(&alias.name, alias.type_params.as_deref(), &alias.value, span(alias)),
            Stmt::Assign(assignment) => self.assignment(assignment),
            Stmt::AnnAssign(assignment) => self.annotated(assignment),
            Stmt::AugAssign(update) => self.update(update),
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                self.frame.shared.extend(names.iter().filter(|_| !self.outer.is_empty()).map(|name| name.id.clone()));
            }
            // A docstring is no value.
            Stmt::Expr(alone) if alone.value.is_string_literal_expr() => {}
            Stmt::Expr(alone) => _ = self.value(&alone.value),
            Stmt::Delete(delete) => _ = self.values(&delete.targets),
            Stmt::Assert(assert) => {
                self.value(&assert.test);
                self.values(assert.msg.as_deref());
                self.assume(&assert.test, true);
            }
            Stmt::Return(exit) => {
                let (values, function) = (self.values(exit.value.as_deref()), self.frame.decl);
                self.b[function].values.extend(values);
                return false;
            }
            Stmt::Raise(raise) => {
                self.values([&raise.exc, &raise.cause].into_iter().flatten().map(|it| &**it));
                return false;
            }
            Stmt::Continue(_) => return false,
            Stmt::If(branch) => {
                self.note_main_guard(&branch.test);
                return self.branch(&branch.test, &branch.body, &branch.elif_else_clauses);
            }
            Stmt::For(each) => {
                let item = self.item_of(&each.iter, each.is_async);
                self.repeat(&each.body, &each.orelse, |this| this.assign(&each.target, item));
            }
            Stmt::While(repeated) => {
                self.value(&repeated.test);
                self.repeat(&repeated.body, &repeated.orelse, |this| this.assume(&repeated.test, true));
            }
            Stmt::With(with) => return self.with(with),
            Stmt::Try(attempt) => return self.attempt(attempt),
            Stmt::Match(choice) => self.choice(choice),
            // What an arm assigns before a `break` still counts after the loop.
            Stmt::Break(_) | Stmt::Pass(_) | Stmt::IpyEscapeCommand(_) => {}
        }
        true
    }

    fn assignment(&mut self, assignment: &ast::StmtAssign) {
        let mut owner = None;
        if let [target @ Syntax::Name(name)] = &assignment.targets[..] {
            self.list_public_names(target, &assignment.value);
            if self.type_variable(name, &assignment.value)
                || self.named_lambda(name, &assignment.value, span(assignment))
            {
                return;
            }
            if !self.is_in_function() {
                owner = self.variable(&name.id, span(assignment));
            }
            if let Some(field) = owner.filter(|_| self.is_in_class()) {
                self.b[field].modifiers |= Modifiers::STATIC;
            }
            // A member of an enum is an object of it.
            if let Some(member) = owner.filter(|_| self.b[self.frame.decl].kind == DeclKind::Enum)
                && !name.id.starts_with('_')
            {
                self.b[member].ty = Some(self.b.add(Expr::Decl(self.frame.decl)));
                self.b[member].modifiers |= Modifiers::FINAL;
            }
        }
        let value = self.on_behalf_of(owner, |this| this.value(&assignment.value));
        for target in &assignment.targets {
            self.assign(target, value);
        }
    }

    /// What the initializer of a file's or a class's variable calls, that variable calls.
    fn on_behalf_of<T>(&mut self, variable: Option<DeclId>, work: impl FnOnce(&mut Self) -> T) -> T {
        let owner = variable.filter(|&it| self.b[it].is_symbol && self.frame.place == Place::Body);
        let outer = self.b.attribute_to(owner.unwrap_or(self.b.within()));
        let result = work(self);
        self.b.attribute_to(outer);
        result
    }

    fn annotated(&mut self, assignment: &ast::StmtAnnAssign) {
        let ast::StmtAnnAssign { target, annotation, value, .. } = assignment;
        if let Some(value) = value {
            self.list_public_names(target, value);
            if self.standard_name(annotation).as_deref() == Some("typing.TypeAlias") {
                return self.alias(target, None, value, span(assignment));
            }
        }
        let lower = |this: &mut Self| (this.declared_type(annotation), value.as_ref().map(|it| this.value(it)));
        let (variable, ty) = if let Syntax::Name(name) = &**target {
            let variable = self.variable(&name.id, span(assignment));
            let (ty, value) = self.on_behalf_of(variable, lower);
            if let Some(value) = value {
                self.assign(target, value);
            }
            (variable, ty)
        } else {
            let (ty, value) = lower(self);
            (target.as_attribute_expr().and_then(|field| self.assign_attribute(field, value)), ty)
        };
        if let Some(variable) = variable.filter(|&it| self.b[it].ty.is_none()) {
            self.b[variable].ty = ty;
            if self.b[variable].is_symbol {
                self.b[variable].signature =
                    format!("{}: {}", self.b[variable].name, self.b.one_line(span(&**annotation)));
            }
        }
    }

    fn update(&mut self, update: &ast::StmtAugAssign) {
        self.list_public_names(&update.target, &update.value);
        let (left, right) = (self.value(&update.target), self.value(&update.value));
        let value = self.operation(left, update.op, right);
        match &*update.target {
            Syntax::Name(name) => self.assign_name(&name.id, span(name), value),
            Syntax::Attribute(_) => self.b.mark_written(left),
            _ => {}
        }
    }

    fn branch(&mut self, test: &Syntax, body: &[Stmt], rest: &[ast::ElifElseClause]) -> bool {
        self.value(test);
        let mut fork = self.b.fork();
        let then_ends = self.arm(&mut fork, |this| {
            this.assume(test, true);
            this.block(Place::Branch, body)
        });
        let else_ends = self.arm(&mut fork, |this| {
            this.assume(test, false);
            let Some((next, rest)) = rest.split_first() else { return true };
            match &next.test {
                Some(test) => this.nested(next, |this| this.branch(test, &next.body, rest)).unwrap_or(true),
                None => this.block(Place::Branch, &next.body),
            }
        });
        self.b.join(&fork);
        if !then_ends && rest.is_empty() {
            self.assume(test, false);
        }
        then_ends || else_ends
    }

    fn repeat(&mut self, body: &[Stmt], after: &[Stmt], enter: impl FnOnce(&mut Self)) {
        let mut fork = self.b.fork();
        self.arm(&mut fork, |this| {
            enter(this);
            this.block(Place::Branch, body);
            true
        });
        self.arm(&mut fork, |this| this.block(Place::Branch, after));
        self.b.join(&fork);
    }

    fn with(&mut self, with: &ast::StmtWith) -> bool {
        for item in &with.items {
            let manager = self.value(&item.context_expr);
            if let Some(target) = &item.optional_vars {
                let entered = self.special(manager, if with.is_async { "__aenter__" } else { "__enter__" }, &[]);
                self.assign(target, entered);
            }
        }
        self.block(Place::Branch, &with.body)
    }

    fn attempt(&mut self, attempt: &ast::StmtTry) -> bool {
        let mut fork = self.b.fork();
        let mut reaches_end = self.arm(&mut fork, |this| {
            let body_ends = this.block(Place::Branch, &attempt.body);
            this.block(Place::Branch, &attempt.orelse) && body_ends
        });
        for ast::ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            reaches_end |= self.arm(&mut fork, |this| {
                if let Some(classes) = &handler.type_ {
                    let error = this.caught(classes);
                    this.capture(handler.name.as_ref(), error);
                }
                this.block(Place::Fallback, &handler.body)
            });
        }
        self.b.join(&fork);
        self.block(Place::Branch, &attempt.finalbody) && reaches_end
    }

    fn caught(&mut self, classes: &Syntax) -> ExprId {
        let classes = self.values(classes.as_tuple_expr().map_or(std::slice::from_ref(classes), |it| &it.elts));
        let (ty, value) = (self.either(classes), self.unknown());
        self.b.add(Expr::Cast { value, ty })
    }

    fn choice(&mut self, choice: &ast::StmtMatch) {
        let (subject, mut fork) = (self.value(&choice.subject), self.b.fork());
        for case in &choice.cases {
            self.arm(&mut fork, |this| {
                this.case(&choice.subject, subject, &case.pattern);
                if let Some(guard) = &case.guard {
                    this.value(guard);
                    this.assume(guard, true);
                }
                this.block(Place::Branch, &case.body)
            });
        }
        let is_exhaustive = choice.cases.last().is_some_and(|it| it.guard.is_none() && it.pattern.is_irrefutable());
        self.b.end_arm(&mut fork, !is_exhaustive);
        self.b.join(&fork);
    }
}
