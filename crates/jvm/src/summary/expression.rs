//! Expressions, each to the node that stands for its value.

use seamline_java_syntax::ast::{self, BinaryOp, ExprKind, Ident, LambdaBody, Literal, MethodRefTarget, UnaryOp};
use seamline_java_syntax::literal;
use seamline_model::facts::Value;
use seamline_model::summary::{Argument, Call, Expr, ExprId, FieldWrite, Member};
use seamline_model::{Modifiers, Str};

use super::Summarizer;
use super::locals::Jump;
use crate::body::Callee;
use crate::ty::{ClassId, FieldId, MethodId};
use crate::world::Symbol;

/// The longest text that an unknown expression keeps.
const MAX_EXCERPT: usize = 40;

impl<'a> Summarizer<'a> {
    pub(super) fn expr(&mut self, expr: &'a ast::Expr<'a>) -> ExprId {
        let value = self.untyped(expr);
        self.typed(expr.span, value)
    }

    fn untyped(&mut self, expr: &'a ast::Expr<'a>) -> ExprId {
        let raw = self.text.get(expr.span.start as usize..expr.span.end as usize).unwrap_or_default();
        let node = match expr.kind {
            ExprKind::Literal(kind) => literal_value(kind, raw),
            ExprKind::Name(name) => return self.name(name),
            ExprKind::Select { target, name } => return self.selection(target, name),
            ExprKind::This(_) | ExprKind::Super(_) => Expr::This,
            ExprKind::ClassLiteral(_) => match self.classes.get(&expr.span.start).and_then(|classes| classes.first()) {
                Some(class) => Expr::Class(self.type_name(*class)),
                None => unknown(raw),
            },
            ExprKind::Call(call) => {
                let receiver = self.receiver(call.name.at, call.target);
                return self.call(call.name.at, receiver, call.args);
            }
            ExprKind::ConstructorCall(call) => {
                call.outer.map(|outer| self.expr(outer));
                let this = self.add(Expr::This);
                return self.call(call.at, Some(this), call.args);
            }
            ExprKind::New(new) => {
                new.outer.map(|outer| self.expr(outer));
                let created = self.call(new.at, None, new.args);
                new.body.inspect(|body| self.anonymous_class(body));
                return created;
            }
            ExprKind::NewArray { init: Some(init), .. } | ExprKind::Cast { operand: init, .. } => {
                return self.expr(init);
            }
            ExprKind::NewArray { lengths, .. } => Expr::Derived(self.all(lengths)),
            ExprKind::ArrayInit(items) => Expr::List(self.all(items)),
            ExprKind::Index { array, index } => {
                let array = self.expr(array);
                self.expr(index);
                Expr::Item(array)
            }
            ExprKind::Unary { op, operand } => {
                let derived = Expr::Derived(vec![self.expr(operand)]);
                let value = self.add(derived);
                if op == UnaryOp::Step {
                    self.store(operand, value);
                }
                return value;
            }
            ExprKind::Binary { first, rest } => return self.binary(first, rest),
            ExprKind::Assign { target, op, value } => return self.assignment(target, op.is_some(), value),
            ExprKind::Conditional { condition, then, otherwise } => {
                self.expr(condition);
                Expr::Either(self.branches(|this| this.expr(then), |this| this.expr(otherwise)).into())
            }
            ExprKind::InstanceOf { operand, pattern } => {
                let value = self.expr(operand);
                self.pattern(pattern, value);
                Expr::Derived(vec![value])
            }
            ExprKind::Lambda(lambda) => return self.lambda(lambda),
            ExprKind::MethodRef(reference) => {
                let target = if let MethodRefTarget::Expr(target) = reference.target { Some(target) } else { None };
                let receiver = target.and_then(|target| self.receiver(reference.name.at, Some(target)));
                if self.order.is_some() {
                    return self.reference_as_lambda(reference.name.at, receiver);
                }
                Expr::MethodRef { method: Box::new(self.callee(reference.name.at).0), receiver }
            }
            ExprKind::Switch(switch) => {
                let outer = std::mem::take(&mut self.yields);
                self.target_of(Jump::Yield, |this| this.switch(switch, Jump::Yield));
                let values = std::mem::replace(&mut self.yields, outer);
                return self.either(values);
            }
            ExprKind::Annotation(_) | ExprKind::Missing => unknown(raw),
        };
        self.add(node)
    }

    fn all(&mut self, exprs: &'a [ast::Expr<'a>]) -> Vec<ExprId> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn name(&mut self, name: Ident<'a>) -> ExprId {
        if let Some(&field) = self.fields.get(&name.at) {
            let object = self.implicit_object(field);
            return self.field(field, object);
        }
        self.locals.value(name.text).unwrap_or_else(|| self.add(unknown(name.text)))
    }

    fn selection(&mut self, target: &'a ast::Expr<'a>, name: Ident<'a>) -> ExprId {
        let class = self.class_named_by(target);
        let object = class.is_none().then(|| self.expr(target));
        if let Some(&field) = self.fields.get(&name.at) {
            return self
                .field(field, object.filter(|_| !self.world.field(field).modifiers.contains(Modifiers::STATIC)));
        }
        let owner = class.map_or_else(Str::default, |class| self.world.class_fqn(class).into());
        self.add(Expr::Field { field: Box::new(Member { id: None, owner, name: name.text.into() }), object })
    }

    pub(super) fn field(&mut self, field: FieldId, object: Option<ExprId>) -> ExprId {
        let world = self.world;
        let constant = (!world[field.class].is_source()).then(|| world.field_value(field)).flatten();
        self.add(match constant {
            Some(Value::Text(text)) => Expr::Text(text),
            _ => Expr::Field {
                field: Box::new(self.member_name(Symbol::Field(field), &world.field(field).name)),
                object,
            },
        })
    }

    /// The class that a plain or dotted name stands for, if it is not a value.
    fn class_named_by(&self, expr: &ast::Expr) -> Option<ClassId> {
        let (ExprKind::Name(name) | ExprKind::Select { name, .. }) = expr.kind else { return None };
        let classes = self.classes.get(&expr.span.start).filter(|_| !self.fields.contains_key(&name.at))?;
        classes.iter().copied().find(|class| self.world[*class].decl.name == name.text)
    }

    /// Of the method that is named at `at`.
    fn receiver(&mut self, at: u32, target: Option<&'a ast::Expr<'a>>) -> Option<ExprId> {
        let method = self.callee(at).1;
        let is_static = method.is_some_and(|method| self.world.method(method).modifiers.contains(Modifiers::STATIC));
        let receiver = match target {
            Some(target) if self.class_named_by(target).is_some() => return None,
            Some(target) => self.expr(target),
            None => self.add(Expr::This),
        };
        (!is_static).then_some(receiver)
    }

    pub(super) fn callee(&self, at: u32) -> (Member, Option<MethodId>) {
        let foreign = |owner: &str, name: &str| (Member { id: None, owner: owner.into(), name: name.into() }, None);
        match self.calls.get(&at).map(|call| &call.callee) {
            Some(Callee::Method(method, _)) => {
                (self.member_name(Symbol::Method(*method), &self.world.method(*method).name), Some(*method))
            }
            Some(Callee::Opaque(class, name)) => foreign(self.world.class_fqn(*class), name),
            Some(Callee::Unresolved { name, .. }) => foreign(&self.undecided_owner(at).unwrap_or_default(), name),
            None => foreign("", ""),
        }
    }

    pub(super) fn call(&mut self, at: u32, receiver: Option<ExprId>, args: &'a [ast::Expr<'a>]) -> ExprId {
        let argument = |arg: &'a ast::Expr<'a>| Argument {
            value: self.expr(arg),
            ty: self.argument_classes.get(&arg.span.end).map(|class| self.type_name(*class)),
        };
        let args = args.iter().map(argument).collect();
        let (callee, method) = self.callee(at);
        let is_spread = self.calls.get(&at).is_some_and(|call| call.is_spread);
        let param_types = method.map(|method| self.param_types(method));
        self.add_call(Call { callee, param_types, receiver, args, is_spread, line: self.lines.line(at), byte: at })
    }

    pub(super) fn param_types(&self, method: MethodId) -> Vec<Str> {
        let world = self.world;
        world.signature(method).params.iter().map(|ty| world.erased_name(&world.erase(ty)).into()).collect()
    }

    pub(super) fn add_call(&mut self, call: Call) -> ExprId {
        let id = self.add(Expr::Call(Box::new(call)));
        self.body.calls.push(id);
        id
    }

    /// `1 + 2 + "x"` adds before it joins.
    fn binary(&mut self, first: &'a ast::Expr<'a>, rest: &'a [(BinaryOp, ast::Expr<'a>)]) -> ExprId {
        let joins = |(op, operand): &(BinaryOp, ast::Expr)| {
            *op == BinaryOp::Add && self.joined_operands.contains(&operand.span.end)
        };
        let computed = rest.iter().position(joins).unwrap_or(rest.len());
        let mut operands = vec![self.expr(first)];
        operands.extend(rest.iter().map(|(_, operand)| self.expr(operand)));
        let joined = operands.split_off(computed + 1);
        let head = if computed == 0 { operands[0] } else { self.add(Expr::Derived(operands)) };
        if joined.is_empty() {
            return head;
        }
        let concat = self.add(Expr::Concat([head].into_iter().chain(joined.iter().copied()).collect()));
        self.note_join(concat, head, first.span.start);
        for (operand, (_, written)) in joined.into_iter().zip(&rest[computed..]) {
            self.note_join(concat, operand, written.span.start);
        }
        concat
    }

    fn assignment(&mut self, target: &'a ast::Expr<'a>, is_compound: bool, value: &'a ast::Expr<'a>) -> ExprId {
        let old = is_compound.then(|| self.expr(target));
        let mut new = self.expr(value);
        if let Some(old) = old {
            let joins = self.joined_operands.contains(&target.span.end);
            let added = new;
            new = self.add(if joins { Expr::Concat(vec![old, added]) } else { Expr::Derived(vec![old, added]) });
            self.note_join(new, added, value.span.start);
        }
        self.store(target, new);
        new
    }

    fn store(&mut self, target: &'a ast::Expr<'a>, value: ExprId) {
        let (name, object) = match target.kind {
            ExprKind::Name(name) if !self.fields.contains_key(&name.at) => return self.locals.assign(name.text, value),
            ExprKind::Name(name) => (name, None),
            ExprKind::Select { target, name } => {
                (name, self.class_named_by(target).is_none().then(|| self.expr(target)))
            }
            // The array may now hold this too.
            ExprKind::Index { array, index } => {
                let old = self.expr(array);
                self.expr(index);
                let item = self.add(Expr::List(vec![value]));
                let either = self.add(Expr::Either(vec![old, item]));
                if matches!(array.kind, ExprKind::Name(_)) {
                    self.store(array, either);
                }
                return;
            }
            _ => return,
        };
        let Some(&field) = self.fields.get(&name.at) else { return };
        let object = self.implicit_object(field).map(|this| object.unwrap_or(this));
        let (field, line) = (self.world.node_id(Symbol::Field(field)), self.lines.line(name.at));
        let value = self.stamped(value);
        self.body.writes.push(FieldWrite { field, object, value, line });
    }

    fn lambda(&mut self, syntax: &'a ast::Lambda<'a>) -> ExprId {
        let lambda = self.add(Expr::Null);
        let param =
            |(param, index): (&ast::Param, u16)| Expr::LambdaParam { lambda, index, name: param.name.text.into() };
        let params: Vec<ExprId> = syntax.params.iter().zip(0..u16::MAX).map(|each| self.add(param(each))).collect();
        let results = self.function(true, |this| {
            for (param, value) in syntax.params.iter().zip(&params) {
                this.locals.declare(param.name.text, Some(*value));
            }
            match syntax.body {
                LambdaBody::Expr(body) => {
                    let value = this.expr(body);
                    this.results.push(value);
                }
                LambdaBody::Block(body) => this.block(body),
            }
        });
        self.summary.exprs[lambda.0 as usize] = Expr::Lambda { params, results };
        lambda
    }
}

pub(super) fn unknown(text: &str) -> Expr {
    Expr::Unknown(if text.len() <= MAX_EXCERPT && !text.contains('\n') { text.into() } else { Str::default() })
}

pub(super) fn literal_value(kind: Literal, raw: &str) -> Expr {
    let text = match kind {
        Literal::Null => return Expr::Null,
        Literal::String => Some(literal::string(raw)),
        Literal::Char => literal::char(raw).map(|unit| String::from_utf16_lossy(&[unit])),
        Literal::Int | Literal::Long => literal::integer(raw).map(|value| value.to_string()),
        Literal::True | Literal::False => Some((kind == Literal::True).to_string()),
        Literal::Float | Literal::Double => None,
    };
    text.map_or_else(|| unknown(raw), Expr::Text)
}
