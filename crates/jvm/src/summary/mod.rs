//! Lowers a file's bodies to the summary that values are followed through. The tree gives the shape, and the
//! bindings, looked up by offset, give the meaning of its names.

mod expression;
mod generated;
mod kotlin;
mod locals;
mod ordered;
mod statement;

use rustc_hash::{FxHashMap, FxHashSet};
use seamline_java_syntax::ast::{self, MethodKind};
use seamline_model::summary::{Body, Expr, ExprId, FieldWrite, FileSummary, Member, OrderedSummary, TypeName};
use seamline_model::{EdgeKind, LineIndex, Modifiers, Str};

use crate::body::{Bindings, BoundCall, Paired, pair_members};
use crate::ty::{ClassId, FieldId, MethodId};
use crate::world::{SourceFile, Symbol, World, known};
pub(crate) use kotlin::summarize_kotlin;
use locals::Locals;
use ordered::Order;
pub(crate) use ordered::is_textless;

struct Summarizer<'a> {
    world: &'a World<'a>,
    text: &'a str,
    lines: &'a LineIndex,
    calls: FxHashMap<u32, &'a BoundCall>,
    fields: FxHashMap<u32, FieldId>,
    /// Those named by the type or dotted name that starts at an offset.
    classes: FxHashMap<u32, Vec<ClassId>>,
    local_classes: FxHashMap<u32, ClassId>,
    argument_classes: FxHashMap<u32, ClassId>,
    joined_operands: FxHashSet<u32>,
    summary: FileSummary,
    body: Body,
    locals: Locals<'a>,
    /// What the innermost method or lambda returns, and what the innermost switch expression yields.
    results: Vec<ExprId>,
    yields: Vec<ExprId>,
    passings: FxHashMap<u32, &'a crate::kotlin::Passing>,
    /// The receivers of Kotlin's extensions and lambdas, by the offset of each.
    receivers: FxHashMap<u32, ExprId>,
    /// Present for an ordered summary.
    order: Option<Order>,
}

/// Without `types`, which are the file's facts. It is ordered if the bindings tell what is textless.
pub(crate) fn summarize<'a>(
    world: &'a World<'a>,
    file: &SourceFile,
    tree: &'a ast::CompilationUnit<'a>,
    text: &'a str,
    lines: &'a LineIndex,
    bindings: &'a Bindings,
) -> OrderedSummary {
    summarize_with(world, file, text, lines, bindings, |summarizer| {
        for (decl, class) in tree.types.iter().zip(file.types()) {
            summarizer.class(*class, decl.members, decl.components.len());
        }
    })
}

fn summarize_with<'a>(
    world: &'a World<'a>,
    file: &SourceFile,
    text: &'a str,
    lines: &'a LineIndex,
    bindings: &'a Bindings,
    walk: impl FnOnce(&mut Summarizer<'a>),
) -> OrderedSummary {
    let summary = FileSummary { path: file.source.path.clone(), ..FileSummary::default() };
    let Some(first) = file.types().first() else { return OrderedSummary { file: summary, ..Default::default() } };
    let local_class = |(class, _): &(ClassId, Symbol)| (world[*class].decl.extent.start_byte, *class);
    let mut summarizer = Summarizer {
        world,
        text,
        lines,
        calls: bindings.calls.iter().map(|call| (call.at, call)).collect(),
        fields: FxHashMap::default(),
        classes: FxHashMap::default(),
        local_classes: bindings.local_classes.iter().map(local_class).collect(),
        argument_classes: bindings.argument_classes.iter().copied().collect(),
        joined_operands: bindings.joined_operands.iter().copied().collect(),
        summary,
        body: empty_body(world, Symbol::Class(*first)),
        locals: Locals::default(),
        results: Vec::new(),
        yields: Vec::new(),
        passings: bindings.passings.iter().map(|(at, passing)| (*at, passing)).collect(),
        receivers: FxHashMap::default(),
        order: bindings
            .textless
            .as_ref()
            .map(|spans| Order { textless: spans.iter().copied().collect(), ..Order::default() }),
    };
    for found in &bindings.uses {
        match found.to {
            Symbol::Field(field) => drop(summarizer.fields.insert(found.at, field)),
            Symbol::Class(class) if found.kind == EdgeKind::References => {
                summarizer.classes.entry(found.at).or_default().push(class);
            }
            _ => {}
        }
    }
    walk(&mut summarizer);
    let Order { regions, join_lines, .. } = summarizer.order.unwrap_or_default();
    OrderedSummary { file: summarizer.summary, regions, join_lines }
}

fn empty_body(world: &World, member: Symbol) -> Body {
    Body { member: world.node_id(member), calls: Vec::new(), returns: Vec::new(), writes: Vec::new() }
}

impl<'a> Summarizer<'a> {
    fn add(&mut self, expr: Expr) -> ExprId {
        self.summary.exprs.push(expr);
        ExprId(self.summary.exprs.len() as u32 - 1)
    }

    fn class(&mut self, class: ClassId, members: &'a [ast::Member<'a>], components: usize) {
        let mut initializers = Vec::new();
        for member in pair_members(&self.world[class], members, components) {
            match member {
                Paired::EnumConstant(constant, field) => self.member(Symbol::Field(field), |this| {
                    let value = this.call(constant.name.at, None, constant.args);
                    constant.body.inspect(|body| this.anonymous_class(body));
                    this.write_own(field, value);
                }),
                Paired::Field(_, declarator, field) => {
                    let Some(init) = declarator.init else { continue };
                    self.member(Symbol::Field(field), |this| {
                        let value = this.expr(init);
                        this.write_own(field, value);
                    });
                }
                Paired::Method(method, id) => self.method(method, id),
                Paired::Generated(method) => self.member(Symbol::Method(method), |this| this.generated(method)),
                Paired::GeneratedType(class) => self.class(class, &[], 0),
                Paired::Initializer(block) => initializers.push(block),
                Paired::Type(decl, class) => self.class(class, decl.members, decl.components.len()),
            }
        }
        if !initializers.is_empty() {
            self.member(Symbol::Class(class), |this| initializers.into_iter().for_each(|block| this.block(block)));
        }
    }

    fn anonymous_class(&mut self, body: &'a ast::ClassBody<'a>) {
        if let Some(&class) = self.local_classes.get(&body.span.start) {
            self.function(true, |this| this.class(class, body.members, 0));
        }
    }

    fn member(&mut self, member: Symbol, lower: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.body, empty_body(self.world, member));
        let returns = self.function(false, lower);
        let body = std::mem::replace(&mut self.body, outer);
        self.summary.bodies.push(Body { returns, ..body });
    }

    /// Lowers code that runs at another time than the code around it, and gives what it returns.
    fn function(&mut self, is_lambda: bool, lower: impl FnOnce(&mut Self)) -> Vec<ExprId> {
        let outer = (self.locals.clone(), std::mem::take(&mut self.results));
        let start = self.next_id();
        self.locals.is_in_lambda |= is_lambda;
        lower(self);
        if self.locals.is_in_lambda {
            self.end_region(start, false);
        }
        self.locals = outer.0;
        std::mem::replace(&mut self.results, outer.1)
    }

    fn method(&mut self, method: &'a ast::Method<'a>, id: MethodId) {
        let Some(block) = method.body else { return };
        self.member(Symbol::Method(id), |this| {
            let params = &this.world.method(id).params;
            for (param, value) in params.iter().zip(this.params(id)) {
                this.locals.declare(&param.name, Some(value));
            }
            if method.kind != MethodKind::Method && this.calls.contains_key(&method.name.at) {
                let receiver = this.add(Expr::This);
                this.call(method.name.at, Some(receiver), &[]);
            }
            this.block(block);
            if method.kind == MethodKind::CompactConstructor {
                let values: Vec<ExprId> = params.iter().filter_map(|param| this.locals.value(&param.name)).collect();
                this.assign_params(id, &values);
            }
        });
    }

    fn params(&mut self, method: MethodId) -> Vec<ExprId> {
        let (params, member) = (&self.world.method(method).params, self.body.member);
        let param = |(param, index): (&seamline_jvm_decl::ParamDecl, u16)| Expr::Param {
            member,
            index,
            name: param.name.clone(),
        };
        params.iter().zip(0..u16::MAX).map(|each| self.add(param(each))).collect()
    }

    /// The object whose field a simple name means.
    fn implicit_object(&mut self, field: FieldId) -> Option<ExprId> {
        (!self.world.field(field).modifiers.contains(Modifiers::STATIC)).then(|| self.add(Expr::This))
    }

    fn write_own(&mut self, field: FieldId, value: ExprId) {
        let object = self.implicit_object(field);
        let line = self.world.field(field).extent.line;
        self.body.writes.push(FieldWrite { field: self.world.node_id(Symbol::Field(field)), object, value, line });
    }

    fn member_name(&self, symbol: Symbol, name: &Str) -> Member {
        let class = &self.world[symbol.class()];
        let id = class.is_source().then(|| self.world.node_id(symbol));
        Member { id, owner: self.world.class_fqn(class.id).into(), name: name.clone() }
    }

    fn type_name(&self, class: ClassId) -> TypeName {
        let world = self.world;
        let ancestors = world.ancestors(class);
        let ancestors = ancestors.iter().skip(1).filter(|ancestor| ancestor.id.key != known::OBJECT);
        TypeName {
            fqn: world.class_fqn(class).into(),
            id: world[class].is_source().then(|| world.node_id(Symbol::Class(class))),
            ancestors: ancestors.map(|ancestor| world.class_fqn(ancestor.id).into()).collect(),
        }
    }
}
