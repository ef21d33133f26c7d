//! Method invocations (15.12): where to look for the method, and what to record when it is not found.

use seamline_java_syntax::ast::{self, ExprKind};
use seamline_jvm_decl::CONSTRUCTOR;
use seamline_model::{CallStrategy, Key, Modifiers, UnresolvedReason};

use super::argument::Argument;
use super::name::Meaning;
use super::overload::{Candidates, Choice};
use super::{BoundCall, Callee, Checker, Use};
use crate::ty::{ClassId, ClassTy, FieldId, MethodId, Ty};
use crate::types::{Candidate, Sites};
use crate::world::{Symbol, known};

pub(super) struct CallSite<'a> {
    pub(super) name: &'a str,
    pub(super) at: u32,
    /// Absent for a method reference.
    pub(super) arg_count: Option<usize>,
    pub(super) receiver: Option<&'a ast::Expr<'a>>,
}

impl CallSite<'_> {
    pub(super) fn is_super(&self) -> bool {
        self.receiver.is_some_and(|receiver| matches!(receiver.kind, ExprKind::Super(_)))
    }
}

/// Where a method was looked for.
pub(super) struct Lookup {
    pub(super) sites: Sites,
    pub(super) strategy: CallStrategy,
    /// No object receives the call.
    pub(super) is_static: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn call(&mut self, call: &'a ast::Call<'a>) -> Argument<'a> {
        let site = CallSite {
            name: call.name.text,
            at: call.name.at,
            arg_count: Some(call.args.len()),
            receiver: call.target,
        };
        let name = Key::of(site.name);
        let (receiver, lookup, candidates) = if let Some(target) = call.target {
            let (receiver, is_static) = match self.receiver(target) {
                Meaning::Value(ty) => (ty, false),
                Meaning::Type(ty) => (ty, true),
                Meaning::Package(_) => (Ty::Unknown, false),
            };
            self.note_type(target, &receiver);
            let is_own = matches!(target.kind, ExprKind::This(_) | ExprKind::Super(_));
            let strategy = if is_own { CallStrategy::ThisSuper } else { CallStrategy::ImportMap };
            let sites = Sites { is_super: site.is_super(), ..self.types.sites(&receiver) };
            let candidates = self.callable(&sites, name, call.args.len()).unwrap_or_default();
            (receiver, Lookup { sites, strategy, is_static }, candidates)
        } else {
            let (lookup, candidates) = self.unqualified(name, call.args.len());
            (lookup.sites.classes.first().map_or(Ty::Unknown, |class| class.id.into()), lookup, candidates)
        };
        if site.name == "clone" && call.args.is_empty() && matches!(self.types.upper_bound(&receiver), Ty::Array(_)) {
            return Argument::Typed(receiver);
        }
        let type_args = self.written_types(call.type_args);
        let result = self.bind(&site, &lookup, &candidates, call.args, &type_args);
        self.special_result(&site, &receiver).map_or(result, Argument::Typed)
    }

    /// Chooses among the candidates, records the call, and gives its result.
    pub(super) fn bind(
        &mut self,
        site: &CallSite<'a>,
        lookup: &Lookup,
        candidates: &[Candidate],
        args: &'a [ast::Expr<'a>],
        type_args: &[Ty],
    ) -> Argument<'a> {
        let args: Vec<Argument> = args.iter().map(|arg| self.noted_argument(arg)).collect();
        let choice = self.choose(candidates, &args, type_args);
        self.record_call(site, lookup, &choice, candidates);
        self.invoke(&choice, args, type_args)
    }

    fn noted_argument(&mut self, expr: &'a ast::Expr<'a>) -> Argument<'a> {
        let argument = self.argument(expr);
        if let Argument::Typed(ty) | Argument::Open(ty, _) = &argument
            && let Ty::Class(class) = self.types.upper_bound(ty)
        {
            // A summary lists its supertypes.
            self.types.touch(class.id);
            self.bindings.argument_classes.push((expr.span.end, class.id));
        }
        argument
    }

    /// The results that a signature does not tell, or that hold whatever the receiver is.
    pub(super) fn special_result(&mut self, site: &CallSite, receiver: &Ty) -> Option<Ty> {
        match (site.name, site.arg_count, receiver) {
            ("getClass", Some(0) | None, _) => {
                let class = self.types.class_of(self.types.erase(receiver).or_subtype());
                Some(self.types.capture(class))
            }
            ("clone", None, Ty::Array(_)) => Some(receiver.clone()),
            ("toString", Some(0), Ty::Unknown) => Some(self.types.known(known::STRING).into()),
            ("hashCode", Some(0), Ty::Unknown) => Some(Ty::INT),
            _ => None,
        }
    }

    /// The methods that could take this many arguments. Absent where no method has the name at all.
    fn callable(&mut self, sites: &Sites, name: Key, arg_count: usize) -> Option<Candidates> {
        let world = self.world;
        let mut has_name = false;
        let candidates = self.types.methods(sites, name, self.env.class, |method| {
            has_name = true;
            let decl = world.method(method);
            decl.params.len() == arg_count || decl.modifiers.contains(Modifiers::VARARGS)
        });
        has_name.then_some(candidates)
    }

    /// The innermost class with a method of this name, or else the static imports (15.12.1).
    fn unqualified(&mut self, name: Key, arg_count: usize) -> (Lookup, Candidates) {
        let world = self.world;
        for class in world.enclosing(self.env.class) {
            let sites = Sites::from(class.this_type());
            if let Some(candidates) = self.callable(&sites, name, arg_count) {
                return (Lookup { sites, strategy: CallStrategy::ThisSuper, is_static: false }, candidates);
            }
        }
        let mut lookup = Lookup { sites: Sites::default(), strategy: CallStrategy::StaticImport, is_static: true };
        let mut candidates = Candidates::new();
        for import in world.static_imports(self.file, name) {
            if import.name.is_none() && lookup.strategy == CallStrategy::StaticImport {
                // A method that is imported by name shadows those imported on demand, if it can take the call.
                if candidates.iter().any(|candidate| self.takes(candidate.method, arg_count)) {
                    break;
                }
                if lookup.sites.classes.is_empty() {
                    lookup.strategy = CallStrategy::StaticImportWildcard;
                }
            }
            let sites = Sites::from(ClassTy::raw(import.class));
            let found = self.callable(&sites, name, arg_count);
            if found.is_some() || !self.is_fully_known(&sites) {
                lookup.sites.classes.extend(sites.classes);
            }
            for candidate in found.into_iter().flatten() {
                let is_static = world.method(candidate.method).modifiers.contains(Modifiers::STATIC);
                if is_static && candidates.iter().all(|other| other.method != candidate.method) {
                    candidates.push(candidate);
                }
            }
        }
        let is_imported_by_name = !lookup.sites.classes.is_empty() && lookup.strategy == CallStrategy::StaticImport;
        if candidates.is_empty() && !is_imported_by_name {
            let heirs = world.enclosing(self.env.class).filter(|class| !world.missing_ancestors(class.id).is_empty());
            lookup.sites.classes.extend(heirs.map(crate::world::Class::this_type));
        }
        (lookup, candidates)
    }

    /// `candidates` are all that were considered, of which `choice` may have kept none.
    pub(super) fn record_call(&mut self, site: &CallSite, lookup: &Lookup, choice: &Choice, candidates: &[Candidate]) {
        let callee = match choice {
            Choice::One(fit) => Callee::Method(
                fit.candidate.method,
                if fit.is_sure { lookup.strategy } else { CallStrategy::SoleCandidate },
            ),
            Choice::Several(rivals) => self.among(site, rivals, UnresolvedReason::AmbiguousOverload),
            Choice::None => {
                let has_arity =
                    |candidate: &&Candidate| site.arg_count.is_none_or(|count| self.takes(candidate.method, count));
                let near: Vec<Candidate> = candidates.iter().filter(has_arity).cloned().collect();
                if near.iter().any(|candidate| self.world[candidate.method.class].is_source()) {
                    self.among(site, &near, UnresolvedReason::NoApplicableMethod)
                } else {
                    self.not_found(site, lookup)
                }
            }
        };
        self.bindings.calls.push(BoundCall {
            from: self.env.owner,
            at: site.at,
            arg_count: site.arg_count.map(|count| u16::try_from(count).unwrap_or(u16::MAX)),
            is_spread: matches!(choice, Choice::One(fit) if fit.is_spread),
            receiver: lookup.sites.classes.first().map(|class| class.id).filter(|_| lookup.sites.classes.len() == 1),
            is_super: site.is_super(),
            field: site.receiver.and_then(|receiver| self.own_field(receiver)),
            callee,
        });
    }

    fn own_field(&self, receiver: &ast::Expr) -> Option<FieldId> {
        let name = match receiver.kind {
            ExprKind::Name(name) => name,
            ExprKind::Select { target, name } if matches!(target.kind, ExprKind::This(_)) => name,
            _ => return None,
        };
        // Only the uses within the arguments have been recorded since.
        match self.bindings.uses.iter().rev().find(|found| found.at <= name.at)? {
            &Use { to: Symbol::Field(field), at, .. } if at == name.at => Some(field),
            _ => None,
        }
    }

    /// Which overload of a library's method is called matters too little to be a gap.
    fn among(&self, site: &CallSite, rivals: &[Candidate], reason: UnresolvedReason) -> Callee {
        let methods = rivals.iter().map(|rival| rival.method);
        let own: Vec<MethodId> = methods.filter(|method| self.world[method.class].is_source()).collect();
        match rivals.first() {
            Some(first) if own.is_empty() => Callee::Opaque(first.method.class, site.name.into()),
            _ => unresolved(site, reason, Some(own)),
        }
    }

    fn not_found(&self, site: &CallSite, lookup: &Lookup) -> Callee {
        let world = self.world;
        let classes = lookup.sites.classes.iter().map(|class| class.id);
        let mut missing: Vec<ClassId> = if site.name == CONSTRUCTOR {
            classes.clone().filter(|class| world[*class].is_missing()).collect()
        } else {
            classes.clone().flat_map(|class| world.missing_ancestors(class)).collect()
        };
        missing.dedup();
        let is_chained = site.receiver.is_some_and(|receiver| !matches!(receiver.kind, ExprKind::Name(_)));
        let unknown_receiver =
            if is_chained { UnresolvedReason::ChainedReceiver } else { UnresolvedReason::PhantomUnresolvedReceiver };
        let takes_object = !lookup.is_static && site.name != CONSTRUCTOR;
        // `Object` is also what is left of a type that could not be inferred.
        let is_vague = lookup.sites.has_unknown
            || classes.clone().any(|class| world.has_namesake(class))
            || missing.iter().any(|class| world[*class].is_nameless())
            || lookup.sites.classes.iter().all(|class| class.id.key == known::OBJECT);
        match (&missing[..], &lookup.sites.classes[..]) {
            _ if is_vague && site.receiver.is_some() => {
                unresolved(site, unknown_receiver, (!takes_object).then(Vec::new))
            }
            ([only], _) if !world[*only].is_nameless() => Callee::Opaque(*only, site.name.into()),
            // The signatures at hand may be of another version of the library.
            ([], [only]) if !world[only.id].is_source() && !world[only.id].package.starts_with("java.") => {
                Callee::Opaque(only.id, site.name.into())
            }
            ([], _) => unresolved(site, UnresolvedReason::NoApplicableMethod, Some(Vec::new())),
            _ => unresolved(site, unknown_receiver, (!is_vague || !takes_object).then(Vec::new)),
        }
    }
}

fn unresolved(site: &CallSite, reason: UnresolvedReason, candidates: Option<Vec<MethodId>>) -> Callee {
    let receiver = site.receiver.map(|receiver| receiver.span).unwrap_or_default();
    Callee::Unresolved { name: site.name.into(), receiver, reason, candidates }
}
