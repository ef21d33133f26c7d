//! What an ordered summary has beyond a plain one.

use rustc_hash::FxHashSet;
use seamline_java_syntax::ast::{self, Pattern, Span};
use seamline_jvm_decl::{CONSTRUCTOR, Primitive};
use seamline_model::summary::{Argument, Call, Expr, ExprId, Region};
use seamline_model::{Modifiers, Str, SymbolKind};

use super::Summarizer;
use crate::body::Callee;
use crate::ty::{ClassId, Ty};
use crate::world::World;

/// Classes whose values print in a fixed form. One that ends in a dot is a package.
const TEXTLESS: &[&str] = &[
    "java.lang.Boolean",
    "java.lang.Class",
    "java.lang.Double",
    "java.lang.Float",
    "java.lang.Integer",
    "java.lang.Long",
    "java.lang.Number",
    "java.lang.Short",
    "java.lang.Void",
    "java.math.",
    "java.sql.Date",
    "java.sql.Time",
    "java.sql.Timestamp",
    "java.time.",
    "java.util.Calendar",
    "java.util.Currency",
    "java.util.Date",
    "java.util.UUID",
    "java.util.stream.DoubleStream",
    "java.util.stream.LongStream",
];

/// Packages whose generic classes hold nothing but values of their type arguments.
const CONTAINERS: &[&str] = &["java.lang.", "java.util.", "reactor.core."];

/// Whether no value of a type can hold text of a caller's choosing.
pub(crate) fn is_textless(world: &World, ty: &Ty) -> bool {
    match ty {
        Ty::Void => true,
        Ty::Primitive(primitive) => !matches!(primitive, Primitive::Char | Primitive::Byte),
        Ty::Array(item) | Ty::Extends(item) => is_textless(world, item),
        // A local class has no name until its file is emitted.
        Ty::Class(class) if world[class.id].is_source() => world[class.id].decl.kind == SymbolKind::Enum,
        Ty::Class(class) => {
            let fqn = world.class_fqn(class.id);
            let is_listed = |name: &&str| fqn == *name || (name.ends_with('.') && fqn.starts_with(name));
            let is_container = !class.args().is_empty() && CONTAINERS.iter().any(is_listed);
            world[class.id].decl.kind == SymbolKind::Enum
                || TEXTLESS.iter().any(is_listed)
                || (is_container && class.args().iter().all(|arg| is_textless(world, arg)))
        }
        _ => false,
    }
}

#[derive(Default)]
pub(super) struct Order {
    pub(super) textless: FxHashSet<(u32, u32)>,
    pub(super) regions: Vec<Region>,
    pub(super) join_lines: Vec<(ExprId, ExprId, u32)>,
    /// How many `try` statements are open. Their handlers run even after a jump.
    pub(super) open_tries: usize,
}

impl<'a> Summarizer<'a> {
    pub(super) fn next_id(&self) -> u32 {
        self.summary.exprs.len() as u32
    }

    /// Ends a region that began at `start`, and gives its number.
    pub(super) fn end_region(&mut self, start: u32, is_loop: bool) -> Option<usize> {
        let (end, order) = (self.next_id(), self.order.as_mut()?);
        order.regions.push(Region { exprs: start..end, is_loop, resumes: end });
        Some(order.regions.len() - 1)
    }

    /// Lowers one way of several, and gives its region unless the code after the others cannot follow it.
    pub(super) fn way<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (T, Option<usize>) {
        let (start, jumps) = (self.next_id(), self.locals.jumps.len());
        let value = lower(self);
        let region = self.end_region(start, false);
        let has_left = self.locals.path.has_ended && self.locals.jumps.len() == jumps;
        match (&mut self.order, region) {
            (Some(order), Some(region)) if has_left && order.open_tries == 0 && !self.locals.is_in_lambda => {
                order.regions[region].resumes = u32::MAX;
                (value, None)
            }
            _ => (value, region),
        }
    }

    /// Nothing between a region and this point runs after it.
    pub(super) fn resume_here(&mut self, region: Option<usize>) {
        let here = self.next_id();
        if let (Some(order), Some(region)) = (&mut self.order, region) {
            order.regions[region].resumes = here;
        }
    }

    /// The same value, under an id that tells when it is written or returned.
    pub(super) fn stamped(&mut self, value: ExprId) -> ExprId {
        if self.order.is_some() { self.add(Expr::Either(vec![value])) } else { value }
    }

    pub(super) fn typed(&mut self, span: Span, value: ExprId) -> ExprId {
        let is_textless = self.order.as_ref().is_some_and(|order| order.textless.contains(&(span.start, span.end)));
        if is_textless { self.add(Expr::Derived(vec![value])) } else { value }
    }

    pub(super) fn note_join(&mut self, concat: ExprId, operand: ExprId, at: u32) {
        if let Some(order) = &mut self.order {
            order.join_lines.push((concat, operand, self.lines.line(at)));
        }
    }

    /// The library class whose overloads an unresolved call could not choose between.
    pub(super) fn undecided_owner(&self, at: u32) -> Option<Str> {
        let Callee::Unresolved { candidates: Some(candidates), .. } = &self.calls.get(&at)?.callee else { return None };
        let is_library = self.order.is_some() && candidates.iter().all(|it| !self.world[it.class].is_source());
        candidates.first().filter(|_| is_library).map(|first| self.world.class_fqn(first.class).into())
    }

    /// The lambda that a method reference stands for. An unknown method is taken to have one parameter.
    pub(super) fn reference_as_lambda(&mut self, at: u32, bound: Option<ExprId>) -> ExprId {
        let world = self.world;
        let (callee, method) = self.callee(at);
        let takes_receiver = bound.is_none()
            && callee.name != CONSTRUCTOR
            && method.is_some_and(|method| !world.method(method).modifiers.contains(Modifiers::STATIC));
        let count = method.map_or(1, |method| world.method(method).params.len()) + usize::from(takes_receiver);
        let lambda = self.add(Expr::Null);
        let param = |index| Expr::LambdaParam { lambda, index: index as u16, name: Str::default() };
        let params: Vec<ExprId> = (0..count).map(|index| self.add(param(index))).collect();
        let mut values = params.iter().copied();
        let receiver = if takes_receiver { values.next() } else { bound };
        let args = values.map(|value| Argument { value, ty: None }).collect();
        let returns = method.filter(|_| callee.name != CONSTRUCTOR).map(|method| world.result_type(method));
        let param_types = method.map(|method| self.param_types(method));
        let line = self.lines.line(at);
        let call = self.add_call(Call { callee, param_types, receiver, args, is_spread: false, line, byte: at });
        self.end_region(lambda.0, false);
        let results = if returns.is_some_and(|ty| is_textless(world, ty)) { Vec::new() } else { vec![call] };
        self.summary.exprs[lambda.0 as usize] = Expr::Lambda { params, results };
        lambda
    }

    /// Binds each component of a record pattern to its field. False where the record is not known.
    pub(super) fn components(&mut self, ty: &ast::Type, patterns: &'a [Pattern<'a>], record: ExprId) -> bool {
        let world = self.world;
        let ast::Type::Named(segments @ [first, ..]) = ty else { return false };
        let is_named = |class: &ClassId| segments.last().is_some_and(|last| world[*class].decl.name == last.name.text);
        let class = self.classes.get(&first.name.at).and_then(|classes| classes.iter().copied().find(is_named));
        let Some(class) = class.filter(|_| self.order.is_some()) else { return false };
        let fields = world[class].fields().filter(|it| !world.field(*it).modifiers.contains(Modifiers::STATIC));
        let fields: Vec<_> = fields.collect();
        if fields.len() != patterns.len() {
            return false;
        }
        for (field, pattern) in fields.into_iter().zip(patterns) {
            let part = self.field(field, Some(record));
            self.pattern(pattern, part);
        }
        true
    }
}
