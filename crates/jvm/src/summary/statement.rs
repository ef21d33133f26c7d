//! Statements, for what they assign, call and return.

use seamline_java_syntax::ast::{self, CaseLabel, ExprKind, Pattern, Stmt};
use seamline_model::summary::{Expr, ExprId};

use super::Summarizer;
use super::locals::Jump;
use crate::body::Callee;
use crate::ty::Ty;

impl<'a> Summarizer<'a> {
    pub(super) fn block(&mut self, block: &'a ast::Block<'a>) {
        self.scoped(|this| this.statements(block.stmts));
    }

    fn statements(&mut self, stmts: &'a [Stmt<'a>]) {
        for stmt in stmts {
            self.statement(stmt);
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a ast::Expr<'a>>) {
        for expr in exprs {
            self.expr(expr);
        }
    }

    fn statement(&mut self, stmt: &'a Stmt<'a>) {
        match *stmt {
            Stmt::Empty => {}
            Stmt::Block(block) => self.block(block),
            Stmt::Locals(variables) => {
                for declarator in variables.declarators {
                    let value = declarator.init.map(|init| self.expr(init));
                    self.locals.declare(declarator.name.text, value);
                }
            }
            Stmt::LocalType(decl) => {
                if let Some(&class) = self.local_classes.get(&decl.span.start) {
                    self.class(class, decl.members, decl.components.len());
                }
            }
            Stmt::Expr(expr) => self.effect(expr),
            Stmt::If { condition, then, otherwise } => {
                self.expr(condition);
                self.branches(|this| this.statement(then), |this| this.statement(otherwise.unwrap_or(&Stmt::Empty)));
            }
            Stmt::While { condition, body } | Stmt::DoWhile { body, condition } => self.repeat(|this| {
                this.expr(condition);
                this.statement(body);
            }),
            Stmt::For(statement) => self.scoped(|this| {
                this.statements(statement.init);
                this.repeat(|this| {
                    this.exprs(statement.condition);
                    this.target_of(Jump::Continue, |this| this.statement(&statement.body));
                    this.exprs(statement.update);
                });
            }),
            Stmt::ForEach { variable, iterable, body } => self.scoped(|this| {
                let iterable = this.expr(iterable);
                let item = this.add(Expr::Item(iterable));
                this.locals.declare(variable.name.text, Some(item));
                this.repeat(|this| this.statement(body));
            }),
            Stmt::Switch(switch) => self.target_of(Jump::Break, |this| this.switch(switch, Jump::Break)),
            Stmt::Try(statement) => self.try_statement(statement),
            Stmt::Synchronized { lock, body } => {
                self.expr(lock);
                self.block(body);
            }
            Stmt::Labeled { label, body } => self.target_of(Jump::To(label), |this| this.statement(body)),
            Stmt::Return(value) => {
                let value = value.map(|value| self.expr(value)).map(|value| self.stamped(value));
                self.results.extend(value);
                self.locals.path.has_ended = true;
            }
            Stmt::Throw(value) => {
                self.expr(value);
                self.locals.path.has_ended = true;
            }
            Stmt::Yield(value) => {
                let value = self.expr(value);
                self.yields.push(value);
                self.locals.jump(Jump::Yield);
            }
            Stmt::Break(label) => self.locals.jump(label.map_or(Jump::Break, Jump::To)),
            Stmt::Continue(label) => self.locals.jump(label.map_or(Jump::Continue, Jump::To)),
            Stmt::Assert { condition, message } => self.exprs([condition].into_iter().chain(message)),
        }
    }

    /// A call that stands alone is there for what it does to its receiver, so a local that holds it is changed.
    pub(super) fn effect(&mut self, expr: &'a ast::Expr<'a>) {
        let value = self.expr(expr);
        let (ExprKind::Call(call), None) = (expr.kind, &self.order) else { return };
        let mut receiver = call.target;
        while let Some(ast::Expr { kind: ExprKind::Call(inner), .. }) = receiver
            && self.returns_receiver(inner.name.at)
        {
            receiver = inner.target;
        }
        if let Some(ast::Expr { kind: ExprKind::Name(name), .. }) = receiver
            && !self.fields.contains_key(&name.at)
            && self.locals.has(name.text)
        {
            let after = self.add(Expr::After(value));
            self.locals.assign(name.text, after);
        }
    }

    /// Whether the result of the call at `at`, by its type, may be its own receiver.
    pub(super) fn returns_receiver(&self, at: u32) -> bool {
        let world = self.world;
        let returns_kin = |class, returns: &Ty| {
            world.erase(returns).class().is_some_and(|result| world.is_subclass(result.id, class))
        };
        match self.calls.get(&at).map(|call| &call.callee) {
            Some(Callee::Method(method, _)) => returns_kin(method.class, &world.signature(*method).returns),
            Some(Callee::Opaque(class, name)) => world[*class]
                .methods_named(seamline_model::Key::of(name))
                .any(|method| returns_kin(*class, &world.signature(method).returns)),
            _ => false,
        }
    }

    /// A handler may start from before the body or from its end. Only an ordered summary has what lies between.
    fn try_statement(&mut self, statement: &'a ast::Try<'a>) {
        let before = self.locals.path.clone();
        let (start, first_assignment) = (self.next_id(), self.locals.assigned.len());
        self.order.iter_mut().for_each(|order| order.open_tries += 1);
        self.scoped(|this| {
            this.statements(statement.resources);
            this.block(&statement.body);
        });
        self.end_region(start, false);
        let assignments =
            first_assignment..self.order.as_ref().map_or(first_assignment, |_| self.locals.assigned.len());
        let after_body = self.locals.path.clone();
        for (param, body) in statement.catches {
            let done = std::mem::replace(&mut self.locals.path, before.clone());
            self.join(after_body.clone());
            self.join_assigned(assignments.clone());
            let start = self.next_id();
            self.scoped(|this| {
                this.locals.declare(param.name.text, None);
                this.block(body);
            });
            self.end_region(start, false);
            self.join(done);
        }
        self.order.iter_mut().for_each(|order| order.open_tries -= 1);
        statement.finally.as_ref().inspect(|finally| self.block(finally));
    }

    /// `exit` is the jump that leaves it.
    pub(super) fn switch(&mut self, switch: &'a ast::Switch<'a>, exit: Jump<'a>) {
        let selector = self.expr(&switch.selector);
        let before = self.locals.path.clone();
        self.locals.path.has_ended = true;
        let mut finished = Vec::new();
        self.scoped(|this| {
            for case in switch.cases {
                this.join(before.clone());
                for label in case.labels {
                    if let CaseLabel::Pattern(pattern) = label {
                        this.pattern(pattern, selector);
                    }
                }
                this.exprs(case.guard);
                let ((), region) = this.way(|this| this.statements(case.body));
                if case.is_arrow {
                    this.locals.jump(exit);
                }
                finished.push(region.filter(|_| this.locals.path.has_ended));
            }
        });
        for region in finished {
            self.resume_here(region);
        }
        let mut labels = switch.cases.iter().flat_map(|case| case.labels);
        if exit == Jump::Break && labels.all(|label| matches!(label, CaseLabel::Constant(_))) {
            self.join(before);
        }
    }

    /// The variables stay declared to the end of the block. The bindings tell where a name means a field instead.
    pub(super) fn pattern(&mut self, pattern: &'a Pattern<'a>, value: ExprId) {
        match pattern {
            Pattern::Type { name: Some(name), .. } => self.locals.declare(name.text, Some(value)),
            Pattern::Record { ty, components } => {
                if self.components(ty, components, value) {
                    return;
                }
                let part = self.add(Expr::Derived(vec![value]));
                for component in *components {
                    self.pattern(component, part);
                }
            }
            Pattern::Any | Pattern::Type { name: None, .. } => {}
        }
    }
}
