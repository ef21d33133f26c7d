//! What is recorded of a call: its callee, or what it could reach.

use std::ops::Range;

use seamline_jvm_decl::CONSTRUCTOR;
use seamline_jvm_decl::kotlin::{Role, getter_name, setter_name};
use seamline_kotlin_syntax::ast::{self, ExprKind, Ident};
use seamline_model::{CallStrategy, EdgeKind, UnresolvedReason};

use super::levels::Shadow;
use super::name::{Access, Meaning};
use super::overload::{Argument, Fit};
use super::scope::Link;
use super::{Checker, Passing};
use crate::body::{BoundCall, Callee};
use crate::ty::{ClassId, FieldId, MethodId, Ty};
use crate::world::Symbol;

#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) name: Ident<'a>,
    /// That of the lambdas among its arguments.
    pub(super) label: &'a str,
    pub(super) target: Option<&'a ast::Expr<'a>>,
    pub(super) type_args: &'a [ast::Type<'a>],
    /// The text does not name the callee. It is recorded only if it may be the project's own.
    pub(super) is_operator: bool,
}

impl<'a> Site<'a> {
    pub(super) fn named(name: Ident<'a>) -> Self {
        Self { name, label: name.text, target: None, type_args: &[], is_operator: false }
    }

    pub(super) fn of(call: &'a ast::Call<'a>) -> Self {
        let (target, type_args) = (call.target.as_ref(), &call.type_args[..]);
        Self { target, type_args, is_operator: call.is_operator, ..Self::named(call.name) }
    }
}

impl<'a> Checker<'a> {
    /// `args` are absent for a reference.
    pub(super) fn record_call(
        &mut self,
        site: &Site<'a>,
        target: Option<&Meaning>,
        fits: &[Fit],
        args: Option<&[Argument<'a>]>,
    ) {
        let world = self.world;
        let only = if let [only] = fits { Some(only) } else { None };
        if let Some(Fit { offer, params, .. }) = only {
            let [dispatch, extension] = [&offer.dispatch, &offer.extended].map(|it| it.as_ref().map(|it| it.source));
            let passing = Passing { method: Some(offer.candidate.method), dispatch, extension, params: params.clone() };
            self.bindings.passings.push((site.name.at, passing));
        }
        let methods = fits.iter().map(|fit| fit.offer.candidate.method);
        let own: Vec<MethodId> = methods.filter(|method| world[method.class].is_source()).collect();
        let is_blind = site.target.is_some() && matches!(target, Some(Meaning::Value(Ty::Unknown)));
        let callee = match (only, fits.first()) {
            _ if site.is_operator && own.is_empty() && !is_blind => return,
            (Some(fit), _) if !own.is_empty() && fit.offer.shadow == Shadow::Certain => {
                unresolved(site, UnresolvedReason::PhantomUnresolvedReceiver, None)
            }
            (Some(fit), _) if !world[fit.offer.candidate.method.class].is_prelude() => {
                let is_sure = fit.is_sure && fit.offer.shadow == Shadow::None;
                let strategy = if args.is_some() { fit.offer.strategy } else { CallStrategy::MethodReference };
                Callee::Method(fit.offer.candidate.method, if is_sure { strategy } else { CallStrategy::SoleCandidate })
            }
            (_, Some(fit)) if own.is_empty() => Callee::Opaque(self.library_owner(fit), site.name.text.into()),
            (_, Some(_)) => unresolved(site, UnresolvedReason::AmbiguousOverload, Some(own)),
            (_, None) => self.not_found(site, target),
        };
        let dispatch = only.and_then(|fit| fit.offer.dispatch.as_ref()).map(|it| self.types.upper_bound(&it.ty));
        let is_spread = only.zip(args).is_some_and(|(fit, args)| {
            self.vararg(fit.offer.candidate.method).is_some()
                && !args.iter().any(|arg| arg.syntax.is_some_and(|it| it.is_spread))
        });
        self.bindings.calls.push(BoundCall {
            from: self.owner,
            at: site.name.at,
            arg_count: args.map(|args| u16::try_from(args.len()).unwrap_or(u16::MAX)),
            is_spread,
            receiver: dispatch.as_ref().and_then(Ty::class).map(|class| class.id),
            is_super: matches!(target, Some(Meaning::Super(_))),
            field: site.target.and_then(|target| self.own_field(target)),
            callee,
        });
    }

    /// A property of an unknown receiver may be any accessor of that name.
    pub(super) fn record_unknown_accessor(&mut self, site: &Site<'a>, access: Access) {
        let is_read = access == Access::Read;
        let name = if is_read { getter_name(site.name.text) } else { setter_name(site.name.text) };
        let site = Site { name: Ident { text: &name, ..site.name }, ..*site };
        let callee = unresolved(&site, UnresolvedReason::PhantomUnresolvedReceiver, None);
        self.bindings.calls.push(BoundCall::plain(self.owner, site.name.at, Some(u16::from(!is_read)), callee));
    }

    /// An extension from outside Kotlin's own library counts as a method of its receiver, which is what it calls.
    fn library_owner(&self, fit: &Fit) -> ClassId {
        let class = fit.offer.candidate.method.class;
        let extended = fit.offer.extended.as_ref().and_then(|receiver| receiver.ty.class());
        let is_foreign =
            |id: &ClassId| !self.world[class].package.starts_with("kotlin") && !self.world[*id].is_source();
        extended.map(|it| it.id).filter(is_foreign).unwrap_or(class)
    }

    fn own_field(&self, receiver: &ast::Expr) -> Option<FieldId> {
        let name = match &receiver.kind {
            ExprKind::Name(name) => name,
            ExprKind::Select(target, name) if matches!(target.kind, ExprKind::This(_)) => name,
            _ => return None,
        };
        // Only the uses within the arguments have been recorded since.
        let found = self.bindings.uses.iter().rev().find(|found| found.at <= name.at)?;
        if let (Symbol::Field(field), true) = (found.to, found.at == name.at) { Some(field) } else { None }
    }

    fn not_found(&mut self, site: &Site<'a>, target: Option<&Meaning>) -> Callee {
        let (world, name) = (self.world, site.name.text);
        // The project's own functions of this name, which the types as we see them did not fit.
        let levels = self.levels(target, name);
        let offers = levels.iter().flat_map(|level| self.offers(level, name, Role::Function));
        let mut near: Vec<MethodId> = Vec::new();
        for offer in offers.filter(|offer| world[offer.candidate.method.class].is_source()).collect::<Vec<_>>() {
            let method = offer.candidate.method;
            if !near.contains(&method) && self.applicable(offer, None).is_some() {
                near.push(method);
            }
        }
        let (receivers, mut is_vague) = match target {
            Some(Meaning::Value(ty) | Meaning::Super(ty)) => (vec![self.boxed(ty)], false),
            Some(Meaning::Class(class)) => (vec![(*class).into()], false),
            Some(Meaning::Package(_)) => (Vec::new(), true),
            None => {
                let receivers = (0..self.scope.len()).filter_map(|at| self.receiver_at(at)).map(|it| it.ty).collect();
                (receivers, self.scope.iter().any(|link| matches!(link, Link::UnseenReceiver)))
            }
        };
        is_vague |= receivers.iter().any(|ty| self.is_opaque(ty));
        let classes: Vec<ClassId> =
            receivers.iter().flat_map(|ty| self.types.sites(ty).classes).map(|it| it.id).collect();
        if name == CONSTRUCTOR {
            near.extend(
                classes
                    .iter()
                    .filter(|id| world[**id].is_source())
                    .flat_map(|id| world[*id].methods_named(crate::world::known::INIT)),
            );
        }
        let mut missing: Vec<ClassId> = classes.iter().flat_map(|class| world.missing_ancestors(*class)).collect();
        missing.dedup();
        let is_chained = site.target.is_some_and(|target| !matches!(target.kind, ExprKind::Name(_)));
        let is_static = matches!(target, Some(Meaning::Class(_)));
        match (&missing[..], &classes[..]) {
            _ if is_vague && is_chained => unresolved(site, UnresolvedReason::ChainedReceiver, None),
            _ if is_vague => unresolved(site, UnresolvedReason::PhantomUnresolvedReceiver, is_static.then(Vec::new)),
            _ if target.is_none()
                || !near.is_empty() && missing.is_empty() && classes.iter().any(|id| world[*id].is_source()) =>
            {
                unresolved(site, UnresolvedReason::NoApplicableMethod, Some(near))
            }
            ([only], _) if !world[*only].is_nameless() => Callee::Opaque(*only, name.into()),
            ([], [only])
                if near.is_empty() && !world[*only].is_source() && !world[*only].package.starts_with("java.") =>
            {
                Callee::Opaque(*only, name.into())
            }
            _ => unresolved(site, UnresolvedReason::NoApplicableMethod, Some(near)),
        }
    }

    /// Takes back the write among these records, for a variable that turned out to be changed in place.
    pub(super) fn forget_write(&mut self, uses: Range<usize>, calls: Range<usize>) {
        if let Some(at) = uses.last().filter(|at| self.bindings.uses[*at].kind == EdgeKind::WritesField) {
            self.bindings.uses.remove(at);
        }
        let is_setter = |at: &usize| match self.bindings.calls[*at].callee {
            Callee::Method(method, _) => self.world.signature(method).returns == Ty::Void,
            _ => false,
        };
        if let Some(at) = calls.last().filter(is_setter) {
            self.bindings.calls.remove(at);
        }
    }
}

impl BoundCall {
    pub(super) fn plain(from: Symbol, at: u32, arg_count: Option<u16>, callee: Callee) -> Self {
        Self { from, at, arg_count, is_spread: false, receiver: None, is_super: false, field: None, callee }
    }
}

fn unresolved(site: &Site, reason: UnresolvedReason, candidates: Option<Vec<MethodId>>) -> Callee {
    let receiver = site.target.map(|target| target.span).unwrap_or_default();
    Callee::Unresolved { name: site.name.text.into(), receiver, reason, candidates }
}
