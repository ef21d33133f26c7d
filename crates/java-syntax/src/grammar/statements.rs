//! Blocks and statements (JLS 14).

use crate::ast::{Block, Expr, For, Modifiers, Param, Stmt, Try, Type, Variables};
use crate::parser::{List, Parsed, Parser, Progress, Stuck};
use crate::token::{Kind, KindSet, LITERALS, PRIMITIVES, Token, kinds};

const LOCAL_DECLARATION_FIRST: KindSet = kinds![Final Abstract Static Strictfp At Class Interface Enum];

const EXPRESSION_FIRST: KindSet = LITERALS
    .and(PRIMITIVES)
    .and(kinds![Ident OpenParen This Super New Switch Void Less Plus Minus Bang Tilde PlusPlus MinusMinus]);

impl<'a> Parser<'a> {
    /// `{ a(); b(); }`
    pub(super) fn block(&mut self) -> Parsed<Block<'a>> {
        self.require(Kind::Braces, "expected `{`").map(|()| self.braced_statements())
    }

    pub(super) fn braced_statements(&mut self) -> Block<'a> {
        let start = self.start();
        let stmts = self.inside_braces(|p| p.statements_until(kinds![End]));
        Block { stmts, span: self.span_from(start) }
    }

    pub(super) fn statements_until(&mut self, end: KindSet) -> &'a [Stmt<'a>] {
        let mut stmts = List::new();
        let mut progress = Progress::default();
        while !end.has(self.kind) && progress.made(self) {
            stmts.push(self.statement());
        }
        self.slice(&stmts)
    }

    /// Any statement. One that does not parse is `Stmt::Empty`.
    pub(super) fn statement(&mut self) -> Stmt<'a> {
        let start = self.start();
        self.nested(Self::statement_by_keyword).unwrap_or_else(|stuck| {
            self.abandon_statement(start, stuck);
            Stmt::Empty
        })
    }

    fn substatement(&mut self) -> &'a Stmt<'a> {
        let stmt = self.statement();
        self.alloc(stmt)
    }

    fn statement_by_keyword(&mut self) -> Parsed<Stmt<'a>> {
        match self.kind {
            // A surplus `}` is already reported.
            Kind::Semicolon | Kind::CloseBrace => {
                self.bump();
                Ok(Stmt::Empty)
            }
            Kind::Braces => self.block().map(|block| Stmt::Block(self.alloc(block))),
            Kind::If => self.if_statement(),
            Kind::While => self.while_statement(),
            Kind::For => self.for_statement(),
            Kind::Try => self.try_statement(),
            Kind::Synchronized => self.synchronized_statement(),
            Kind::Switch => self.switch(false).map(Stmt::Switch),
            Kind::Ident if self.peek(1) == Kind::Colon => Ok(self.labeled_statement()),
            _ => self.simple_statement(),
        }
    }

    /// A local class, or a statement that ends with `;`.
    fn simple_statement(&mut self) -> Parsed<Stmt<'a>> {
        let Token { start, kind, .. } = self.token();
        let stmt = match kind {
            Kind::Do => self.do_statement()?,
            Kind::Return => {
                self.bump();
                Stmt::Return((!self.at(Kind::Semicolon)).then(|| self.subexpression()))
            }
            Kind::Throw => Stmt::Throw(self.keyword_operand()),
            Kind::Break => Stmt::Break(self.jump_label()),
            Kind::Continue => Stmt::Continue(self.jump_label()),
            Kind::Assert => {
                let condition = self.keyword_operand();
                Stmt::Assert { condition, message: self.eat(Kind::Colon).then(|| self.subexpression()) }
            }
            Kind::Ident if self.at_yield() => Stmt::Yield(self.keyword_operand()),
            _ if self.at_local_declaration() => {
                let modifiers = self.modifiers()?;
                if self.at_type_declaration() {
                    return self.type_declaration(start, modifiers).map(Stmt::LocalType);
                }
                let locals = self.locals(start, modifiers)?;
                self.end_statement();
                return Ok(Stmt::Locals(self.alloc(Variables { span: self.span_from(start), ..locals })));
            }
            kind if EXPRESSION_FIRST.has(kind) => Stmt::Expr(self.subexpression()),
            _ => return Err(Stuck("expected a statement")),
        };
        if self.start() == start {
            return Err(Stuck("expected a statement"));
        }
        self.end_statement();
        Ok(stmt)
    }

    fn at_local_declaration(&mut self) -> bool {
        LOCAL_DECLARATION_FIRST.has(self.kind) || self.at_variables()
    }

    /// `yield 1;`, but not `yield = 1;` or `yield++;`.
    fn at_yield(&self) -> bool {
        let is_step = kinds![PlusPlus MinusMinus].has(self.peek(1)) && self.peek(2) == Kind::Semicolon;
        self.in_switch_expression && self.at_word("yield") && EXPRESSION_FIRST.has(self.peek(1)) && !is_step
    }

    /// `throw e`
    fn keyword_operand(&mut self) -> &'a Expr<'a> {
        self.bump();
        self.subexpression()
    }

    /// `break outer`
    fn jump_label(&mut self) -> Option<&'a str> {
        self.bump();
        self.at(Kind::Ident).then(|| self.word().text)
    }

    /// `int x = 1, y`
    fn locals(&mut self, start: u32, modifiers: Modifiers<'a>) -> Parsed<Variables<'a>> {
        let ty = self.local_type()?;
        if self.peek(1) == Kind::OpenParen {
            return Err(Stuck("expected a statement, found a method"));
        }
        self.variables(start, modifiers, ty, Self::variable_initializer)
    }

    /// `outer: for (;;) {}`
    fn labeled_statement(&mut self) -> Stmt<'a> {
        let label = self.word().text;
        self.bump();
        Stmt::Labeled { label, body: self.substatement() }
    }

    /// The keyword, then `(a < b)`.
    pub(super) fn condition(&mut self) -> Parsed<&'a Expr<'a>> {
        self.bump();
        let open = self.pos;
        self.expect(Kind::OpenParen, "expected `(`")?;
        let condition = self.subexpression();
        self.close_paren(open);
        Ok(condition)
    }

    /// `if (a) b(); else c();`
    fn if_statement(&mut self) -> Parsed<Stmt<'a>> {
        let (condition, then) = (self.condition()?, self.substatement());
        Ok(Stmt::If { condition, then, otherwise: self.eat(Kind::Else).then(|| self.substatement()) })
    }

    /// `while (a) b();`
    fn while_statement(&mut self) -> Parsed<Stmt<'a>> {
        Ok(Stmt::While { condition: self.condition()?, body: self.substatement() })
    }

    /// `do a(); while (b)`
    fn do_statement(&mut self) -> Parsed<Stmt<'a>> {
        self.bump();
        let body = self.substatement();
        self.require(Kind::While, "expected `while`")?;
        Ok(Stmt::DoWhile { body, condition: self.condition()? })
    }

    /// `synchronized (lock) {}`
    fn synchronized_statement(&mut self) -> Parsed<Stmt<'a>> {
        let (lock, body) = (self.condition()?, self.block()?);
        Ok(Stmt::Synchronized { lock, body: self.alloc(body) })
    }

    /// `for (int i = 0; i < n; i++) {}`, `for (var x : xs) {}`
    fn for_statement(&mut self) -> Parsed<Stmt<'a>> {
        self.bump();
        let open = self.pos;
        self.expect(Kind::OpenParen, "expected `(`")?;
        let init = if self.at(Kind::Semicolon) {
            &[]
        } else {
            self.separated(Kind::Comma, |p| p.nested(Self::locals_or_expression))?
        };
        if let [Stmt::Locals(Variables { modifiers, declarators: [only], span })] = init
            && only.init.is_none()
            && self.eat(Kind::Colon)
        {
            let variable =
                Param { modifiers: *modifiers, ty: only.ty, is_varargs: false, name: only.name, span: *span };
            let iterable = self.subexpression();
            self.close_paren(open);
            return Ok(Stmt::ForEach { variable: self.alloc(variable), iterable, body: self.substatement() });
        }
        self.expect(Kind::Semicolon, "expected `;`")?;
        let condition = (!self.at(Kind::Semicolon)).then(|| self.subexpression());
        self.expect(Kind::Semicolon, "expected `;`")?;
        let update = if self.at(Kind::CloseParen) { &[] } else { self.separated(Kind::Comma, |p| Ok(p.expression()))? };
        self.close_paren(open);
        let body = self.statement();
        Ok(Stmt::For(self.alloc(For { init, condition, update, body })))
    }

    /// `int i = 0, j` or `i = 0`, in the parentheses of a `for` or a `try`.
    fn locals_or_expression(&mut self) -> Parsed<Stmt<'a>> {
        if !self.at_local_declaration() {
            return Ok(Stmt::Expr(self.subexpression()));
        }
        let (start, modifiers) = (self.start(), self.modifiers()?);
        self.locals(start, modifiers).map(|locals| Stmt::Locals(self.alloc(locals)))
    }

    /// `try (var a = open(); b) {} catch (E e) {} finally {}`
    fn try_statement(&mut self) -> Parsed<Stmt<'a>> {
        self.bump();
        let mut resources = List::new();
        let open = self.pos;
        if self.eat(Kind::OpenParen) {
            while !self.at(Kind::CloseParen) {
                resources.push(self.nested(Self::locals_or_expression)?);
                if !self.eat(Kind::Semicolon) {
                    break;
                }
            }
            self.close_paren(open);
        }
        let body = self.block()?;
        let mut catches = List::new();
        while self.at(Kind::Catch) {
            let start = self.start();
            match self.catch_clause() {
                Ok(catch) => catches.push(catch),
                Err(stuck) => self.abandon_statement(start, stuck),
            }
        }
        let finally = if self.eat(Kind::Finally) { Some(self.block()?) } else { None };
        Ok(Stmt::Try(self.alloc(Try {
            resources: self.slice(&resources),
            body,
            catches: self.slice(&catches),
            finally,
        })))
    }

    /// `catch (A | B e) {}`
    fn catch_clause(&mut self) -> Parsed<(Param<'a>, Block<'a>)> {
        self.bump();
        let open = self.pos;
        self.expect(Kind::OpenParen, "expected `(`")?;
        let param = self.parameter(|p| p.joined_types(Kind::Or, Type::Union))?.ok_or(Stuck("expected a name"))?;
        self.close_paren(open);
        Ok((param, self.block()?))
    }
}
