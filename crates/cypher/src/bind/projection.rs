//! `WITH` and `RETURN`: grouping, order and paging.

use open_cypher::ast::visit::{Visitor, walk_expr};
use open_cypher::ast::{self, ExprKind, NullOrder, ProjectionClause, ProjectionItemKind, SortDirection};

use super::Binder;
use super::call::{fold, is_distinct};
use super::names::Scope;
use crate::plan::{Aggregate, Expr, Fold, Slot, SortKey, Stage};
use crate::{Error, Result};

/// The aggregates of the projection that is being bound.
pub(super) struct Grouping<'a> {
    /// What their arguments see.
    pub(super) before: Scope<'a>,
    pub(super) aggregates: Vec<Aggregate>,
}

struct Column<'w> {
    name: String,
    /// Absent for a variable that `*` stands for.
    written: Option<&'w ast::Expr>,
    slot: Option<Slot>,
}

impl Binder<'_> {
    /// Leaves the columns as the scope.
    pub(super) fn projection(
        &mut self,
        clause: &ProjectionClause,
        condition: Option<&ast::Expr>,
        stages: &mut Vec<Stage>,
    ) -> Result<Vec<(String, Slot)>> {
        let mut columns = self.columns(clause)?;
        let is_aggregate = |column: &Column| column.written.is_some_and(|it| !aggregates_in([it]).is_empty());
        let (is_grouped, is_distinct) = (columns.iter().any(is_aggregate), is_distinct(clause.quantifier.as_ref()));
        let mut after = if is_grouped || is_distinct { Scope::default() } else { self.scope.clone() };
        for column in columns.iter_mut().filter(|column| !is_aggregate(column)) {
            self.compute(column, stages)?;
            match (column.written, column.slot) {
                (Some(ast::Expr { kind: ExprKind::Variable(name), .. }), Some(slot)) => {
                    after.add(self.name(name), slot);
                }
                (Some(written), Some(slot)) => after.projected.push((self.words(written.span), slot)),
                (None, Some(slot)) => after.add(&column.name, slot),
                (_, None) => {}
            }
        }
        let keys = columns.iter().filter_map(|column| column.slot).collect();
        let before = std::mem::replace(&mut self.scope, after);
        self.grouping = is_grouped.then_some(Grouping { before, aggregates: Vec::new() });
        let group_at = stages.len();
        for column in columns.iter_mut().filter(|column| is_aggregate(column)) {
            self.compute(column, stages)?;
        }
        let columns: Vec<_> = columns.into_iter().filter_map(|column| Some((column.name, column.slot?))).collect();
        let mut kept: Vec<_> = columns.iter().map(|&(_, slot)| slot).collect();
        stages.extend(is_distinct.then(|| Stage::Distinct(kept.clone())));
        for (name, slot) in &columns {
            self.scope.add(name, *slot);
        }

        let order = clause.order_by.iter().flat_map(|order| &order.items);
        let order = order.map(|item| self.sort_key(item)).collect::<Result<Vec<_>>>()?;
        if let Some(Grouping { aggregates, .. }) = self.grouping.take() {
            stages.insert(group_at, Stage::Group { keys, aggregates });
        }
        let mark = self.reads.len();
        let condition = condition.map(|condition| self.expression(condition)).transpose()?;
        kept.extend(&self.reads[mark..]);
        self.scope = Scope::default();
        let mut count = |written: Option<&ast::Expr>| written.map(|written| self.row_count(written)).transpose();
        let (skip, limit) = (count(clause.skip.as_ref().or(clause.offset.as_ref()))?, count(clause.limit.as_ref())?);
        if !order.is_empty() {
            stages.push(Stage::Sort { keys: order, kept, most: rows_needed(skip.as_ref(), limit.as_ref()) });
        }
        if skip.is_some() || limit.is_some() {
            stages.push(Stage::Slice { skip, limit });
        }
        stages.extend(condition.map(Stage::Filter));
        self.scope.variables.clone_from(&columns);
        Ok(columns)
    }

    fn columns<'w>(&mut self, clause: &'w ProjectionClause) -> Result<Vec<Column<'w>>> {
        let mut columns: Vec<Column> = Vec::new();
        for item in &clause.items {
            let ProjectionItemKind::Expression { expression, alias } = &item.kind else {
                let mut names: Vec<_> = self.scope.variables.iter().map(|(name, _)| name.clone()).collect();
                names.sort();
                names.dedup();
                if names.is_empty() && clause.items.len() == 1 {
                    return Err(Error::invalid("there is no variable for `*` to stand for").at(item.span));
                }
                columns.extend(names.into_iter().map(|name| Column {
                    slot: self.scope.find(&name),
                    name,
                    written: None,
                }));
                self.reads.extend(columns.iter().filter_map(|column| column.slot));
                continue;
            };
            let name = match (alias, &expression.kind) {
                (Some(name), _) | (None, ExprKind::Variable(name)) => self.name(name),
                _ => self.source(expression.span),
            };
            if columns.iter().any(|column| column.name == name) {
                return Err(Error::invalid(format!("two columns are named `{name}`; rename one with AS")).at(item.span));
            }
            columns.push(Column { name: name.to_owned(), written: Some(expression), slot: None });
        }
        Ok(columns)
    }

    fn compute(&mut self, column: &mut Column, stages: &mut Vec<Stage>) -> Result<()> {
        let Some(written) = column.written else { return Ok(()) };
        column.slot = Some(match self.expression(written)? {
            Expr::Slot(slot) => slot,
            value => {
                let slot = self.slot(self.kind(&value))?;
                stages.push(Stage::Let(slot, value));
                slot
            }
        });
        Ok(())
    }

    fn sort_key(&mut self, item: &ast::SortItem) -> Result<SortKey> {
        let is_descending = item.direction.as_ref().is_some_and(|it| it.kind == SortDirection::Descending);
        let nulls_first = item.nulls.as_ref().map_or(is_descending, |it| it.kind == NullOrder::First);
        Ok(SortKey { value: self.expression(&item.expression)?, is_descending, nulls_first })
    }

    fn row_count(&mut self, written: &ast::Expr) -> Result<Expr> {
        let count = self.expression(written)?;
        if let Expr::Constant(value) = &count {
            value.count().map_err(|error| error.at(written.span))?;
        }
        Ok(count)
    }
}

fn rows_needed(skip: Option<&Expr>, limit: Option<&Expr>) -> usize {
    let known = |count: &Expr| if let Expr::Constant(value) = count { value.count().ok() } else { None };
    let rows = skip.map_or(Some(0), known).zip(limit.and_then(known));
    rows.map_or(usize::MAX, |(skip, limit)| skip.saturating_add(limit))
}

/// Whether a projection gives the same rows however often each reaches it.
pub(super) fn ignores_repeats(clause: &ProjectionClause) -> bool {
    let items = clause.items.iter().filter_map(|item| match &item.kind {
        ProjectionItemKind::Expression { expression, .. } => Some(expression),
        _ => None,
    });
    let order = clause.order_by.iter().flat_map(|order| &order.items).map(|item| &item.expression);
    match &aggregates_in(items.chain(order))[..] {
        [] => is_distinct(clause.quantifier.as_ref()),
        calls => calls
            .iter()
            .all(|call| is_distinct(call.quantifier.as_ref()) || matches!(fold(call), Some(Fold::Min | Fold::Max))),
    }
}

fn aggregates_in<'w>(expressions: impl IntoIterator<Item = &'w ast::Expr>) -> Vec<&'w ast::FunctionInvocation> {
    struct Finder<'w>(Vec<&'w ast::FunctionInvocation>);

    impl<'w> Visitor<'w> for Finder<'w> {
        fn visit_expr(&mut self, written: &'w ast::Expr) {
            match &written.kind {
                ExprKind::Function(call) if fold(call).is_some() => self.0.push(call),
                ExprKind::Subquery(_) => {}
                _ => walk_expr(self, written),
            }
        }
    }

    let mut finder = Finder(Vec::new());
    expressions.into_iter().for_each(|written| finder.visit_expr(written));
    finder.0
}
