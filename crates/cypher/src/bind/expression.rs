//! Expressions.

use open_cypher::Span;
use open_cypher::ast::{
    self, BinaryOperator, ExprKind, IntegerRadix, IsPredicate, LiteralKind, MapProjectionItemKind, ParameterName,
    SubqueryExpressionKind, UnaryOperator,
};

use super::names::Kind;
use super::{Binder, Use};
use crate::plan::{Expr, Slot};
use crate::{Error, Result, Value};

const MOST_DEPTH: usize = 500;
/// The middle of `a < b < c` is bound twice, so nesting such chains doubles the work with each level.
const MOST_EXPRESSIONS: usize = 50_000;

impl Binder<'_> {
    pub(super) fn expression(&mut self, written: &ast::Expr) -> Result<Expr> {
        if self.depth == MOST_DEPTH {
            return Err(Error::invalid(format!("an expression is over {MOST_DEPTH} operators deep")).at(written.span));
        }
        self.expressions += 1;
        if self.expressions > MOST_EXPRESSIONS {
            return Err(Error::invalid("chains of comparisons are nested too deep").at(written.span));
        }
        if !self.scope.projected.is_empty() {
            let words = self.words(written.span);
            if let Some(&(_, slot)) = self.scope.projected.iter().find(|(known, _)| *known == words) {
                return Ok(self.read(slot));
            }
        }
        self.depth += 1;
        let bound = self.form(written);
        self.depth -= 1;
        bound
    }

    pub(super) fn expressions(&mut self, written: &[ast::Expr]) -> Result<Vec<Expr>> {
        written.iter().map(|item| self.expression(item)).collect()
    }

    fn or(&mut self, written: Option<&ast::Expr>, default: Expr) -> Result<Expr> {
        written.map_or(Ok(default), |written| self.expression(written))
    }

    fn form(&mut self, written: &ast::Expr) -> Result<Expr> {
        Ok(match &written.kind {
            ExprKind::Literal(literal) => Expr::Constant(constant(literal, "")?),
            ExprKind::Parameter(parameter) => Expr::Constant(self.parameter(parameter, written.span)?),
            ExprKind::Variable(name) => self.variable(name)?,
            ExprKind::Parenthesized(inner) => self.expression(inner)?,
            ExprKind::List(items) => list(self.expressions(items)?),
            ExprKind::Map(entries) => {
                let entry =
                    |entry: &ast::MapEntry| Ok((entry.key.kind.text[..].into(), self.expression(&entry.value)?));
                Expr::Map { base: None, entries: entries.iter().map(entry).collect::<Result<_>>()? }
            }
            ExprKind::MapProjection(projection) => self.map_projection(projection)?,
            ExprKind::Unary { operator, operand } => match &operand.kind {
                // The least integer has no positive twin.
                ExprKind::Literal(literal @ ast::Literal { kind: LiteralKind::Integer(_), .. })
                    if operator.kind == UnaryOperator::Minus =>
                {
                    Expr::Constant(constant(literal, "-")?)
                }
                _ => Expr::Unary(operator.kind, Box::new(self.expression(operand)?)),
            },
            ExprKind::Binary { left, operator, right } => self.binary(left, operator.kind, right)?,
            ExprKind::Is { expression, negated, predicate } => {
                self.test(expression, predicate, written.span)?.negated_if(*negated)
            }
            ExprKind::Property { expression, key } => {
                let of = self.expression(expression)?;
                self.property(of, &key.kind.text, key.span)?
            }
            ExprKind::Index { expression, index } | ExprKind::DynamicProperty { expression, key: index } => {
                Expr::Index(Box::new([self.expression(expression)?, self.expression(index)?]))
            }
            ExprKind::Slice { expression, lower, upper } => Expr::Slice(Box::new([
                self.expression(expression)?,
                self.or(lower.as_deref(), Expr::Constant(Value::Integer(0)))?,
                self.or(upper.as_deref(), Expr::Constant(Value::Integer(i64::MAX)))?,
            ])),
            ExprKind::Function(call) => self.call(call)?,
            ExprKind::Case(case) => self.case(case)?,
            ExprKind::ListComprehension(it) => self.over(&it.variable, &it.list, |binder, item, list| {
                let condition = binder.or(it.predicate.as_deref(), Expr::TRUE)?;
                let projection = binder.or(it.projection.as_deref(), Expr::Slot(item))?;
                Ok(Expr::Comprehension(item, Box::new([list, condition, projection])))
            })?,
            ExprKind::QuantifiedPredicate(it) => self.over(&it.variable, &it.list, |binder, item, list| {
                Ok(Expr::Quantified(it.kind.kind, item, Box::new([list, binder.expression(&it.predicate)?])))
            })?,
            ExprKind::Reduce(it) => {
                let first = self.expression(&it.initial)?;
                self.over(&it.variable, &it.list, |binder, item, list| {
                    let accumulator = binder.declare(&it.accumulator, Kind::Any)?;
                    Ok(Expr::Reduce {
                        accumulator,
                        item,
                        parts: Box::new([list, first, binder.expression(&it.expression)?]),
                    })
                })?
            }
            ExprKind::Pattern(pattern) => self.pattern_query(SubqueryExpressionKind::Exists, pattern, None)?,
            ExprKind::PatternComprehension(it) => {
                self.pattern_query(SubqueryExpressionKind::Collect, &it.pattern, Some(it))?
            }
            ExprKind::Subquery(subquery) => self.subquery(subquery)?,
            _ => return Err(Error::unsupported(format!("`{}` here", self.source(written.span)), written.span)),
        })
    }

    pub(super) fn parameter(&self, parameter: &ast::Parameter, span: Span) -> Result<Value> {
        let (ParameterName::Named(name) | ParameterName::Positional(name)) = &parameter.name else {
            return Err(Error::unsupported("This form of parameter", span));
        };
        let known = self.parameters.iter().map(|(name, _)| name.as_str());
        let found = self.parameters.iter().find(|(known, _)| known == name);
        found.map(|(_, value)| value.clone()).ok_or_else(|| Error::unknown("parameter", name, known).at(span))
    }

    fn binary(&mut self, left: &ast::Expr, operator: BinaryOperator, right: &ast::Expr) -> Result<Expr> {
        let first = self.expression(left)?;
        // `a < b < c` is `a < b AND b < c`.
        if let ExprKind::Binary { operator: inner, right: middle, .. } = &left.kind
            && is_comparison(inner.kind)
            && is_comparison(operator)
        {
            let second = Expr::binary(operator, self.expression(middle)?, self.expression(right)?);
            return Ok(Expr::binary(BinaryOperator::And, first, second));
        }
        Ok(Expr::binary(operator, first, self.expression(right)?))
    }

    fn test(&mut self, value: &ast::Expr, predicate: &IsPredicate, span: Span) -> Result<Expr> {
        let value = Box::new(self.expression(value)?);
        let written = match predicate {
            IsPredicate::Null => return Ok(Expr::IsNull(value)),
            IsPredicate::Label(written) => Some(written),
            _ => return Err(Error::unsupported("A test of type or normal form", span)),
        };
        let (labels, types) = match (self.kind(&value), self.labels(written), self.types(written)) {
            (Kind::Relationship(_), _, types) | (Kind::Any, Err(_), types @ Ok(_)) => (0, types?),
            (_, labels, _) => (labels?, 0),
        };
        Ok(Expr::IsAmong { value, labels, types })
    }

    fn case(&mut self, case: &ast::CaseExpression) -> Result<Expr> {
        let subject = match &case.operand {
            Some(operand) => Some((self.slot(Kind::Any)?, self.expression(operand)?)),
            None => None,
        };
        let mut branches = Vec::new();
        for alternative in &case.alternatives {
            let condition = match &subject {
                Some((slot, _)) => {
                    Expr::binary(BinaryOperator::In, Expr::Slot(*slot), list(self.expressions(&alternative.when)?))
                }
                None => self.or(alternative.when.first(), Expr::NULL)?,
            };
            branches.push([condition, self.expression(&alternative.then)?]);
        }
        let case = Expr::Case { branches, otherwise: Box::new(self.or(case.else_expression.as_deref(), Expr::NULL)?) };
        Ok(match subject {
            Some((slot, value)) => Expr::Let(slot, Box::new([value, case])),
            None => case,
        })
    }

    fn map_projection(&mut self, projection: &ast::MapProjection) -> Result<Expr> {
        let subject = self.expression(&projection.base)?;
        let slot = self.slot(self.kind(&subject))?;
        let (mut base, mut entries) = (None, Vec::new());
        for item in &projection.items {
            let (name, value) = match &item.kind {
                MapProjectionItemKind::Property(name) => {
                    (name, self.property(Expr::Slot(slot), &name.kind.text, name.span)?)
                }
                MapProjectionItemKind::Variable(name) => (name, self.variable(name)?),
                MapProjectionItemKind::Entry(entry) => (&entry.key, self.expression(&entry.value)?),
                MapProjectionItemKind::AllProperties => {
                    base = Some(Box::new(Expr::Slot(slot)));
                    continue;
                }
                _ => return Err(Error::unsupported("This item of a map projection", item.span)),
            };
            entries.push((self.name(name).into(), value));
        }
        let branches = vec![[Expr::IsNull(Box::new(Expr::Slot(slot))), Expr::NULL]];
        let map = Expr::Case { branches, otherwise: Box::new(Expr::Map { base, entries }) };
        Ok(Expr::Let(slot, Box::new([subject, map])))
    }

    /// Binds `body` with a variable for each item of a list.
    fn over(
        &mut self,
        variable: &ast::Name,
        list: &ast::Expr,
        body: impl FnOnce(&mut Self, Slot, Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let list = self.expression(list)?;
        self.nested(|binder| {
            let item = binder.declare(variable, Kind::Any)?;
            body(binder, item, list)
        })
    }

    fn subquery(&mut self, subquery: &ast::SubqueryExpression) -> Result<Expr> {
        let wanted = match subquery.kind.kind {
            SubqueryExpressionKind::Exists => Use::Existence,
            SubqueryExpressionKind::Count => Use::Count,
            _ => Use::Rows,
        };
        let union = self.union(&subquery.query, wanted)?;
        if wanted == Use::Rows && union.columns.len() != 1 {
            return Err(Error::invalid("COLLECT must return one column").at(subquery.kind.span));
        }
        Ok(Expr::Subquery(subquery.kind.kind, Box::new(union)))
    }
}

fn is_comparison(operator: BinaryOperator) -> bool {
    use BinaryOperator::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
    matches!(operator, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

/// A list of constants is made once.
fn list(items: Vec<Expr>) -> Expr {
    let constants = items.iter().map(|item| if let Expr::Constant(value) = item { Some(value.clone()) } else { None });
    constants.collect::<Option<Vec<_>>>().map_or(Expr::List(items), |values| Expr::Constant(Value::list(values)))
}

fn constant(literal: &ast::Literal, sign: &str) -> Result<Value> {
    let number = match &literal.kind {
        LiteralKind::Null => return Ok(Value::Null),
        LiteralKind::Boolean(truth) => return Ok((*truth).into()),
        LiteralKind::String(string) => return Ok(string.value.as_str().into()),
        LiteralKind::Float(float) => {
            let text = float.text.replace('_', "");
            let number = text.parse().or_else(|_| text.trim_end_matches(['f', 'F', 'd', 'D']).parse()).ok();
            number.filter(|it: &f64| it.is_finite() || text.starts_with(char::is_alphabetic)).map(Value::Float)
        }
        LiteralKind::Integer(integer) => {
            let radix = match integer.radix {
                IntegerRadix::Hexadecimal => 16,
                IntegerRadix::Octal => 8,
                _ => 10,
            };
            let digits = integer.text.replace(['_', 'x', 'X', 'o', 'O'], "");
            i64::from_str_radix(&format!("{sign}{digits}"), radix).ok().map(Value::Integer)
        }
        _ => return Err(Error::unsupported("This literal", literal.span)),
    };
    number.ok_or_else(|| Error::invalid("this number is too large").at(literal.span))
}
