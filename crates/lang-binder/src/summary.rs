//! A file as the string evaluator reads it. A variable or a field has all the values that are assigned to it, whichever
//! object holds it.

use rustc_hash::FxHashMap;
use seamline_lang_model::{self as source, DeclId, DeclKind, Part, Use, UseKind};
use seamline_model::summary::{Argument, Body, Call, Expr, ExprId, FieldWrite, FileSummary, Member};
use seamline_model::{NodeId, Str};

use crate::Binder;
use crate::nodes::last_name;
use crate::ty::{DeclRef, FileId, Ty};

/// The owner of what no module owns, such as `fetch`.
const GLOBAL: &str = "global";
/// Records whose entries are the process's environment. Reading one is a call of `global::getenv`.
const ENVIRONMENTS: &[&str] = &["process::env", "import.meta::env", "os::environ", "Bun::env"];

struct Summarizer<'a> {
    binder: &'a Binder<'a>,
    unit: &'a source::Unit,
    /// Each of the unit's expressions keeps its position. Those that are added follow.
    exprs: Vec<Expr>,
    sites: FxHashMap<source::ExprId, Use>,
    lambdas: FxHashMap<DeclId, ExprId>,
}

fn same(expr: source::ExprId) -> ExprId {
    ExprId(expr.0)
}

fn all(exprs: &[source::ExprId]) -> Vec<ExprId> {
    exprs.iter().copied().map(same).collect()
}

impl Binder<'_> {
    pub fn summary(&self) -> FileSummary {
        let (own, unit) = (self.own, &*self.own.unit);
        let calls = unit.uses.iter().filter(|it| it.kind == UseKind::Call);
        let lambdas = (0..).zip(&unit.exprs).filter_map(|(at, expr)| match expr {
            source::Expr::Decl(decl) if unit[*decl].kind.is_callable() => Some((*decl, ExprId(at))),
            _ => None,
        });
        let (exprs, sites) = (vec![Expr::Null; unit.exprs.len()], calls.clone().map(|it| (it.expr, *it)).collect());
        let mut summarizer = Summarizer { binder: self, unit, exprs, sites, lambdas: lambdas.collect() };
        for at in 0..unit.exprs.len() {
            summarizer.exprs[at] = summarizer.lower(source::ExprId(at as u32));
        }

        let (mut bodies, mut positions, mut decorators) = (Vec::new(), FxHashMap::default(), Vec::new());
        for (id, decl) in own.decls() {
            let Some(member) = own.id(id) else { continue };
            let (mut returns, mut values) = (all(&decl.values), Vec::new());
            if !decl.kind.is_callable() {
                values = std::mem::take(&mut returns);
            }
            values.extend((decl.kind == DeclKind::Object).then(|| summarizer.record(id)).map(|it| summarizer.add(it)));
            let writes = values.into_iter().map(|value| FieldWrite {
                field: member,
                object: None,
                value,
                line: decl.extent.line,
            });
            positions.insert(member, bodies.len());
            bodies.push(Body { member, calls: Vec::new(), returns, writes: writes.collect() });
            decorators.extend(decl.decorators.iter().map(|it| (member, same(*it))));
        }
        for call in calls {
            bodies[positions[&own.id_around(call.within)]].calls.push(same(call.expr));
        }
        for (within, field, value) in self.field_writes() {
            let write = FieldWrite { field, object: None, value: same(value), line: unit[within].extent.line };
            bodies[positions[&own.id_around(within)]].writes.push(write);
        }
        for body in &mut bodies {
            body.calls.sort_unstable();
        }
        FileSummary { path: own.path.clone(), types: Vec::new(), bodies, exprs: summarizer.exprs, decorators }
    }

    /// Each value that is assigned to a member, or given to a field in a composite literal, with the declaration around it.
    pub(crate) fn field_writes(&self) -> Vec<(DeclId, NodeId, source::ExprId)> {
        let (unit, mut writes) = (&self.own.unit, Vec::new());
        let field = |decls: Vec<DeclRef>| {
            decls.into_iter().filter(|it| self.kind(*it) == DeclKind::Variable).find_map(|it| self.node(it))
        };
        for &(member, value, within) in &unit.writes {
            writes.extend(field(self.meaning(FileId::OWN, member).decls).map(|field| (within, field, value)));
        }
        for used in unit.uses.iter().filter(|it| it.kind == UseKind::Call) {
            let source::Expr::Call(call) = &unit[used.expr] else { continue };
            let class = self.ty(FileId::OWN, call.callee);
            if matches!(class, Ty::Type(_)) && self.runner(&class) == Ty::Nothing {
                for (name, value) in call.args.iter().filter_map(|arg| Some((arg.name.as_ref()?, arg.value))) {
                    let found = self.member(&class, name, source::Space::Value).unwrap_or_default();
                    writes.extend(field(found.decls).map(|field| (used.within, field, value)));
                }
            }
        }
        writes
    }
}

impl Summarizer<'_> {
    fn add(&mut self, expr: Expr) -> ExprId {
        self.exprs.push(expr);
        ExprId(self.exprs.len() as u32 - 1)
    }

    fn lower(&mut self, id: source::ExprId) -> Expr {
        use source::Expr as In;
        let just = |expr: &source::ExprId| Expr::Either(vec![same(*expr)]);
        match &self.unit[id] {
            In::Null => Expr::Null,
            In::Text(text) | In::Literal(text) => Expr::Text(text.to_string()),
            In::Concat(parts) | In::Sum(parts) => Expr::Concat(all(parts)),
            In::Either(values) => match values[..] {
                [setting, default] if self.reads_environment(setting) => Expr::OrDefault(same(setting), same(default)),
                _ => Expr::Either(all(values)),
            },
            In::Tuple(items) | In::List(items) => Expr::List(all(items)),
            In::Local { value: Some(value), .. } | In::Cast { value, .. } | In::Part(value, Part::Awaited) => {
                just(value)
            }
            In::Part(value, Part::Nth(0)) if self.binder.traits.has_packages => just(value),
            In::Local { decl, .. } | In::Decl(decl) => self.declared(DeclRef(FileId::OWN, *decl)),
            In::This(class) if self.unit[*class].kind == DeclKind::Object => {
                self.declared(DeclRef(FileId::OWN, *class))
            }
            In::This(_) | In::Super(_) => Expr::This,
            In::Alias(target, _) if matches!(self.unit[*target], In::Decl(_)) => just(target),
            In::Alias(..) | In::Free(..) => self.named(id, None),
            In::Member { object, name, .. } => self.named(id, Some((*object, name))),
            In::Part(whole, Part::Index(index)) => self.indexed(*whole, *index),
            In::Apply { base, args } => args.first().map_or(Expr::Null, |index| self.indexed(*base, *index)),
            In::Part(whole, Part::Item) => Expr::Item(same(*whole)),
            In::Call(call) => self.call(id, call),
            In::Unknown
            | In::Module(_)
            | In::Part(..)
            | In::TypeOf(_)
            | In::All(_)
            | In::Tested { .. }
            | In::Expected { .. } => Expr::Unknown(Str::default()),
        }
    }

    fn library_path(&self, expr: source::ExprId) -> Option<String> {
        if let Ty::Library(library) = self.binder.ty(FileId::OWN, expr) { Some(library.path.to_string()) } else { None }
    }

    fn reads_environment(&self, expr: source::ExprId) -> bool {
        self.library_path(expr)
            .is_some_and(|path| ENVIRONMENTS.iter().chain(&["os::getenv"]).any(|it| path.starts_with(it)))
    }

    fn entry(&mut self, record: source::ExprId, name: &str) -> Expr {
        if !self.library_path(record).is_some_and(|path| ENVIRONMENTS.contains(&&*path)) {
            return Expr::Entry(same(record), name.into());
        }
        let args = vec![Argument { value: self.add(Expr::Text(name.to_owned())), ty: None }];
        let callee = Member { id: None, owner: GLOBAL.into(), name: "getenv".into() };
        Expr::Call(Box::new(Call {
            callee,
            param_types: None,
            receiver: None,
            args,
            is_spread: false,
            line: 0,
            byte: 0,
        }))
    }

    fn indexed(&mut self, whole: source::ExprId, index: source::ExprId) -> Expr {
        if let source::Expr::Text(name) = &self.unit[index] { self.entry(whole, name) } else { Expr::Item(same(whole)) }
    }

    /// A name that another file may declare, or a member.
    fn named(&mut self, id: source::ExprId, member: Option<(source::ExprId, &Str)>) -> Expr {
        let meaning = self.binder.meaning(FileId::OWN, id);
        if let Some(&symbol) = meaning.decls.iter().find(|it| self.binder.node(**it).is_some()) {
            return self.declared(symbol);
        }
        match (member, self.library_path(id)) {
            // A module's constant, such as `http.MethodPost`.
            (Some((object, _)), Some(path)) if self.is_module(object) => {
                Expr::Field { field: Box::new(library_member(&path)), object: None }
            }
            (Some((object, name)), _) => self.entry(object, name),
            (None, _) => Expr::Unknown(last_name(self.unit, id).unwrap_or_default()),
        }
    }

    fn is_module(&self, mut expr: source::ExprId) -> bool {
        if let source::Expr::Alias(target, _) = self.unit[expr] {
            expr = target;
        }
        matches!(self.unit[expr], source::Expr::Module(_)) || matches!(self.binder.ty(FileId::OWN, expr), Ty::Module(_))
    }

    fn member(&self, decl: DeclRef) -> Member {
        let unit = self.binder.unit(decl.0);
        let owner = if self.binder.source(decl.0).is_some() { "" } else { &unit[unit[decl.1].parent].name };
        let owner = if owner.is_empty() && self.binder.source(decl.0).is_none() { GLOBAL } else { owner };
        let name = if unit[decl.1].kind == DeclKind::Constructor { "<init>" } else { &unit[decl.1].name };
        Member { id: self.binder.node(decl), owner: owner.into(), name: name.into() }
    }

    fn declared(&mut self, decl: DeclRef) -> Expr {
        let member = Box::new(self.member(decl));
        match (self.binder.kind(decl), member.id) {
            (DeclKind::Variable | DeclKind::Object, Some(_)) => return Expr::Field { field: member, object: None },
            (DeclKind::Getter, Some(_)) => {
                let call = Call {
                    callee: *member,
                    param_types: None,
                    receiver: None,
                    args: Vec::new(),
                    is_spread: false,
                    line: 0,
                    byte: 0,
                };
                return Expr::Call(Box::new(call));
            }
            (DeclKind::Function, Some(_)) => return Expr::MethodRef { method: member, receiver: None },
            (_, Some(_)) => return Expr::Unknown(member.name),
            (_, None) => {}
        }
        let (id, own) = (decl.1, &self.unit[decl.1]);
        match own.kind {
            DeclKind::Variable => Expr::Either(all(&own.values)),
            DeclKind::Object => self.record(id),
            DeclKind::Function => Expr::Lambda { params: Vec::new(), results: all(&own.values) },
            DeclKind::Parameter => {
                let Some(index) = self.unit[own.parent].params.iter().position(|&it| it == id) else {
                    return Expr::This;
                };
                let (index, name) = (index as u16, own.name.clone());
                let passed = match (self.binder.own.id(own.parent), self.lambdas.get(&own.parent)) {
                    (Some(member), _) => Expr::Param { member, index, name },
                    (None, Some(&lambda)) => Expr::LambdaParam { lambda, index, name },
                    (None, None) => Expr::Unknown(name),
                };
                // A default stands in the parameter's own text, so before its first use.
                match own.values.first().filter(|it| self.is_default(id, **it)) {
                    Some(default) => Expr::OrDefault(self.add(passed), same(*default)),
                    None => passed,
                }
            }
            _ => Expr::Unknown(own.name.clone()),
        }
    }

    /// Whether a value of a parameter is its default: no assignment in the body has made it the current one.
    fn is_default(&self, parameter: DeclId, value: source::ExprId) -> bool {
        let is_assigned = |expr: &source::Expr| matches!(expr, source::Expr::Local { decl, value: Some(it), .. } if (*decl, *it) == (parameter, value));
        matches!(self.unit[value], source::Expr::Text(_) | source::Expr::Alias(..))
            && !self.unit.exprs.iter().any(is_assigned)
    }

    fn record(&mut self, object: DeclId) -> Expr {
        let unit = self.unit;
        let entries = unit[object].members.iter().filter_map(|&member| match unit[member].kind {
            DeclKind::Variable => Some((unit[member].name.clone(), same(*unit[member].values.first()?))),
            DeclKind::Object => {
                let inner = self.record(member);
                Some((unit[member].name.clone(), self.add(inner)))
            }
            _ => None,
        });
        let spreads = unit[object].bases.iter().rev().filter(|base| base.kind == source::BaseKind::Lends);
        Expr::Record(spreads.map(|base| ("...".into(), same(base.value))).chain(entries).collect())
    }

    fn dictionary(&self, id: source::ExprId, call: &source::Call) -> Option<Expr> {
        let [keys, values] = &call.args[..] else { return None };
        let (source::Expr::List(keys), source::Expr::List(values)) = (&self.unit[keys.value], &self.unit[values.value])
        else {
            return None;
        };
        let entry = |(key, value): (&source::ExprId, &source::ExprId)| {
            if let source::Expr::Text(key) = &self.unit[*key] { Some((key.clone(), same(*value))) } else { None }
        };
        (!self.sites.contains_key(&id)).then(|| Expr::Record(keys.iter().zip(values).filter_map(entry).collect()))
    }

    fn call(&mut self, id: source::ExprId, call: &source::Call) -> Expr {
        let callee = self.binder.ty(FileId::OWN, call.callee);
        let runner = callee.alternatives().iter().map(|it| self.binder.runner(it)).find(|it| *it != Ty::Unknown);
        let object = if let source::Expr::Member { object, .. } = self.unit[call.callee] { Some(object) } else { None };
        let mut receiver = object.filter(|it| !self.is_module(*it)).map(same);
        let (named, mut args): (Vec<_>, Vec<_>) = call.args.iter().cloned().partition(|arg| arg.name.is_some());
        let mut args: Vec<ExprId> = args.drain(..).map(|arg| same(arg.value)).collect();
        let callee = match runner {
            // Python's dictionary is a call with its keys and its values.
            Some(Ty::Function(..)) if let Some(record) = self.dictionary(id, call) => return record,
            // The prelude's own functions, such as the one that makes a promise, hand their argument on.
            Some(Ty::Function(..)) if !self.sites.contains_key(&id) => return Expr::Either(args),
            Some(Ty::Function(function, _)) if self.binder.node(function).is_some() => {
                let unit = self.binder.unit(function.0);
                for &parameter in unit[function.1].params.iter().skip(args.len()).filter(|_| !named.is_empty()) {
                    let given = named.iter().find(|arg| arg.name.as_ref() == Some(&unit[parameter].name));
                    args.push(given.map_or_else(|| self.add(Expr::Null), |arg| same(arg.value)));
                }
                let is_method =
                    unit[function.1].kind == DeclKind::Function && unit[unit[function.1].parent].kind.is_type();
                receiver = receiver.filter(|_| is_method || unit[function.1].receiver.is_some());
                self.member(function)
            }
            other => {
                let entries: Vec<_> =
                    named.iter().filter_map(|arg| Some((arg.name.clone()?, same(arg.value)))).collect();
                args.extend((!entries.is_empty()).then(|| self.add(Expr::Record(entries))));
                match other {
                    Some(Ty::Function(function, _)) if self.binder.source(function.0).is_none() => {
                        self.member(function)
                    }
                    Some(Ty::Library(library)) => {
                        // What is called may itself be a library's object, such as a configured client.
                        receiver = receiver
                            .or((object.is_none() && library.path.ends_with("()")).then_some(same(call.callee)));
                        library_member(&library.path)
                    }
                    _ => Member {
                        id: None,
                        owner: Str::default(),
                        name: last_name(self.unit, call.callee).unwrap_or_default(),
                    },
                }
            }
        };
        let (line, byte) = self.sites.get(&id).map_or((0, 0), |site| (site.line, site.byte));
        let args = args.into_iter().map(|value| Argument { value, ty: None }).collect();
        Expr::Call(Box::new(Call { callee, param_types: None, receiver, args, is_spread: false, line, byte }))
    }
}

fn library_member(path: &str) -> Member {
    let (owner, name) = path.rsplit_once("::").unwrap_or((GLOBAL, path));
    Member { id: None, owner: owner.into(), name: name.into() }
}
