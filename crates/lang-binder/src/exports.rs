//! Fingerprints what other files can learn from this one, name by name. Positions are no part of that, nor is any
//! part of a body that no type is inferred from.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use seamline_lang_model::{Decl, DeclId, DeclKind, Expr, ExprId, Part};
use seamline_model::{Export, Key};

use crate::Source;
use crate::inheritance::interface_markers;

pub(crate) fn of(source: &Source) -> Vec<Export> {
    let (unit, mut prints) = (&source.unit, BTreeMap::<(Key, Option<Key>), Key>::new());
    let module = Key::of(&unit.module);
    let mut offer = |owner: Key, member: Option<&str>, print: Key| {
        let known = prints.entry((owner, member.map(Key::of))).or_default();
        *known = known.and(print);
    };
    let of_exprs = |roots: &[ExprId]| Walk::new(source).finish(roots.iter().copied().map(Item::Expr));
    offer(module, None, Key::of(&format!("{:?}", unit.starred)));
    offer(module, None, Key::of(&source.path).and(of_exprs(&unit.star_exports)).and(of_exprs(&unit.star_imports)));
    offer(module, None, Key::of(&unit.condition));
    for marker in &unit.markers {
        offer(Key::of(marker), None, Key::default());
    }
    for (marker, interface) in interface_markers(unit) {
        offer(Key::of(&marker), None, Key::of(source.fqn(interface)).and(module));
    }
    for binding in &unit.exports {
        offer(module, Some(&binding.name), of_exprs(&[binding.value]).and(Key(binding.space as u64)));
        // The list of a type's methods.
        if let Some(dot) = binding.name.find('.') {
            offer(module, Some(&binding.name[..=dot]), Key::of(&binding.name));
        }
    }
    for (id, decl) in source.decls().skip(1).filter(|(_, decl)| decl.is_symbol) {
        let mut walk = Walk::new(source);
        walk.text(source.fqn(id));
        walk.declaration(id, decl);
        offer(module, Some(&decl.name), walk.finish([]));
    }
    prints.into_iter().map(|((owner, member), fingerprint)| Export { owner, member, fingerprint }).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Expr(ExprId),
    Decl(DeclId),
}

/// Hashes all that some items lead to. It stops at symbols, whose names a user records on its own.
struct Walk<'s> {
    source: &'s Source,
    print: Key,
    /// Numbered as they are met, which does not depend on the rest of the file.
    numbers: FxHashMap<Item, u64>,
    pending: Vec<Item>,
}

impl<'s> Walk<'s> {
    fn new(source: &'s Source) -> Self {
        Self { source, print: Key::default(), numbers: FxHashMap::default(), pending: Vec::new() }
    }

    fn number(&mut self, number: u64) {
        self.print = self.print.and(Key(number));
    }

    fn text(&mut self, text: &str) {
        self.print = self.print.and(Key::of(text));
    }

    fn items(&mut self, items: impl IntoIterator<Item = Item>) {
        for item in items {
            let next = self.numbers.len() as u64;
            let number = *self.numbers.entry(item).or_insert(next);
            self.pending.extend((number == next).then_some(item));
            self.number(number);
        }
        self.number(u64::MAX);
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e ExprId>) {
        self.items(exprs.into_iter().copied().map(Item::Expr));
    }

    fn decls<'d>(&mut self, decls: impl IntoIterator<Item = &'d DeclId>) {
        self.items(decls.into_iter().copied().map(Item::Decl));
    }

    fn finish(mut self, roots: impl IntoIterator<Item = Item>) -> Key {
        self.items(roots);
        let unit = &*self.source.unit;
        while let Some(item) = self.pending.pop() {
            match item {
                Item::Expr(expr) => self.expression(&unit[expr]),
                Item::Decl(decl) if unit[decl].is_symbol => self.text(self.source.fqn(decl)),
                Item::Decl(decl) => self.declaration(decl, &unit[decl]),
            }
        }
        self.print
    }

    fn declaration(&mut self, id: DeclId, decl: &Decl) {
        let unit = &*self.source.unit;
        self.text(&decl.name);
        self.number(u64::from(decl.modifiers.bits()) << 8 | decl.kind as u64);
        self.exprs(&decl.ty);
        self.exprs(decl.values.iter().filter(|_| decl.ty.is_none()));
        self.exprs(&decl.context);
        self.decls(&decl.params);
        self.decls(&decl.type_params);
        // A class's members are looked up by name, but an interface's and a literal's are also read as a whole.
        self.decls(decl.members.iter().filter(|&&member| !unit[member].is_symbol || decl.kind != DeclKind::Class));
        for base in &decl.bases {
            self.number(base.kind as u64);
            self.exprs([&base.value]);
        }
        if decl.kind == DeclKind::Parameter && decl.ty.is_none() {
            self.number(unit[decl.parent].params.iter().take_while(|&&it| it != id).count() as u64);
            self.exprs(&unit[decl.parent].context);
        }
    }

    fn expression(&mut self, expr: &Expr) {
        self.text(expr.into());
        match expr {
            // Of a text, only a key matters.
            Expr::Unknown | Expr::Null | Expr::Text(_) | Expr::Literal(_) | Expr::Concat(_) => {}
            Expr::Module(specifier) => self.text(specifier),
            Expr::Free(name, space) => self.text(&format!("{name} {space:?}")),
            Expr::Member { object, name, space } => {
                self.text(&format!("{name} {space:?}"));
                self.exprs([object]);
            }
            Expr::Decl(decl) | Expr::This(decl) | Expr::Super(decl) => self.decls([decl]),
            Expr::Local { decl, value, narrowed } => {
                self.exprs(value);
                self.exprs(narrowed);
                self.exprs(&self.source.unit[*decl].ty);
                self.decls(value.is_none().then_some(decl));
            }
            Expr::Alias(target, space) => {
                self.number(*space as u64);
                self.exprs([target]);
            }
            Expr::Call(call) => {
                self.number(call.is_new.into());
                call.args.iter().for_each(|it| self.text(it.name.as_deref().unwrap_or_default()));
                self.exprs(call.args.iter().map(|it| &it.value).chain([&call.callee]));
                self.exprs(&call.type_args);
            }
            Expr::Apply { base, args } => {
                args.first().into_iter().for_each(|&index| self.key(index));
                self.exprs(args.iter().chain([base]));
            }
            Expr::Part(whole, part) => {
                if let Part::Index(index) = part {
                    self.key(*index);
                } else {
                    self.text(&format!("{part:?}"));
                }
                self.exprs([whole]);
            }
            Expr::Cast { ty: inner, .. } | Expr::TypeOf(inner) => self.exprs([inner]),
            Expr::Sum(parts) | Expr::Either(parts) | Expr::All(parts) | Expr::Tuple(parts) | Expr::List(parts) => {
                self.exprs(parts);
            }
            Expr::Tested { value, class, holds } => {
                self.number((*holds).into());
                self.exprs([value, class]);
            }
            Expr::Expected { call, index } => {
                self.number((*index).into());
                self.exprs([call]);
            }
        }
    }

    fn key(&mut self, index: ExprId) {
        if let Expr::Text(key) | Expr::Literal(key) = &self.source.unit[index] {
            self.text(key);
        }
    }
}
