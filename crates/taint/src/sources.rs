//! Where tainted data starts.

use std::rc::Rc;

use seamline_model::summary::{Expr, ExprId};
use seamline_model::{NodeId, Str};

use crate::catalog::{self, Carrier};
use crate::code::{Code, label};
use crate::project::Route;
use crate::search::{Entry, Fact, Search};
use crate::taint::Taint;
use crate::trail::{Step, Trail};

pub enum Source {
    /// What a handler is given of a request or a message.
    Route {
        route: Route,
        /// Whether that includes a request as a whole. It need not where each read of one is a source.
        with_requests: bool,
        /// Only the parameters with this annotation, by its simple name.
        annotated: Option<Str>,
    },
    Parameters(NodeId),
    /// The result of the call at an offset, with the callee if it is the project's.
    Result {
        caller: NodeId,
        byte: u32,
        callee: Option<NodeId>,
    },
    Field(NodeId),
}

impl Source {
    pub fn member(&self) -> NodeId {
        match self {
            Self::Route { route, .. } => route.handler,
            Self::Parameters(member) | Self::Result { caller: member, .. } | Self::Field(member) => *member,
        }
    }
}

/// A parameter that holds a part of a request or a message.
pub(crate) struct Input {
    pub(crate) expr: ExprId,
    pub(crate) name: Str,
    pub(crate) carrier: Carrier,
}

/// A context that a source starts.
pub(crate) struct Root {
    pub(crate) context: usize,
    /// Its first step is the source.
    pub(crate) start: Vec<Step>,
    /// Set for a parameter.
    pub(crate) parameter: Option<Str>,
}

fn input(code: &Code, expr: ExprId, carrier: Carrier) -> Option<Input> {
    let (Expr::Param { name, .. } | Expr::LambdaParam { name, .. }) = &code[expr] else { return None };
    Some(Input { expr, name: name.clone(), carrier })
}

impl Search<'_> {
    pub(crate) fn inputs(&mut self, code: &Code, route: &Route) -> Vec<Input> {
        let handler = route.handler;
        let functions = match code.call_at(handler, route.byte).and_then(|id| code.call(id)) {
            Some(call) => Some(call.args.iter().map(|arg| arg.value).collect()),
            None => code.body(handler).filter(|_| route.is_factory).map(|body| body.returns.clone()),
        };
        let whole = if route.is_http { Carrier::Whole } else { Carrier::Body };
        if let Some::<Vec<_>>(functions) = functions {
            let origins = functions.into_iter().flat_map(|function| code.origins(function));
            let params =
                origins.flat_map(|id| if let Expr::Lambda { params, .. } = &code[id] { &params[..] } else { &[] });
            return params.filter_map(|param| input(code, *param, whole.clone())).collect();
        }
        let mut inputs = Vec::new();
        for (at, param) in code.params(handler).iter().enumerate() {
            let carrier = match code.facts(handler) {
                Some(facts) => catalog::carrier(facts, at, route.is_http, &mut |ty| self.project.supplies(ty)),
                None => Some(whole.clone()),
            };
            inputs.extend(carrier.and_then(|carrier| input(code, *param, carrier)));
        }
        inputs
    }

    /// Adds a source's first facts.
    pub(crate) fn seed(&mut self, source: &Source) -> Vec<Root> {
        let member = source.member();
        let Some(code) = self.code_or_gap(member) else { return Vec::new() };
        match source {
            Source::Route { route, with_requests, annotated } => {
                let mut inputs = self.inputs(&code, route);
                inputs.retain(|input| *with_requests || input.carrier != Carrier::Whole);
                if let Some(name) = annotated {
                    inputs.retain(|input| is_annotated(&code, input.expr, name));
                }
                inputs.into_iter().map(|input| self.seed_parameter(&code, member, input, &route.name)).collect()
            }
            Source::Parameters(_) => {
                let inputs = code.params(member).iter().filter_map(|param| input(&code, *param, Carrier::Whole));
                inputs.map(|input| self.seed_parameter(&code, member, input, "")).collect()
            }
            Source::Result { byte, callee, .. } => {
                let Some(expr) = code.call_at(member, *byte) else { return Vec::new() };
                let read =
                    code.call(expr).map(|call| Step::new(member, call.line, format!("result of {}", label(call))));
                let start =
                    callee.map(|callee| Step::new(callee, None, "returns it")).into_iter().chain(read).collect();
                let context = self.new_context();
                self.add(Fact { context, code, expr, taint: Taint::default(), since: None, trail: Trail::default() });
                vec![Root { context, start, parameter: None }]
            }
            Source::Field(field) => {
                let context = self.new_context();
                self.share(context, Trail::default(), *field, &Taint::default());
                vec![Root { context, start: Vec::new(), parameter: None }]
            }
        }
    }

    fn seed_parameter(&mut self, code: &Rc<Code>, method: NodeId, input: Input, route: &str) -> Root {
        let context = self.new_context();
        let entry = Entry::Method { method, heir: None, input: Some(input.expr) };
        self.start(context, Trail::default(), code, entry, &Taint::default());
        Root { context, start: vec![Step::new(method, None, route)], parameter: Some(input.name) }
    }
}

fn is_annotated(code: &Code, param: ExprId, name: &str) -> bool {
    let Expr::Param { member, index, .. } = code[param] else { return false };
    let mut annotations = code.facts(member).into_iter().flat_map(|it| catalog::annotations(it, usize::from(index)));
    annotations.any(|annotation| annotation.ty.simple_name() == name)
}
