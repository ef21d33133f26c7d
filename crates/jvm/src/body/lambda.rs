//! Lambda expressions (15.27).

use seamline_java_syntax::ast::{self, ExprKind, LambdaBody, Stmt, UnaryOp};

use super::argument::{Argument, Inference};
use super::completion::{all_complete, any_within};
use super::{Checker, Env, Results};
use crate::ty::Ty;
use crate::types::{Context, FunctionType};

pub(super) struct Lambda<'a> {
    syntax: &'a ast::Lambda<'a>,
    env: Env,
    can_be_void: bool,
    can_give_value: bool,
    /// Where the parameter types are written, or there are none, the body has been checked already.
    pub(super) explicit: Option<CheckedBody<'a>>,
}

pub(super) struct CheckedBody<'a> {
    params: Vec<Ty>,
    pub(super) results: Vec<Argument<'a>>,
}

impl<'a> Checker<'a> {
    pub(super) fn lambda(&mut self, syntax: &'a ast::Lambda<'a>) -> Argument<'a> {
        let (can_be_void, can_give_value) = match syntax.body {
            LambdaBody::Expr(body) => (is_statement(body), true),
            LambdaBody::Block(body) => {
                let has =
                    |test: fn(&Stmt) -> bool| body.stmts.iter().any(|stmt| any_within(stmt, &mut |stmt| test(stmt)));
                let gives_value = has(|stmt| matches!(stmt, Stmt::Return(Some(_))));
                (
                    !gives_value,
                    gives_value || !all_complete(body.stmts) && !has(|stmt| matches!(stmt, Stmt::Return(None))),
                )
            }
        };
        let params: Option<Vec<Ty>> = syntax.params.iter().map(|param| self.declared_type(&param.ty)).collect();
        let explicit = params.map(|params| self.lambda_body(syntax, params));
        Argument::Lambda(Box::new(Lambda { syntax, env: self.env.clone(), can_be_void, can_give_value, explicit }))
    }

    fn lambda_body(&mut self, syntax: &'a ast::Lambda<'a>, params: Vec<Ty>) -> CheckedBody<'a> {
        let results = self.scoped(|checker| {
            for (at, param) in syntax.params.iter().enumerate() {
                checker.declare_local(param.name.text, params.get(at).cloned().unwrap_or(Ty::Unknown));
            }
            match syntax.body {
                LambdaBody::Expr(body) => vec![checker.argument(body)],
                LambdaBody::Block(body) => {
                    let outer = std::mem::replace(&mut checker.returns, Results::Collected(Vec::new()));
                    checker.block(body);
                    match std::mem::replace(&mut checker.returns, outer) {
                        Results::Collected(results) => results,
                        Results::Expected(_) => Vec::new(),
                    }
                }
            }
        });
        CheckedBody { params, results }
    }

    /// An implicit lambda is judged by its shape alone (15.12.2.1).
    pub(super) fn lambda_fits(&mut self, lambda: &Lambda<'a>, target: &Ty) -> bool {
        let explicit = lambda.explicit.as_ref();
        let (params, returns) = match self.types.function_type(target, explicit.map(|body| &body.params[..])) {
            FunctionType::Known { params, returns } => (params, returns),
            FunctionType::Open => return true,
            FunctionType::Unknown => return self.types.assume_functional(target),
            FunctionType::NotFunctional => return false,
        };
        let has_shape = if returns == Ty::Void { lambda.can_be_void } else { lambda.can_give_value };
        params.len() == lambda.syntax.params.len()
            && has_shape
            && explicit.is_none_or(|body| {
                body.params.iter().zip(&params).all(|(written, param)| self.types.is_same(written, param))
                    && (returns == Ty::Void || body.results.iter().all(|result| self.result_fits(result, &returns)))
            })
    }

    fn result_fits(&mut self, result: &Argument<'a>, returns: &Ty) -> bool {
        // A value of unknown type may be no value at all.
        self.types.in_doubt |= matches!(result, Argument::Typed(Ty::Unknown));
        // A conversion inside the body does not make the call around it unchecked.
        let unchecked = self.types.unchecked;
        let fits = self.fits(result, returns, Context::Assignment);
        self.types.unchecked = unchecked;
        fits
    }

    pub(super) fn apply_lambda(&mut self, lambda: Lambda<'a>, target: &Ty, inference: &mut Inference<'a>) {
        let function = self.types.function_type(target, lambda.explicit.as_ref().map(|body| &body.params[..]));
        let (params, returns) = match function {
            FunctionType::Known { params, returns } if params.len() == lambda.syntax.params.len() => (params, returns),
            _ => {
                self.types.assume_functional(target);
                (Vec::new(), Ty::Unknown)
            }
        };
        let body = if let Some(body) = lambda.explicit {
            for (written, param) in body.params.iter().zip(&params) {
                self.types.is_same(written, param);
            }
            body
        } else {
            let params = params.iter().map(|param| self.types.resolved(param)).collect();
            self.within(lambda.env, |checker| checker.lambda_body(lambda.syntax, params))
        };
        for result in body.results {
            if returns == Ty::Void {
                self.complete(result);
            } else {
                self.constrain(result, &returns, inference);
            }
        }
    }
}

/// Whether an expression may stand as a statement (14.8).
fn is_statement(expr: &ast::Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Call(_)
            | ExprKind::New(_)
            | ExprKind::Assign { .. }
            | ExprKind::Unary { op: UnaryOp::Step, .. }
            | ExprKind::Missing
    )
}
