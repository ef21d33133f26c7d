//! Calls of functions and aggregates.

use open_cypher::ast::{self, ExprKind, FunctionInvocation, SetQuantifier, SubqueryExpressionKind};

use super::Binder;
use super::names::Kind;
use crate::functions::{self, Function};
use crate::plan::{Aggregate, Expr, FOLDS, Fold};
use crate::{Error, Result};

pub(super) fn fold(call: &FunctionInvocation) -> Option<Fold> {
    let [name] = &call.name.parts[..] else { return None };
    FOLDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name.kind.text)).map(|&(_, fold)| fold)
}

pub(super) fn is_distinct(quantifier: Option<&ast::Node<SetQuantifier>>) -> bool {
    quantifier.is_some_and(|quantifier| quantifier.kind == SetQuantifier::Distinct)
}

impl Binder<'_> {
    pub(super) fn call(&mut self, call: &FunctionInvocation) -> Result<Expr> {
        if let Some(fold) = fold(call) {
            return self.aggregate(fold, call);
        }
        let (name, span) = (self.source(call.name.span), call.name.span);
        if is_distinct(call.quantifier.as_ref()) {
            return Err(Error::invalid(format!("`{name}` is not an aggregate, so it takes no DISTINCT")).at(span));
        }
        match (name.to_lowercase().as_str(), &call.arguments[..]) {
            ("exists", [pattern @ ast::Expr { kind: ExprKind::Pattern(_), .. }]) => self.expression(pattern),
            ("exists", [value]) => Ok(Expr::IsNull(Box::new(self.expression(value)?)).negated_if(true)),
            ("size", [ast::Expr { kind: ExprKind::Pattern(pattern), .. }]) => {
                self.pattern_query(SubqueryExpressionKind::Count, pattern, None)
            }
            ("id" | "elementid", [value]) => {
                let of = self.expression(value)?;
                self.property(of, "id", span)
            }
            _ => {
                let known = functions::all().map(Function::name).chain(FOLDS.map(|(name, _)| name));
                let function =
                    functions::named(name).ok_or_else(|| Error::unknown("function", name, known).at(span))?;
                self.check_arity(call, function.least, function.most)?;
                Ok(Expr::Call(function, self.expressions(&call.arguments)?))
            }
        }
    }

    fn check_arity(&self, call: &FunctionInvocation, least: usize, most: usize) -> Result<()> {
        let wanted = match most {
            _ if (least..=most).contains(&call.arguments.len()) => return Ok(()),
            1 if least == 1 => "1 argument".to_owned(),
            _ if least == most => format!("{least} arguments"),
            usize::MAX => format!("{least} or more arguments"),
            _ => format!("{least} to {most} arguments"),
        };
        Err(Error::invalid(format!("`{}` takes {wanted}", self.source(call.name.span))).at(call.name.span))
    }

    fn aggregate(&mut self, fold: Fold, call: &FunctionInvocation) -> Result<Expr> {
        let Some(mut grouping) = self.grouping.take() else {
            let name = self.source(call.name.span);
            let message =
                format!("the aggregate `{name}` cannot stand here; compute it in WITH or RETURN, and name it");
            return Err(Error::invalid(message).at(call.name.span));
        };
        let arity = if matches!(fold, Fold::ContinuousPercentile | Fold::DiscretePercentile) { 2 } else { 1 };
        self.check_arity(call, arity, arity)?;
        let after = std::mem::replace(&mut self.scope, grouping.before.clone());
        let argument = match &call.arguments[0] {
            ast::Expr { kind: ExprKind::Wildcard, .. } if fold == Fold::Count => Expr::TRUE,
            argument => self.expression(argument)?,
        };
        let fraction = call.arguments.get(1).map(|fraction| self.expression(fraction)).transpose()?;
        let (slot, is_distinct) = (self.slot(Kind::Any)?, is_distinct(call.quantifier.as_ref()));
        grouping.aggregates.push(Aggregate { slot, fold, argument, fraction, is_distinct });
        (self.scope, self.grouping) = (after, Some(grouping));
        Ok(self.read(slot))
    }
}
