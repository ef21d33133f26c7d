//! Annotations and constant expressions, with their names unresolved.

use seamline_java_syntax::literal;
use seamline_kotlin_syntax::ast::{self, ExprKind, Literal};
use seamline_model::Str;

use super::Lowering;
use crate::type_ref::dotted;
use crate::{AnnotationUse, Constant};

pub(super) fn find<'t, 'a>(all: &'t [ast::Annotation<'a>], name: &str) -> Option<&'t ast::Annotation<'a>> {
    all.iter().find(|annotation| is_named(annotation, name))
}

fn is_named(annotation: &ast::Annotation, name: &str) -> bool {
    annotation.name.last().is_some_and(|last| last.text == name)
}

pub(super) fn jvm_name(all: &[ast::Annotation], targets: &[&str]) -> Option<Str> {
    let annotation = all.iter().find(|it| is_named(it, "JvmName") && targets.contains(&it.target))?;
    if let ExprKind::Text(name) = &annotation.args.first()?.value.kind { Some(name.into()) } else { None }
}

pub(super) fn is_hidden(all: &[ast::Annotation]) -> bool {
    let is_level = |arg: &ast::Argument| path(&arg.value).last().is_some_and(|last| last.text == "HIDDEN");
    find(all, "Deprecated").is_some_and(|deprecated| deprecated.args.iter().any(is_level))
}

/// The parts of a dotted name. Empty for any other expression.
fn path<'a>(expr: &ast::Expr<'a>) -> Vec<ast::Ident<'a>> {
    match &expr.kind {
        ExprKind::Name(name) => vec![*name],
        ExprKind::Select(target, name) => {
            let mut parts = path(target);
            parts.extend((!parts.is_empty()).then_some(*name));
            parts
        }
        _ => Vec::new(),
    }
}

impl Lowering<'_> {
    /// Those that are written for one of `targets`.
    pub(super) fn annotations(&self, all: &[ast::Annotation], targets: &[&str]) -> Vec<AnnotationUse> {
        let aimed = all.iter().filter(|annotation| targets.contains(&annotation.target));
        aimed.map(|annotation| self.annotation(&annotation.name, &annotation.args)).collect()
    }

    /// The arguments without a name are the `value`, as they are for any annotation that Java declares.
    fn annotation(&self, name: &[ast::Ident], args: &[ast::Argument]) -> AnnotationUse {
        let mut unnamed: Vec<_> =
            args.iter().filter(|arg| arg.name.is_none()).map(|arg| self.constant(&arg.value)).collect();
        let value = if unnamed.len() > 1 { Some(Constant::List(unnamed)) } else { unnamed.pop() };
        let named = args.iter().filter_map(|arg| Some((arg.name?.into(), self.constant(&arg.value))));
        AnnotationUse {
            name: dotted(name),
            args: value.map(|value| ("value".into(), value)).into_iter().chain(named).collect(),
            line: self.lines.line(name.first().map_or(0, |first| first.at)),
        }
    }

    pub(super) fn constant(&self, expr: &ast::Expr) -> Constant {
        match &expr.kind {
            ExprKind::Text(text) => Constant::String(text.as_str().into()),
            ExprKind::Literal(Literal::Null, _) => Constant::Other,
            ExprKind::Literal(Literal::Char, raw) => literal::char(raw).map_or(Constant::Other, Constant::Char),
            ExprKind::Literal(Literal::Int | Literal::Long, raw) => {
                literal::integer(raw).map_or(Constant::Other, Constant::Integer)
            }
            ExprKind::Literal(_, raw) => Constant::Printed(raw.trim_end_matches(['f', 'F']).into()),
            ExprKind::Template(parts) => {
                let parts = parts.iter().map(|part| self.constant(part));
                Constant::Sum([Constant::String("".into())].into_iter().chain(parts).collect())
            }
            ExprKind::List(items) => Constant::List(items.iter().map(|item| self.constant(item)).collect()),
            ExprKind::Reference(Some(class), name) if name.text == "class" && !path(class).is_empty() => {
                let segments = path(class).into_iter().map(|name| (name, Vec::new())).collect();
                Constant::Class(Box::new(self.builtins.reference(&ast::Type::Named(segments))))
            }
            ExprKind::Call(call) => match (&call.target, call.name.text, &call.args[..]) {
                (Some(left), "plus", [right]) => Constant::Sum(vec![self.constant(left), self.constant(&right.value)]),
                (None, "arrayOf", items) => Constant::List(items.iter().map(|it| self.constant(&it.value)).collect()),
                (None, name, args) if name.starts_with(char::is_uppercase) => {
                    Constant::Annotation(Box::new(self.annotation(&[call.name], args)))
                }
                _ => Constant::Other,
            },
            _ => Some(dotted(&path(expr))).filter(|name| !name.is_empty()).map_or(Constant::Other, Constant::Name),
        }
    }
}
