//! Statements, and the locals that they declare.

use seamline_java_syntax::ast::{self, CaseLabel, ExprKind, Stmt};
use seamline_jvm_decl::ImportKind;
use seamline_model::{EdgeKind, Key, SymbolKind};

use super::completion::{breaks_out, can_complete};
use super::{Checker, Results};
use crate::ty::Ty;
use crate::world::Symbol;

impl<'a> Checker<'a> {
    pub(super) fn block(&mut self, block: &'a ast::Block<'a>) {
        self.scoped(|checker| block.stmts.iter().for_each(|stmt| checker.statement(stmt)));
    }

    fn statement(&mut self, stmt: &'a Stmt<'a>) {
        match *stmt {
            Stmt::Empty | Stmt::Break(_) | Stmt::Continue(_) | Stmt::Return(None) => {}
            Stmt::Block(block) => self.block(block),
            Stmt::Locals(variables) => self.locals(variables),
            Stmt::LocalType(decl) => self.local_class(decl),
            Stmt::Expr(expr) | Stmt::Throw(expr) => drop(self.standalone(expr)),
            Stmt::If { condition, then, otherwise } => self.if_statement(condition, then, otherwise),
            Stmt::While { condition, body } => self.loop_statement(&[], Some(condition), &[], body),
            Stmt::For(f) => self.loop_statement(f.init, f.condition, f.update, &f.body),
            Stmt::DoWhile { body, condition } => {
                self.scoped(|checker| checker.statement(body));
                let matched = self.condition(condition);
                if !matched.when_false.is_empty() && !breaks_out(body) {
                    self.introduce(&matched.when_false);
                }
            }
            Stmt::ForEach { variable, iterable, body } => self.scoped(|checker| {
                let iterable = checker.standalone(iterable);
                let ty = checker.declared_type(&variable.ty).unwrap_or_else(|| checker.types.element_type(&iterable));
                checker.declare_local(variable.name.text, ty);
                checker.statement(body);
            }),
            Stmt::Switch(switch) => self.switch(switch),
            Stmt::Try(statement) => self.try_statement(statement),
            Stmt::Synchronized { lock, body } => {
                self.standalone(lock);
                self.block(body);
            }
            Stmt::Labeled { body, .. } => self.statement(body),
            Stmt::Return(Some(value)) => self.result(value, |checker| &mut checker.returns),
            Stmt::Yield(value) => self.result(value, |checker| &mut checker.yields),
            Stmt::Assert { condition, message } => {
                self.condition(condition);
                message.map(|message| self.standalone(message));
            }
        }
    }

    fn result(&mut self, value: &'a ast::Expr<'a>, results: fn(&mut Self) -> &mut Results<'a>) {
        if let Results::Expected(ty) = results(self) {
            let ty = ty.clone();
            return self.expect(value, &ty);
        }
        let argument = self.argument(value);
        if let Results::Collected(all) = results(self) {
            all.push(argument);
        }
    }

    fn locals(&mut self, variables: &'a ast::Variables<'a>) {
        self.annotations(variables.modifiers.annotations);
        for declarator in variables.declarators {
            if let Some(ty) = self.declared_type(&declarator.ty) {
                self.declare_local(declarator.name.text, ty.clone());
                declarator.init.inspect(|init| self.expect(init, &ty));
            } else {
                let ty = declarator.init.map_or(Ty::Unknown, |init| self.standalone(init));
                self.declare_local(declarator.name.text, ty);
            }
        }
    }

    /// Absent where the type is left to inference, by `var` or by Lombok's `val`.
    pub(super) fn declared_type(&mut self, ty: &ast::Type) -> Option<Ty> {
        let imports_val = || {
            self.file.source.unit.imports.iter().any(|import| {
                matches!(
                    (import.kind, import.path.as_str()),
                    (ImportKind::Single, "lombok.val") | (ImportKind::OnDemand, "lombok")
                )
            })
        };
        let is_inferred = match ty {
            ast::Type::Inferred => true,
            ast::Type::Named([only]) => only.name.text == "val" && imports_val(),
            ast::Type::Named([package, name]) => {
                package.name.text == "lombok" && matches!(name.name.text, "val" | "var")
            }
            _ => false,
        };
        (!is_inferred).then(|| self.written_type(ty))
    }

    /// A pattern's variables outlive the statement where only one branch goes on (6.3.2.2).
    fn if_statement(&mut self, condition: &'a ast::Expr<'a>, then: &'a Stmt<'a>, otherwise: Option<&'a Stmt<'a>>) {
        let matched = self.condition(condition);
        self.given(&matched.when_true, |checker| checker.statement(then));
        if let Some(otherwise) = otherwise {
            self.given(&matched.when_false, |checker| checker.statement(otherwise));
        }
        if !matched.when_false.is_empty() && !can_complete(then) {
            self.introduce(&matched.when_false);
        } else if !matched.when_true.is_empty() && otherwise.is_some_and(|otherwise| !can_complete(otherwise)) {
            self.introduce(&matched.when_true);
        }
    }

    fn loop_statement(
        &mut self,
        init: &'a [Stmt<'a>],
        condition: Option<&'a ast::Expr<'a>>,
        update: &'a [ast::Expr<'a>],
        body: &'a Stmt<'a>,
    ) {
        let when_done = self.scoped(|checker| {
            for stmt in init {
                checker.statement(stmt);
            }
            let matched = condition.map(|condition| checker.condition(condition)).unwrap_or_default();
            checker.introduce(&matched.when_true);
            for step in update {
                checker.standalone(step);
            }
            checker.statement(body);
            matched.when_false
        });
        if !when_done.is_empty() && !breaks_out(body) {
            self.introduce(&when_done);
        }
    }

    fn try_statement(&mut self, statement: &'a ast::Try<'a>) {
        self.scoped(|checker| {
            statement.resources.iter().for_each(|resource| checker.statement(resource));
            checker.block(&statement.body);
        });
        for (param, body) in statement.catches {
            self.scoped(|checker| {
                let ty = checker.written_type(&param.ty);
                checker.declare_local(param.name.text, ty);
                checker.block(body);
            });
        }
        statement.finally.as_ref().inspect(|finally| self.block(finally));
    }

    pub(super) fn switch(&mut self, switch: &'a ast::Switch<'a>) {
        let selector = self.standalone(&switch.selector);
        self.scoped(|checker| {
            for case in switch.cases {
                // A local stays in scope after its group; the variables of a pattern do not.
                let has_pattern = case.labels.iter().any(|label| matches!(label, CaseLabel::Pattern(_)));
                if case.is_arrow || has_pattern {
                    checker.scoped(|checker| checker.case(case, &selector));
                } else {
                    checker.case(case, &selector);
                }
            }
        });
    }

    fn case(&mut self, case: &'a ast::Case<'a>, selector: &Ty) {
        for label in case.labels {
            match label {
                CaseLabel::Default => {}
                CaseLabel::Constant(constant) => self.case_constant(constant, selector),
                CaseLabel::Pattern(pattern) => {
                    let mut variables = Vec::new();
                    self.pattern(pattern, selector, &mut variables);
                    self.introduce(&variables);
                }
            }
        }
        if let Some(guard) = case.guard {
            let matched = self.condition(guard);
            self.introduce(&matched.when_true);
        }
        case.body.iter().for_each(|stmt| self.statement(stmt));
    }

    /// A simple name is a constant of the selector's enum, wherever that is declared (14.11.1).
    fn case_constant(&mut self, constant: &'a ast::Expr<'a>, selector: &Ty) {
        let ExprKind::Name(name) = constant.kind else { return drop(self.standalone(constant)) };
        let sites = self.types.sites(selector);
        let world = self.world;
        if !sites.classes.iter().any(|site| world[site.id].decl.kind == SymbolKind::Enum || world[site.id].is_missing())
        {
            self.standalone(constant);
        } else if let Some((field, _)) = self.types.field(&sites, Key::of(name.text)) {
            self.record(EdgeKind::ReadsField, Symbol::Field(field), name.at);
        }
    }
}
