//! Turns a syntax tree into stages, and refuses what the schema or the engine lacks.

mod call;
mod expression;
mod names;
mod pattern;
mod projection;
mod search;

use open_cypher::ast::{self, CallTarget, ClauseKind, QueryKind, UnionOperator};
use open_cypher::{Span, Token};

use self::names::{Kind, Scope};
use self::projection::Grouping;
use self::search::Search;
use crate::plan::{Branch, Slot, Stage, Union};
use crate::{Error, Problem, Result, Schema, Value};

struct Binder<'a> {
    text: &'a str,
    tokens: &'a [Token],
    parameters: &'a [(String, Value)],
    schema: &'a Schema,
    scope: Scope<'a>,
    /// What each slot holds.
    kinds: Vec<Kind>,
    /// A log of the slots that expressions read.
    reads: Vec<Slot>,
    /// Present where an aggregate may stand.
    grouping: Option<Grouping<'a>>,
    depth: usize,
    expressions: usize,
}

/// Also gives the length of a row.
pub(crate) fn statement(
    query: &ast::Query,
    text: &str,
    tokens: &[Token],
    parameters: &[(String, Value)],
    schema: &Schema,
) -> Result<(Union, usize)> {
    let (scope, kinds, reads, grouping, depth, expressions) = Default::default();
    let mut binder = Binder { text, tokens, parameters, schema, scope, kinds, reads, grouping, depth, expressions };
    let union = binder.union(query, Use::Rows)?;
    Ok((union, binder.kinds.len()))
}

/// What is wanted of a query.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Rows,
    Count,
    Existence,
}

impl Binder<'_> {
    fn union(&mut self, query: &ast::Query, wanted: Use) -> Result<Union> {
        let QueryKind::Regular(query) = &query.kind else {
            return Err(Error::unsupported("This form of query", query.span));
        };
        let singles = || [&query.head].into_iter().chain(query.unions.iter().map(|branch| &branch.query));
        singles().flat_map(|single| &single.kind.clauses).try_for_each(refuse_write)?;
        let (columns, first) = self.nested(|binder| binder.single(&query.head, wanted))?;
        let keeps_all = |branch: &ast::UnionBranch| branch.operator.kind == UnionOperator::All;
        let is_distinct = query.unions.first().is_some_and(|branch| !keeps_all(branch));
        let mut branches = vec![first];
        for branch in &query.unions {
            if keeps_all(branch) == is_distinct {
                return Err(Error::invalid("UNION and UNION ALL cannot be mixed").at(branch.operator.span));
            }
            let (names, mut next) = self.nested(|binder| binder.single(&branch.query, wanted))?;
            let output = |column| Some(next.outputs[names.iter().position(|name| name == column)?]);
            let outputs = columns.iter().map(output).collect::<Option<_>>().filter(|_| names.len() == columns.len());
            next.outputs = outputs.ok_or_else(|| {
                let message = "each side of a UNION must return the same columns; name them with AS";
                Error::invalid(message).at(branch.operator.span)
            })?;
            branches.push(next);
        }
        Ok(Union { columns, branches, is_distinct })
    }

    fn single(&mut self, query: &ast::SingleQuery, wanted: Use) -> Result<(Vec<String>, Branch)> {
        let (clauses, imported) = (&query.kind.clauses, self.scope.clone());
        let mut stages = Vec::new();
        // Adjacent MATCH clauses are one search, so that it can start at an anchor in any of them.
        let mut search = Search::after(self.kinds.len());
        for (at, clause) in clauses.iter().enumerate() {
            let rest = &clauses[at + 1..];
            if let ClauseKind::Match(clause) = &clause.kind
                && !clause.optional
            {
                self.match_clause(clause, &mut search)?;
                continue;
            }
            stages.extend(search.stages(self.schema, ignores_repeats(&clauses[at..], wanted))?);
            match &clause.kind {
                ClauseKind::Match(clause) => {
                    let first = self.kinds.len();
                    let mut optional = Search::after(first);
                    self.match_clause(clause, &mut optional)?;
                    let inner = optional.stages(self.schema, ignores_repeats(rest, wanted))?;
                    stages.push(Stage::Optional { stages: inner, slots: (first..self.kinds.len()).collect() });
                }
                ClauseKind::Unwind(unwind) => {
                    let list = self.expression(&unwind.expression)?;
                    stages.push(Stage::Unwind(self.declare_new(&unwind.variable, Kind::Any)?, list));
                }
                ClauseKind::With(with) => {
                    self.projection(&with.projection, with.where_clause.as_ref(), &mut stages)?;
                    self.scope.import(&imported);
                }
                ClauseKind::Return(_) if !rest.is_empty() => {
                    return Err(Error::invalid("RETURN must be the last clause; use WITH").at(clause.span));
                }
                ClauseKind::Return(last) => {
                    let (columns, outputs) = self.projection(&last.projection, None, &mut stages)?.into_iter().unzip();
                    return Ok((columns, Branch { stages, outputs }));
                }
                _ => return Err(self.unsupported_clause(clause)),
            }
            search = Search::after(self.kinds.len());
        }
        if wanted == Use::Rows {
            return Err(Error::invalid("the query must end with RETURN").at(Span::empty(query.span.end)));
        }
        stages.extend(search.stages(self.schema, wanted == Use::Existence)?);
        Ok((Vec::new(), Branch { stages, outputs: Vec::new() }))
    }

    fn unsupported_clause(&self, clause: &ast::Clause) -> Error {
        let construct = match &clause.kind {
            ClauseKind::Call(ast::CallClause { target: CallTarget::Procedure { name, .. }, .. }) => {
                format!("CALL of the procedure `{}`", self.source(name.span))
            }
            ClauseKind::Call(_) => "A CALL subquery".to_owned(),
            _ => self.words(clause.span).first().map(|word| word.to_uppercase()).unwrap_or_default(),
        };
        Error::unsupported(construct, clause.span)
    }
}

/// Whether these clauses give the same result however often a row reaches them.
fn ignores_repeats(clauses: &[ast::Clause], wanted: Use) -> bool {
    let projection = clauses.iter().find_map(|clause| match &clause.kind {
        ClauseKind::With(with) => Some(&with.projection),
        ClauseKind::Return(last) => Some(&last.projection),
        _ => None,
    });
    projection.map_or(wanted == Use::Existence, projection::ignores_repeats)
}

fn refuse_write(clause: &ast::Clause) -> Result<()> {
    let name = match clause.kind {
        ClauseKind::Create(_) => "CREATE",
        ClauseKind::Insert(_) => "INSERT",
        ClauseKind::Merge(_) => "MERGE",
        ClauseKind::Delete(_) => "DELETE",
        ClauseKind::Set(_) => "SET",
        ClauseKind::Remove(_) => "REMOVE",
        ClauseKind::Foreach(_) => "FOREACH",
        _ => return Ok(()),
    };
    Err(Error::from(Problem::Write(name)).at(clause.span))
}
