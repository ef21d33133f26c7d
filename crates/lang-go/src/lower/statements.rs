//! Statements: their scopes, and what they assign.

use seamline_lang_model::{Expr, ExprId, Fork, Part, Space};
use tree_sitter::Node;

use super::Lowering;
use crate::syntax::{children, field, fields, has_token, start};

impl Lowering<'_> {
    pub(super) fn statement<'n>(&mut self, node: impl Into<Option<Node<'n>>>) {
        if let Some(node) = node.into() {
            self.nested(node, |this| this.statement_by_kind(node));
        }
    }

    fn statement_by_kind(&mut self, node: Node) {
        match node.kind() {
            "statement_list" | "labeled_statement" | "for_clause" => self.statements(node),
            "block" => self.in_block(|this| this.statements(node)),
            "var_declaration" | "const_declaration" => self.value_declaration(node),
            "type_declaration" => self.type_declaration(node),
            "short_var_declaration" | "assignment_statement" | "receive_statement" => self.assignment(node),
            "range_clause" => {
                let whole = self.child(node, "right");
                let values = [Part::Key, Part::Item].map(|part| self.builder.add(Expr::Part(whole, part)));
                self.assign_all(node, &values);
            }
            "inc_statement" | "dec_statement" => {
                let value = self.unknown();
                for target in children(node) {
                    self.assign(target, value);
                }
            }
            "return_statement" => {
                let (function, values) = (self.builder.within(), self.expressions(children(node).pop()));
                let value = self.one_or_tuple(values);
                self.builder[function].values.extend(value);
            }
            "if_statement" => self.in_block(|this| this.branch(node)),
            "for_statement" => self.in_block(|this| this.repetition(node)),
            "expression_switch_statement" | "type_switch_statement" | "select_statement" => {
                self.in_block(|this| this.switch(node));
            }
            "expression_statement" | "send_statement" | "go_statement" | "defer_statement" => {
                self.expressions(node);
            }
            "label_name"
            | "break_statement"
            | "continue_statement"
            | "goto_statement"
            | "fallthrough_statement"
            | "empty_statement" => {}
            _ => _ = self.expression(node),
        }
    }

    fn statements(&mut self, node: Node) {
        for child in children(node) {
            self.statement(child);
        }
    }

    fn in_block(&mut self, work: impl FnOnce(&mut Self)) {
        self.builder.open_block();
        work(self);
        self.builder.close_block();
    }

    // a, b := f()
    // a.b += c
    // v, ok = <-channel
    fn assignment(&mut self, node: Node) {
        let (targets, right) = (children(field(node, "left")), field(node, "right"));
        let values =
            if node.kind() == "receive_statement" { vec![self.expression(right)] } else { self.expressions(right) };
        let mut values = self.spread(values, targets.len());
        let operator = self.text(field(node, "operator")).trim_end_matches('=');
        if let ([target], [value]) = (&targets[..], &mut values[..])
            && !operator.is_empty()
            && target.kind() == "identifier"
        {
            let before = self.builder.name(self.text(*target), Space::Both, start(*target));
            *value = self.operation(operator, vec![before, *value]);
        }
        self.assign_all(node, &values);
    }

    fn assign_all(&mut self, node: Node, values: &[ExprId]) {
        let declares = has_token(node, ":=");
        for (at, target) in children(field(node, "left")).into_iter().enumerate() {
            let value = values.get(at).copied().unwrap_or_else(|| self.unknown());
            if declares && self.builder.variable_in_scope(self.text(target)).is_none() {
                self.define_local(target, None, Some(value));
            } else {
                self.assign(target, value);
            }
        }
    }

    fn assign(&mut self, target: Node, value: ExprId) {
        match (target.kind(), self.text(target)) {
            (_, "_") => {}
            ("identifier", name) => self.builder.assign(name, value, start(target)),
            (kind, _) => {
                let place = self.expression(target);
                if kind == "selector_expression" {
                    self.builder.assign_member(place, value);
                }
            }
        }
    }

    /// A chain of `else if` is walked in a loop. Its arms follow each other's initializers in one fork.
    fn branch(&mut self, node: Node) {
        self.statement(field(node, "initializer"));
        let (mut fork, mut next, mut blocks) = (self.builder.fork(), Some(node), 0);
        while let Some(link) = next.filter(|it| it.kind() == "if_statement") {
            if let Some(initializer) = field(link, "initializer").filter(|_| link != node) {
                self.builder.open_block();
                blocks += 1;
                self.statement(initializer);
            }
            self.child(link, "condition");
            self.arm(&mut fork, field(link, "consequence"));
            next = field(link, "alternative");
        }
        self.arm(&mut fork, next);
        (0..blocks).for_each(|_| self.builder.close_block());
        self.builder.join(&fork);
    }

    fn repetition(&mut self, node: Node) {
        let body = field(node, "body");
        self.statement(children(node).into_iter().find(|&header| Some(header) != body));
        let mut fork = self.builder.fork();
        self.arm(&mut fork, body);
        self.arm(&mut fork, None);
        self.builder.join(&fork);
    }

    fn switch(&mut self, node: Node) {
        self.statement(field(node, "initializer"));
        let (value, alias) = (self.child(node, "value"), children(field(node, "alias")).pop());
        let (mut fork, mut has_default) = (self.builder.fork(), false);
        for case in children(node).into_iter().filter(|it| it.kind().ends_with("_case")) {
            has_default |= case.kind() == "default_case";
            self.in_block(|this| {
                this.expressions(field(case, "value"));
                this.statement(field(case, "communication"));
                let types: Vec<_> = fields(case, "type").into_iter().map(|ty| this.expression(ty)).collect();
                if let Some(alias) = alias {
                    // Only a clause with a single type gives that type to the variable.
                    let is_single = |ty: &ExprId| types.len() == 1 && !matches!(this.builder.unit[*ty], Expr::Null);
                    let ty = types.first().copied().filter(is_single);
                    this.define_local(alias, ty, Some(value));
                }
                this.arm(&mut fork, children(case).pop().filter(|it| it.kind() == "statement_list"));
            });
        }
        if !has_default {
            self.arm(&mut fork, None);
        }
        self.builder.join(&fork);
    }

    fn arm(&mut self, fork: &mut Fork, body: Option<Node>) {
        self.statement(body);
        let mut last = body;
        while let Some(list) = last.filter(|it| matches!(it.kind(), "block" | "statement_list")) {
            last = children(list).pop();
        }
        self.builder.end_arm(fork, last.is_none_or(|last| last.kind() != "return_statement"));
    }
}
