//! The syntax tree as uniform nodes, which print as S-expressions and can be searched.

use std::fmt;

use seamline_java_syntax::ast::{
    Annotation, Block, CaseLabel, ClassBody, CompilationUnit, Expr, ExprKind, Ident, LambdaBody, Member, Method,
    MethodRefTarget, Modifiers, Param, Pattern, Stmt, Switch, Type, TypeDecl, TypeParam, Variables,
};

/// A declaration or a call: what it is, its name, and the name's offset.
pub(crate) type Landmark = (String, String, u32);

#[derive(Default)]
pub(crate) struct Node {
    /// A node without one is a list, or is absent if it has no children either.
    pub label: String,
    children: Vec<Node>,
    landmark: Option<Landmark>,
}

fn node(label: impl Into<String>, children: impl IntoIterator<Item = Node>) -> Node {
    let is_present = |child: &Node| !child.label.is_empty() || !child.children.is_empty();
    Node { label: label.into(), children: children.into_iter().filter(is_present).collect(), landmark: None }
}

fn leaf(label: impl Into<String>) -> Node {
    node(label, [])
}

fn list<T>(items: impl IntoIterator<Item = T>, each: impl Fn(T) -> Node) -> Node {
    node("", items.into_iter().map(each))
}

fn optional<T>(item: Option<T>, each: impl Fn(T) -> Node) -> Node {
    item.map(each).unwrap_or_default()
}

fn clause(label: &str, items: &[Type]) -> Node {
    if items.is_empty() { Node::default() } else { node(label, items.iter().map(ty)) }
}

fn landmark(kind: &str, name: Ident, children: impl IntoIterator<Item = Node>) -> Node {
    let label = format!("{kind} {}", name.text).trim_end().to_owned();
    Node { landmark: Some((kind.into(), name.text.into(), name.at)), ..node(label, children) }
}

fn lower(value: impl fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

fn dotted(name: &[Ident]) -> String {
    name.iter().map(|segment| segment.text).collect::<Vec<_>>().join(".")
}

impl Node {
    pub(crate) fn of(unit: &CompilationUnit, text: &str) -> Self {
        let reader = Reader(text);
        let package = optional(unit.package.first(), |_| {
            node(
                format!("package {}", dotted(unit.package)),
                unit.package_annotations.iter().map(|a| reader.annotation(a)),
            )
        });
        let imports = unit.imports.iter().map(|import| node(lower(import.kind), [leaf(dotted(import.path))]));
        node("", [package].into_iter().chain(imports).chain(unit.types.iter().map(|decl| reader.type_decl(decl))))
    }

    pub(crate) fn children(&self) -> &[Node] {
        &self.children
    }

    /// In source order. The class of a compact source file, which is not written, is left out.
    pub(crate) fn landmarks(&self) -> Vec<Landmark> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            found.extend(node.landmark.clone().filter(|(kind, name, _)| kind != "class" || !name.is_empty()));
            pending.extend(node.children());
        }
        found.sort_by_key(|&(_, _, at)| at);
        found
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.children.is_empty() && !self.label.contains(' ') {
            return f.write_str(&self.label);
        }
        let (open, close) = if self.label.is_empty() { ('[', ']') } else { ('(', ')') };
        write!(f, "{open}{}", self.label)?;
        for (index, child) in self.children.iter().enumerate() {
            write!(f, "{}{child}", if index == 0 && self.label.is_empty() { "" } else { " " })?;
        }
        write!(f, "{close}")
    }
}

fn ty(it: &Type) -> Node {
    match *it {
        Type::Void => leaf("void"),
        Type::Primitive(primitive) => leaf(lower(primitive)),
        Type::Named([only]) => node(only.name.text, only.args.iter().map(ty)),
        Type::Named(segments) => node(".", segments.iter().map(|it| node(it.name.text, it.args.iter().map(ty)))),
        Type::Array(element) => node("array", [ty(element)]),
        Type::Unbounded => leaf("?"),
        Type::Extends(bound) => node("?extends", [ty(bound)]),
        Type::Super(bound) => node("?super", [ty(bound)]),
        Type::Intersection(types) => clause("&", types),
        Type::Union(types) => clause("|", types),
        Type::Inferred => leaf("inferred"),
    }
}

fn type_params(params: &[TypeParam]) -> Node {
    list(params, |param| node(param.name.text, param.bounds.iter().map(ty)))
}

fn pattern(it: &Pattern) -> Node {
    match it {
        Pattern::Any => leaf("any"),
        Pattern::Type { ty: of, name } => node("is", [ty(of), optional(*name, |name| leaf(name.text))]),
        Pattern::Record { ty: of, components } => node("unpack", [ty(of), list(*components, pattern)]),
    }
}

/// Holds the source, for the text of literals.
struct Reader<'t>(&'t str);

impl Reader<'_> {
    fn annotation(&self, it: &Annotation) -> Node {
        node(
            format!("@{}", dotted(it.name)),
            it.args.iter().map(|(name, value)| node("", [leaf(name.text), self.expr(value)])),
        )
    }

    fn modifiers(&self, it: &Modifiers) -> Node {
        let keywords = it.keywords.iter_names().map(|(name, _)| leaf(name.to_lowercase()));
        node("", it.annotations.iter().map(|annotation| self.annotation(annotation)).chain(keywords))
    }

    fn type_decl(&self, it: &TypeDecl) -> Node {
        let header = [
            self.modifiers(&it.modifiers),
            type_params(it.type_params),
            self.params(it.components),
            optional(it.superclass, |superclass| node("extends", [ty(superclass)])),
            clause("implements", it.interfaces),
            clause("permits", it.permits),
        ];
        landmark(&lower(it.kind), it.name, header.into_iter().chain(it.members.iter().map(|it| self.member(it))))
    }

    fn class_body(&self, it: &ClassBody) -> Node {
        landmark("anonymous", Ident { text: "", at: it.span.start }, it.members.iter().map(|it| self.member(it)))
    }

    fn member(&self, it: &Member) -> Node {
        match *it {
            Member::EnumConstant(it) => {
                let annotations = list(it.annotations, |it| self.annotation(it));
                landmark(
                    "constant",
                    it.name,
                    [annotations, self.exprs(it.args), optional(it.body, |it| self.class_body(it))],
                )
            }
            Member::Field(fields) => self.variables(fields, |name, children| landmark("field", name, children)),
            Member::Method(method) => self.method(method),
            Member::Initializer { is_static, body } => {
                node(if is_static { "static" } else { "init" }, [self.block(body)])
            }
            Member::Type(decl) => self.type_decl(decl),
        }
    }

    fn method(&self, it: &Method) -> Node {
        let parts = [
            self.modifiers(&it.modifiers),
            type_params(it.type_params),
            ty(&it.returns),
            self.params(it.params),
            clause("throws", it.throws),
            optional(it.default, |value| node("default", [self.expr(value)])),
            optional(it.body, |body| self.block(body)),
        ];
        landmark(&lower(it.kind), it.name, parts)
    }

    fn variables(&self, it: &Variables, make: impl Fn(Ident, [Node; 3]) -> Node) -> Node {
        let mut all = list(it.declarators.iter().enumerate(), |(index, one)| {
            let modifiers = optional((index == 0).then_some(&it.modifiers), |it| self.modifiers(it));
            make(one.name, [modifiers, ty(&one.ty), optional(one.init, |it| self.expr(it))])
        });
        if all.children.len() == 1 { all.children.remove(0) } else { all }
    }

    fn param(&self, it: &Param) -> Node {
        let dots = if it.is_varargs { "..." } else { "" };
        node(format!("{dots}{}", it.name.text), [self.modifiers(&it.modifiers), ty(&it.ty)])
    }

    fn params(&self, params: &[Param]) -> Node {
        list(params, |it| self.param(it))
    }

    fn block(&self, it: &Block) -> Node {
        node("block", it.stmts.iter().map(|it| self.stmt(it)))
    }

    fn stmts(&self, stmts: &[Stmt]) -> Node {
        list(stmts, |it| self.stmt(it))
    }

    fn stmt(&self, it: &Stmt) -> Node {
        let (expr, stmt) = (|it| self.expr(it), |it| self.stmt(it));
        match *it {
            Stmt::Empty => leaf(";"),
            Stmt::Block(block) => self.block(block),
            Stmt::Locals(locals) => self.variables(locals, |name, parts| node(format!("local {}", name.text), parts)),
            Stmt::LocalType(decl) => self.type_decl(decl),
            Stmt::Expr(value) => expr(value),
            Stmt::If { condition, then, otherwise } => {
                node("if", [expr(condition), stmt(then), optional(otherwise, stmt)])
            }
            Stmt::While { condition, body } => node("while", [expr(condition), stmt(body)]),
            Stmt::DoWhile { body, condition } => node("do", [stmt(body), expr(condition)]),
            Stmt::For(it) => {
                node("for", [self.stmts(it.init), optional(it.condition, expr), self.exprs(it.update), stmt(&it.body)])
            }
            Stmt::ForEach { variable, iterable, body } => {
                node("each", [self.param(variable), expr(iterable), stmt(body)])
            }
            Stmt::Switch(switch) => self.switch(switch),
            Stmt::Try(it) => {
                let catches = list(it.catches, |(param, body)| node("catch", [self.param(param), self.block(body)]));
                let finally = optional(it.finally, |body| node("finally", [self.block(&body)]));
                node("try", [self.stmts(it.resources), self.block(&it.body), catches, finally])
            }
            Stmt::Synchronized { lock, body } => node("synchronized", [expr(lock), self.block(body)]),
            Stmt::Labeled { label, body } => node(format!("{label}:"), [stmt(body)]),
            Stmt::Return(value) => node("return", value.map(expr)),
            Stmt::Yield(value) => node("yield", [expr(value)]),
            Stmt::Throw(value) => node("throw", [expr(value)]),
            Stmt::Break(label) => node("break", label.map(leaf)),
            Stmt::Continue(label) => node("continue", label.map(leaf)),
            Stmt::Assert { condition, message } => node("assert", [expr(condition), optional(message, expr)]),
        }
    }

    fn switch(&self, it: &Switch) -> Node {
        let cases = it.cases.iter().map(|case| {
            let labels = list(case.labels, |label| match label {
                CaseLabel::Default => leaf("default"),
                CaseLabel::Constant(value) => self.expr(value),
                CaseLabel::Pattern(it) => pattern(it),
            });
            let guard = optional(case.guard, |guard| node("when", [self.expr(guard)]));
            node(if case.is_arrow { "case->" } else { "case:" }, [labels, guard, self.stmts(case.body)])
        });
        node("switch", [self.expr(&it.selector)].into_iter().chain(cases))
    }

    fn exprs(&self, exprs: &[Expr]) -> Node {
        list(exprs, |it| self.expr(it))
    }

    fn expr(&self, it: &Expr) -> Node {
        let expr = |it| self.expr(it);
        match it.kind {
            ExprKind::Literal(kind) => {
                leaf(format!("{}:{}", lower(kind), &self.0[it.span.start as usize..it.span.end as usize]))
            }
            ExprKind::Name(name) => leaf(name.text),
            ExprKind::Select { target, name } => node(format!(".{}", name.text), [expr(target)]),
            ExprKind::This(qualifier) => node("this", [leaf(dotted(qualifier))]),
            ExprKind::Super(qualifier) => node("super", [leaf(dotted(qualifier))]),
            ExprKind::ClassLiteral(of) => node("classof", [ty(of)]),
            ExprKind::Call(it) => {
                landmark("call", it.name, [optional(it.target, expr), clause("<>", it.type_args), self.exprs(it.args)])
            }
            ExprKind::ConstructorCall(it) => {
                let label = if it.is_super { "super()" } else { "this()" };
                node(label, [optional(it.outer, expr), clause("<>", it.type_args), self.exprs(it.args)])
            }
            ExprKind::New(it) => {
                let body = optional(it.body, |it| self.class_body(it));
                let parts =
                    [optional(it.outer, expr), clause("<>", it.type_args), ty(&it.ty), self.exprs(it.args), body];
                node(if it.is_diamond { "new<>" } else { "new" }, parts)
            }
            ExprKind::NewArray { ty: of, lengths, init } => {
                node("new", [ty(of), self.exprs(lengths), optional(init, expr)])
            }
            ExprKind::ArrayInit(elements) => node("{}", elements.iter().map(expr)),
            ExprKind::Index { array, index } => node("index", [expr(array), expr(index)]),
            ExprKind::Unary { op, operand } => node(lower(op), [expr(operand)]),
            ExprKind::Binary { first, rest } => {
                node("", [expr(first)].into_iter().chain(rest.iter().flat_map(|(op, it)| [leaf(lower(op)), expr(it)])))
            }
            ExprKind::Assign { target, op, value } => {
                node(op.map(lower).unwrap_or_default() + "=", [expr(target), expr(value)])
            }
            ExprKind::Conditional { condition, then, otherwise } => node("?:", [condition, then, otherwise].map(expr)),
            ExprKind::Cast { ty: to, operand } => node("cast", [ty(to), expr(operand)]),
            ExprKind::InstanceOf { operand, pattern: it } => node("instanceof", [expr(operand), pattern(it)]),
            ExprKind::Lambda(it) => match it.body {
                LambdaBody::Expr(body) => node("->", [self.params(it.params), expr(body)]),
                LambdaBody::Block(body) => node("->", [self.params(it.params), self.block(body)]),
            },
            ExprKind::MethodRef(it) => {
                let target = match &it.target {
                    MethodRefTarget::Expr(target) => expr(target),
                    MethodRefTarget::Type(target) => node("type", [ty(target)]),
                };
                node(format!("::{}", it.name.text), [target, clause("<>", it.type_args)])
            }
            ExprKind::Switch(switch) => self.switch(switch),
            ExprKind::Annotation(annotation) => self.annotation(annotation),
            ExprKind::Missing => leaf("missing"),
        }
    }
}
