//! How control can leave a statement (14.22), which decides a lambda's shape and the scope of pattern variables.

use seamline_java_syntax::ast::{CaseLabel, Expr, ExprKind, Literal, Stmt};

pub(super) fn can_complete(stmt: &Stmt) -> bool {
    let is_endless =
        |condition: Option<&Expr>| condition.is_none_or(|c| matches!(c.kind, ExprKind::Literal(Literal::True)));
    match *stmt {
        Stmt::Return(_) | Stmt::Yield(_) | Stmt::Throw(_) | Stmt::Break(_) | Stmt::Continue(_) => false,
        Stmt::Block(body) | Stmt::Synchronized { body, .. } => all_complete(body.stmts),
        Stmt::If { then, otherwise: Some(otherwise), .. } => can_complete(then) || can_complete(otherwise),
        Stmt::While { condition, body } | Stmt::DoWhile { body, condition } => {
            !is_endless(Some(condition)) || breaks_out(body)
        }
        Stmt::For(statement) => !is_endless(statement.condition) || breaks_out(&statement.body),
        Stmt::Labeled { label, body } => {
            can_complete(body) || any_within(body, &mut |stmt| matches!(stmt, Stmt::Break(Some(to)) if *to == label))
        }
        Stmt::Try(statement) => {
            (all_complete(statement.body.stmts) || statement.catches.iter().any(|(_, body)| all_complete(body.stmts)))
                && statement.finally.is_none_or(|finally| all_complete(finally.stmts))
        }
        Stmt::Switch(switch) => {
            let mut labels = switch.cases.iter().flat_map(|case| case.labels);
            labels.all(|label| matches!(label, CaseLabel::Constant(_)))
                || switch.cases.last().is_none_or(|last| all_complete(last.body))
                || switch
                    .cases
                    .iter()
                    .any(|case| case.is_arrow && all_complete(case.body) || case.body.iter().any(breaks_out))
        }
        _ => true,
    }
}

pub(super) fn all_complete(stmts: &[Stmt]) -> bool {
    stmts.last().is_none_or(can_complete)
}

/// Whether the body of a loop or switch has a `break` that leaves it.
pub(super) fn breaks_out(body: &Stmt) -> bool {
    match body {
        Stmt::Break(None) => true,
        Stmt::While { .. } | Stmt::DoWhile { .. } | Stmt::For(_) | Stmt::ForEach { .. } | Stmt::Switch(_) => false,
        _ => any_child(body, &mut breaks_out),
    }
}

/// Whether `test` holds of the statement or of one inside it. Lambdas and classes are not entered.
pub(super) fn any_within(stmt: &Stmt, test: &mut dyn FnMut(&Stmt) -> bool) -> bool {
    test(stmt) || any_child(stmt, &mut |child| any_within(child, test))
}

fn any_child(stmt: &Stmt, test: &mut dyn FnMut(&Stmt) -> bool) -> bool {
    match *stmt {
        Stmt::Block(body) | Stmt::Synchronized { body, .. } => body.stmts.iter().any(test),
        Stmt::If { then, otherwise, .. } => test(then) || otherwise.is_some_and(test),
        Stmt::While { body, .. }
        | Stmt::DoWhile { body, .. }
        | Stmt::ForEach { body, .. }
        | Stmt::Labeled { body, .. } => test(body),
        Stmt::For(statement) => test(&statement.body),
        Stmt::Switch(switch) => switch.cases.iter().flat_map(|case| case.body).any(test),
        Stmt::Try(statement) => {
            let catches = statement.catches.iter().map(|(_, body)| body);
            [&statement.body]
                .into_iter()
                .chain(catches)
                .chain(&statement.finally)
                .flat_map(|block| block.stmts)
                .any(test)
        }
        _ => false,
    }
}
