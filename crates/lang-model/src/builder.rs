//! Makes a [`Unit`] from what a front end meets, in source order. All positions are byte offsets.

use std::ops::{Index, IndexMut, Range};

use rustc_hash::FxHashMap;
use seamline_model::{Gap, GapKind, LineIndex, Mentions, Str};

use crate::scopes::{Entry, Fork, ScopeKind, Scopes, State};
use crate::{Argument, Binding, Call, Decl, DeclId, DeclKind, Expr, ExprId, Space, Unit, Use, UseKind};

pub struct Builder<'t> {
    text: &'t str,
    lines: LineIndex,
    /// Its `module`, `markers` and lists of exports and imports are the front end's to fill.
    pub unit: Unit,
    scopes: Scopes,
    within: DeclId,
    /// Names to look up once all are bound, each with its scope and the value that is assigned to it, if any.
    pending: Vec<(ExprId, usize, Option<ExprId>)>,
    /// Where in `Unit::uses` each name is.
    use_of: FxHashMap<ExprId, usize>,
}

impl Index<DeclId> for Builder<'_> {
    type Output = Decl;

    fn index(&self, id: DeclId) -> &Decl {
        &self.unit[id]
    }
}

impl IndexMut<DeclId> for Builder<'_> {
    fn index_mut(&mut self, id: DeclId) -> &mut Decl {
        &mut self.unit.decls[id.0 as usize]
    }
}

/// Declarations.
impl<'t> Builder<'t> {
    pub fn new(text: &'t str) -> Self {
        let lines = LineIndex::new(text);
        let file = Decl { is_symbol: true, extent: lines.extent(0, text.len() as u32), ..Decl::default() };
        let unit = Unit { decls: vec![file], ..Unit::default() };
        let (pending, use_of) = Default::default();
        Self { text, lines, unit, scopes: Scopes::new(), within: DeclId::FILE, pending, use_of }
    }

    /// The innermost declaration that was entered.
    pub fn within(&self) -> DeclId {
        self.within
    }

    /// Adds a declaration in the current one, and binds no name. It starts as a symbol if it is a named function or type,
    /// or a variable of the file or of a named type.
    pub fn declare(&mut self, kind: DeclKind, name: &str, range: Range<u32>) -> DeclId {
        self.declare_in(self.within, kind, name, range)
    }

    pub fn declare_in(&mut self, parent: DeclId, kind: DeclKind, name: &str, range: Range<u32>) -> DeclId {
        let around = &self[parent];
        let is_symbol = match kind {
            DeclKind::Variable if around.kind == DeclKind::File => self.scopes.current == 0,
            DeclKind::Variable => around.is_symbol && around.kind.is_type(),
            DeclKind::Parameter | DeclKind::TypeParameter => false,
            _ => !name.is_empty(),
        };
        let extent = self.lines.extent(range.start, range.end);
        self.unit.decls.push(Decl { name: name.into(), kind, parent, is_symbol, extent, ..Decl::default() });
        DeclId(self.unit.decls.len() as u32 - 1)
    }

    /// Declares a member of a class, an interface, an enum or an object.
    pub fn declare_member(&mut self, owner: DeclId, kind: DeclKind, name: &str, range: Range<u32>) -> DeclId {
        let member = self.declare_in(owner, kind, name, range);
        self[owner].members.push(member);
        member
    }

    /// What follows, up to [`Self::leave`], is in this declaration, and in a scope of its own.
    pub fn enter(&mut self, decl: DeclId, scope: ScopeKind) -> DeclId {
        self.scopes.open(scope);
        std::mem::replace(&mut self.within, decl)
    }

    /// Takes what [`Self::enter`] gave.
    pub fn leave(&mut self, outer: DeclId) {
        self.scopes.close();
        self.within = outer;
    }

    /// Gives what follows to a declaration without opening a scope, as for a variable's initializer or a function's
    /// decorators. Call it again with the result to go back.
    pub fn attribute_to(&mut self, decl: DeclId) -> DeclId {
        std::mem::replace(&mut self.within, decl)
    }

    pub fn open_block(&mut self) {
        self.scopes.open(ScopeKind::Block);
    }

    pub fn close_block(&mut self) {
        self.scopes.close();
    }

    /// Text that did not parse.
    pub fn gap(&mut self, range: Range<u32>, reason: impl Into<String>) {
        let extent = self.lines.extent(range.start, range.end);
        let text = self.text.get(range.start as usize..range.end as usize);
        let mentions = text.map_or(Mentions::Anything, Mentions::in_text);
        let (line, end_line, reason) = (extent.line, extent.end_line, reason.into());
        self.unit.gaps.push(Gap { kind: GapKind::Syntax, line, end_line, reason, mentions });
    }

    /// A stretch of the source on one line, for a signature.
    pub fn one_line(&self, range: Range<u32>) -> String {
        let words = self.text.get(range.start as usize..range.end as usize).unwrap_or_default().split_whitespace();
        words.take(60).collect::<Vec<_>>().join(" ")
    }

    /// `hoists` is whether a function's names can be used before they are bound. The file's always can.
    pub fn finish(mut self, hoists: bool) -> Unit {
        for (expr, scope, assigned) in std::mem::take(&mut self.pending) {
            let Expr::Free(name, space) = &self.unit[expr] else { continue };
            let Some(entry) = self.scopes.find(scope, name, *space, (!hoists).then_some(expr)) else { continue };
            self.unit.exprs[expr.0 as usize] = Expr::Alias(entry.value, *space);
            if let Some((variable, value)) = entry.variable.zip(assigned) {
                self[variable].values.push(value);
            }
        }
        self.unit
    }
}

/// Names.
impl Builder<'_> {
    /// Binds a declaration's name in the current scope, and gives its value.
    pub fn bind(&mut self, decl: DeclId, space: Space) -> ExprId {
        self.bind_at(self.scopes.current, decl, space)
    }

    /// The same in the scope of the function, as `var` does.
    pub fn bind_in_function(&mut self, decl: DeclId, space: Space) -> ExprId {
        self.bind_at(self.scopes.function(), decl, space)
    }

    fn bind_at(&mut self, scope: usize, decl: DeclId, space: Space) -> ExprId {
        let value = self.add(Expr::Decl(decl));
        let Decl { name, kind, .. } = &self.unit[decl];
        let variable = matches!(kind, DeclKind::Variable | DeclKind::Parameter).then_some(decl);
        self.scopes.bind(scope, name, Entry { space, value, variable });
        value
    }

    /// Binds a name to something that is declared elsewhere, as an import does.
    pub fn bind_alias(&mut self, name: &str, space: Space, value: ExprId) {
        self.scopes.bind(self.scopes.current, name, Entry { space, value, variable: None });
    }

    /// The variable or parameter of this name that the current function has bound so far.
    pub fn variable(&self, name: &str) -> Option<DeclId> {
        self.scopes.in_function(name, Space::Value)?.variable
    }

    /// The same for the current scope alone.
    pub fn variable_in_scope(&self, name: &str) -> Option<DeclId> {
        self.scopes.get(self.scopes.current, name, Space::Value, None)?.variable
    }

    /// What a name has been bound to so far, in any scope around.
    pub fn bound(&self, name: &str, space: Space) -> Option<ExprId> {
        self.scopes.find(self.scopes.current, name, space, None).map(|entry| entry.value)
    }

    /// Exports every name of the file's scope that passes.
    pub fn export_all(&mut self, passes: impl Fn(&str, &Expr) -> bool) {
        let all = self.scopes.of_file().filter(|(name, entry)| passes(name, &self.unit[entry.value]));
        let mut all: Vec<_> =
            all.map(|(name, it)| Binding { name: name.clone(), space: it.space, value: it.value }).collect();
        all.sort_by_key(|binding| binding.value);
        self.unit.exports.extend(all);
    }

    /// Of several exports with one name, the last counts.
    pub fn export(&mut self, name: &str, space: Space, value: ExprId) {
        self.unit.exports.push(Binding { name: name.into(), space, value });
    }

    /// A use of a name.
    pub fn name(&mut self, name: &str, space: Space, at: u32) -> ExprId {
        let expr = self.hidden_name(name, space);
        self.note(UseKind::Read, expr, at)
    }

    /// The same where it gives no edge.
    pub fn hidden_name(&mut self, name: &str, space: Space) -> ExprId {
        let local = self.scopes.in_function(name, space).and_then(|entry| entry.variable);
        if let Some(decl) = local.filter(|&decl| !self[decl].is_symbol) {
            let State { value, narrowed } = self.scopes.state(decl);
            return self.add(Expr::Local { decl, value, narrowed });
        }
        let expr = self.add(Expr::Free(name.into(), space));
        self.pending.push((expr, self.scopes.current, None));
        expr
    }

    /// Gives a variable of the current function its first value, or its next.
    pub fn set(&mut self, variable: DeclId, value: ExprId) {
        self[variable].values.push(value);
        self.scopes.set(variable, State { value: Some(value), narrowed: None });
    }

    /// Assigns to whichever variable a name means.
    pub fn assign(&mut self, name: &str, value: ExprId, at: u32) {
        if let Some(variable) = self.variable(name).filter(|&variable| !self[variable].is_symbol) {
            return self.set(variable, value);
        }
        let expr = self.add(Expr::Free(name.into(), Space::Value));
        self.pending.push((expr, self.scopes.current, Some(value)));
        self.note(UseKind::Write, expr, at);
    }

    /// From here to the end of the current arm, a local variable is known to have a type.
    pub fn narrow(&mut self, name: &str, ty: ExprId) {
        if let Some(variable) = self.variable(name) {
            self.scopes.set(variable, State { narrowed: Some(ty), ..self.scopes.state(variable) });
        }
    }

    /// Starts a branch. Walk each arm and call [`Self::end_arm`], also for an `else` that is not written; then
    /// [`Self::join`]. A loop's body is one arm beside an empty one.
    pub fn fork(&mut self) -> Fork {
        Fork { start: self.scopes.log.len(), arms: Vec::new() }
    }

    /// An arm that returns or throws does not reach its end.
    pub fn end_arm(&mut self, fork: &mut Fork, reaches_end: bool) {
        let changes = self.scopes.rewind(fork.start);
        fork.arms.extend(reaches_end.then_some(changes));
    }

    pub fn join(&mut self, fork: &Fork) {
        let mut variables: Vec<DeclId> = fork.arms.iter().flatten().map(|(variable, _)| *variable).collect();
        variables.sort_unstable();
        variables.dedup();
        for variable in variables {
            let before = self.scopes.state(variable);
            let in_arm = |arm: &Vec<(DeclId, State)>| {
                arm.binary_search_by_key(&variable, |it| it.0).map_or(before, |at| arm[at].1)
            };
            let states: Vec<State> = fork.arms.iter().map(in_arm).collect();
            let narrowed = states[0].narrowed.filter(|_| states.iter().all(|it| it.narrowed == states[0].narrowed));
            let mut values: Vec<_> = states.iter().map(|state| state.value).collect();
            values.sort_unstable();
            values.dedup();
            let value = if let [only] = values[..] {
                only
            } else {
                // A parameter that an arm leaves alone still has what was passed.
                let is_passed = values[0].is_none() && self[variable].kind == DeclKind::Parameter;
                let passed = is_passed.then(|| self.add(Expr::Local { decl: variable, value: None, narrowed: None }));
                Some(self.add(Expr::Either(passed.into_iter().chain(values.into_iter().flatten()).collect())))
            };
            self.scopes.set(variable, State { value, narrowed });
        }
    }
}

/// Expressions.
impl Builder<'_> {
    /// Adds one that gives no edge.
    pub fn add(&mut self, expr: Expr) -> ExprId {
        self.unit.exprs.push(expr);
        ExprId(self.unit.exprs.len() as u32 - 1)
    }

    fn note(&mut self, kind: UseKind, expr: ExprId, byte: u32) -> ExprId {
        self.use_of.insert(expr, self.unit.uses.len());
        self.unit.uses.push(Use { kind, expr, within: self.within, line: self.lines.line(byte), byte });
        expr
    }

    /// `at` is where the name is.
    pub fn member(&mut self, object: ExprId, name: &str, space: Space, at: u32) -> ExprId {
        let expr = self.add(Expr::Member { object, name: name.into(), space });
        self.note(UseKind::Read, expr, at)
    }

    /// Turns the use of a member into an assignment to it.
    pub fn mark_written(&mut self, member: ExprId) {
        if let Some(&at) = self.use_of.get(&member) {
            self.unit.uses[at].kind = UseKind::Write;
        }
    }

    /// The same, where the value is known.
    pub fn assign_member(&mut self, member: ExprId, value: ExprId) {
        self.mark_written(member);
        self.unit.writes.push((member, value, self.within));
    }

    pub fn import(&mut self, specifier: &str, at: u32) -> ExprId {
        let expr = self.add(Expr::Module(specifier.into()));
        self.note(UseKind::Import, expr, at)
    }

    /// The call stands at its callee's name, or failing that at `at`. Lambdas and literals among the arguments learn
    /// what is expected of them.
    pub fn call(&mut self, call: Call, at: u32) -> ExprId {
        let named = match self.unit[call.callee] {
            Expr::Apply { base, .. } => base,
            _ => call.callee,
        };
        let values: Vec<ExprId> = call.args.iter().map(|Argument { value, .. }| *value).collect();
        let expr = self.add(Expr::Call(Box::new(call)));
        for (index, value) in (0..=u16::MAX).zip(values) {
            self.expect(value, Expr::Expected { call: expr, index });
        }
        match self.use_of.remove(&named).filter(|&at| self.unit.uses[at].kind == UseKind::Read) {
            Some(at) => self.unit.uses[at] = Use { kind: UseKind::Call, expr, ..self.unit.uses[at] },
            None => _ = self.note(UseKind::Call, expr, at),
        }
        expr
    }

    /// Tells a lambda or an object's literal that it stands where a value like `expected` is wanted.
    pub fn expect(&mut self, value: ExprId, expected: Expr) {
        if let Expr::Decl(decl) = self.unit[value]
            && matches!(self[decl].kind, DeclKind::Function | DeclKind::Object)
            && self[decl].context.is_none()
        {
            self[decl].context = Some(self.add(expected));
        }
    }

    /// A call of one of the prelude's functions that the source does not spell out.
    pub fn builtin(&mut self, name: &str, args: &[ExprId]) -> ExprId {
        let callee = self.add(Expr::Free(Str::from(name), Space::Value));
        let args = args.iter().copied().map(Argument::from).collect();
        self.add(Expr::Call(Box::new(Call { callee, args, type_args: Vec::new(), is_new: false })))
    }
}
