//! The evaluator's questions about the program's structure, each asked once.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_model::summary::{Expr, ExprId, FileSummary};
use seamline_model::{Detail, EdgeKind, Modifiers, NodeId, Program, Str, Symbol, SymbolKind};

use crate::frame::Code;

/// How many members may use a symbol before their files are not worth reading.
const MAX_USERS: usize = 200;
/// How many symbols a walk of the graph may visit.
const MAX_VISITED: usize = 200;

pub(crate) struct Project<'a> {
    program: &'a dyn Program,
    symbols: Cache<Option<Rc<Symbol>>>,
    files: Cache<Option<Arc<FileSummary>>>,
    callers: Cache<Rc<Callers>>,
    overriders: Cache<Rc<[NodeId]>>,
    ancestors: Cache<Rc<[NodeId]>>,
    reached: Cache<bool>,
}

struct Cache<T>(RefCell<FxHashMap<NodeId, T>>);

impl<T: Clone> Cache<T> {
    fn new() -> Self {
        Self(RefCell::default())
    }

    fn get(&self, id: NodeId, find: impl FnOnce() -> T) -> T {
        let known = self.0.borrow().get(&id).cloned();
        known.unwrap_or_else(|| {
            let found = find();
            self.0.borrow_mut().insert(id, found.clone());
            found
        })
    }
}

pub(crate) struct Callers {
    /// The calls of a member, and of the methods that it overrides.
    pub(crate) sites: Vec<(Code, ExprId)>,
    /// Whether it is also called where no call shows: by a framework, or through a method reference.
    pub(crate) has_others: bool,
}

impl<'a> Project<'a> {
    pub(crate) fn new(program: &'a dyn Program) -> Self {
        Self {
            program,
            symbols: Cache::new(),
            files: Cache::new(),
            callers: Cache::new(),
            overriders: Cache::new(),
            ancestors: Cache::new(),
            reached: Cache::new(),
        }
    }

    pub(crate) fn symbol(&self, id: NodeId) -> Option<Rc<Symbol>> {
        self.symbols.get(id, || match self.program.symbol(id)?.detail {
            Detail::Symbol(symbol) => Some(Rc::new(symbol)),
            _ => None,
        })
    }

    pub(crate) fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.symbol(id)?.parent
    }

    pub(crate) fn name(&self, id: NodeId) -> Str {
        self.symbol(id).map(|symbol| symbol.name.clone()).unwrap_or_default()
    }

    /// `Urls.BASE`
    pub(crate) fn qualified_name(&self, id: NodeId) -> String {
        format!("{}.{}", self.parent(id).map(|parent| self.name(parent)).unwrap_or_default(), self.name(id))
    }

    pub(crate) fn is(&self, id: NodeId, kind: SymbolKind) -> bool {
        self.symbol(id).is_some_and(|symbol| symbol.kind == kind)
    }

    pub(crate) fn has(&self, id: NodeId, modifier: Modifiers) -> bool {
        self.symbol(id).is_some_and(|symbol| symbol.modifiers.intersects(modifier))
    }

    fn file(&self, id: NodeId) -> Option<Arc<FileSummary>> {
        self.files.get(id, || self.program.summary(id))
    }

    pub(crate) fn code(&self, member: NodeId) -> Option<Code> {
        let file = self.file(member)?;
        let index = file.bodies.iter().position(|body| body.member == member)?;
        Some(Code { file, index })
    }

    /// All the bodies in the file that declares a symbol.
    fn code_beside(&self, id: NodeId) -> impl Iterator<Item = Code> + use<> {
        let bodies =
            |file: Arc<FileSummary>| (0..file.bodies.len()).map(move |index| Code { file: file.clone(), index });
        self.file(id).into_iter().flat_map(bodies)
    }

    /// Those of a class's members that have a body.
    pub(crate) fn members(&self, class: NodeId) -> impl Iterator<Item = NodeId> {
        self.code_beside(class).map(|code| code.member()).filter(move |member| self.parent(*member) == Some(class))
    }

    /// The bodies that may use a symbol, if they are few enough. Generated code has no edges, but lies beside it.
    pub(crate) fn users(&self, id: NodeId, kind: EdgeKind) -> Option<Vec<Code>> {
        let sources = self.program.sources(id, kind);
        (sources.len() <= MAX_USERS).then(|| {
            let mut users: Vec<Code> = self.code_beside(id).collect();
            for source in sources {
                if users.iter().all(|user| user.member() != source) {
                    users.extend(self.code(source));
                }
            }
            users
        })
    }

    pub(crate) fn callers(&self, member: NodeId) -> Rc<Callers> {
        self.callers.get(member, || {
            let mut callers = Callers { sites: Vec::new(), has_others: self.runs_unasked(member) };
            for callee in self.with_overridden(member) {
                let Some(users) = self.users(callee, EdgeKind::Calls) else {
                    callers.has_others = true;
                    continue;
                };
                let mut files = FxHashSet::default();
                for user in users {
                    let calls = user.file.calls(user.body()).filter(|(_, call)| call.callee.id == Some(callee));
                    callers.sites.extend(calls.map(|(call, _)| (user.clone(), call)));
                    if files.insert(Arc::as_ptr(&user.file)) {
                        let refers =
                            |expr: &Expr| matches!(expr, Expr::MethodRef { method, .. } if method.id == Some(callee));
                        callers.has_others |= user.file.exprs.iter().any(refers);
                    }
                }
            }
            Rc::new(callers)
        })
    }

    /// The method, and those of the project's that it overrides.
    fn with_overridden(&self, method: NodeId) -> Vec<NodeId> {
        let is_projects = |id: &NodeId| self.file(*id).is_some();
        closure(method, |id| self.program.targets(id, EdgeKind::Overrides).into_iter().filter(is_projects).collect())
    }

    /// The method, and all that override it.
    pub(crate) fn with_overriders(&self, method: NodeId) -> Rc<[NodeId]> {
        self.overriders.get(method, || closure(method, |id| self.program.sources(id, EdgeKind::Overrides)).into())
    }

    /// The class, its superclasses from the nearest, and then its interfaces.
    pub(crate) fn with_ancestors(&self, class: NodeId) -> Rc<[NodeId]> {
        self.ancestors.get(class, || {
            let supertypes =
                |id| [EdgeKind::Extends, EdgeKind::Implements].map(|kind| self.program.targets(id, kind)).concat();
            let mut ancestors = closure(class, supertypes);
            ancestors.sort_by_key(|ancestor| self.is(*ancestor, SymbolKind::Interface));
            ancestors.into()
        })
    }

    pub(crate) fn is_subclass(&self, class: NodeId, of: NodeId) -> bool {
        class == of || self.with_ancestors(class).contains(&of)
    }

    /// Whether it is an initializer, or a framework calls it.
    pub(crate) fn runs_unasked(&self, member: NodeId) -> bool {
        self.symbol(member).is_some_and(|symbol| symbol.entry_point.is_some() || !symbol.kind.is_callable())
    }

    /// Whether production code may run it. One with too many callers to follow is taken to run.
    pub(crate) fn is_reached(&self, member: NodeId) -> bool {
        self.reached.get(member, || {
            let mut is_reached = false;
            let visited = closure(member, |id| {
                is_reached |= self.runs_unasked(id);
                if is_reached {
                    return Vec::new();
                }
                let mut callers = self.program.sources(id, EdgeKind::Calls);
                callers.extend(self.program.targets(id, EdgeKind::Overrides));
                if self.has(id, Modifiers::SYNTHETIC) || self.is(id, SymbolKind::Constructor) {
                    callers.extend(self.callers(id).sites.iter().map(|(code, _)| code.member()));
                }
                callers
            });
            is_reached || visited.len() >= MAX_VISITED
        })
    }

    /// If an object of its class exists, then it has run.
    pub(crate) fn is_sole_constructor(&self, member: NodeId) -> bool {
        let is_constructor = |id: &NodeId| self.is(*id, SymbolKind::Constructor);
        is_constructor(&member)
            && self.parent(member).is_some_and(|class| self.members(class).filter(is_constructor).count() == 1)
    }
}

/// Breadth first, from `start` itself.
fn closure(start: NodeId, mut next: impl FnMut(NodeId) -> Vec<NodeId>) -> Vec<NodeId> {
    let (mut found, mut done) = (vec![start], 0);
    while let Some(&id) = found.get(done) {
        for id in next(id) {
            if found.len() < MAX_VISITED && !found.contains(&id) {
                found.push(id);
            }
        }
        done += 1;
    }
    found
}
