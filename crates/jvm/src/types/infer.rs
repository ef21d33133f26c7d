//! Inference variables: their bounds, incorporation (18.3) and resolution (18.4).
//!
//! An equality is not kept as a bound. It assigns the variable at once, as in unification, which keeps a call with
//! hundreds of generic arguments linear. Every change is logged, so that a candidate can be tried and undone.

use smallvec::SmallVec;

use super::Types;
use crate::ty::{InferId, Ty};
use crate::world::known;

/// Above this many open variables, the order in which to resolve them is not worked out.
const MAX_ORDERED: usize = 24;
/// A type of more nodes than this comes only from code that doubles a type over and over.
const MAX_TYPE_SIZE: u32 = 2_000;

pub(crate) type InferIds = SmallVec<[InferId; 8]>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Lower,
    Upper,
}

#[derive(Default)]
struct Variable {
    value: Option<Ty>,
    /// By `Side`.
    bounds: [Vec<Ty>; 2],
}

enum Change {
    Bound(InferId, Side),
    Value(InferId),
}

#[derive(Default)]
pub(super) struct Variables {
    all: Vec<Variable>,
    log: Vec<Change>,
}

/// A state to go back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    variables: usize,
    changes: usize,
}

impl Types<'_> {
    pub(crate) fn fresh(&mut self) -> InferId {
        self.variables.all.push(Variable::default());
        InferId(self.variables.all.len() as u32 - 1)
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { variables: self.variables.all.len(), changes: self.variables.log.len() }
    }

    pub(crate) fn undo(&mut self, mark: Mark) {
        let Variables { all, log } = &mut self.variables;
        for change in log.drain(mark.changes..).rev() {
            match change {
                Change::Bound(var, side) => drop(all[var.0 as usize].bounds[side as usize].pop()),
                Change::Value(var) => all[var.0 as usize].value = None,
            }
        }
        all.truncate(mark.variables);
    }

    /// Keeps what `relation` did only if it holds.
    pub(crate) fn attempt(&mut self, relation: impl FnOnce(&mut Self) -> bool) -> bool {
        let (mark, flags) = (self.mark(), (self.in_doubt, self.unchecked));
        let holds = relation(self);
        if !holds {
            self.undo(mark);
            (self.in_doubt, self.unchecked) = flags;
        }
        holds
    }

    /// Whether `relation` holds beyond doubt. It leaves no trace.
    pub(crate) fn proves(&mut self, relation: impl FnOnce(&mut Self) -> bool) -> bool {
        let (mark, flags) = (self.mark(), (self.in_doubt, self.unchecked));
        self.in_doubt = false;
        let holds = relation(self) && !self.in_doubt;
        self.undo(mark);
        (self.in_doubt, self.unchecked) = flags;
        holds
    }

    fn variable(&self, var: InferId) -> &Variable {
        &self.variables.all[var.0 as usize]
    }

    /// What an assigned inference variable stands for.
    pub(super) fn value_of(&self, ty: &Ty) -> Option<Ty> {
        let Ty::Infer(var) = ty else { return None };
        let mut value = self.variable(*var).value.as_ref()?;
        while let Ty::Infer(var) = value
            && let Some(next) = &self.variable(*var).value
        {
            value = next;
        }
        Some(value.clone())
    }

    pub(crate) fn shallow(&self, ty: &Ty) -> Ty {
        self.value_of(ty).unwrap_or_else(|| ty.clone())
    }

    /// Replaces the assigned variables at any depth.
    pub(crate) fn resolved(&self, ty: &Ty) -> Ty {
        let mut size = 0;
        if ty.any(&mut |part| self.outgrows(part, &mut size)) {
            return Ty::Unknown;
        }
        self.substituted(ty)
    }

    fn outgrows(&self, part: &Ty, size: &mut u32) -> bool {
        *size += 1;
        *size > MAX_TYPE_SIZE
            || self.value_of(part).is_some_and(|value| value.any(&mut |part| self.outgrows(part, size)))
    }

    fn substituted(&self, ty: &Ty) -> Ty {
        ty.replace(&mut |var| Some(self.substituted(&self.value_of(var)?)))
    }

    /// Adds the unassigned variables that `ty` mentions.
    pub(crate) fn open_variables(&self, ty: &Ty, into: &mut InferIds) {
        let mut size = 0;
        self.collect_open(ty, into, &mut size);
    }

    fn collect_open(&self, ty: &Ty, into: &mut InferIds, size: &mut u32) {
        ty.any(&mut |part| {
            if let Ty::Infer(var) = part {
                match &self.variable(*var).value {
                    Some(value) => self.collect_open(value, into, size),
                    None if !into.contains(var) => into.push(*var),
                    None => {}
                }
            }
            *size += 1;
            *size > MAX_TYPE_SIZE
        });
    }

    pub(crate) fn is_proper(&self, ty: &Ty) -> bool {
        let mut open = InferIds::new();
        self.open_variables(ty, &mut open);
        open.is_empty()
    }

    pub(super) fn bounds(&self, var: InferId) -> impl Iterator<Item = &Ty> {
        self.variable(var).bounds.iter().flatten()
    }

    pub(super) fn lower_bounds(&self, var: InferId) -> &[Ty] {
        &self.variable(var).bounds[Side::Lower as usize]
    }

    /// Records that an unknown type bounds each open variable of `ty`, so that it resolves to an unknown type
    /// rather than to `Object`.
    pub(super) fn taint(&mut self, ty: &Ty, side: Side) {
        let mut open = InferIds::new();
        self.open_variables(ty, &mut open);
        for var in open {
            self.record(var, side, &Ty::Unknown);
        }
    }

    /// False if the bound was there already.
    fn record(&mut self, var: InferId, side: Side, bound: &Ty) -> bool {
        let bounds = &mut self.variables.all[var.0 as usize].bounds[side as usize];
        let is_new = !bounds.contains(bound);
        if is_new {
            bounds.push(bound.clone());
            self.variables.log.push(Change::Bound(var, side));
        }
        is_new
    }

    /// Checks `relation` on each bound that the variable has now. All are visited, so that one conflict, which may
    /// be ours rather than the code's, does not hide what the others tell.
    fn each_bound(&mut self, var: InferId, side: Side, mut relation: impl FnMut(&mut Self, &Ty) -> bool) -> bool {
        let mut holds = true;
        for at in 0..self.variable(var).bounds[side as usize].len() {
            let bound = self.shallow(&self.variable(var).bounds[side as usize][at]);
            holds &= relation(self, &bound);
        }
        holds
    }

    /// `bound` is not itself a variable.
    pub(super) fn add_bound(&mut self, var: InferId, side: Side, bound: &Ty) -> bool {
        let bound = &if bound.is_wildcard() { self.upper_bound(bound) } else { bound.clone() };
        if !self.record(var, side, bound) {
            return true;
        }
        match side {
            Side::Lower => self.each_bound(var, Side::Upper, |types, upper| types.is_subtype_unchecked(bound, upper)),
            Side::Upper => {
                self.each_bound(var, Side::Lower, |types, lower| types.is_subtype_unchecked(lower, bound))
                    & self.each_bound(var, Side::Upper, |types, upper| upper == bound || types.agree(upper, bound))
            }
        }
    }

    /// Two upper bounds must give a generic supertype that they share the same arguments (18.3.1).
    fn agree(&mut self, a: &Ty, b: &Ty) -> bool {
        let (Ty::Class(a), Ty::Class(b)) = (a, b) else { return true };
        let world = self.world;
        let ancestors = world.ancestors(a.id);
        let mut shared = ancestors.iter().filter(|ty| !ty.args().is_empty());
        shared.all(|ty| {
            let Some(right) = world.as_super(b, ty.id) else { return true };
            let left = world.seen_from(a, ty);
            left.args().iter().zip(right.args()).all(|(l, r)| l.is_wildcard() || r.is_wildcard() || self.is_same(l, r))
        })
    }

    /// `sub <: sup`. Only bounds that are not variables travel along the link.
    pub(super) fn order(&mut self, sub: InferId, sup: InferId) -> bool {
        let (below, above) = (Ty::Infer(sub), Ty::Infer(sup));
        if !self.record(sub, Side::Upper, &above) {
            return true;
        }
        self.record(sup, Side::Lower, &below);
        let is_variable = |ty: &Ty| matches!(ty, Ty::Infer(_));
        self.each_bound(sub, Side::Lower, |types, lower| is_variable(lower) || types.is_subtype(lower, &above))
            & self.each_bound(sup, Side::Upper, |types, upper| is_variable(upper) || types.is_subtype(&below, upper))
    }

    pub(super) fn assign(&mut self, var: InferId, value: &Ty) -> bool {
        let mut open = InferIds::new();
        self.open_variables(value, &mut open);
        if open.contains(&var) {
            return false;
        }
        self.variables.all[var.0 as usize].value = Some(value.clone());
        self.variables.log.push(Change::Value(var));
        // An equality says what the variable is, whatever unknown type it was bounded by.
        let is_known = !matches!(value, Ty::Infer(_));
        let is_moot = |bound: &Ty| is_known && *bound == Ty::Unknown;
        self.each_bound(var, Side::Lower, |types, lower| is_moot(lower) || types.is_subtype_unchecked(lower, value))
            & self
                .each_bound(var, Side::Upper, |types, upper| is_moot(upper) || types.is_subtype_unchecked(value, upper))
    }

    /// The open variables on which the resolution of `vars` depends, they included.
    pub(crate) fn dependencies(&self, vars: &[InferId]) -> InferIds {
        let mut found = InferIds::new();
        for var in vars {
            self.open_variables(&Ty::Infer(*var), &mut found);
        }
        let mut next = 0;
        while let Some(&var) = found.get(next) {
            self.bounds(var).for_each(|bound| self.open_variables(bound, &mut found));
            next += 1;
        }
        found
    }

    /// Assigns these variables and those that they depend on. A conflict leaves the best guess in place.
    pub(crate) fn solve(&mut self, vars: &[InferId]) {
        loop {
            let mut group = self.dependencies(vars);
            if group.is_empty() {
                return;
            }
            if (2..=MAX_ORDERED).contains(&group.len()) {
                // The smallest set that is closed under dependency needs nothing from outside itself.
                let closures = group.iter().map(|var| self.dependencies(&[*var]));
                group = closures.min_by_key(SmallVec::len).unwrap_or_default();
            }
            let mut values = self.candidates(&group, Self::lower_candidate);
            if values.is_empty() {
                values = self.candidates(&group, Self::upper_candidate);
            }
            if values.is_empty() {
                values = self.candidates(&group, |types, var| Some(types.erased_candidate(var)));
            }
            for (var, value) in values {
                if self.variable(var).value.is_none() {
                    self.assign(var, &value);
                }
            }
        }
    }

    /// Like `solve`, but a variable of which nothing is known stays unknown rather than becoming `Object`.
    pub(crate) fn solve_known(&mut self, vars: &[InferId]) {
        for var in self.dependencies(vars) {
            if self.bounds(var).next().is_none() {
                self.record(var, Side::Lower, &Ty::Unknown);
            }
        }
        self.solve(vars);
    }

    fn candidates(&mut self, group: &[InferId], rule: impl Fn(&mut Self, InferId) -> Option<Ty>) -> Vec<(InferId, Ty)> {
        group.iter().filter_map(|var| Some((*var, rule(self, *var)?))).collect()
    }

    fn proper_bounds(&self, var: InferId, side: Side) -> SmallVec<[Ty; 4]> {
        let bounds = self.variable(var).bounds[side as usize].iter();
        bounds.filter(|bound| self.is_proper(bound)).map(|bound| self.resolved(bound)).collect()
    }

    fn lower_candidate(&mut self, var: InferId) -> Option<Ty> {
        let lower = self.proper_bounds(var, Side::Lower);
        (!lower.is_empty()).then(|| self.lub(&lower))
    }

    fn upper_candidate(&mut self, var: InferId) -> Option<Ty> {
        let upper = self.proper_bounds(var, Side::Upper);
        let is_unconstrained =
            self.variable(var).bounds[Side::Upper as usize].iter().all(|b| matches!(b, Ty::Infer(_)));
        (!upper.is_empty() || is_unconstrained).then(|| self.glb(&upper))
    }

    /// For a variable whose bounds all mention it, as in `T extends Comparable<T>`.
    fn erased_candidate(&mut self, var: InferId) -> Ty {
        let upper = self.variable(var).bounds[Side::Upper as usize].iter().map(|bound| self.resolved(bound));
        let open_as_wildcard =
            |bound: Ty| bound.replace(&mut |var| matches!(var, Ty::Infer(_)).then_some(Ty::Unbounded));
        let upper: Vec<Ty> = upper
            .map(open_as_wildcard)
            .filter(|bound| !bound.is_wildcard() && !bound.is_class(known::OBJECT))
            .collect();
        self.glb(&upper)
    }
}
