//! Expressions, and types where they are used. The parser can't always tell the two apart, as in `a[b](c)`, so both
//! are lowered alike.

use seamline_lang_model::{Argument, Call, DeclKind, Expr, ExprId, Part, Space};
use tree_sitter::Node;

use super::Lowering;
use crate::syntax::{children, field, start, unquote};

impl Lowering<'_> {
    pub(super) fn expression<'n>(&mut self, node: impl Into<Option<Node<'n>>>) -> ExprId {
        let lowered = node.into().and_then(|node| self.nested(node, |this| this.expression_by_kind(node)));
        lowered.unwrap_or_else(|| self.unknown())
    }

    pub(super) fn child(&mut self, node: Node, name: &str) -> ExprId {
        self.expression(field(node, name))
    }

    /// Each of a node's children.
    pub(super) fn expressions<'n>(&mut self, list: impl Into<Option<Node<'n>>>) -> Vec<ExprId> {
        children(list).into_iter().map(|node| self.expression(node)).collect()
    }

    fn expression_by_kind(&mut self, node: Node) -> ExprId {
        let expr = match node.kind() {
            "identifier" | "type_identifier" | "package_identifier" => {
                return self.builder.name(self.text(node), Space::Both, start(node));
            }
            "selector_expression" => return self.selector(node, "operand", "field"),
            "qualified_type" => return self.selector(node, "package", "name"),
            "call_expression" => return self.call(node),
            "type_conversion_expression" => return self.conversion(node),
            "composite_literal" => return self.composite_literal(node),
            "func_literal" | "function_type" => return self.unnamed_function(node),
            "struct_type" => return self.unnamed_type(DeclKind::Class, node),
            "interface_type" => return self.unnamed_type(DeclKind::Interface, node),
            "binary_expression" => return self.binary(node),
            "unary_expression" if self.text(field(node, "operator")) == "<-" => {
                Expr::Part(self.child(node, "operand"), Part::Item)
            }
            "unary_expression" => return self.child(node, "operand"),
            "variadic_argument" => Expr::Part(self.expression(children(node).pop()), Part::Item),
            "index_expression" | "type_instantiation_expression" => {
                let mut args = self.expressions(node);
                if args.is_empty() { Expr::Unknown } else { Expr::Apply { base: args.remove(0), args } }
            }
            "generic_type" => {
                Expr::Apply { base: self.child(node, "type"), args: self.expressions(field(node, "type_arguments")) }
            }
            "slice_expression" => {
                let whole = self.expressions(node).first().copied().unwrap_or_else(|| self.unknown());
                Expr::Cast { value: self.unknown(), ty: self.builder.add(Expr::TypeOf(whole)) }
            }
            "type_assertion_expression" => {
                Expr::Cast { value: self.child(node, "operand"), ty: self.child(node, "type") }
            }
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                let item = self.expressions(node).pop().unwrap_or_else(|| self.unknown());
                return self.slice_of(item);
            }
            kind @ ("map_type" | "channel_type") => {
                let args = self.expressions(node);
                return self.predeclared(if kind == "map_type" { "__map" } else { "__chan" }, args);
            }
            "interpreted_string_literal" | "raw_string_literal" => Expr::Text(unquote(self.text(node)).into()),
            "int_literal" | "float_literal" | "imaginary_literal" | "rune_literal" | "true" | "false" | "iota" => {
                Expr::Literal(self.text(node).into())
            }
            "nil" => Expr::Null,
            // Parentheses, `*T`, `~T`, and a union of types.
            _ => match self.expressions(node) {
                parts if parts.len() == 1 => return parts[0],
                parts => Expr::Either(parts),
            },
        };
        self.builder.add(expr)
    }

    fn selector(&mut self, node: Node, object: &str, name: &str) -> ExprId {
        let (object, name) = (self.child(node, object), field(node, name));
        self.builder.member(object, self.text(name), Space::Both, start(name.unwrap_or(node)))
    }

    fn call(&mut self, node: Node) -> ExprId {
        let (function, arguments) = (field(node, "function"), field(node, "arguments"));
        let name = self.text(function);
        if matches!(name, "new" | "make") && self.builder.bound(name, Space::Both).is_none() {
            let ty = self.expressions(arguments).first().copied().unwrap_or_else(|| self.unknown());
            return self.value_of(ty);
        }
        let mut callee = self.expression(function);
        if let Some(list) = field(node, "type_arguments") {
            let args = self.expressions(list);
            callee = self.builder.add(Expr::Apply { base: callee, args });
        }
        let args = self.expressions(arguments).into_iter().map(Argument::from).collect();
        self.builder.call(Call { callee, args, type_args: Vec::new(), is_new: false }, start(arguments.unwrap_or(node)))
    }

    // []byte(text)
    // *First[User](users)
    fn conversion(&mut self, node: Node) -> ExprId {
        let (ty, value) = (self.child(node, "type"), self.child(node, "operand"));
        let may_be_function = |kind| {
            matches!(
                kind,
                "generic_type" | "qualified_type" | "type_identifier" | "parenthesized_type" | "pointer_type"
            )
        };
        if field(node, "type").is_some_and(|it| may_be_function(it.kind())) {
            let call = Call { callee: ty, args: vec![value.into()], type_args: Vec::new(), is_new: false };
            self.builder.call(call, start(node))
        } else {
            self.builder.add(Expr::Cast { value, ty })
        }
    }

    /// A chain of one operator is walked in a loop, since generated ones are long.
    fn binary(&mut self, node: Node) -> ExprId {
        let operator = self.text(field(node, "operator"));
        let (mut nodes, mut left) = (Vec::new(), Some(node));
        while let Some(link) =
            left.filter(|it| it.kind() == node.kind() && self.text(field(*it, "operator")) == operator)
        {
            nodes.push(field(link, "right"));
            left = field(link, "left");
        }
        nodes.push(left);
        let operands = nodes.into_iter().rev().map(|operand| self.expression(operand)).collect();
        self.operation(operator, operands)
    }

    pub(super) fn operation(&mut self, operator: &str, operands: Vec<ExprId>) -> ExprId {
        let unit = &self.builder.unit;
        let is_text = |operand: &ExprId| matches!(unit[*operand], Expr::Text(_) | Expr::Concat(_));
        // A constant takes the type of the other operand.
        let typed = operands.iter().position(|it| !is_text(it) && !matches!(unit[*it], Expr::Literal(_)));
        let model = operands[typed.filter(|_| !matches!(operator, "<<" | ">>")).unwrap_or(0)];
        let value = match operator {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => {
                let ty = self.predeclared("bool", Vec::new());
                return self.value_of(ty);
            }
            "+" if operands.iter().any(is_text) => Expr::Concat(operands),
            "+" if typed == Some(0) => return self.builder.add(Expr::Sum(operands)),
            _ => Expr::Unknown,
        };
        let (value, ty) = (self.builder.add(value), self.builder.add(Expr::TypeOf(model)));
        if typed.is_none() && operator == "+" { value } else { self.builder.add(Expr::Cast { value, ty }) }
    }
}
