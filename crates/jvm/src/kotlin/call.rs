//! Calls of functions, constructors, operators and function values.

use seamline_jvm_decl::kotlin::Role;
use seamline_jvm_decl::{CONSTRUCTOR, Primitive};
use seamline_kotlin_syntax::ast::{self, ExprKind, Ident, Literal};

use super::Checker;
use super::levels::{Level, Place};
use super::name::{Access, Meaning};
use super::overload::{Argument, Fit, Value};
use super::record::Site;
use super::scope::Link;
use crate::ty::{ClassId, Ty};
use crate::types::promote;
use crate::world::known;

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, call: &'a ast::Call<'a>, expected: &Ty) -> Ty {
        let target = call.target.as_ref().map(|target| self.meaning(target, Access::Read));
        if let (None, "require" | "check" | "assertTrue", [first, rest @ ..]) =
            (&target, call.name.text, &call.args[..])
            && matches!(first.value.kind, ExprKind::Is(..) | ExprKind::And(..) | ExprKind::Not(_))
        {
            // They return only if the condition holds.
            let [when_true, _] = self.condition(&first.value);
            let args: Vec<_> = [Ty::BOOLEAN.into()].into_iter().chain(self.arguments(rest)).collect();
            let ty = self.resolve(&Site::of(call), None, &args, expected);
            self.assume(&when_true);
            return ty;
        }
        let args = self.arguments(&call.args);
        self.resolve(&Site::of(call), target.as_ref(), &args, expected)
    }

    fn arguments(&mut self, args: &'a [ast::Argument<'a>]) -> Vec<Argument<'a>> {
        let argument = |syntax: &'a ast::Argument<'a>| {
            let value = match &syntax.value.kind {
                ExprKind::Lambda(lambda) => Value::Lambda(lambda),
                ExprKind::Reference(_, name) if name.text != "class" => Value::Reference(&syntax.value),
                _ if is_integer(&syntax.value) => Value::Integer,
                _ => Value::Typed(self.expr(&syntax.value)),
            };
            if let Value::Typed(ty) = &value
                && let Ty::Class(class) = self.types.upper_bound(ty)
            {
                // A summary lists its supertypes.
                self.types.touch(class.id);
                self.bindings.argument_classes.push((syntax.value.span.end, class.id));
            }
            Argument { value, syntax: Some(syntax) }
        };
        args.iter().map(argument).collect()
    }

    /// A call that the language makes unasked.
    pub(super) fn operator(&mut self, receiver: Ty, name: &'a str, at: u32, args: &[Ty]) -> Ty {
        let args: Vec<Argument> = args.iter().cloned().map(Argument::from).collect();
        let site = Site { is_operator: true, ..Site::named(Ident { text: name, at }) };
        self.resolve(&site, Some(&Meaning::Value(receiver)), &args, &Ty::Unknown)
    }

    /// `a += b` changes `a` in place if its type allows, and assigns to it otherwise.
    pub(super) fn update(&mut self, call: &'a ast::Call<'a>) -> Ty {
        let Some(target) = &call.target else { return Ty::Unknown };
        let uses = (self.bindings.uses.len(), self.bindings.calls.len());
        let receiver = Meaning::Value(self.variable(target, Access::Update));
        let written = (self.bindings.uses.len(), self.bindings.calls.len());
        let args = self.arguments(&call.args);
        let names = ["plusAssign", "minusAssign", "timesAssign", "divAssign", "remAssign"];
        let mut site = Site::of(call);
        if let Some(name) = names.into_iter().find(|name| name.starts_with(call.name.text)) {
            let levels = self.levels(Some(&receiver), name);
            if !self.choose(&levels, name, Role::Function, Some(&args)).is_empty() {
                site.name.text = name;
                self.forget_write(uses.0..written.0, uses.1..written.1);
            }
        }
        self.resolve(&site, Some(&receiver), &args, &Ty::Unknown)
    }

    /// A constructor that is called for a subclass, for another constructor or for an enum's entry.
    pub(super) fn delegate(&mut self, class: ClassId, at: u32, args: &'a [ast::Argument<'a>]) {
        let (args, site) = (self.arguments(args), Site::named(Ident { text: CONSTRUCTOR, at }));
        let fits = self.choose(&[Place::Constructors(class).into()], CONSTRUCTOR, Role::Function, Some(&args));
        self.conclude(&site, Some(&Meaning::Class(class)), &fits, &args, &Ty::Unknown);
    }

    fn resolve(&mut self, site: &Site<'a>, target: Option<&Meaning>, args: &[Argument<'a>], expected: &Ty) -> Ty {
        let name = site.name.text;
        if let Some(ty) = self.built_in(site, target, args) {
            return ty;
        }
        let local = self.local_callee(name, target.is_some(), args).filter(|_| !site.is_operator);
        if let (Some(function), None) = (&local, target) {
            return self.call_value(site, function.clone(), args, expected);
        }
        let levels = self.levels(target, name);
        let fits = self.choose(&levels, name, Role::Function, Some(args));
        let constructed = |level: &Level| if let Place::Constructors(class) = level.place { Some(class) } else { None };
        if let [Fit { offer, .. }] = &fits[..]
            && self.world.method(offer.candidate.method).name == CONSTRUCTOR
        {
            return self.construct(site, offer.candidate.method.class, &fits, args, expected);
        }
        if fits.is_empty() && !site.is_operator {
            if let Some(function) = local.or_else(|| self.callable_value(site, target, &levels, args)) {
                return self.call_value(site, function, args, expected);
            }
            if let Some(class) = levels.iter().find_map(constructed) {
                return self.construct(site, class, &fits, args, expected);
            }
        }
        self.conclude(site, target, &fits, args, expected)
    }

    /// Arithmetic, the joining of strings, and the items of arrays.
    fn built_in(&mut self, site: &Site<'a>, target: Option<&Meaning>, args: &[Argument<'a>]) -> Option<Ty> {
        let Some(Meaning::Value(receiver)) = target else { return None };
        let operand = match args.first().map(|arg| &arg.value) {
            Some(Value::Typed(ty)) => ty,
            Some(Value::Integer) | None => &Ty::INT,
            Some(_) => return None,
        };
        let numbers = self.types.unboxed(receiver).zip(self.types.unboxed(operand));
        match (site.name.text, self.types.upper_bound(receiver)) {
            ("plus", ty) if ty.is_class(known::STRING) => {
                self.bindings.joined_operands.push(site.name.at);
                Some(ty)
            }
            ("plus", Ty::Unknown) => {
                self.bindings.joined_operands.push(site.name.at);
                None
            }
            ("clone" | "copyOf", ty @ Ty::Array(_)) => Some(ty),
            ("get", Ty::Array(element)) => Some((*element).clone()),
            ("compareTo", _) => numbers.map(|_| Ty::INT),
            ("inc" | "dec", _) => numbers.map(|_| receiver.clone()),
            (
                "plus" | "minus" | "times" | "div" | "rem" | "unaryMinus" | "unaryPlus" | "and" | "or" | "xor" | "shl"
                | "shr" | "ushr" | "inv",
                _,
            ) => {
                let (left, right) = numbers?;
                let is_small = |it| it < Primitive::Int && it != Primitive::Boolean;
                // `Byte` and `Short` have no bit operations of their own.
                let is_declared = site.is_operator
                    || !is_small(left)
                        && (left == right
                            || site.name.text.contains("sh")
                            || args.is_empty()
                            || matches!(args[0].value, Value::Integer));
                is_declared.then(|| Ty::Primitive(promote(left, right)))
            }
            _ => None,
        }
    }

    /// The type of the local function or variable that a call means.
    fn local_callee(&mut self, name: &str, has_receiver: bool, args: &[Argument<'a>]) -> Option<Ty> {
        let named = self.scope.iter().rev().filter_map(|link| match link {
            Link::Local(local, ty) | Link::Function(local, ty) if *local == name => Some(ty.clone()),
            _ => None,
        });
        named
            .collect::<Vec<_>>()
            .into_iter()
            .find(|ty| (!has_receiver || self.has_receiver(ty)) && self.can_invoke(ty, args))
    }

    /// A variable, a property or an object that is called as a function.
    fn callable_value(
        &mut self,
        site: &Site<'a>,
        target: Option<&Meaning>,
        levels: &[Level<'a>],
        args: &[Argument<'a>],
    ) -> Option<Ty> {
        let recorded = (self.bindings.uses.len(), self.bindings.calls.len(), self.bindings.passings.len());
        let own = target.and_then(|_| self.property_at(levels, site.name, Access::Read)).map(Meaning::Value);
        let meaning = own.unwrap_or_else(|| match self.simple_name(site.name, Access::Read) {
            meaning if target.is_none() => meaning,
            // `receiver.block()`, where the function in `block` has a receiver.
            Meaning::Value(ty) if self.has_receiver(&ty) => Meaning::Value(ty),
            _ => Meaning::Value(Ty::Unknown),
        });
        let is_variable = matches!(meaning, Meaning::Value(_)) && target.is_none();
        let ty = self.as_value(&meaning);
        if self.can_invoke(&ty, args) || is_variable && ty == Ty::Unknown {
            return Some(ty);
        }
        self.bindings.uses.truncate(recorded.0);
        self.bindings.calls.truncate(recorded.1);
        self.bindings.passings.truncate(recorded.2);
        None
    }

    fn can_invoke(&mut self, ty: &Ty, args: &[Argument<'a>]) -> bool {
        if let Some((params, _)) = self.function_parts(ty) {
            return args.len() <= params.len() || matches!(params.last(), Some(Ty::Array(_)));
        }
        let levels = self.levels(Some(&Meaning::Value(ty.clone())), "invoke");
        !self.choose(&levels, "invoke", Role::Function, Some(args)).is_empty()
    }

    fn call_value(&mut self, site: &Site<'a>, function: Ty, args: &[Argument<'a>], expected: &Ty) -> Ty {
        let Some((params, returns)) = self.function_parts(&function) else {
            let site = Site { is_operator: true, ..Site::named(Ident { text: "invoke", at: site.name.at + 1 }) };
            return self.resolve(&site, Some(&Meaning::Value(function)), args, expected);
        };
        let skipped = usize::from(self.has_receiver(&function) && args.len() < params.len());
        for (at, arg) in args.iter().enumerate() {
            let is_trailing = arg.syntax.is_some_and(|it| it.is_trailing);
            let formal = if is_trailing { params.last() } else { params.get(skipped + at) };
            self.pass(arg, site.name.text, formal.unwrap_or(&Ty::Unknown), formal.is_none());
        }
        returns
    }
}

fn is_integer(expr: &ast::Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(call) => call.name.text == "unaryMinus" && call.target.as_ref().is_some_and(is_integer),
        kind => matches!(kind, ExprKind::Literal(Literal::Int, _)),
    }
}
