//! Lambdas, references to functions, and their types.

use seamline_jvm_decl::kotlin::{EXTENSION_FUNCTIONS, FUNCTIONS, Role};
use seamline_jvm_decl::type_key;
use seamline_kotlin_syntax::ast::{self, Expr, ExprKind, Ident};
use seamline_model::Key;

use super::name::{Access, Meaning};
use super::overload::Argument;
use super::record::Site;
use super::scope::{Link, Receiver};
use super::{Checker, Exit, Source};
use crate::ty::{ClassTy, Ty};
use crate::types::{FunctionType, InferIds};
use crate::world::known;

impl<'a> Checker<'a> {
    pub(super) fn function_type(&self, has_receiver: bool, params: &[Ty], returns: &Ty) -> Ty {
        let package = Key::of(if has_receiver { EXTENSION_FUNCTIONS } else { FUNCTIONS });
        let class = self.types.known(type_key(package, Key::of(&format!("Function{}", params.len()))));
        ClassTy::new(class, params.iter().chain([returns]).map(|ty| self.boxed(ty))).into()
    }

    /// The parameters and the result of one of Kotlin's function types.
    pub(super) fn function_parts(&self, ty: &Ty) -> Option<(Vec<Ty>, Ty)> {
        let ty = self.types.upper_bound(ty);
        let (returns, params) = ty.class().filter(|it| self.world[it.id].package == FUNCTIONS)?.args().split_last()?;
        Some((params.to_vec(), if returns.is_wildcard() { self.types.upper_bound(returns) } else { returns.clone() }))
    }

    pub(super) fn has_receiver(&self, function: &Ty) -> bool {
        self.types.shallow(function).class().is_some_and(|class| self.world[class.id].is_extension_function())
    }

    pub(super) fn introduce(&mut self, label: &'a str, ty: Ty, at: u32) {
        self.scope.push(Link::Receiver(label, Receiver { ty, source: Source::Introduced(at) }));
    }

    /// The parameter types that a target gives a function, now settled, and its result, which may still be open.
    fn settle(&mut self, target: &Ty) -> Option<(Vec<Ty>, Ty)> {
        let FunctionType::Known { params, returns } = self.types.function_type(target, None) else { return None };
        let mut inputs = InferIds::new();
        for param in &params {
            self.types.open_variables(param, &mut inputs);
        }
        self.types.solve_known(&inputs);
        Some((params.iter().map(|param| self.types.resolved(param)).collect(), self.types.resolved(&returns)))
    }

    /// `is_blind` where it is passed to what may give it a receiver that we cannot see.
    pub(super) fn lambda(&mut self, lambda: &'a ast::Lambda<'a>, label: &'a str, target: &Ty, is_blind: bool) -> Ty {
        let label = lambda.label.unwrap_or(label);
        self.take_written_params(lambda, target);
        let shape = self.settle(target);
        let is_blind = is_blind || shape.is_none() && target.class().is_some_and(|it| self.world[it.id].is_missing());
        let (given, returns) = shape.clone().unwrap_or((Vec::new(), Ty::Unknown));
        let is_settled = shape.is_some() && self.types.is_proper(&returns);
        if self.lowering.is_none() && (is_settled || is_blind && shape.is_none()) {
            return target.clone();
        }
        let expected = if is_settled && !returns.is_class(known::UNIT) { returns.clone() } else { Ty::Unknown };
        self.exits.push(Exit {
            label,
            is_function: lambda.is_function,
            expected: expected.clone(),
            results: Vec::new(),
        });
        let (params, last) = self.scoped(|this| {
            let mut given = given.into_iter();
            if this.has_receiver(target) {
                this.introduce(label, given.next().unwrap_or(Ty::Unknown), lambda.body.span.start);
            }
            this.scope.extend(is_blind.then_some(Link::UnseenReceiver));
            let declare = |param| this.declare_given(param, given.next().unwrap_or(Ty::Unknown));
            let params: Vec<Ty> = lambda.params.iter().flatten().map(declare).collect();
            let it = given.next().or_else(|| (is_blind && shape.is_none()).then_some(Ty::Unknown));
            if let Some(ty) = it.filter(|_| lambda.params.is_none()) {
                this.scope.push(Link::Local("it", ty));
                this.bindings.passings.push((lambda.body.span.start, super::Passing::default()));
            }
            (params, this.expect(&lambda.body, &expected))
        });
        let mut results = self.exits.pop().map(|exit| exit.results).unwrap_or_default();
        results.extend((!lambda.is_function || !matches!(lambda.body.kind, ExprKind::Block(_))).then_some(last));
        let result = self.common_type(&results);
        self.typed_function(target, shape.is_some().then_some(&returns), &params, &result)
    }

    /// A parameter's written type tells of the target's variables.
    fn take_written_params(&mut self, lambda: &'a ast::Lambda<'a>, target: &Ty) {
        let has_types = lambda.params.iter().flatten().any(|param| param.ty.is_some());
        if has_types && let FunctionType::Known { params, .. } = self.types.function_type(target, None) {
            for (param, formal) in lambda.params.iter().flatten().rev().zip(params.iter().rev()) {
                let Some(ty) = param.ty.as_ref().map(|ty| self.written_type(ty)) else { continue };
                let (formal, ty) = (self.boxed(formal), self.boxed(&ty));
                self.types.attempt(|types| types.is_subtype(&formal, &ty));
            }
        }
    }

    /// `returns` is the result that the target asks for, if the target is functional.
    fn typed_function(&mut self, target: &Ty, returns: Option<&Ty>, params: &[Ty], result: &Ty) -> Ty {
        let Some(returns) = returns else { return self.function_type(false, params, result) };
        if !self.types.is_proper(returns) {
            self.types.refuel();
            self.accepts(result, returns);
        }
        target.clone()
    }

    /// `::name`, `value::name`, `Class::name` or `Class::class`.
    pub(super) fn reference(&mut self, qualifier: Option<&'a Expr<'a>>, name: Ident<'a>, target: &Ty) -> Ty {
        let world = self.world;
        let meaning = qualifier.map(|qualifier| self.meaning(qualifier, Access::Read));
        let instance = |class| -> Ty { ClassTy::new(class, world[class].params.iter().map(|_| Ty::Unknown)).into() };
        if name.text == "class" {
            let ty = match meaning {
                Some(Meaning::Class(class)) => instance(class),
                Some(Meaning::Value(ty)) => self.boxed(&ty),
                _ => Ty::Unknown,
            };
            return ClassTy::new(self.types.known(known::KOTLIN_CLASS), [ty]).into();
        }
        let shape = self.settle(target);
        let params = shape.as_ref().map(|(params, _)| &params[..]);
        // An unbound reference takes its receiver as its first parameter.
        let mut readings = Vec::new();
        if let Some(Meaning::Class(class)) =
            meaning.as_ref().filter(|it| !matches!(it, Meaning::Class(id) if world[*id].is_object()))
        {
            let first = params.and_then(<[Ty]>::first).filter(|ty| ty.class().is_some_and(|it| it.id == *class));
            let receiver = Meaning::Value(first.cloned().unwrap_or_else(|| instance(*class)));
            readings.push((Some(receiver), params.map(|params| params.get(1..).unwrap_or_default())));
        }
        readings.push((meaning, params));
        let site = Site { target: qualifier, ..Site::named(name) };
        let is_local = qualifier.is_none()
            && self.scope.iter().any(|link| matches!(link, Link::Function(it, _) if *it == name.text));
        let mut found = readings.iter().filter(|_| !is_local);
        let result = found.find_map(|(receiver, params)| self.referenced(&site, receiver.as_ref(), *params));
        if result.is_none() && !is_local {
            self.record_call(&site, readings[0].0.as_ref(), &[], None);
        }
        match shape {
            Some((_, returns)) => self.typed_function(target, Some(&returns), &[], &result.unwrap_or(Ty::Unknown)),
            None => Ty::Unknown,
        }
    }

    /// The result of the function or the property that a reference names.
    fn referenced(&mut self, site: &Site<'a>, receiver: Option<&Meaning>, params: Option<&[Ty]>) -> Option<Ty> {
        let args: Option<Vec<Argument>> = params.map(|params| params.iter().cloned().map(Argument::from).collect());
        let levels = self.levels(receiver, site.name.text);
        let fits = self.choose(&levels, site.name.text, Role::Function, args.as_deref());
        if fits.is_empty() {
            return self.property_at(&levels, site.name, Access::Read);
        }
        self.record_call(site, receiver, &fits, None);
        let [only] = &fits[..] else { return Some(Ty::Unknown) };
        Some(self.invoke(site, only, &args.unwrap_or_default(), &Ty::Unknown))
    }
}
