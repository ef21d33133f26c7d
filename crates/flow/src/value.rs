//! Lazy values, and the shapes to which they evaluate.

use std::rc::Rc;

use seamline_model::summary::{Expr, ExprId, Member, TypeName};
use seamline_model::{NodeId, Str, Template};

use crate::{Derivation, Frame, Invocation, Uri};

/// How many outcomes a value may have. The rest become one hole.
pub(crate) const MAX_OUTCOMES: usize = 32;

/// Costs nothing until it is evaluated.
#[derive(Clone)]
pub struct Value(pub(crate) Term);

#[derive(Clone)]
pub(crate) enum Term {
    Expr(Frame, ExprId),
    Ready(Rc<[Outcome]>),
    AnyOf(Rc<[Value]>),
    Applied(Rc<Value>, Rc<[Value]>),
}

impl Value {
    pub fn text(template: Template) -> Self {
        Shape::Text(template).into()
    }

    pub fn derived(template: Template, derivation: Derivation) -> Self {
        vec![Outcome { shape: Shape::Text(template), derivation }].into()
    }

    pub fn uri_builder(base: Template) -> Self {
        Shape::Uri(Box::new(Uri::parse(base))).into()
    }

    /// An object of just this class that a container built, and perhaps bound to a key of the configuration.
    pub fn instance(class: NodeId, key: Option<Str>) -> Self {
        Shape::Object(Object { key, ..Object::new(class, Origin::Container) }).into()
    }

    /// Any object of this class or of a subclass.
    pub fn subclass_instance(class: NodeId) -> Self {
        Shape::Object(Object::new(class, Origin::Any)).into()
    }

    pub fn any_of(values: impl IntoIterator<Item = Value>) -> Self {
        Self(Term::AnyOf(values.into_iter().collect()))
    }

    pub(crate) fn literal(text: &str) -> Self {
        Self::text(text.into())
    }

    pub fn unknown(name: &str) -> Self {
        Shape::Unknown(name.into()).into()
    }

    pub(crate) fn expr(&self) -> Option<&Expr> {
        if let Term::Expr(frame, id) = &self.0 { Some(&frame.file()[*id]) } else { None }
    }
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        shape.only().into()
    }
}

impl From<Vec<Outcome>> for Value {
    fn from(outcomes: Vec<Outcome>) -> Self {
        Self(Term::Ready(outcomes.into()))
    }
}

/// One thing that a value may be.
#[derive(Clone)]
pub struct Outcome {
    pub shape: Shape,
    pub derivation: Derivation,
}

#[derive(Clone)]
pub enum Shape {
    /// With a name for the hole that it leaves.
    Unknown(Str),
    Null,
    /// A string, a string's builder, a number, or a finished URI.
    Text(Template),
    /// A URI's builder.
    Uri(Box<Uri>),
    Class(TypeName),
    /// An array, a collection, a stream or an optional.
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
    /// A lambda or a method reference.
    Function(Frame, ExprId),
    /// A library's static field.
    Constant(Member),
    Object(Object),
    /// Of a library, or of a method that nothing in the project implements.
    Call(Invocation),
}

impl Shape {
    pub(crate) fn only(self) -> Vec<Outcome> {
        vec![Outcome { shape: self, derivation: Derivation::default() }]
    }

    fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown(_), Self::Unknown(_)) | (Self::Null, Self::Null) => true,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Uri(a), Self::Uri(b)) => a == b,
            (Self::Class(a), Self::Class(b)) => a == b,
            (Self::Constant(a), Self::Constant(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            (Self::Call(a), Self::Call(b)) => a == b,
            _ => false,
        }
    }
}

/// Of one of the project's classes.
#[derive(Clone, PartialEq)]
pub struct Object {
    pub(crate) class: NodeId,
    pub(crate) origin: Origin,
    /// The methods that were called on it, in order.
    pub(crate) updates: Vec<Invocation>,
    /// Whether a field holds it, so that other code may have changed it.
    pub(crate) is_shared: bool,
    /// The enum constant that it is.
    pub(crate) constant: Option<NodeId>,
    /// The key of the configuration to which a container binds its fields.
    pub(crate) key: Option<Str>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Origin {
    Made(Invocation),
    Container,
    /// It may be any object of the class or of a subclass.
    Any,
    /// The same, but the callers of the context's outermost method may know better.
    Asked,
}

impl Object {
    pub(crate) fn new(class: NodeId, origin: Origin) -> Self {
        let is_shared = !matches!(origin, Origin::Made(_));
        Self { class, origin, updates: Vec::new(), is_shared, constant: None, key: None }
    }

    pub fn class(&self) -> NodeId {
        self.class
    }

    pub(crate) fn has_exact_class(&self) -> bool {
        matches!(self.origin, Origin::Made(_) | Origin::Container)
    }
}

pub(crate) fn unknown(name: &str) -> Vec<Outcome> {
    Shape::Unknown(name.into()).only()
}

/// Without repeats, and within the limit.
pub(crate) fn merge(outcomes: impl IntoIterator<Item = Outcome>) -> Vec<Outcome> {
    let mut merged: Vec<Outcome> = Vec::new();
    for outcome in outcomes {
        if merged.iter().any(|known| known.shape.repeats(&outcome.shape)) {
            continue;
        }
        if merged.len() == MAX_OUTCOMES {
            merged.retain(|known| !matches!(known.shape, Shape::Unknown(_)));
            merged.extend(unknown("other"));
            break;
        }
        merged.push(outcome);
    }
    merged
}

pub(crate) fn via(derivation: &Derivation, mut outcomes: Vec<Outcome>) -> Vec<Outcome> {
    if !derivation.is_empty() {
        for outcome in &mut outcomes {
            outcome.derivation = derivation.and(&outcome.derivation);
        }
    }
    outcomes
}

/// Goes on from each outcome, and keeps the account of how it was found.
pub(crate) fn each(outcomes: Vec<Outcome>, mut next: impl FnMut(Shape) -> Vec<Outcome>) -> Vec<Outcome> {
    merge(outcomes.into_iter().flat_map(|outcome| via(&outcome.derivation, next(outcome.shape))))
}

/// Code that uses a value has ruled out that it is null, unless it can be nothing else.
pub(crate) fn without_null(mut outcomes: Vec<Outcome>) -> Vec<Outcome> {
    let is_present = |outcome: &Outcome| !matches!(outcome.shape, Shape::Null);
    if outcomes.iter().any(is_present) {
        outcomes.retain(is_present);
    }
    outcomes
}

pub(crate) fn objects(outcomes: &mut [Outcome]) -> impl Iterator<Item = &mut Object> {
    outcomes
        .iter_mut()
        .filter_map(|outcome| if let Shape::Object(object) = &mut outcome.shape { Some(object) } else { None })
}
