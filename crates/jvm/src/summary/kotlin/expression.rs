//! Kotlin's expressions and statements, each to the node that stands for its value.

use seamline_kotlin_syntax::ast::{self, Branch, Declaration, ExprKind, Ident};
use seamline_model::Modifiers;
use seamline_model::summary::{Expr, ExprId, FieldWrite, Member};

use crate::kotlin::Source;
use crate::summary::Summarizer;
use crate::summary::expression::{literal_value, unknown};
use crate::summary::locals::Jump;
use crate::world::Symbol;

impl<'a> Summarizer<'a> {
    pub(super) fn value(&mut self, expr: &'a ast::Expr<'a>) -> ExprId {
        let raw = self.text.get(expr.span.start as usize..expr.span.end as usize).unwrap_or_default();
        let node = match &expr.kind {
            ExprKind::Literal(kind, raw) => literal_value(*kind, raw),
            ExprKind::Text(text) => Expr::Text(text.clone()),
            ExprKind::Template(parts) => Expr::Concat(self.values(parts)),
            ExprKind::List(items) => Expr::List(self.values(items)),
            ExprKind::Test(operands) => Expr::Derived(self.values(operands)),
            ExprKind::Name(name) => return self.read(None, *name),
            ExprKind::Select(target, name) => return self.read(Some(target), *name),
            ExprKind::This(_) => match self.passings.get(&expr.span.start).and_then(|passing| passing.dispatch) {
                Some(source @ Source::Introduced(_)) => {
                    return self.source(Some(source), None).unwrap_or_else(|| self.add(unknown(raw)));
                }
                _ => Expr::This,
            },
            ExprKind::Super(..) => Expr::This,
            ExprKind::Call(call) => return self.kotlin_call(call),
            ExprKind::Reference(_, name) if name.text == "class" => {
                let class = self.classes.get(&expr.span.start).and_then(|classes| classes.last());
                class.map_or_else(|| unknown(raw), |class| Expr::Class(self.type_name(*class)))
            }
            ExprKind::Reference(target, name) => {
                let is_unbound = self.classes.contains_key(&expr.span.start);
                let written = target.as_ref().filter(|_| !is_unbound).map(|target| self.value(target));
                let receiver = self.source(self.passings.get(&name.at).and_then(|it| it.dispatch), written);
                Expr::MethodRef { method: Box::new(self.callee(name.at).0), receiver }
            }
            ExprKind::Lambda(lambda) => return self.kotlin_lambda(lambda),
            ExprKind::Object(class) => {
                self.kotlin_local_class(class);
                unknown(raw)
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                Expr::Derived(vec![self.value(left), self.value(right)])
            }
            ExprKind::Not(operand) | ExprKind::Is(operand, _) => Expr::Derived(vec![self.value(operand)]),
            ExprKind::Cast(operand, _) => return self.value(operand),
            ExprKind::Elvis(first, second) => {
                let first = self.value(first);
                let [second, _] = self.branches(|this| this.result(second), |_| None);
                return self.either([first].into_iter().chain(second).collect());
            }
            ExprKind::Assign(target, value) => {
                let value = self.value(value);
                return self.assign(target, value);
            }
            ExprKind::Update(call) => {
                let value = self.kotlin_call(call);
                return call.target.as_ref().map_or(value, |target| self.assign(target, value));
            }
            ExprKind::When(subject, branches) => {
                subject.as_ref().map(|subject| self.value(subject));
                let values = self.choice(branches);
                return self.either(values);
            }
            ExprKind::Try(attempt) => return self.attempt(attempt),
            ExprKind::Block(statements) => return self.statements_value(statements),
            _ => {
                self.kotlin_statement(expr);
                unknown("")
            }
        };
        self.add(node)
    }

    fn kotlin_statement(&mut self, expr: &'a ast::Expr<'a>) {
        match &expr.kind {
            ExprKind::For(variable, all, body) => self.scoped(|this| {
                let item = Expr::Item(this.value(all));
                let item = this.add(item);
                this.declare(variable, Some(item));
                this.repeat(|this| this.kotlin_effect(body));
            }),
            ExprKind::While(condition, body) => self.repeat(|this| {
                this.value(condition);
                this.kotlin_effect(body);
            }),
            ExprKind::Return(label, value) => {
                let value = value.as_ref().map(|value| self.value(value));
                if label.is_some() {
                    self.yields.extend(value);
                    self.locals.jump(Jump::Yield);
                } else {
                    self.results.extend(value);
                    self.locals.path.has_ended = true;
                }
            }
            ExprKind::Throw(value) => {
                self.value(value);
                self.locals.path.has_ended = true;
            }
            ExprKind::Break => self.locals.jump(Jump::Break),
            ExprKind::Continue => self.locals.jump(Jump::Continue),
            ExprKind::Declaration(declaration) => match &**declaration {
                Declaration::Property(property) => {
                    let value = property.variable.value.as_ref().map(|value| self.value(value));
                    self.declare(&property.variable, value);
                }
                Declaration::Class(class) => self.kotlin_local_class(class),
                Declaration::Function(function) => drop(self.function(true, |this| {
                    function.params.iter().for_each(|param| this.declare(param, None));
                    function.body.as_ref().map(|body| this.value(body));
                })),
                Declaration::Initializer(body) => self.kotlin_effect(body),
            },
            _ => {}
        }
    }

    fn values(&mut self, exprs: &'a [ast::Expr<'a>]) -> Vec<ExprId> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Absent where the expression jumps away.
    pub(super) fn result(&mut self, expr: &'a ast::Expr<'a>) -> Option<ExprId> {
        Some(self.value(expr)).filter(|_| !self.locals.path.has_ended)
    }

    pub(super) fn declare(&mut self, variable: &'a ast::Variable<'a>, value: Option<ExprId>) {
        for component in &variable.components {
            let part = value.map(|value| self.add(Expr::Derived(vec![value])));
            self.declare(component, part);
        }
        self.locals.declare(variable.name.text, value);
    }

    fn statements_value(&mut self, statements: &'a [ast::Expr<'a>]) -> ExprId {
        let mut value = None;
        self.scoped(|this| {
            for statement in statements {
                value = Some(this.value(statement));
                value.inspect(|value| this.change_receiver(statement, *value));
            }
        });
        value.unwrap_or_else(|| self.add(unknown("")))
    }

    fn kotlin_effect(&mut self, expr: &'a ast::Expr<'a>) {
        self.statements_value(std::slice::from_ref(expr));
    }

    fn choice(&mut self, branches: &'a [Branch<'a>]) -> Vec<ExprId> {
        let (mut values, mut ends) = (Vec::new(), Vec::new());
        for branch in branches {
            branch.condition.as_ref().map(|condition| self.value(condition));
            let before = self.locals.path.clone();
            let value = self.statements_value(std::slice::from_ref(&branch.body));
            values.extend((!self.locals.path.has_ended).then_some(value));
            ends.push(std::mem::replace(&mut self.locals.path, before));
            self.locals.path.has_ended |= branch.condition.is_none();
        }
        for end in ends {
            self.join(end);
        }
        values
    }

    /// A handler may start from before the body or from its end. What lies between is not followed.
    fn attempt(&mut self, attempt: &'a ast::Try<'a>) -> ExprId {
        let before = self.locals.path.clone();
        let mut values: Vec<ExprId> = self.result(&attempt.body).into_iter().collect();
        let after_body = self.locals.path.clone();
        for (variable, body) in &attempt.catches {
            let done = std::mem::replace(&mut self.locals.path, before.clone());
            self.join(after_body.clone());
            self.scoped(|this| {
                this.declare(variable, None);
                values.extend(this.result(body));
            });
            self.join(done);
        }
        attempt.finally.as_ref().map(|finally| self.value(finally));
        self.either(values)
    }

    /// Absent for an object, whose members are as good as static.
    pub(super) fn source(&mut self, source: Option<Source>, written: Option<ExprId>) -> Option<ExprId> {
        match source? {
            Source::Written => written,
            Source::This => Some(self.add(Expr::This)),
            Source::Object => None,
            Source::Introduced(at) => {
                Some(self.receivers.get(&at).copied().unwrap_or_else(|| self.add(unknown("this"))))
            }
        }
    }

    /// The object whose field is named at `at`. Absent for a static one.
    fn holder(&mut self, at: u32, written: Option<ExprId>) -> Option<ExprId> {
        let is_static = self.world.field(*self.fields.get(&at)?).modifiers.contains(Modifiers::STATIC);
        let source = self.passings.get(&at).map_or(Some(Source::This), |passing| passing.dispatch);
        self.source(source.filter(|_| !is_static), written)
    }

    /// Whether the name at `at` stands for an accessor with a body of its own, or with overrides.
    fn runs_accessor(&self, at: u32) -> bool {
        let method = self.passings.get(&at).and_then(|passing| passing.method);
        let is_plain = |method| self.world.method(method).modifiers.contains(Modifiers::SYNTHETIC | Modifiers::FINAL);
        method.is_some_and(|method| !is_plain(method) || !self.fields.contains_key(&at))
    }

    fn read(&mut self, target: Option<&'a ast::Expr<'a>>, name: Ident<'a>) -> ExprId {
        let written = target.map(|target| self.value(target));
        if self.runs_accessor(name.at) {
            return match written {
                Some(class) if name.text == "java" => class,
                _ => self.passed(name.at, written, Vec::new()),
            };
        }
        if let Some(&field) = self.fields.get(&name.at) {
            let object = self.holder(name.at, written);
            return self.field(field, object);
        }
        let Some(target) = target else { return self.name(name) };
        let class = self.classes.get(&target.span.start).and_then(|classes| classes.last());
        let owner = class.map(|class| self.world.class_fqn(*class).into()).unwrap_or_default();
        let object = written.filter(|_| class.is_none());
        self.add(Expr::Field { field: Box::new(Member { id: None, owner, name: name.text.into() }), object })
    }

    fn assign(&mut self, target: &'a ast::Expr<'a>, value: ExprId) -> ExprId {
        let (name, written) = match &target.kind {
            ExprKind::Name(name) => (name, None),
            ExprKind::Select(target, name) => (name, Some(self.value(target))),
            _ => return value,
        };
        let method = self.passings.get(&name.at).and_then(|passing| passing.method);
        if self.runs_accessor(name.at) && method.is_some_and(|method| self.world.method(method).name.starts_with("set"))
        {
            return self.passed(name.at, written, vec![seamline_model::summary::Argument { value, ty: None }]);
        }
        match self.fields.get(&name.at) {
            Some(&field) => {
                let (field, line) = (self.world.node_id(Symbol::Field(field)), self.lines.line(name.at));
                let object = self.holder(name.at, written);
                self.body.writes.push(FieldWrite { field, object, value, line });
            }
            None if written.is_none() => self.locals.assign(name.text, value),
            None => {}
        }
        value
    }
}
