//! Statements, as far as they decide what a variable holds.

use oxc_ast::ast::{self as js, Declaration as D, Statement as S};
use oxc_span::GetSpan;
use seamline_lang_model::{Expr, ExprId, Part};

use super::Lower;

impl Lower<'_> {
    /// Tells whether they may run to their end.
    pub(super) fn statements(&mut self, statements: &[js::Statement]) -> bool {
        let mut reaches_end = true;
        let overloaded = super::functions::overloaded(statements);
        for (statement, is_overload) in statements.iter().zip(overloaded) {
            match super::functions::declared_by(statement).filter(|_| is_overload) {
                Some(overload) => self.overload(overload.into()),
                None => reaches_end &= self.statement(statement),
            }
        }
        reaches_end
    }

    pub(super) fn block(&mut self, statements: &[js::Statement]) -> bool {
        self.scoped(|it| it.statements(statements))
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self) -> bool) -> bool {
        let known = self.narrowed.len();
        self.b.open_block();
        let reaches_end = work(self);
        self.b.close_block();
        self.narrowed.truncate(known);
        reaches_end
    }

    fn statement(&mut self, statement: &js::Statement) -> bool {
        self.nested(statement.span(), |it| it.statement_within(statement)).unwrap_or(true)
    }

    fn statement_within(&mut self, statement: &js::Statement) -> bool {
        match statement {
            S::BlockStatement(block) => return self.block(&block.body),
            S::IfStatement(it) => {
                let otherwise = |lower: &mut Self| it.alternate.as_ref().is_none_or(|arm| lower.statement(arm));
                return self.branch(&it.test, |lower| lower.statement(&it.consequent), otherwise);
            }
            S::ReturnStatement(it) => {
                if let Some(value) = &it.argument {
                    self.returned(value);
                }
                return false;
            }
            S::ThrowStatement(it) => {
                self.expression(&it.argument);
                return false;
            }
            S::BreakStatement(_) | S::ContinueStatement(_) => return false,
            S::ExpressionStatement(it) => _ = self.expression(&it.expression),
            S::WhileStatement(it) => self.repeat(Some(&it.test), &it.body),
            S::DoWhileStatement(it) => {
                self.statement(&it.body);
                self.expression(&it.test);
            }
            S::ForStatement(it) => _ = self.scoped(|lower| lower.counting_loop(it)),
            S::ForInStatement(it) => {
                self.expression(&it.right);
                let key = self.b.add(Expr::Concat(vec![self.unknown]));
                self.each(&it.left, key, &it.body);
            }
            S::ForOfStatement(it) => {
                let items = self.expression(&it.right);
                let item = self.part(items, Part::Item);
                let item = if it.r#await { self.part(item, Part::Awaited) } else { item };
                self.each(&it.left, item, &it.body);
            }
            S::SwitchStatement(it) => _ = self.scoped(|lower| lower.switch(it)),
            S::TryStatement(it) => self.attempt(it),
            S::LabeledStatement(it) => _ = self.statement(&it.body),
            S::WithStatement(it) => {
                self.expression(&it.object);
                self.statement(&it.body);
            }
            _ => match statement.as_declaration() {
                Some(declaration) => self.declaration(declaration, statement.span().start),
                None => self.module_statement(statement),
            },
        }
        true
    }

    /// `start` is where its keywords start, with `export`.
    pub(super) fn declaration(&mut self, declaration: &js::Declaration, start: u32) {
        match declaration {
            D::VariableDeclaration(it) => self.variables(it, start),
            D::FunctionDeclaration(it) => _ = self.function_declaration(it, start),
            D::ClassDeclaration(it) => _ = self.class_declaration(it, start),
            D::TSTypeAliasDeclaration(it) => self.alias(it, start),
            D::TSInterfaceDeclaration(it) => _ = self.interface(it, start),
            D::TSEnumDeclaration(it) => self.enumeration(it, start),
            D::TSNamespaceDeclaration(it) => self.namespace(it, start),
            D::TSImportEqualsDeclaration(it) => self.import_equals(it),
            D::TSGlobalDeclaration(it) => self.ambient("global", it.span, &it.body),
            D::TSExternalModuleDeclaration(it) => {
                if let Some(body) = &it.body {
                    self.ambient(it.id.value.as_str(), it.span, body);
                }
            }
        }
    }

    fn repeat(&mut self, test: Option<&js::Expression>, body: &js::Statement) {
        let (mut fork, known) = (self.b.fork(), self.narrowed.len());
        if let Some(test) = test {
            self.expression(test);
            self.assume(test, true);
        }
        self.statement(body);
        self.narrowed.truncate(known);
        self.b.end_arm(&mut fork, true);
        self.b.end_arm(&mut fork, true);
        self.b.join(&fork);
    }

    fn counting_loop(&mut self, it: &js::ForStatement) -> bool {
        match &it.init {
            Some(js::ForStatementInit::VariableDeclaration(init)) => self.variables(init, init.span.start),
            Some(init) => _ = init.as_expression().map(|init| self.expression(init)),
            None => {}
        }
        self.repeat(it.test.as_ref(), &it.body);
        if let Some(update) = &it.update {
            self.expression(update);
        }
        true
    }

    fn each(&mut self, target: &js::ForStatementLeft, item: ExprId, body: &js::Statement) {
        self.scoped(|lower| {
            if let js::ForStatementLeft::VariableDeclaration(it) = target {
                it.declarations.iter().for_each(|declarator| lower.destructure(&declarator.id, item, it.kind));
            } else if let Some(target) = target.as_assignment_target() {
                lower.assign(target, item);
            }
            lower.repeat(None, body);
            true
        });
    }

    fn switch(&mut self, it: &js::SwitchStatement) -> bool {
        self.expression(&it.discriminant);
        let (mut fork, known) = (self.b.fork(), self.narrowed.len());
        for case in &it.cases {
            if let Some(test) = &case.test {
                self.expression(test);
            }
            self.statements(&case.consequent);
            self.narrowed.truncate(known);
            let leaves = matches!(case.consequent.last(), None | Some(S::ReturnStatement(_) | S::ThrowStatement(_)));
            self.b.end_arm(&mut fork, !leaves);
        }
        self.b.end_arm(&mut fork, it.cases.iter().all(|case| case.test.is_some()));
        self.b.join(&fork);
        true
    }

    fn attempt(&mut self, it: &js::TryStatement) {
        let mut fork = self.b.fork();
        let reaches_end = self.block(&it.block.body);
        self.b.end_arm(&mut fork, reaches_end);
        if let Some(handler) = &it.handler {
            let reaches_end = self.scoped(|lower| {
                if let Some(caught) = &handler.param {
                    lower.destructure(&caught.pattern, lower.unknown, js::VariableDeclarationKind::Let);
                }
                lower.statements(&handler.body.body)
            });
            self.b.end_arm(&mut fork, reaches_end);
        }
        self.b.join(&fork);
        if let Some(finalizer) = &it.finalizer {
            self.block(&finalizer.body);
        }
    }
}
