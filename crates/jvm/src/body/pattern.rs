//! Patterns, and the conditions that bring their variables into scope (6.3.1).

use seamline_java_syntax::ast::{BinaryOp, Expr, ExprKind, Pattern, UnaryOp};
use seamline_model::{Export, Modifiers};

use super::Checker;
use crate::ty::{ClassTy, Ty};
use crate::types::InferIds;

pub(super) type Variables<'a> = Vec<(&'a str, Ty)>;

/// The pattern variables that a condition has matched, by its outcome.
#[derive(Default)]
pub(super) struct Matched<'a> {
    pub(super) when_true: Variables<'a>,
    pub(super) when_false: Variables<'a>,
}

impl<'a> Checker<'a> {
    pub(super) fn condition(&mut self, expr: &'a Expr<'a>) -> Matched<'a> {
        let mut matched = Matched::default();
        match expr.kind {
            ExprKind::InstanceOf { operand, pattern } => {
                let operand = self.standalone(operand);
                self.pattern(pattern, &operand, &mut matched.when_true);
            }
            ExprKind::Unary { op: UnaryOp::Not, operand } => {
                let Matched { when_true, when_false } = self.condition(operand);
                matched = Matched { when_true: when_false, when_false: when_true };
            }
            ExprKind::Binary { first, rest: rest @ [(op @ (BinaryOp::And | BinaryOp::Or), _), ..] } => {
                self.scoped(|checker| {
                    for operand in [first].into_iter().chain(rest.iter().map(|(_, operand)| operand)) {
                        let found = checker.condition(operand);
                        let (found, all) = match op {
                            BinaryOp::And => (found.when_true, &mut matched.when_true),
                            _ => (found.when_false, &mut matched.when_false),
                        };
                        checker.introduce(&found);
                        all.extend(found);
                    }
                });
            }
            _ => self.expect(expr, &Ty::BOOLEAN),
        }
        matched
    }

    pub(super) fn introduce(&mut self, variables: &Variables<'a>) {
        for (name, ty) in variables {
            self.declare_local(name, ty.clone());
        }
    }

    pub(super) fn given<T>(&mut self, variables: &Variables<'a>, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|checker| {
            checker.introduce(variables);
            walk(checker)
        })
    }

    pub(super) fn pattern(&mut self, pattern: &'a Pattern<'a>, value: &Ty, variables: &mut Variables<'a>) {
        match pattern {
            Pattern::Any => {}
            Pattern::Type { ty, name } => {
                let ty = self.declared_type(ty).unwrap_or_else(|| value.clone());
                variables.extend(name.map(|name| (name.text, ty)));
            }
            Pattern::Record { ty, components } => {
                let ty = self.written_type(ty);
                let mut types =
                    ty.class().map(|record| self.component_types(record, value)).unwrap_or_default().into_iter();
                for component in *components {
                    self.pattern(component, &types.next().unwrap_or(Ty::Unknown), variables);
                }
            }
        }
    }

    fn component_types(&mut self, record: &ClassTy, value: &Ty) -> Vec<Ty> {
        let world = self.world;
        self.types.names.insert(Export::every_member(world[record.id].name));
        let record = if world.is_raw(record) { self.infer_record(record, value) } else { record.clone() };
        let sites = self.types.sites(&record.into());
        let Some(site) = sites.classes.first() else { return Vec::new() };
        let components =
            world[site.id].fields().filter(|field| !world.field(*field).modifiers.contains(Modifiers::STATIC));
        components.map(|field| self.types.field_type(field, site)).collect()
    }

    /// The arguments of a generic record come from the type of the value that it matches (18.5.5).
    fn infer_record(&mut self, record: &ClassTy, value: &Ty) -> ClassTy {
        let world = self.world;
        let variables: InferIds = world[record.id].params.iter().map(|_| self.types.fresh()).collect();
        let open = ClassTy::new(record.id, variables.iter().copied().map(Ty::Infer));
        let sites = self.types.sites(value);
        for site in &sites.classes {
            for (own, given) in world.as_super(&open, site.id).iter().flat_map(ClassTy::args).zip(site.args()) {
                self.types.is_same(own, given);
            }
        }
        let unmatched = if sites.has_unknown { Ty::Unknown } else { Ty::Unbounded };
        let arg = |arg| Some(self.types.resolved(arg)).filter(|arg| self.types.is_proper(arg));
        ClassTy::new(record.id, open.args().iter().map(|open| arg(open).unwrap_or_else(|| unmatched.clone())))
    }
}
