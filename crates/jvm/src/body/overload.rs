//! Overload resolution (15.12.2): three phases of applicability, then the most specific method.

use seamline_model::{Key, Modifiers};
use smallvec::SmallVec;

use super::Checker;
use super::argument::{Argument, Inference, is_pertinent};
use crate::ty::{MethodId, Ty};
use crate::types::{Candidate, Context, FunctionType};

pub(super) type Candidates = SmallVec<[Candidate; 4]>;

pub(super) enum Choice {
    One(Fit),
    /// More than one could be the compiler's choice, given what is unknown.
    Several(Vec<Candidate>),
    None,
}

/// An applicable method.
#[derive(Clone)]
pub(super) struct Fit {
    pub(super) candidate: Candidate,
    /// False where it applies only if some unknown type allows.
    pub(super) is_sure: bool,
    pub(super) is_spread: bool,
    is_unchecked: bool,
}

impl Choice {
    /// For a method reference that cannot be tried against parameter types.
    pub(super) fn among(candidates: &[Candidate], is_sure: bool) -> Self {
        match candidates {
            [] => Self::None,
            [only] => Self::One(Fit { candidate: only.clone(), is_sure, is_spread: false, is_unchecked: false }),
            _ => Self::Several(candidates.to_vec()),
        }
    }

    pub(super) fn is_sure(&self) -> bool {
        matches!(self, Self::One(fit) if fit.is_sure)
    }

    pub(super) fn candidates(&self) -> &[Candidate] {
        match self {
            Self::One(fit) => std::slice::from_ref(&fit.candidate),
            Self::Several(candidates) => candidates,
            Self::None => &[],
        }
    }
}

/// Whether the last parameter is spread over the remaining arguments, and the conversions allowed.
const PHASES: [(bool, Context); 3] = [(false, Context::Strict), (false, Context::Loose), (true, Context::Loose)];

/// The formal type for the argument at `at`.
fn formal(params: &[Ty], at: usize, is_spread: bool) -> &Ty {
    match params.last() {
        Some(Ty::Array(element)) if is_spread && at + 1 >= params.len() => element,
        _ => params.get(at).unwrap_or(&Ty::Unknown),
    }
}

impl<'a> Checker<'a> {
    pub(super) fn takes(&self, method: MethodId, arg_count: usize) -> bool {
        let decl = self.world.method(method);
        decl.params.len() == arg_count
            || decl.modifiers.contains(Modifiers::VARARGS) && decl.params.len() <= arg_count + 1
    }

    /// A method that applies in doubt does not end the search, since the compiler may have gone on to the next phase.
    pub(super) fn choose(&mut self, candidates: &[Candidate], args: &[Argument<'a>], type_args: &[Ty]) -> Choice {
        self.types.refuel();
        let mut possible: SmallVec<[Fit; 2]> = SmallVec::new();
        for (is_spread, context) in PHASES {
            let mut fits: SmallVec<[Fit; 2]> = SmallVec::new();
            for candidate in candidates {
                let decl = self.world.method(candidate.method);
                let has_arity = if is_spread {
                    decl.modifiers.contains(Modifiers::VARARGS) && self.takes(candidate.method, args.len())
                } else {
                    decl.params.len() == args.len()
                };
                if has_arity {
                    fits.extend(self.applicable(candidate, args, type_args, is_spread, context));
                }
            }
            let is_last = fits.iter().any(|fit| fit.is_sure);
            if fits.len() > 1 {
                fits = self.maximally_specific(&fits, args);
            }
            for fit in fits {
                match possible.iter_mut().find(|earlier| earlier.candidate.method == fit.candidate.method) {
                    Some(earlier) => earlier.is_sure |= fit.is_sure,
                    None => possible.push(fit),
                }
            }
            if is_last {
                break;
            }
        }
        match possible.len() {
            0 => Choice::None,
            1 => Choice::One(possible.swap_remove(0)),
            _ => Choice::Several(possible.into_iter().map(|fit| fit.candidate).collect()),
        }
    }

    fn applicable(
        &mut self,
        candidate: &Candidate,
        args: &[Argument<'a>],
        type_args: &[Ty],
        is_spread: bool,
        context: Context,
    ) -> Option<Fit> {
        if args.is_empty() {
            return Some(Fit { candidate: candidate.clone(), is_sure: true, is_spread, is_unchecked: false });
        }
        let mark = self.types.mark();
        let instance = self.types.instantiate(candidate, type_args);
        (self.types.in_doubt, self.types.unchecked) = (false, false);
        let applies =
            args.iter().enumerate().all(|(at, arg)| self.fits(arg, formal(&instance.params, at, is_spread), context));
        self.types.undo(mark);
        let (is_sure, is_unchecked) = (!self.types.in_doubt, self.types.unchecked);
        applies.then(|| Fit { candidate: candidate.clone(), is_sure, is_spread, is_unchecked })
    }

    /// Those that no other is known to beat (15.12.2.5).
    fn maximally_specific(&mut self, fits: &[Fit], args: &[Argument<'a>]) -> SmallVec<[Fit; 2]> {
        let exact: SmallVec<[&Fit; 2]> = fits.iter().filter(|fit| self.matches_exactly(fit, args)).collect();
        if let [only] = exact[..] {
            return [only.clone()].into_iter().collect();
        }
        let mut best: SmallVec<[Fit; 2]> = SmallVec::new();
        for fit in fits {
            if !best.iter().any(|earlier| self.beats(earlier, fit, true, args)) {
                best.retain(|earlier| !self.beats(fit, earlier, false, args));
                best.push(fit.clone());
            }
        }
        best
    }

    /// A method that takes just the arguments' types is at least as specific as any other that applies.
    fn matches_exactly(&self, fit: &Fit, args: &[Argument<'a>]) -> bool {
        let is_same = |(arg, param): (&Argument, &Ty)| matches!(arg, Argument::Typed(ty) if ty == param);
        fit.is_sure
            && !fit.is_spread
            && args.iter().zip(&self.types.member_signature(&fit.candidate).params).all(is_same)
    }

    fn beats(&mut self, fit: &Fit, other: &Fit, is_earlier: bool, args: &[Argument<'a>]) -> bool {
        if !self.is_as_specific(fit, other, args) {
            return false;
        }
        if !self.is_as_specific(other, fit, args) {
            return fit.is_sure;
        }
        // The signatures are equivalent, so if either applies both do.
        let (method, rival) = (fit.candidate.method, other.candidate.method);
        if method.class == rival.class {
            return false;
        }
        if self.types.overrides(method, rival) || self.types.overrides(rival, method) {
            return self.types.overrides(method, rival);
        }
        if self.is_implemented(method) != self.is_implemented(rival) {
            return self.is_implemented(method);
        }
        // Among abstract methods javac takes the narrowest result, and on a tie the one that it found later.
        let returns = [fit, other].map(|fit| self.types.member_signature(&fit.candidate).returns);
        let mut narrows = |a: &Ty, b: &Ty| a == b || self.types.proves(|types| types.is_subtype(a, &types.erase(b)));
        if is_earlier { !narrows(&returns[1], &returns[0]) } else { narrows(&returns[0], &returns[1]) }
    }

    /// Whether a class gives the method a body, be it one that a subclass declared abstract again.
    fn is_implemented(&self, method: MethodId) -> bool {
        let world = self.world;
        let name = Key::of(&world.method(method).name);
        let ancestors = world.ancestors(method.class);
        let classes = ancestors.iter().map(|ancestor| &world[ancestor.id]).take_while(|class| !class.is_interface());
        classes.flat_map(|class| class.methods_named(name)).any(|other| {
            !world.method(other).modifiers.contains(Modifiers::ABSTRACT)
                && (other == method || self.types.overrides(method, other))
        })
    }

    /// 18.5.4
    fn is_as_specific(&mut self, fit: &Fit, other: &Fit, args: &[Argument<'a>]) -> bool {
        let params = self.types.member_signature(&fit.candidate).params;
        let mark = self.types.mark();
        let other_params = self.types.instantiate(&other.candidate, &[]).params;
        self.types.in_doubt = false;
        let count = if fit.is_spread { args.len().max(params.len()).max(other_params.len()) } else { args.len() };
        let holds = (0..count).all(|at| {
            let (own, rival) = (formal(&params, at, fit.is_spread), formal(&other_params, at, other.is_spread));
            self.is_better_formal(own, rival, args.get(at))
        });
        self.types.undo(mark);
        holds && !self.types.in_doubt
    }

    fn is_better_formal(&mut self, own: &Ty, rival: &Ty, arg: Option<&Argument<'a>>) -> bool {
        let world = self.world;
        if let Some(function @ (Argument::Lambda(_) | Argument::MethodRef(_))) = arg
            && is_pertinent(function)
            && let (Ty::Class(a), Ty::Class(b)) = (own, rival)
            && !world.is_subclass(a.id, b.id)
            && !world.is_subclass(b.id, a.id)
            && let FunctionType::Known { params, returns } = self.types.function_type(own, None)
            && let FunctionType::Known { params: rival_params, returns: rival_returns } =
                self.types.function_type(rival, None)
        {
            return params.len() == rival_params.len()
                && params.iter().zip(&rival_params).all(|(a, b)| self.types.is_same(a, b))
                && self.is_better_result(&returns, &rival_returns, function);
        }
        self.types.is_subtype_as_written(own, rival)
    }

    fn is_better_result(&mut self, own: &Ty, rival: &Ty, function: &Argument<'a>) -> bool {
        if *own == Ty::Void || *rival == Ty::Void {
            return *rival == Ty::Void;
        }
        match function {
            Argument::MethodRef(reference) => reference
                .exact
                .as_ref()
                .is_some_and(|exact| self.is_better_for(own, rival, &Argument::Typed(exact.returns.clone()))),
            Argument::Lambda(lambda) => match lambda.explicit.as_ref().map_or(&[][..], |body| &body.results) {
                [] => self.types.is_subtype_as_written(own, rival),
                results => results.iter().all(|result| self.is_better_for(own, rival, result)),
            },
            _ => false,
        }
    }

    /// A result is better off without boxing or unboxing.
    fn is_better_for(&mut self, own: &Ty, rival: &Ty, result: &Argument<'a>) -> bool {
        match result {
            Argument::Branches(branches) => branches.iter().all(|branch| self.is_better_for(own, rival, branch)),
            _ if own.is_primitive() == rival.is_primitive() => self.is_better_formal(own, rival, Some(result)),
            Argument::Typed(Ty::Unknown) => false,
            _ => matches!(result, Argument::Typed(Ty::Primitive(_))) == own.is_primitive(),
        }
    }

    /// Checks the arguments against the chosen method, and gives the call's result (15.12.2.6).
    pub(super) fn invoke(&mut self, choice: &Choice, args: Vec<Argument<'a>>, type_args: &[Ty]) -> Argument<'a> {
        let Choice::One(fit) = choice else { return Argument::Typed(self.invoke_any(choice.candidates(), args)) };
        let instance = self.types.instantiate(&fit.candidate, type_args);
        let mut inference = Inference { variables: instance.variables, ..Inference::default() };
        for (at, arg) in args.into_iter().enumerate() {
            self.constrain(arg, formal(&instance.params, at, fit.is_spread), &mut inference);
        }
        let is_open =
            instance.returns.any(&mut |part| matches!(part, Ty::Infer(var) if inference.variables.contains(var)));
        if is_open && !fit.is_unchecked {
            return Argument::Open(instance.returns, Box::new(inference));
        }
        self.finish(inference);
        let is_erased = fit.is_unchecked && (is_open || self.world.signature(fit.candidate.method).returns != Ty::Void);
        let returns =
            if is_erased { self.types.erase(&instance.returns) } else { self.types.resolved(&instance.returns) };
        Argument::Typed(self.types.capture(returns))
    }

    /// Without a choice, only what all the candidates agree on is known.
    fn invoke_any(&mut self, candidates: &[Candidate], args: Vec<Argument<'a>>) -> Ty {
        let is_generic =
            |candidate: &Candidate| candidate.is_diamond || !self.world.method(candidate.method).type_params.is_empty();
        let is_plain = !candidates.iter().any(is_generic);
        let signatures: Vec<_> = candidates.iter().map(|candidate| self.types.member_signature(candidate)).collect();
        let agreed = |part: &dyn Fn(&crate::types::Instance) -> Option<&Ty>| {
            let first = signatures.first().and_then(part);
            let is_closed = |ty: &&Ty| is_plain || !ty.any(&mut |part| matches!(part, Ty::Var(_)));
            first
                .filter(is_closed)
                .filter(|_| signatures.iter().all(|other| part(other) == first))
                .cloned()
                .unwrap_or(Ty::Unknown)
        };
        let count = args.len();
        for (at, arg) in args.into_iter().enumerate() {
            self.complete_against(
                arg,
                &agreed(&|signature| signature.params.get(at).filter(|_| signature.params.len() == count)),
            );
        }
        self.types.capture(agreed(&|signature| Some(&signature.returns)))
    }
}
