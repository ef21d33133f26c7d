//! Which declaration a name means, and what each local variable holds at this point of a walk.

use rustc_hash::FxHashMap;
use seamline_model::Str;

use crate::{DeclId, ExprId, Space};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Block,
    Function,
    /// A body whose names the functions in it do not see, as that of a class in Python.
    Private,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) space: Space,
    pub(crate) value: ExprId,
    /// The variable or parameter that it is, if it is one.
    pub(crate) variable: Option<DeclId>,
}

struct Scope {
    kind: ScopeKind,
    parent: usize,
    names: FxHashMap<Str, Vec<Entry>>,
}

/// What is known of a local variable on the path that is being walked.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct State {
    pub(crate) value: Option<ExprId>,
    pub(crate) narrowed: Option<ExprId>,
}

/// The arms of a branch that have been walked. See [`crate::Builder::fork`].
pub struct Fork {
    pub(crate) start: usize,
    /// What each arm that reaches its end has changed.
    pub(crate) arms: Vec<Vec<(DeclId, State)>>,
}

pub(crate) struct Scopes {
    all: Vec<Scope>,
    pub(crate) current: usize,
    states: FxHashMap<DeclId, State>,
    /// Each change of a state, with what it replaced.
    pub(crate) log: Vec<(DeclId, State)>,
}

impl Scopes {
    pub(crate) fn new() -> Self {
        let file = Scope { kind: ScopeKind::Function, parent: 0, names: FxHashMap::default() };
        Self { all: vec![file], current: 0, states: FxHashMap::default(), log: Vec::new() }
    }

    pub(crate) fn open(&mut self, kind: ScopeKind) {
        self.all.push(Scope { kind, parent: self.current, names: FxHashMap::default() });
        self.current = self.all.len() - 1;
    }

    pub(crate) fn close(&mut self) {
        self.current = self.all[self.current].parent;
    }

    fn outward(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |&scope| (scope > 0).then(|| self.all[scope].parent))
    }

    /// The nearest scope that is no block.
    pub(crate) fn function(&self) -> usize {
        self.outward(self.current).find(|&scope| self.all[scope].kind != ScopeKind::Block).unwrap_or(0)
    }

    pub(crate) fn bind(&mut self, scope: usize, name: &str, entry: Entry) {
        self.all[scope].names.entry(name.into()).or_default().push(entry);
    }

    /// The last that was bound, before the expression `before` if that is given.
    pub(crate) fn get(&self, scope: usize, name: &str, space: Space, before: Option<ExprId>) -> Option<Entry> {
        let fits = |entry: &&Entry| entry.space.meets(space) && before.is_none_or(|before| entry.value < before);
        self.all[scope].names.get(name)?.iter().rfind(fits).copied()
    }

    /// Among what the function being walked has bound so far.
    pub(crate) fn in_function(&self, name: &str, space: Space) -> Option<Entry> {
        let function = self.function();
        self.outward(self.current)
            .take_while(|&scope| scope >= function)
            .find_map(|scope| self.get(scope, name, space, None))
    }

    /// `before` does not hold in the file's own scope.
    pub(crate) fn find(&self, from: usize, name: &str, space: Space, before: Option<ExprId>) -> Option<Entry> {
        let mut is_nested = false;
        self.outward(from).find_map(|scope| {
            let kind = self.all[scope].kind;
            let is_hidden = is_nested && kind == ScopeKind::Private;
            is_nested |= kind != ScopeKind::Block;
            self.get(scope, name, space, before.filter(|_| scope > 0)).filter(|_| !is_hidden)
        })
    }

    pub(crate) fn of_file(&self) -> impl Iterator<Item = (&Str, &Entry)> {
        self.all[0].names.iter().flat_map(|(name, entries)| entries.iter().map(move |entry| (name, entry)))
    }

    pub(crate) fn state(&self, variable: DeclId) -> State {
        self.states.get(&variable).copied().unwrap_or_default()
    }

    pub(crate) fn set(&mut self, variable: DeclId, state: State) {
        self.log.push((variable, self.states.insert(variable, state).unwrap_or_default()));
    }

    /// Undoes the changes from `start` on, and gives the states that they had led to.
    pub(crate) fn rewind(&mut self, start: usize) -> Vec<(DeclId, State)> {
        let mut reached = Vec::new();
        for (variable, earlier) in self.log.split_off(start.min(self.log.len())).into_iter().rev() {
            reached.push((variable, self.states.insert(variable, earlier).unwrap_or_default()));
        }
        reached.sort_by_key(|(variable, _)| *variable);
        reached.dedup_by_key(|(variable, _)| *variable);
        reached
    }
}
