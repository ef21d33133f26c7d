//! Kotlin's calls, as the JVM would make them. The functions of its library that only pass values on are inlined.

use seamline_jvm_decl::Constant;
use seamline_kotlin_syntax::ast::{self, ExprKind};
use seamline_model::facts::Value;
use seamline_model::summary::{Argument, Call, Expr, ExprId, Member};

use crate::kotlin::Source;
use crate::summary::Summarizer;
use crate::summary::expression::unknown;
use crate::summary::locals::Jump;
use crate::ty::MethodId;

impl<'a> Summarizer<'a> {
    pub(super) fn kotlin_call(&mut self, call: &'a ast::Call<'a>) -> ExprId {
        let (world, at) = (self.world, call.name.at);
        let written = call.target.as_ref().map(|target| self.value(target));
        let passing = self.passings.get(&at).copied();
        let is_standard =
            |method: MethodId| world[method.class].is_prelude() && world[method.class].package.starts_with("kotlin");
        if passing.and_then(|passing| passing.method).is_some_and(is_standard) {
            let receiver = self.source(passing.and_then(|passing| passing.extension), written);
            if let Some(value) = self.inlined(call, receiver) {
                return value;
            }
        }
        let args = self.arguments(&call.args);
        let operands = || written.into_iter().chain(args.iter().map(|arg| arg.value)).collect();
        match (passing, written) {
            _ if self.joined_operands.contains(&at) => self.add(Expr::Concat(operands())),
            (None, Some(array)) if call.is_operator && call.name.text == "get" => self.add(Expr::Item(array)),
            (None, _) if !self.calls.contains_key(&at) => self.add(Expr::Derived(operands())),
            _ => self.passed(at, written, args),
        }
    }

    fn arguments(&mut self, args: &'a [ast::Argument<'a>]) -> Vec<Argument> {
        let argument = |arg: &'a ast::Argument<'a>| Argument {
            value: self.value(&arg.value),
            ty: self.argument_classes.get(&arg.value.span.end).map(|class| self.type_name(*class)),
        };
        args.iter().map(argument).collect()
    }

    pub(super) fn constructor_call(
        &mut self,
        at: u32,
        receiver: Option<ExprId>,
        args: &'a [ast::Argument<'a>],
    ) -> ExprId {
        let args = self.arguments(args);
        let id = self.passed(at, None, args);
        if let Expr::Call(call) = &mut self.summary.exprs[id.0 as usize] {
            call.receiver = receiver;
        }
        id
    }

    /// The call at `at`, with its receivers in their places and its arguments in the order of the parameters.
    pub(super) fn passed(&mut self, at: u32, written: Option<ExprId>, args: Vec<Argument>) -> ExprId {
        let world = self.world;
        let is_spread = self.calls.get(&at).is_some_and(|call| call.is_spread);
        let (callee, line) = (self.callee(at).0, self.lines.line(at));
        let mut call = Call { callee, param_types: None, receiver: written, args, is_spread, line, byte: at };
        let Some((passing, method)) = self.passings.get(&at).and_then(|it| Some((*it, it.method?))) else {
            return self.add_call(call);
        };
        let decl = world.method(method);
        let extension = self.source(passing.extension, written);
        call.receiver = self.source(passing.dispatch, written);
        call.is_spread &= decl.modifiers.contains(seamline_model::Modifiers::VARARGS);
        if let Some(kotlin) = &decl.kotlin {
            let given: Vec<_> = passing.params.iter().copied().zip(std::mem::take(&mut call.args)).collect();
            for param in usize::from(kotlin.is_extension)..decl.params.len() {
                let mut taken: Vec<_> =
                    given.iter().filter(|(to, _)| *to == param).map(|(_, arg)| arg.clone()).collect();
                let is_variable = kotlin.vararg == Some(param as u32);
                // The reified type of a library's extension stands for the class that its method takes here.
                if is_variable && world[method.class].is_prelude() && !world[method.class].package.starts_with("kotlin")
                {
                    call.args.push(Argument { value: self.add(unknown("type")), ty: None });
                }
                if !(is_variable && call.is_spread) && taken.len() != 1 {
                    let default = kotlin.defaults.iter().find(|(at, _)| *at as usize == param).map(|(_, it)| it);
                    let list = Expr::List(taken.iter().map(|arg| arg.value).collect());
                    let value =
                        if is_variable { list } else { self.default_value(default, method, &decl.params[param].name) };
                    taken = vec![Argument { value: self.add(value), ty: None }];
                }
                call.args.extend(taken);
            }
        }
        if world[method.class].is_prelude() {
            call.receiver = call.receiver.or(extension);
        } else {
            let extension = passing.extension.map(|_| extension.unwrap_or_else(|| self.add(unknown("this"))));
            call.args.splice(..0, extension.map(|value| Argument { value, ty: None }));
            call.callee = self.member_name(crate::world::Symbol::Method(method), &decl.name);
            call.param_types = Some(self.param_types(method));
        }
        self.add_call(call)
    }

    fn default_value(&self, default: Option<&Constant>, method: MethodId, name: &str) -> Expr {
        // A name could change without this file being bound again.
        let literal =
            default.filter(|it| matches!(it, Constant::String(_) | Constant::Integer(_) | Constant::Printed(_)));
        match literal.map(|default| self.world.constant(default, method.class)) {
            Some(Value::Text(text)) => Expr::Text(text),
            _ => unknown(name),
        }
    }

    fn inlined(&mut self, call: &'a ast::Call<'a>, receiver: Option<ExprId>) -> Option<ExprId> {
        let last = call.args.last().map(|arg| &arg.value.kind);
        let lambda = if let Some(ExprKind::Lambda(lambda)) = last { Some(&**lambda) } else { None };
        Some(match (call.name.text, &call.args[..], lambda) {
            ("let" | "run" | "use" | "lazy", [_], Some(lambda)) => self.inline(lambda, receiver),
            ("with" | "synchronized", [first, _], Some(lambda)) => {
                let receiver = self.value(&first.value);
                self.inline(lambda, Some(receiver))
            }
            ("apply" | "also" | "takeIf" | "takeUnless", [_], Some(lambda)) => {
                self.inline(lambda, receiver);
                *self.receivers.get(&lambda.body.span.start)?
            }
            ("forEach" | "onEach" | "map" | "mapNotNull" | "filter", [_], Some(lambda)) => {
                let item = self.add(Expr::Item(receiver?));
                let result = self.inline(lambda, Some(item));
                if call.name.text.starts_with("map") { self.add(Expr::List(vec![result])) } else { receiver? }
            }
            ("listOf" | "mutableListOf" | "arrayOf" | "setOf", items, None) => {
                let items = items.iter().map(|item| self.value(&item.value)).collect();
                self.add(Expr::List(items))
            }
            ("mapOf", entries, None) => return self.map_of(call.name.at, entries),
            ("format", args, None) => {
                let pattern = receiver?;
                let values = [pattern].into_iter().chain(args.iter().map(|arg| self.value(&arg.value))).collect();
                self.jdk_call("java.lang.String", "format", None, values, call.name.at)
            }
            ("buildString", [_], Some(lambda)) => {
                let (class, at) = ("java.lang.StringBuilder", call.name.at);
                let empty = self.jdk_call(class, "<init>", None, Vec::new(), at);
                self.inline(lambda, Some(empty));
                let filled = self.receivers.get(&lambda.body.span.start).copied();
                self.jdk_call(class, "toString", filled, Vec::new(), at)
            }
            ("requireNotNull" | "checkNotNull", [first, ..], _) => self.value(&first.value),
            ("orEmpty" | "toString" | "toList" | "toTypedArray" | "trimIndent", [], _) => receiver?,
            _ => return None,
        })
    }

    /// `mapOf(a to b)` is `Map.of(a, b)`.
    fn map_of(&mut self, at: u32, entries: &'a [ast::Argument<'a>]) -> Option<ExprId> {
        let pair = |entry: &'a ast::Argument<'a>| match &entry.value.kind {
            ExprKind::Call(pair) if pair.name.text == "to" => Some([pair.target.as_ref()?, &pair.args.first()?.value]),
            _ => None,
        };
        let pairs: Vec<_> = entries.iter().map(pair).collect::<Option<_>>()?;
        let values = pairs.into_iter().flatten().map(|part| self.value(part)).collect();
        Some(self.jdk_call("java.util.Map", "of", None, values, at))
    }

    fn jdk_call(&mut self, owner: &str, name: &str, receiver: Option<ExprId>, values: Vec<ExprId>, at: u32) -> ExprId {
        let callee = Member { id: None, owner: owner.into(), name: name.into() };
        let args = values.into_iter().map(|value| Argument { value, ty: None }).collect();
        let (is_spread, line) = (name == "format", self.lines.line(at));
        self.add_call(Call { callee, param_types: None, receiver, args, is_spread, line, byte: at })
    }

    /// Runs a lambda here, with `value` as its receiver and as its parameter.
    fn inline(&mut self, lambda: &'a ast::Lambda<'a>, value: Option<ExprId>) -> ExprId {
        self.receivers.extend(value.map(|value| (lambda.body.span.start, value)));
        let results = self.lambda_body(lambda, value.as_slice());
        self.either(results)
    }

    fn lambda_body(&mut self, lambda: &'a ast::Lambda<'a>, values: &[ExprId]) -> Vec<ExprId> {
        let (outer, before) = (std::mem::take(&mut self.yields), self.locals.path.clone());
        self.target_of(Jump::Yield, |this| {
            this.scoped(|this| {
                match &lambda.params {
                    Some(params) => {
                        params.iter().enumerate().for_each(|(at, it)| this.declare(it, values.get(at).copied()));
                    }
                    None if this.has_it(lambda) => this.locals.declare("it", values.first().copied()),
                    None => {}
                }
                let last = this.result(&lambda.body);
                this.yields.extend(last);
            });
        });
        // After `?.`, and in a loop, it may not run at all.
        self.join(before);
        std::mem::replace(&mut self.yields, outer)
    }

    /// The checker leaves a note at the brace of each lambda that has `it`.
    fn has_it(&self, lambda: &ast::Lambda) -> bool {
        self.passings.contains_key(&lambda.body.span.start)
    }

    pub(super) fn kotlin_lambda(&mut self, syntax: &'a ast::Lambda<'a>) -> ExprId {
        let lambda = self.add(Expr::Null);
        let written = syntax.params.iter().flatten().map(|param| param.name.text);
        let names: Vec<&str> = written.chain(self.has_it(syntax).then_some("it")).collect();
        let param = |(name, index): (&str, u16)| Expr::LambdaParam { lambda, index, name: name.into() };
        let params: Vec<ExprId> = names.into_iter().zip(0..u16::MAX).map(|each| self.add(param(each))).collect();
        let mut results = Vec::new();
        let returned = self.function(true, |this| results = this.lambda_body(syntax, &params));
        // A plain `return` leaves an anonymous function, but goes through a lambda.
        if syntax.is_function {
            results.extend(returned);
        } else {
            self.results.extend(returned);
        }
        self.summary.exprs[lambda.0 as usize] = Expr::Lambda { params, results };
        lambda
    }

    /// A call that stands alone is there for what it does to its receiver, so what holds that is changed.
    pub(super) fn change_receiver(&mut self, statement: &ast::Expr, value: ExprId) {
        let (mut target, mut name) = match &statement.kind {
            ExprKind::Call(call) => (call.target.as_ref(), call.name),
            ExprKind::Assign(target, _) => match &target.kind {
                ExprKind::Select(target, name) => (Some(&**target), *name),
                ExprKind::Name(name) => (None, *name),
                _ => return,
            },
            _ => return,
        };
        if !matches!(&self.summary[value], Expr::Call(call) if call.byte == name.at && call.receiver.is_some()) {
            return;
        }
        while let Some(ExprKind::Call(inner)) = target.map(|target| &target.kind)
            && self.returns_receiver(inner.name.at)
        {
            (target, name) = (inner.target.as_ref(), inner.name);
        }
        match (target.map(|target| &target.kind), self.passings.get(&name.at).and_then(|it| it.dispatch)) {
            (Some(ExprKind::Name(local)), _) if !self.fields.contains_key(&local.at) && self.locals.has(local.text) => {
                let after = self.add(Expr::After(value));
                self.locals.assign(local.text, after);
            }
            (None, Some(Source::Introduced(at))) => {
                let after = self.add(Expr::After(value));
                self.receivers.insert(at, after);
            }
            _ => {}
        }
    }
}
