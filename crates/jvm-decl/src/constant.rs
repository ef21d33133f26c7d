//! Lowers annotations and constant expressions (JLS 15.29), leaving their names unresolved.

use seamline_java_syntax::ast::{self, BinaryOp, ExprKind, Literal, UnaryOp};
use seamline_java_syntax::literal;
use seamline_model::Str;

use crate::type_ref::dotted;
use crate::{AnnotationUse, Constant, Lowering, type_ref};

impl Lowering<'_> {
    pub fn constant(&self, expr: &ast::Expr) -> Constant {
        let folded = match expr.kind {
            ExprKind::Literal(kind) => self.literal(kind, expr.span),
            ExprKind::Name(_) | ExprKind::Select { .. } => qualified_name(expr).map(Constant::Name),
            ExprKind::Binary { first, rest } if rest.iter().all(|(op, _)| *op == BinaryOp::Add) => {
                let terms = std::iter::once(first).chain(rest.iter().map(|(_, term)| term));
                Some(Constant::Sum(terms.map(|term| self.constant(term)).collect()))
            }
            ExprKind::Unary { op: UnaryOp::Minus, operand } => negated(self.constant(operand)),
            ExprKind::Cast { ty, operand } if is_string(ty) => Some(self.constant(operand)),
            ExprKind::ClassLiteral(ty) => Some(Constant::Class(Box::new(type_ref(ty)))),
            ExprKind::Annotation(annotation) => Some(Constant::Annotation(Box::new(self.annotation(annotation)))),
            ExprKind::ArrayInit(items) => Some(Constant::List(items.iter().map(|item| self.constant(item)).collect())),
            _ => None,
        };
        folded.unwrap_or(Constant::Other)
    }

    /// The value of a final variable, if it can be a constant variable (JLS 4.12.4).
    pub(crate) fn constant_variable(&self, declarator: &ast::Declarator) -> Option<Constant> {
        let init = declarator.init.filter(|init| can_be_constant(&declarator.ty) && has_constant_shape(init))?;
        Some(self.constant(init))
    }

    pub(crate) fn annotations(&self, annotations: &[ast::Annotation]) -> Vec<AnnotationUse> {
        annotations.iter().map(|annotation| self.annotation(annotation)).collect()
    }

    fn annotation(&self, annotation: &ast::Annotation) -> AnnotationUse {
        AnnotationUse {
            name: dotted(annotation.name),
            args: annotation.args.iter().map(|(name, value)| (name.text.into(), self.constant(value))).collect(),
            line: self.lines.line(annotation.span.start),
        }
    }

    fn literal(&self, kind: Literal, span: ast::Span) -> Option<Constant> {
        let raw = self.text.get(span.start as usize..span.end as usize)?;
        match kind {
            Literal::String => Some(Constant::String(literal::string(raw).into())),
            Literal::Char => literal::char(raw).map(Constant::Char),
            Literal::Int | Literal::Long => literal::integer(raw).map(Constant::Integer),
            Literal::Float | Literal::Double => printed_decimal(raw).map(Constant::Printed),
            Literal::True => Some(Constant::Printed("true".into())),
            Literal::False => Some(Constant::Printed("false".into())),
            Literal::Null => None,
        }
    }
}

fn qualified_name(expr: &ast::Expr) -> Option<Str> {
    match expr.kind {
        ExprKind::Name(name) => Some(name.text.into()),
        ExprKind::Select { target, name } => Some(qualified_name(target)? + "." + name.text),
        _ => None,
    }
}

fn negated(operand: Constant) -> Option<Constant> {
    match operand {
        // A negative operand is `2147483648` read as an `int`, or a bit pattern: its width decides the result.
        Constant::Integer(value) if value >= 0 => Some(Constant::Integer(-value)),
        Constant::Printed(text) if text.starts_with(|first: char| first.is_ascii_digit()) => {
            Some(Constant::Printed(Str::from("-") + &text))
        }
        _ => None,
    }
}

/// What `Double.toString` gives for a decimal literal.
fn printed_decimal(raw: &str) -> Option<Str> {
    let value: f64 = raw.trim_end_matches(['f', 'F', 'd', 'D']).replace('_', "").parse().ok()?;
    if value == 0.0 || (1e-3..1e7).contains(&value) {
        return Some(format!("{value:?}").into());
    }
    let text = format!("{value:E}");
    Some(if text.contains('.') { text } else { text.replace('E', ".0E") }.into())
}

fn is_string(ty: &ast::Type) -> bool {
    matches!(ty, ast::Type::Named([.., last]) if last.name.text == "String")
}

fn can_be_constant(ty: &ast::Type) -> bool {
    matches!(ty, ast::Type::Primitive(_)) || is_string(ty)
}

fn has_constant_shape(expr: &ast::Expr) -> bool {
    match expr.kind {
        ExprKind::Literal(kind) => kind != Literal::Null,
        ExprKind::Name(_) => true,
        ExprKind::Select { target, .. } => {
            matches!(target.kind, ExprKind::Name(_) | ExprKind::Select { .. }) && has_constant_shape(target)
        }
        ExprKind::Unary { op, operand } => op != UnaryOp::Step && has_constant_shape(operand),
        ExprKind::Binary { first, rest } => {
            has_constant_shape(first) && rest.iter().all(|(_, term)| has_constant_shape(term))
        }
        ExprKind::Conditional { condition, then, otherwise } => {
            [condition, then, otherwise].into_iter().all(has_constant_shape)
        }
        ExprKind::Cast { ty, operand } => can_be_constant(ty) && has_constant_shape(operand),
        _ => false,
    }
}
