//! What a call on a router is given: its handler, and the rows of a table that a loop passes one by one.

use seamline_flow::{Frame, Value};
use seamline_model::NodeId;
use seamline_model::summary::{Expr, ExprId, FileSummary};

use super::{Site, paths};

const DEEPEST: u8 = 4;

impl Site<'_> {
    /// It comes last, after any middleware, except that Python's named arguments follow it.
    pub(super) fn handler(&self) -> Option<NodeId> {
        let args = self.call.args.iter().rev().map(|arg| plain(self.file, arg.value));
        let count = if args.clone().next().is_some_and(|it| matches!(self.file[it], Expr::Record(_))) { 2 } else { 1 };
        args.take(count).find_map(|arg| match &self.file[arg] {
            // A variable that holds a wrapped function has that function's code.
            Expr::Field { field, .. } => field.id,
            _ => function_in(self.file, arg, DEEPEST),
        })
    }

    /// The arguments, once for each row where all are taken from the rows of one list. Evaluated apart, each row's path
    /// would meet every row's router.
    pub(super) fn args_by_row(&self, frame: &Frame) -> Vec<Vec<Value>> {
        let cell = |arg: ExprId| match &self.file[plain(self.file, arg)] {
            Expr::Entry(row, name) => Some((self.list_of(*row)?, name)),
            _ => None,
        };
        let cells: Option<Vec<_>> = self.call.args.iter().map(|arg| cell(arg.value)).collect();
        match cells.as_deref() {
            Some(cells @ [(list, _), rest @ ..]) if rest.iter().all(|(other, _)| other == list) => {
                let args = |row: &Value| cells.iter().map(|(_, name)| self.flow.entry(row, name)).collect();
                paths::items(self.flow, &frame.value(*list)).iter().filter_map(args).collect()
            }
            _ => vec![self.args(frame)],
        }
    }

    /// The list whose items a loop or `forEach` gives to `row`.
    fn list_of(&self, row: ExprId) -> Option<ExprId> {
        let row = &self.file[plain(self.file, row)];
        if let Expr::Item(list) = row {
            return Some(*list);
        }
        let takes_row = |callback: ExprId| match (row, &self.file[callback]) {
            (Expr::LambdaParam { lambda, index: 0, .. }, _) => *lambda == callback,
            (Expr::Param { member, index: 0, .. }, Expr::MethodRef { method, .. }) => method.id == Some(*member),
            _ => false,
        };
        let calls = self.file.bodies.iter().flat_map(|body| self.file.calls(body)).map(|(_, call)| call);
        let mut loops = calls.filter(|call| ["forEach", "map"].contains(&call.callee.name.as_str()));
        loops.find(|call| call.args.iter().any(|arg| takes_row(plain(self.file, arg.value))))?.receiver
    }
}

/// Looks through the locals and casts that only pass a value on.
fn plain(file: &FileSummary, expr: ExprId) -> ExprId {
    let only = |expr: &ExprId| match &file[*expr] {
        Expr::Either(values) if values.len() == 1 => Some(values[0]),
        _ => None,
    };
    std::iter::successors(Some(expr), only).take(usize::from(DEEPEST) + 1).last().unwrap_or(expr)
}

/// The function that an argument names, or that it wraps or is made by.
fn function_in(file: &FileSummary, expr: ExprId, depth: u8) -> Option<NodeId> {
    let within = |expr: &ExprId| function_in(file, *expr, depth.checked_sub(1)?);
    match &file[expr] {
        Expr::MethodRef { method, .. } => method.id,
        Expr::Lambda { .. } => {
            file.bodies.iter().find(|body| body.calls.iter().any(|call| passes(file, *call, expr))).map(|it| it.member)
        }
        Expr::Call(call) if call.callee.name == "bind" => call.receiver.as_ref().and_then(within),
        Expr::Call(call) => call.args.iter().rev().find_map(|arg| within(&arg.value)).or(call.callee.id),
        Expr::Either(values) => values.iter().find_map(within),
        Expr::Record(entries) => {
            entries.iter().find(|(name, _)| name == "view_func" || name == "endpoint").and_then(|it| within(&it.1))
        }
        _ => None,
    }
}

fn passes(file: &FileSummary, call: ExprId, value: ExprId) -> bool {
    matches!(&file[call], Expr::Call(call) if call.args.iter().any(|arg| arg.value == value))
}
