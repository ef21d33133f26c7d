//! Reduces a `RequestPredicate` to the verbs and paths that it accepts.

use seamline_flow::{Flow, Invocation, Shape, Value};
use seamline_model::summary::{Argument, Body};
use seamline_model::{Str, Template};

use super::in_api;
use crate::routes::mapping::{VERBS, join};

const MAX_DEPTH: usize = 16;
const MAX_CASES: usize = 256;

/// A request must fit one of the cases.
#[derive(Clone, PartialEq)]
pub(super) struct Predicate(pub(super) Vec<Case>);

/// What is absent is not tested.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Case {
    pub(super) verb: Option<Str>,
    pub(super) path: Option<Template>,
}

impl Predicate {
    pub(super) fn any() -> Self {
        Self(vec![Case::default()])
    }

    /// All of these arguments at once, each a pattern or a predicate. Fails if a path or verb can't be read.
    pub(super) fn of_arguments(flow: &Flow<'_>, body: &Body, verb: Option<&str>, args: &[Argument]) -> Option<Self> {
        let in_contexts = flow.in_each_context(body, |frame| {
            args.iter().try_fold(Self::verb(verb), |all, arg| {
                let value = frame.value(arg.value);
                let is_pattern = arg.ty.as_ref().is_some_and(|ty| ty.fqn == "java.lang.String");
                Some(all.and(&if is_pattern { Self::path(flow, &value) } else { Self::read(flow, &value, 0) }?))
            })
        });
        Self::either(in_contexts)
    }

    /// What a nested route accepts: its path goes on where this one ends.
    pub(super) fn nest(&self, inner: &Self) -> Self {
        self.combine(inner, join)
    }

    fn and(&self, other: &Self) -> Self {
        self.combine(other, |first, _| first.clone())
    }

    fn combine(&self, other: &Self, both: impl Fn(&Template, &Template) -> Template) -> Self {
        let pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)));
        let pairs = pairs.filter(|(a, b)| a.verb.is_none() || b.verb.is_none() || a.verb == b.verb);
        let case = |(a, b): (&Case, &Case)| Case {
            verb: a.verb.clone().or_else(|| b.verb.clone()),
            path: match (&a.path, &b.path) {
                (Some(a), Some(b)) => Some(both(a, b)),
                (a, b) => a.clone().or_else(|| b.clone()),
            },
        };
        Self(pairs.map(case).collect())
    }

    fn either(alternatives: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        let mut cases = Vec::new();
        for alternative in alternatives {
            for case in alternative?.0 {
                if !cases.contains(&case) {
                    cases.push(case);
                }
            }
        }
        (cases.len() <= MAX_CASES).then_some(Self(cases))
    }

    fn verb(verb: Option<&str>) -> Self {
        Self(vec![Case { verb: verb.map(Str::from), path: None }])
    }

    fn path(flow: &Flow<'_>, pattern: &Value) -> Option<Self> {
        let case =
            |path: Template| path.known().is_some().then(|| Self(vec![Case { verb: None, path: Some(path.clone()) }]));
        Self::either(flow.texts(pattern).into_iter().map(|text| case(text.template)))
    }

    fn read(flow: &Flow<'_>, value: &Value, depth: usize) -> Option<Self> {
        Self::either(flow.outcomes(value).into_iter().map(|outcome| match outcome.shape {
            Shape::Call(call) if depth < MAX_DEPTH && in_api(call.owner()).is_some() => {
                Self::of_call(flow, &call, depth)
            }
            // A test of the project's own can narrow a route that the framework's predicates have placed.
            Shape::Function(..) | Shape::Object(_) if depth > 0 => Some(Self::any()),
            _ => None,
        }))
    }

    fn of_call(flow: &Flow<'_>, call: &Invocation, depth: usize) -> Option<Self> {
        let operand = |value: Option<Value>| Self::read(flow, &value?, depth + 1);
        match call.name() {
            "and" => Some(operand(call.receiver())?.and(&operand(call.arg(0))?)),
            "or" => Self::either([operand(call.receiver()), operand(call.arg(0))]),
            "path" => Self::path(flow, &call.arg(0)?),
            "method" | "methods" => {
                let verbs = call.args().into_iter().flat_map(|arg| flow.items(&arg)).flat_map(|it| flow.names(&it));
                Self::either(verbs.map(|verb| Some(Self::verb(Some(&verb?)))))
            }
            verb if VERBS.contains(&verb) => Some(Self::verb(Some(verb)).and(&Self::path(flow, &call.arg(0)?)?)),
            "negate" if depth == 0 => operand(call.receiver()).filter(|negated| *negated == Self::any()),
            // Headers, media types and the like.
            _ => Some(Self::any()),
        }
    }
}
