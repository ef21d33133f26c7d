//! Variables, labels, types and properties, by name.

use open_cypher::Span;
use open_cypher::ast::{LabelExpression, LabelExpressionKind, Name};

use super::Binder;
use crate::graph::among;
use crate::plan::{Expr, Key, Slot};
use crate::{Error, Property, Result, Set};

const MOST_SLOTS: usize = 2000;

/// What is known of a value before the query runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Node(Set),
    Relationship(Set),
    /// Those of a pattern of variable length.
    Relationships,
    Any,
}

#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    /// A later one hides an earlier one.
    pub(super) variables: Vec<(String, Slot)>,
    /// The expressions, as tokens, that a projection has computed. They stay readable when their variables are gone.
    pub(super) projected: Vec<(Vec<&'a str>, Slot)>,
}

impl Scope<'_> {
    pub(super) fn find(&self, name: &str) -> Option<Slot> {
        self.variables.iter().rfind(|(known, _)| known == name).map(|&(_, slot)| slot)
    }

    pub(super) fn add(&mut self, name: &str, slot: Slot) {
        if self.find(name) != Some(slot) {
            let is_variable = |words: &[&str], at: usize| words[at] == name && (at == 0 || words[at - 1] != ".");
            self.projected.retain(|(words, _)| !(0..words.len()).any(|at| is_variable(words, at)));
            self.variables.push((name.to_owned(), slot));
        }
    }

    /// A subquery sees the variables around it in all its clauses.
    pub(super) fn import(&mut self, outer: &Self) {
        self.variables.splice(..0, outer.variables.iter().cloned());
    }
}

impl<'a> Binder<'a> {
    pub(super) fn source(&self, span: Span) -> &'a str {
        span.text(self.text).unwrap_or_default()
    }

    /// A variable's name, which the parser may have seen masked.
    pub(super) fn name<'n>(&self, name: &'n Name) -> &'n str
    where
        'a: 'n,
    {
        if name.kind.escaped { &name.kind.text } else { self.source(name.span) }
    }

    pub(super) fn words(&self, span: Span) -> Vec<&'a str> {
        let rest = &self.tokens[self.tokens.partition_point(|token| token.span.start < span.start)..];
        rest.iter().take_while(|token| token.span.end <= span.end).map(|token| self.source(token.span)).collect()
    }

    /// Forgets the variables that `bind` declares, and lets no aggregate in it belong to the projection around it.
    pub(super) fn nested<T>(&mut self, bind: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (scope, grouping) = (self.scope.clone(), self.grouping.take());
        let bound = bind(self);
        (self.scope, self.grouping) = (scope, grouping);
        bound
    }

    pub(super) fn slot(&mut self, kind: Kind) -> Result<Slot> {
        if self.kinds.len() == MOST_SLOTS {
            return Err(Error::invalid(format!("the query has over {MOST_SLOTS} variables and pattern elements")));
        }
        self.kinds.push(kind);
        Ok(self.kinds.len() - 1)
    }

    pub(super) fn declare(&mut self, name: &Name, kind: Kind) -> Result<Slot> {
        let slot = self.slot(kind)?;
        self.scope.add(self.name(name), slot);
        Ok(slot)
    }

    pub(super) fn declare_new(&mut self, name: &Name, kind: Kind) -> Result<Slot> {
        match self.scope.find(self.name(name)) {
            Some(_) => Err(Error::invalid(format!("`{}` is already defined", self.name(name))).at(name.span)),
            None => self.declare(name, kind),
        }
    }

    pub(super) fn read(&mut self, slot: Slot) -> Expr {
        self.reads.push(slot);
        Expr::Slot(slot)
    }

    pub(super) fn variable(&mut self, name: &Name) -> Result<Expr> {
        let text = self.name(name);
        match self.scope.find(text) {
            Some(slot) => Ok(self.read(slot)),
            None if self.grouping.as_ref().is_some_and(|grouping| grouping.before.find(text).is_some()) => {
                Err(Error::invalid(format!("`{text}` is neither a grouping key nor inside an aggregate")).at(name.span))
            }
            None => {
                let known = self.scope.variables.iter().map(|(name, _)| name.as_str());
                Err(Error::unknown("variable", text, known).at(name.span))
            }
        }
    }

    pub(super) fn kind(&self, value: &Expr) -> Kind {
        if let Expr::Slot(slot) = value { self.kinds[*slot] } else { Kind::Any }
    }

    pub(super) fn property(&self, of: Expr, name: &str, span: Span) -> Result<Expr> {
        let schema = self.schema;
        let check = |properties: &[Property], owners: Set, names: Vec<&str>, any: &str| {
            let known = || properties.iter().filter(|it| it.owners & owners != 0).flat_map(Property::names);
            if owners == 0 || known().any(|known| known == name) {
                return Ok(());
            }
            let owner = if let [only] = names[..] { only } else { any };
            Err(Error::unknown(format!("{owner} property"), name, known()).at(span))
        };
        match self.kind(&of) {
            Kind::Node(labels) => {
                let names = among(&schema.labels, labels).map(|label| label.name).collect();
                check(&schema.node_properties, labels, names, "node")?;
            }
            Kind::Relationship(types) => {
                let names = among(&schema.types, types).map(|kind| kind.name).collect();
                check(&schema.relationship_properties, types, names, "relationship")?;
            }
            Kind::Relationships => {
                let message = format!("a pattern of variable length gives a list; write [x IN … | x.{name}]");
                return Err(Error::invalid(message).at(span));
            }
            Kind::Any => {}
        }
        Ok(Expr::Property(Box::new(of), Key::new(name, schema)))
    }

    pub(super) fn labels(&self, written: Option<&LabelExpression>) -> Result<Set> {
        let names: Vec<_> = self.schema.labels.iter().map(|label| label.name).zip(0..).collect();
        written.map_or(Ok(Set::MAX), |written| set(written, "label", &names))
    }

    pub(super) fn types(&self, written: Option<&LabelExpression>) -> Result<Set> {
        let types = self.schema.types.iter().zip(0..);
        let names = types.flat_map(|(it, bit)| [it.name].into_iter().chain(it.alias).map(move |name| (name, bit)));
        written.map_or(Ok(Set::MAX), |written| set(written, "relationship type", &names.collect::<Vec<_>>()))
    }
}

fn set(written: &LabelExpression, what: &str, names: &[(&str, u32)]) -> Result<Set> {
    let of = |part| set(part, what, names);
    match &written.kind {
        LabelExpressionKind::Name(name) => match names.iter().find(|(known, _)| *known == name.kind.text) {
            Some((_, bit)) => Ok(1 << bit),
            None => Err(Error::unknown(what, &name.kind.text, names.iter().map(|&(name, _)| name)).at(name.span)),
        },
        LabelExpressionKind::Wildcard => Ok(Set::MAX),
        LabelExpressionKind::Not(inner) => Ok(!of(inner)?),
        LabelExpressionKind::Parenthesized(inner) => of(inner),
        LabelExpressionKind::And(parts) => parts.iter().try_fold(Set::MAX, |all, part| Ok(all & of(part)?)),
        LabelExpressionKind::Or(parts) => parts.iter().try_fold(0, |any, part| Ok(any | of(part)?)),
        _ => Err(Error::unsupported("This form of label", written.span)),
    }
}
