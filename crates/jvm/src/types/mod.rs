//! Relations between types, with the state that one file's checking needs: captures, inference variables, and a
//! record of the names that were consulted.

mod conversion;
mod functional;
mod infer;
mod lattice;
mod members;
mod subtype;

use rustc_hash::FxHashSet;
use seamline_jvm_decl::{Primitive, TypeRef};
use seamline_model::Key;

pub(crate) use conversion::{Context, promote};
pub(crate) use functional::FunctionType;
pub(crate) use infer::InferIds;
pub(crate) use members::{Candidate, Instance, Sites};

use crate::ScopeId;
use crate::ty::{CaptureId, ClassId, ClassTy, Ty};
use crate::world::{World, known};

/// Steps of subtyping that one call may take. Bounds that feed on each other can grow for ever.
const FUEL: u32 = 200_000;

pub(crate) struct Types<'w> {
    pub(crate) world: &'w World<'w>,
    scope: ScopeId,
    captures: Vec<Capture>,
    variables: infer::Variables,
    fuel: u32,
    depth: u32,
    /// Set when a relation was taken to hold for want of knowledge.
    pub(crate) in_doubt: bool,
    /// Set when a raw type was converted to a parameterized one (5.1.9).
    pub(crate) unchecked: bool,
    pub(crate) rules: Rules,
    /// The slots of the classes, and the simple names, that this file's graph depends on.
    pub(crate) touched: FxHashSet<u32>,
    pub(crate) names: FxHashSet<Key>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rules {
    Java,
    /// A type's arguments may vary either way, since declarations keep no variance. A signature lacks an inferred
    /// result, since asking for that of a mere candidate could lead back to the call.
    Kotlin,
    /// The same, for the candidate that was chosen.
    KotlinWithResults,
}

#[derive(Clone)]
struct Capture {
    upper: Ty,
    lower: Option<Ty>,
}

impl<'w> Types<'w> {
    pub(crate) fn new(world: &'w World<'w>, scope: ScopeId) -> Self {
        Self {
            world,
            scope,
            captures: Vec::new(),
            variables: infer::Variables::default(),
            fuel: FUEL,
            depth: 0,
            in_doubt: false,
            unchecked: false,
            rules: Rules::Java,
            touched: FxHashSet::default(),
            names: FxHashSet::default(),
        }
    }

    pub(crate) fn refuel(&mut self) {
        self.fuel = FUEL;
    }

    pub(crate) fn touch(&mut self, class: ClassId) {
        self.touched.insert(class.slot);
    }

    /// Records the simple names that resolving a written type looks up.
    pub(crate) fn note_names(&mut self, ty: &TypeRef) {
        let segments = match ty {
            TypeRef::Named(segments) => &segments[..],
            TypeRef::Qualified(ty) => &ty.segments,
            TypeRef::Array(inner) | TypeRef::Extends(inner) | TypeRef::Super(inner) => return self.note_names(inner),
            TypeRef::Void | TypeRef::Primitive(_) | TypeRef::Unbounded | TypeRef::Inferred(_) => return,
        };
        for segment in segments {
            self.names.insert(Key::of(&segment.name));
            segment.args.iter().for_each(|arg| self.note_names(arg));
        }
    }

    pub(crate) fn object(&self) -> Ty {
        self.world.object(self.scope).into()
    }

    pub(crate) fn known(&self, class: Key) -> ClassId {
        self.world.known(self.scope, class)
    }

    pub(crate) fn boxed(&self, primitive: Primitive) -> Ty {
        self.known(known::box_of(primitive)).into()
    }

    /// `Class<arg>`
    pub(crate) fn class_of(&self, arg: Ty) -> Ty {
        ClassTy::new(self.known(known::CLASS), [arg]).into()
    }

    /// The bound of a variable, capture or wildcard. Other types have none.
    fn bound_of(&self, ty: &Ty) -> Option<Ty> {
        match ty {
            Ty::Var(var) => Some(self.world.bound(*var).clone()),
            Ty::Capture(capture) => Some(self.shallow(&self.captures[capture.0 as usize].upper)),
            Ty::Extends(bound) => Some(self.shallow(bound)),
            Ty::Unbounded | Ty::Super(_) => Some(self.object()),
            _ => None,
        }
    }

    /// The nearest bound that is a class, an array or an intersection.
    pub(crate) fn upper_bound(&self, ty: &Ty) -> Ty {
        const MAX_CHAIN: usize = 32;
        let mut ty = self.shallow(ty);
        for _ in 0..MAX_CHAIN {
            match self.bound_of(&ty) {
                Some(bound) => ty = bound,
                None => return ty,
            }
        }
        Ty::Unknown
    }

    pub(crate) fn erase(&self, ty: &Ty) -> Ty {
        match self.upper_bound(ty) {
            Ty::Array(element) => self.erase(&element).array(),
            Ty::Intersection(parts) => parts.first().map_or(Ty::Unknown, |first| self.world.erase(first)),
            bound => self.world.erase(&bound),
        }
    }

    /// Capture conversion (5.1.10).
    pub(crate) fn capture(&mut self, ty: Ty) -> Ty {
        match ty {
            Ty::Class(class) if class.has_wildcards() => self.capture_class(&class).into(),
            _ => ty,
        }
    }

    fn capture_class(&mut self, class: &ClassTy) -> ClassTy {
        let world = self.world;
        self.touch(class.id);
        let fresh = |arg: &Ty| {
            let (upper, lower) = match arg {
                Ty::Extends(bound) => ((**bound).clone(), None),
                Ty::Super(bound) => (self.object(), Some((**bound).clone())),
                Ty::Unbounded => (self.object(), None),
                _ => return arg.clone(),
            };
            self.captures.push(Capture { upper, lower });
            Ty::Capture(CaptureId(self.captures.len() as u32 - 1))
        };
        let captured = ClassTy::new(class.id, class.args().iter().map(fresh));
        for ((param, written), arg) in world[class.id].params.iter().zip(class.args()).zip(captured.args()) {
            let declared = world.bound(*param);
            if let Ty::Capture(capture) = arg
                && written.is_wildcard()
                && !declared.is_class(known::OBJECT)
            {
                let declared = declared.replace(&mut |var| world.argument(&captured, var));
                let own = self.captures[capture.0 as usize].upper.clone();
                self.captures[capture.0 as usize].upper = self.glb(&[own, declared]);
            }
        }
        captured
    }

    /// The primitive that a type is, or unboxes to.
    pub(crate) fn unboxed(&self, ty: &Ty) -> Option<Primitive> {
        match self.upper_bound(ty) {
            Ty::Primitive(primitive) => Some(primitive),
            Ty::Class(class) => known::boxed_by(class.id.key),
            Ty::Intersection(parts) => parts.iter().find_map(|part| known::boxed_by(part.class()?.id.key)),
            _ => None,
        }
    }

    /// `ty` as an instance of a class, with its wildcards captured.
    pub(crate) fn as_super(&mut self, ty: &Ty, ancestor: ClassId) -> Option<ClassTy> {
        let world = self.world;
        self.sites(ty).classes.iter().find_map(|site| world.as_super(site, ancestor))
    }

    /// What an enhanced `for` gets from an array or an `Iterable` (14.14.2).
    pub(crate) fn element_type(&mut self, ty: &Ty) -> Ty {
        if let Ty::Array(element) = self.upper_bound(ty) {
            return (*element).clone();
        }
        let Some(iterable) = self.as_super(ty, self.known(known::ITERABLE)) else { return Ty::Unknown };
        iterable.args().first().cloned().unwrap_or_else(|| self.object())
    }
}
