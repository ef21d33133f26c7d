//! Follows a route outwards, through the `nest` and `path` calls around it, to the bean that it ends up in.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_flow::Flow;
use seamline_model::summary::{Call, Expr, ExprId, FileSummary};
use seamline_model::{EdgeKind, EntryPoint, NodeId, Program};

use super::predicate::Predicate;
use super::{is_on_builder, router_framework};

/// How many routers, lambdas and methods a route may lie within.
const MAX_DEPTH: usize = 32;
/// The methods that serve a router which no `@Bean` method returns.
const SERVERS: &[&str] = &["registerBean", "toHttpHandler", "toWebHandler"];

#[derive(Clone, PartialEq)]
pub(super) struct Nesting {
    pub(super) predicate: Predicate,
    /// The method that hands the router to the framework.
    pub(super) bean: NodeId,
}

/// Every place in which a router is served. Absent if one of them could not be read.
type Places = Option<Vec<Nesting>>;

pub(super) struct Nestings<'a> {
    program: &'a dyn Program,
    flow: &'a Flow<'a>,
    files: FxHashMap<String, Rc<Uses>>,
    known: FxHashMap<(NodeId, ExprId), Places>,
    depth: usize,
}

/// A file's expressions, from operand to user.
struct Uses {
    file: Arc<FileSummary>,
    users: FxHashMap<ExprId, Vec<ExprId>>,
}

impl Uses {
    fn new(file: Arc<FileSummary>) -> Self {
        let mut users: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (user, expr) in (0..).map(ExprId).zip(&file.exprs) {
            let operands = match expr {
                Expr::Call(call) => call.receiver.into_iter().chain(call.args.iter().map(|arg| arg.value)).collect(),
                Expr::Either(items) | Expr::List(items) | Expr::Lambda { results: items, .. } => items.clone(),
                Expr::After(operand) | Expr::Item(operand) => vec![*operand],
                _ => Vec::new(),
            };
            for operand in operands {
                users.entry(operand).or_default().push(user);
            }
        }
        Self { file, users }
    }

    /// All calls on one builder share its fate, so this stands for them: `route()`, or a parameter.
    fn builder(&self, mut id: ExprId) -> ExprId {
        for _ in 0..self.file.exprs.len() {
            id = match &self.file[id] {
                Expr::Call(call) if is_on_builder(call) => call.receiver.unwrap_or(id),
                Expr::After(call) => *call,
                Expr::Either(items) => items.iter().copied().min().unwrap_or(id),
                _ => break,
            };
        }
        id
    }
}

impl<'a> Nestings<'a> {
    pub(super) fn new(program: &'a dyn Program, flow: &'a Flow<'a>) -> Self {
        Self { program, flow, files: FxHashMap::default(), known: FxHashMap::default(), depth: 0 }
    }

    /// Of a router or a builder in the body of `member`.
    pub(super) fn around(&mut self, member: NodeId, id: ExprId) -> Places {
        let uses = self.uses(member)?;
        let id = uses.builder(id);
        if let Some(places) = self.known.get(&(member, id)) {
            return places.clone();
        }
        if self.depth == MAX_DEPTH {
            return None;
        }
        // A router that is nested in itself can't be read.
        self.known.insert((member, id), None);
        self.depth += 1;
        let places = match uses.file[id] {
            Expr::LambdaParam { lambda, .. } => self.downstream(&uses, member, lambda),
            Expr::Param { member, index, .. } => {
                self.at_callers(member, |_, call| Some(call.args.get(usize::from(index))?.value))
            }
            _ => self.downstream(&uses, member, id),
        };
        let places = places.map(|places| if places.is_empty() { vec![top(member)] } else { places });
        self.depth -= 1;
        self.known.insert((member, id), places.clone());
        places
    }

    fn uses(&mut self, member: NodeId) -> Option<Rc<Uses>> {
        let file = self.program.summary(member)?;
        Some(self.files.entry(file.path.clone()).or_insert_with(|| Rc::new(Uses::new(file))).clone())
    }

    fn downstream(&mut self, uses: &Uses, member: NodeId, start: ExprId) -> Places {
        let body = uses.file.body(member)?;
        let mut places = Vec::new();
        let (mut pending, mut seen) = (vec![start], FxHashSet::default());
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            if body.returns.contains(&id) {
                let symbol = self.program.symbol(member);
                if symbol.is_some_and(|node| node.symbol().is_some_and(|it| it.entry_point == Some(EntryPoint::Bean))) {
                    places.push(top(member));
                }
                places.extend(self.at_callers(member, |id, _| Some(id))?);
            }
            for &user in uses.users.get(&id).into_iter().flatten() {
                match &uses.file[user] {
                    Expr::Call(call) if SERVERS.contains(&call.callee.name.as_str()) => places.push(top(member)),
                    Expr::Call(call) if call.receiver != Some(id) && router_framework(call).is_some() => {
                        let is_nest = matches!(call.callee.name.as_str(), "nest" | "andNest" | "path");
                        let conditions = if is_nest { call.args.get(..1)? } else { &[] };
                        let own = Predicate::of_arguments(self.flow, body, None, conditions)?;
                        let outer = self.around(member, user)?.into_iter();
                        places.extend(outer.map(|outer| Nesting { predicate: outer.predicate.nest(&own), ..outer }));
                    }
                    // The project's own method might nest a router that it is handed. A builder it can only add to.
                    Expr::Call(call) if call.receiver != Some(id) && call.callee.id.is_some() => {
                        let argument = call.args.iter().find(|arg| arg.value == id)?;
                        argument.ty.as_ref().filter(|ty| ty.fqn.ends_with(super::BUILDER))?;
                        pending.push(user);
                    }
                    _ => pending.push(user),
                }
            }
        }
        Some(distinct(places))
    }

    /// Goes on at what `pick` takes from each call of the method, and at each reference to it.
    fn at_callers(&mut self, method: NodeId, pick: impl Fn(ExprId, &Call) -> Option<ExprId>) -> Places {
        let mut declarations = self.program.targets(method, EdgeKind::Overrides);
        declarations.push(method);
        let is_it = |id: Option<NodeId>| id.is_some_and(|id| declarations.contains(&id));
        let mut places = Vec::new();
        for caller in declarations.iter().flat_map(|&id| self.program.sources(id, EdgeKind::Calls)).collect::<Vec<_>>()
        {
            let Some(file) = self.program.summary(caller) else { continue };
            for (id, call) in file.body(caller).into_iter().flat_map(|body| file.calls(body)) {
                let mut references = call.args.iter().map(|arg| arg.value);
                let reference =
                    references.find(|&it| matches!(&file[it], Expr::MethodRef { method, .. } if is_it(method.id)));
                if let Some(next) = if is_it(call.callee.id) { pick(id, call) } else { reference } {
                    places.extend(self.around(caller, next)?);
                }
            }
        }
        Some(distinct(places))
    }
}

fn top(bean: NodeId) -> Nesting {
    Nesting { predicate: Predicate::any(), bean }
}

fn distinct(places: Vec<Nesting>) -> Vec<Nesting> {
    let mut distinct = Vec::new();
    for place in places {
        if !distinct.contains(&place) {
            distinct.push(place);
        }
    }
    distinct
}
