//! Takes patterns apart into the nodes, links and conditions of a search.

use open_cypher::Span;
use open_cypher::ast::{
    self, BinaryOperator, ExprKind, NodePattern, PathFactorKind, PathMode, PathSelector, QuantifierKind,
    RelationshipDirection, RelationshipPattern, SubqueryExpressionKind,
};

use super::Binder;
use super::names::Kind;
use super::search::{Condition, Link, Search};
use crate::plan::{Branch, Expansion, Expr, Slot, Stage, Union, Walk};
use crate::{Direction, Error, Result, Value};

/// The conditions written within a node or a relationship. They may name any variable of the pattern, so they are
/// bound last.
struct Inline<'w> {
    slot: Slot,
    properties: Option<&'w ast::Expr>,
    condition: Option<&'w ast::Expr>,
    /// For a link of variable length: its position in the search, and the name that each relationship goes by.
    each_of: Option<(usize, Option<&'w ast::Name>)>,
}

impl Binder<'_> {
    pub(super) fn match_clause(&mut self, clause: &ast::MatchClause, search: &mut Search) -> Result<()> {
        if let Some(mode) = clause.mode.as_ref().filter(|mode| mode.kind != PathMode::Trail) {
            return Err(Error::unsupported(format!("The path mode {}", self.source(mode.span)), mode.span));
        }
        self.pattern(&clause.pattern, None, search)?;
        clause.where_clause.iter().try_for_each(|condition| self.conditions(condition, &mut search.conditions))
    }

    /// A pattern that stands in an expression.
    pub(super) fn pattern_query(
        &mut self,
        kind: SubqueryExpressionKind,
        pattern: &ast::Pattern,
        comprehension: Option<&ast::PatternComprehension>,
    ) -> Result<Expr> {
        self.nested(|binder| {
            let mut search = Search::after(binder.kinds.len());
            binder.pattern(pattern, comprehension.and_then(|it| it.binding.as_ref()), &mut search)?;
            if let Some(condition) = comprehension.and_then(|it| it.predicate.as_ref()) {
                binder.conditions(condition, &mut search.conditions)?;
            }
            let mut stages = search.stages(binder.schema, kind == SubqueryExpressionKind::Exists)?;
            let mut outputs = Vec::new();
            if let Some(comprehension) = comprehension {
                outputs.push(binder.slot(Kind::Any)?);
                stages.push(Stage::Let(outputs[0], binder.expression(&comprehension.projection)?));
            }
            let union = Union { columns: Vec::new(), branches: vec![Branch { stages, outputs }], is_distinct: false };
            Ok(Expr::Subquery(kind, Box::new(union)))
        })
    }

    fn pattern(&mut self, pattern: &ast::Pattern, name: Option<&ast::Name>, search: &mut Search) -> Result<()> {
        search.clauses += 1;
        let mut inline = Vec::new();
        for part in &pattern.parts {
            self.path(part, part.kind.binding.as_ref().or(name), search, &mut inline)?;
        }
        for element in inline {
            let Some((link, name)) = element.each_of else {
                self.inline(&element, &mut search.conditions)?;
                continue;
            };
            let mut conditions = Vec::new();
            self.nested(|binder| {
                name.inspect(|name| binder.scope.add(binder.name(name), element.slot));
                binder.inline(&element, &mut conditions)
            })?;
            let link = &mut search.links[link];
            link.reads = conditions.iter().flat_map(|it| &it.reads).copied().filter(|&it| it != element.slot).collect();
            let all = conditions.into_iter().map(|it| it.test).reduce(|a, b| Expr::binary(BinaryOperator::And, a, b));
            link.expansion.condition = all.map(|all| (element.slot, all));
        }
        Ok(())
    }

    fn path<'w>(
        &mut self,
        part: &'w ast::PatternPart,
        name: Option<&ast::Name>,
        search: &mut Search,
        inline: &mut Vec<Inline<'w>>,
    ) -> Result<()> {
        let (walk, factors) = factors(part)?;
        let (mut nodes, mut relationships) = (Vec::new(), Vec::new());
        for factor in factors {
            match &factor.kind {
                PathFactorKind::Node(node) if nodes.len() == relationships.len() => {
                    nodes.push(self.node(node, search, inline)?);
                }
                PathFactorKind::Relationship(it) if nodes.len() > relationships.len() => relationships.push(it),
                _ => return Err(Error::unsupported("A path pattern in parentheses or without nodes", factor.span)),
            }
        }
        if nodes.len() == relationships.len() {
            return Err(Error::invalid("a pattern must end with a node").at(part.span));
        }
        if walk.is_some() && relationships.len() != 1 {
            return Err(Error::unsupported("A shortest path over other than one relationship pattern", part.span));
        }
        let mut slots = Vec::new();
        for (written, ends) in relationships.into_iter().zip(nodes.windows(2)) {
            let link = self.link(written, [ends[0], ends[1]], walk, search, inline)?;
            slots.push(link.expansion.slot);
            search.links.push(Link { is_named: link.is_named || name.is_some(), ..link });
        }
        if let Some(name) = name {
            search.paths.push((self.declare_new(name, Kind::Any)?, nodes[0], slots));
        }
        Ok(())
    }

    fn node<'w>(&mut self, node: &'w NodePattern, search: &mut Search, inline: &mut Vec<Inline<'w>>) -> Result<Slot> {
        let labels = self.labels(node.labels.as_ref())?;
        let slot = match &node.variable {
            None => self.slot(Kind::Node(labels))?,
            Some(name) => match self.scope.find(self.name(name)).map(|slot| (slot, self.kinds[slot])) {
                None => self.declare(name, Kind::Node(labels))?,
                Some((slot, Kind::Node(_) | Kind::Any)) => slot,
                Some(_) => return Err(Error::invalid(format!("`{}` is not a node", self.name(name))).at(name.span)),
            },
        };
        self.reads.push(slot);
        search.add_node(slot, labels);
        let (properties, condition) = (node.properties.as_deref(), node.where_clause.as_deref());
        inline.push(Inline { slot, properties, condition, each_of: None });
        Ok(slot)
    }

    fn link<'w>(
        &mut self,
        written: &'w RelationshipPattern,
        [from, to]: [Slot; 2],
        walk: Option<Walk>,
        search: &mut Search,
        inline: &mut Vec<Inline<'w>>,
    ) -> Result<Link> {
        let (types, span) = (self.types(written.labels.as_ref())?, written.direction.span);
        let quantifier = written.legacy_quantifier.as_ref().or(written.graph_quantifier.as_ref());
        let (least, most) = quantifier.map_or((1, 1), |it| bounds(&it.kind, written.legacy_quantifier.is_some()));
        let walk = walk.unwrap_or(if quantifier.is_some() { Walk::Trails } else { Walk::Single });
        if least > 1 && walk != Walk::Trails {
            return Err(Error::unsupported("A shortest path with a least length over 1", span));
        }
        let kind = if walk == Walk::Single { Kind::Relationship(types) } else { Kind::Relationships };
        let (slot, name) = (self.slot(kind)?, written.variable.as_ref());
        if let Some(name) = name {
            match self.scope.find(self.name(name)) {
                None => self.scope.add(self.name(name), slot),
                Some(known) if matches!(self.kinds[known], Kind::Node(_)) => {
                    return Err(Error::invalid(format!("`{}` is not a relationship", self.name(name))).at(name.span));
                }
                Some(known) => {
                    let test = Expr::binary(BinaryOperator::Equal, Expr::Slot(slot), self.read(known));
                    search.conditions.push(Condition { test, reads: vec![slot, known] });
                }
            }
        }
        let (properties, condition) = (written.properties.as_deref(), written.where_clause.as_deref());
        inline.push(if walk == Walk::Single {
            Inline { slot, properties, condition, each_of: None }
        } else {
            let each_of = Some((search.links.len(), name));
            Inline { slot: self.slot(Kind::Relationship(types))?, properties, condition, each_of }
        });
        let direction = match written.direction.kind {
            RelationshipDirection::Right => Some(Direction::Out),
            RelationshipDirection::Left => Some(Direction::In),
            _ => None,
        };
        let expansion = Expansion {
            from,
            to,
            slot,
            is_to_bound: false,
            is_reversed: false,
            direction,
            types,
            walk,
            least,
            most,
            condition: None,
            taken: Vec::new(),
        };
        Ok(Link { expansion, clause: search.clauses, is_named: name.is_some(), reads: Vec::new(), span })
    }

    fn inline(&mut self, element: &Inline, conditions: &mut Vec<Condition>) -> Result<()> {
        let mut require = |binder: &mut Self, key: &str, span: Span, value: &dyn Fn(&mut Self) -> Result<Expr>| {
            let mark = binder.reads.len();
            let of = binder.read(element.slot);
            let test = Expr::binary(BinaryOperator::Equal, binder.property(of, key, span)?, value(binder)?);
            conditions.push(Condition { test, reads: binder.reads[mark..].to_vec() });
            Ok::<_, Error>(())
        };
        match element.properties.map(|written| (&written.kind, written.span)) {
            Some((ExprKind::Map(entries), _)) => {
                for entry in entries {
                    require(self, &entry.key.kind.text, entry.key.span, &|binder| binder.expression(&entry.value))?;
                }
            }
            Some((ExprKind::Parameter(parameter), span)) => match self.parameter(parameter, span)? {
                Value::Map(entries) => {
                    for (key, value) in entries.iter() {
                        require(self, key, span, &|_| Ok(Expr::Constant(value.clone())))?;
                    }
                }
                other => return Err(other.misfit("a map").at(span)),
            },
            Some((_, span)) => return Err(Error::unsupported("This form of properties", span)),
            None => {}
        }
        element.condition.map_or(Ok(()), |condition| self.conditions(condition, conditions))
    }

    /// Each side of an `AND` is tested as soon as its own variables are known.
    fn conditions(&mut self, written: &ast::Expr, conditions: &mut Vec<Condition>) -> Result<()> {
        match &written.kind {
            ExprKind::Parenthesized(inner) => self.conditions(inner, conditions),
            ExprKind::Binary { left, operator, right } if operator.kind == BinaryOperator::And => {
                self.conditions(left, conditions)?;
                self.conditions(right, conditions)
            }
            _ => {
                let mark = self.reads.len();
                let test = self.expression(written)?;
                conditions.push(Condition { test, reads: self.reads[mark..].to_vec() });
                Ok(())
            }
        }
    }
}

/// The elements of a path, and its walk if it is a shortest one.
fn factors(part: &ast::PatternPart) -> Result<(Option<Walk>, &[ast::PathFactor])> {
    let factors = &part.kind.path.kind.factors[..];
    if let [ast::PathFactor { kind: PathFactorKind::LegacyShortest { all, pattern }, .. }] = factors {
        return Ok((Some(if *all { Walk::AllShortest } else { Walk::Shortest }), &pattern.kind.factors));
    }
    let walk = match part.kind.selector.as_ref().map(|selector| &selector.kind) {
        None | Some(PathSelector::All) => None,
        Some(PathSelector::AnyShortest | PathSelector::Any { count: None }) => Some(Walk::Shortest),
        Some(PathSelector::Shortest { count: Some(count), groups: false }) if count == "1" => Some(Walk::Shortest),
        Some(PathSelector::AllShortest) => Some(Walk::AllShortest),
        Some(_) => return Err(Error::unsupported("A path selector with a count", part.span)),
    };
    Ok((walk, factors))
}

/// A bare `*` starts at 1 within the brackets, and at 0 after them.
fn bounds(quantifier: &QuantifierKind, is_within_brackets: bool) -> (usize, usize) {
    let number = |digits: &String| digits.replace('_', "").parse().unwrap_or(usize::MAX);
    let least = usize::from(is_within_brackets);
    match quantifier {
        QuantifierKind::OneOrMore => (1, usize::MAX),
        QuantifierKind::Optional => (0, 1),
        QuantifierKind::Fixed(length) => (number(length), number(length)),
        QuantifierKind::Range { lower, upper } => {
            (lower.as_ref().map_or(least, number), upper.as_ref().map_or(usize::MAX, number))
        }
        _ => (least, usize::MAX),
    }
}
