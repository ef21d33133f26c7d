//! Composite literals. One of a slice or a map is a list with that type, and a map's items are pairs. Any other makes
//! an object, with its fields as named arguments.

use seamline_lang_model::{Argument, Call, Expr, ExprId, Part, Space};
use tree_sitter::Node;

use super::Lowering;
use crate::syntax::{children, field, start};

/// A literal's type, with its syntax where that is at hand.
#[derive(Clone, Copy)]
struct Shape<'n> {
    ty: ExprId,
    written: Option<Node<'n>>,
}

impl Lowering<'_> {
    pub(super) fn composite_literal(&mut self, node: Node) -> ExprId {
        let written = field(node, "type");
        let shape = Shape { ty: self.expression(written), written };
        self.literal(shape, field(node, "body").unwrap_or(node))
    }

    fn literal(&mut self, shape: Shape, body: Node) -> ExprId {
        let is_container =
            |kind| matches!(kind, "slice_type" | "array_type" | "implicit_length_array_type" | "map_type");
        let is_container = shape.written.is_some_and(|it| is_container(it.kind()));
        let whole = self.value_of(shape.ty);
        let mut args = Vec::new();
        for element in children(body) {
            let key = field(element, "key");
            let name = children(key).pop().filter(|name| !is_container && name.kind() == "identifier");
            let key = key.filter(|_| name.is_none()).map(|key| self.element(shape, whole, Part::Key, key));
            let value = self.element(shape, whole, Part::Item, field(element, "value").unwrap_or(element));
            if let Some(name) = name {
                let member = self.builder.member(whole, self.text(name), Space::Both, start(name));
                self.builder.assign_member(member, value);
            }
            let value = key.map_or(value, |key| self.builder.add(Expr::Tuple(vec![key, value])));
            args.push(Argument { name: name.map(|name| self.text(name).into()), value });
        }
        if is_container {
            let value = self.builder.add(Expr::List(args.into_iter().map(|it| it.value).collect()));
            return self.builder.add(Expr::Cast { value, ty: shape.ty });
        }
        self.builder.call(Call { callee: shape.ty, args, type_args: Vec::new(), is_new: true }, start(body))
    }

    /// One in bare braces has the type that its container gives it.
    fn element(&mut self, container: Shape, whole: ExprId, part: Part, node: Node) -> ExprId {
        let inner = children(node).pop();
        let Some(body) = inner.filter(|it| it.kind() == "literal_value") else { return self.expression(inner) };
        let written = container.written.and_then(|it| match part {
            Part::Key => field(it, "key"),
            _ => field(it, "element").or(field(it, "value")),
        });
        let value = self.builder.add(Expr::Part(whole, part));
        let shape = Shape { ty: self.builder.add(Expr::TypeOf(value)), written };
        self.nested(body, |this| this.literal(shape, body)).unwrap_or(value)
    }
}
