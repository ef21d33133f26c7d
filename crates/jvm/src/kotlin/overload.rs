//! Overload resolution: which parameter takes each argument, which candidates apply, and which is the most specific.

use seamline_jvm_decl::Primitive;
use seamline_jvm_decl::kotlin::{FUNCTIONS, Role};
use seamline_kotlin_syntax::ast::{self, Expr};
use seamline_model::{Key, Modifiers};

use super::Checker;
use super::levels::{Level, Offer};
use crate::ty::{MethodId, Ty};
use crate::types::{Context, FunctionType, Instance};

#[derive(Clone)]
pub(super) enum Value<'a> {
    Typed(Ty),
    /// A literal, which may be of any integer type.
    Integer,
    /// These two are checked once the callee is known.
    Lambda(&'a ast::Lambda<'a>),
    Reference(&'a Expr<'a>),
}

#[derive(Clone)]
pub(super) struct Argument<'a> {
    pub(super) value: Value<'a>,
    pub(super) syntax: Option<&'a ast::Argument<'a>>,
}

impl From<Ty> for Argument<'_> {
    fn from(ty: Ty) -> Self {
        Self { value: Value::Typed(ty), syntax: None }
    }
}

/// An applicable candidate.
#[derive(Clone)]
pub(super) struct Fit {
    pub(super) offer: Offer,
    /// The parameter that each argument goes to.
    pub(super) params: Vec<usize>,
    /// False where it applies only if some unknown type allows.
    pub(super) is_sure: bool,
    /// Decides between candidates that are equally specific. The least wins.
    cost: (usize, bool, bool, usize),
}

impl<'a> Checker<'a> {
    /// All that could be the compiler's choice. Without `args`, as for a reference, any arguments will do.
    pub(super) fn choose(
        &mut self,
        levels: &[Level<'a>],
        name: &str,
        role: Role,
        args: Option<&[Argument<'a>]>,
    ) -> Vec<Fit> {
        let mut possible: Vec<Fit> = Vec::new();
        for level in levels {
            let offers = self.offers(level, name, role);
            let fits: Vec<Fit> = offers.into_iter().filter_map(|offer| self.applicable(offer, args)).collect();
            let is_last = fits.iter().any(|fit| fit.is_sure);
            for fit in self.maximally_specific(fits, args) {
                let method = fit.offer.candidate.method;
                if possible.iter().all(|earlier| !is_same(earlier.offer.candidate.method, method)) {
                    possible.push(fit);
                }
            }
            if is_last {
                break;
            }
        }
        possible
    }

    pub(super) fn vararg(&self, method: MethodId) -> Option<usize> {
        let decl = self.world.method(method);
        match &decl.kotlin {
            Some(kotlin) => kotlin.vararg.map(|at| at as usize),
            None => decl.params.len().checked_sub(1).filter(|_| decl.modifiers.contains(Modifiers::VARARGS)),
        }
    }

    /// The parameter of each argument, and how many are left to their defaults.
    fn distribute(&mut self, method: MethodId, args: &[Argument<'a>]) -> Option<(Vec<usize>, usize)> {
        let decl = self.world.method(method);
        let (first, vararg) = (usize::from(decl.is_extension()), self.vararg(method));
        let has_names = decl.params.iter().all(|param| !param.name.is_empty());
        let (mut params, mut next) = (Vec::with_capacity(args.len()), first);
        for arg in args {
            let at = match arg.syntax {
                Some(ast::Argument { name: Some(name), .. }) if has_names => {
                    decl.params.iter().position(|param| param.name == *name)?
                }
                Some(ast::Argument { is_trailing: true, .. }) => decl.params.len().checked_sub(1)?,
                _ => next,
            };
            if !(first..decl.params.len()).contains(&at) || Some(at) != vararg && params.contains(&at) {
                return None;
            }
            next = if Some(at) == vararg { at } else { at + 1 };
            params.push(at);
        }
        let left: Vec<usize> =
            (first..decl.params.len()).filter(|at| !params.contains(at) && Some(*at) != vararg).collect();
        left.iter().all(|at| self.has_default(method, *at)).then_some((params, left.len()))
    }

    /// An override has the defaults of what it overrides.
    fn has_default(&mut self, method: MethodId, param: usize) -> bool {
        let world = self.world;
        let Some(kotlin) = &world.method(method).kotlin else { return false };
        let declares = |method: MethodId| {
            world.method(method).kotlin.iter().flat_map(|it| &it.defaults).any(|(at, _)| *at as usize == param)
        };
        let (name, ancestors) = (Key::of(&world.method(method).name), world.ancestors(method.class));
        let mut above = ancestors.iter().filter(|_| kotlin.is_override).flat_map(|it| world[it.id].methods_named(name));
        declares(method) || above.any(|other| declares(other) && self.types.overrides(method, other))
    }

    /// The type that an argument must have.
    pub(super) fn formal<'i>(&self, fit: &Fit, instance: &'i Instance, at: usize, arg: &Argument) -> &'i Ty {
        let is_whole = arg.syntax.is_some_and(|it| it.is_spread || it.name.is_some());
        match &instance.params[fit.params[at]] {
            Ty::Array(element) if !is_whole && self.vararg(fit.offer.candidate.method) == Some(fit.params[at]) => {
                element
            }
            ty => ty,
        }
    }

    pub(super) fn accepts(&mut self, from: &Ty, to: &Ty) -> bool {
        if *from == Ty::Null && to.is_primitive() {
            return false;
        }
        self.types.converts(&self.boxed(from), &self.boxed(to), Context::Loose)
    }

    pub(super) fn applicable(&mut self, offer: Offer, args: Option<&[Argument<'a>]>) -> Option<Fit> {
        let (world, method) = (self.world, offer.candidate.method);
        let (params, defaults) = args.map_or(Some((Vec::new(), 0)), |args| self.distribute(method, args))?;
        let is_generic = !world.method(method).type_params.is_empty();
        let mut fit =
            Fit { offer, params, is_sure: true, cost: (0, is_generic, self.vararg(method).is_some(), defaults) };
        self.types.refuel();
        let mark = self.types.mark();
        let instance = self.types.instantiate(&fit.offer.candidate, &[]);
        self.types.in_doubt = false;
        let mut conversions = 0;
        let applies = self.takes_receiver(&fit.offer, &instance)
            && args.unwrap_or_default().iter().enumerate().all(|(at, arg)| {
                let cost = self.conversions(&arg.value, self.formal(&fit, &instance, at, arg));
                conversions += cost.unwrap_or(0);
                cost.is_some()
            });
        self.types.undo(mark);
        (fit.is_sure, fit.cost.0) = (!self.types.in_doubt, conversions);
        applies.then_some(fit)
    }

    fn takes_receiver(&mut self, offer: &Offer, instance: &Instance) -> bool {
        let (Some(receiver), Some(formal)) = (&offer.extended, instance.params.first()) else { return true };
        let is_library = !self.world[offer.candidate.method.class].is_source();
        // A member of the unknown type would win, but none is likely to be named like `let`.
        if self.is_opaque(&receiver.ty) {
            return is_library && matches!(formal, Ty::Infer(_)) || receiver.ty == *formal;
        }
        self.accepts(&receiver.ty, formal) && !(is_library && self.types.in_doubt)
    }

    /// Absent where the value does not fit.
    fn conversions(&mut self, value: &Value<'a>, formal: &Ty) -> Option<usize> {
        let world = self.world;
        let is_function = |ty: &Ty| ty.class().is_some_and(|class| world[class.id].package == FUNCTIONS);
        let ty = match value {
            Value::Typed(ty) => ty,
            Value::Integer => &Ty::INT,
            Value::Lambda(_) | Value::Reference(_) => {
                let fits = match (self.types.function_type(formal, None), value) {
                    (FunctionType::Known { params, .. }, Value::Lambda(lambda)) => {
                        let count = params.len() - usize::from(self.has_receiver(formal));
                        lambda.params.as_ref().map_or(count <= 1, |it| it.len() == count || lambda.is_function)
                    }
                    (FunctionType::NotFunctional, _) => {
                        return formal
                            .class()
                            .is_some_and(|it| matches!(&*world[it.id].decl.name, "Object" | "Function"))
                            .then_some(2);
                    }
                    (FunctionType::Unknown, _) => self.types.assume_functional(formal),
                    _ => true,
                };
                return fits.then_some(usize::from(!is_function(formal)));
            }
        };
        let (from, to) = (self.boxed(ty), self.boxed(formal));
        if !(*ty == Ty::Null && formal.is_primitive())
            && self.types.attempt(|types| types.converts(&from, &to, Context::Loose))
        {
            return Some(0);
        }
        let is_integer =
            matches!(self.types.unboxed(formal), Some(Primitive::Long | Primitive::Short | Primitive::Byte));
        let converts = match value {
            Value::Integer => is_integer,
            _ => {
                is_function(ty)
                    && !is_function(formal)
                    && matches!(self.types.function_type(formal, None), FunctionType::Known { .. })
            }
        };
        converts.then_some(1)
    }

    fn maximally_specific(&mut self, fits: Vec<Fit>, args: Option<&[Argument<'a>]>) -> Vec<Fit> {
        let mut best: Vec<Fit> = Vec::new();
        for fit in fits {
            if !best.iter().any(|earlier| self.beats(earlier, &fit, args)) {
                best.retain(|earlier| !self.beats(&fit, earlier, args));
                best.push(fit);
            }
        }
        best
    }

    fn beats(&mut self, fit: &Fit, other: &Fit, args: Option<&[Argument<'a>]>) -> bool {
        let (method, rival) = (fit.offer.candidate.method, other.offer.candidate.method);
        if self.types.overrides(method, rival) || self.types.overrides(rival, method) {
            return self.types.overrides(method, rival);
        }
        let Some(args) = args else { return false };
        match (self.is_as_specific(fit, other, args), self.is_as_specific(other, fit, args)) {
            (true, false) => fit.is_sure || !other.is_sure && self.world[method.class].is_prelude(),
            (false, true) => false,
            (false, false) => {
                fit.is_sure && fit.cost.0 < other.cost.0 || self.is_exact_where_it_differs(fit, other, args)
            }
            // The signatures are equivalent: supertypes or modules declare them twice, and the nearest comes first.
            (true, true) => fit.cost < other.cost || fit.cost == other.cost && method.class.slot != rival.class.slot,
        }
    }

    /// A parameter of just the argument's class is as specific as any, even if that class is missing.
    fn is_exact_where_it_differs(&self, fit: &Fit, other: &Fit, args: &[Argument<'a>]) -> bool {
        let [own, rival] = [fit, other].map(|fit| self.types.member_signature(&fit.offer.candidate));
        let class = |ty: &Ty| self.boxed(ty).class().map(|class| class.id);
        let receiver = fit.offer.extended.as_ref().map(|it| (Some(&it.ty), &own.params[0], &rival.params[0]));
        let passed = args.iter().enumerate().map(|(at, arg)| {
            let given = if let Value::Typed(ty) = &arg.value { Some(ty) } else { None };
            (given, self.formal(fit, &own, at, arg), self.formal(other, &rival, at, arg))
        });
        let differing: Vec<_> = passed.chain(receiver).filter(|(_, own, rival)| class(own) != class(rival)).collect();
        let is_exact = |given: &Ty, formal: &Ty| {
            let parts = if let Ty::Intersection(parts) = given { &parts[..] } else { std::slice::from_ref(given) };
            class(formal).is_some() && parts.iter().any(|part| class(part) == class(formal))
        };
        !differing.is_empty() && differing.iter().all(|(given, own, _)| given.is_some_and(|it| is_exact(it, own)))
    }

    fn is_as_specific(&mut self, fit: &Fit, other: &Fit, args: &[Argument<'a>]) -> bool {
        let own = self.types.member_signature(&fit.offer.candidate);
        let mark = self.types.mark();
        let rival = self.types.instantiate(&other.offer.candidate, &[]);
        self.types.in_doubt = false;
        let holds = (fit.offer.extended.is_none() || self.accepts(&own.params[0], &rival.params[0]))
            && args
                .iter()
                .enumerate()
                .all(|(at, arg)| self.accepts(self.formal(fit, &own, at, arg), self.formal(other, &rival, at, arg)));
        self.types.undo(mark);
        holds && !self.types.in_doubt
    }
}

fn is_same(method: MethodId, other: MethodId) -> bool {
    (method.class.slot, method.index) == (other.class.slot, other.index)
}
