//! Walks a syntax tree in source order, and tells a [`Builder`] what it meets.

mod assignments;
mod calls;
mod classes;
mod commonjs;
mod entry_points;
mod expressions;
mod functions;
mod jsx;
mod modules;
mod narrowing;
mod objects;
mod prototypes;
mod statements;
mod type_declarations;
mod types;
mod variables;

use std::borrow::Cow;
use std::ops::Range;

use oxc_ast::ast as js;
use oxc_span::{GetSpan, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use seamline_lang_model::{Builder, DeclId, DeclKind, Expr, ExprId, Part, Space, Unit};

use crate::parsing::Unread;

/// Deeper code is left as a gap. A chain of calls or of `else if` counts as nesting.
const MAX_DEPTH: u32 = 1000;

pub(crate) fn program(program: &js::Program, text: &str, unread: Vec<Unread>) -> Unit {
    let mut b = Builder::new(text);
    for (range, reason) in unread {
        b.gap(range, reason);
    }
    let (unknown, null) = (b.add(Expr::Unknown), b.add(Expr::Null));
    let mut lower = Lower {
        b,
        text,
        unknown,
        null,
        is_javascript: program.source_type.is_javascript(),
        depth: 0,
        this: None,
        body: None,
        narrowed: Vec::new(),
        calls: FxHashMap::default(),
        exported_names: Vec::new(),
        assigned_fields: Vec::new(),
        constructors: prototypes::constructors(&program.body),
    };
    lower.statements(&program.body);
    lower.settle_fields();
    lower.settle_exports();
    lower.b.finish(true)
}

struct Lower<'t> {
    b: Builder<'t>,
    text: &'t str,
    unknown: ExprId,
    null: ExprId,
    is_javascript: bool,
    depth: u32,
    this: Option<This>,
    body: Option<functions::Body>,
    /// What tests have proved, by the text of their subject, such as `this.shape`. The builder keeps the classes of
    /// local variables.
    narrowed: Vec<(&'t str, narrowing::Proof)>,
    /// Each call with arguments, which a test may turn out to be.
    calls: FxHashMap<Span, ExprId>,
    /// Each name of the file with the name that it is exported by. It may be declared further down.
    exported_names: Vec<(String, String)>,
    assigned_fields: Vec<classes::AssignedField>,
    /// The functions that are used as classes.
    constructors: FxHashSet<String>,
}

/// What `this` means.
#[derive(Clone, Copy)]
enum This {
    /// An object of a class, or a literal.
    Object(DeclId),
    Class(DeclId),
    /// Declared by a parameter, whose type this is.
    Typed(ExprId),
}

fn range(span: Span) -> Range<u32> {
    span.start..span.end
}

impl<'t> Lower<'t> {
    fn source(&self, span: Span) -> &'t str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// Absent past the limit of depth.
    fn nested<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.b.gap(range(span), "nested too deeply");
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    fn attributed<T>(&mut self, decl: DeclId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.b.attribute_to(decl);
        let result = work(self);
        self.b.attribute_to(outer);
        result
    }

    fn with_this<T>(&mut self, this: Option<This>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.this, this);
        let result = work(self);
        self.this = outer;
        result
    }

    /// The current declaration and those around it, without the file.
    fn enclosing(&self) -> impl Iterator<Item = DeclId> {
        std::iter::successors(Some(self.b.within()), |&it| Some(self.b[it].parent)).take_while(|&it| it != DeclId::FILE)
    }

    /// Some value of a type.
    fn value_of_type(&mut self, ty: ExprId) -> ExprId {
        self.b.add(Expr::Cast { value: self.unknown, ty })
    }

    fn part(&mut self, whole: ExprId, part: Part) -> ExprId {
        self.b.add(Expr::Part(whole, part))
    }

    /// One that gives no edge.
    fn hidden_member(&mut self, object: ExprId, name: &str, space: Space) -> ExprId {
        self.b.add(Expr::Member { object, name: name.into(), space })
    }

    /// The declaration that an expression is.
    fn declared(&self, value: ExprId) -> Option<DeclId> {
        if let Expr::Decl(decl) = self.b.unit[value] { Some(decl) } else { None }
    }

    fn declared_as(&self, value: ExprId, kind: DeclKind) -> Option<DeclId> {
        self.declared(value).filter(|&decl| self.b[decl].kind == kind)
    }

    /// A computed key is named by its text, in brackets.
    fn key<'a>(&mut self, key: &js::PropertyKey<'a>) -> Cow<'a, str> {
        if let js::PropertyKey::PrivateIdentifier(private) = key {
            return format!("#{}", private.name).into();
        }
        key.static_name().unwrap_or_else(|| {
            if let Some(computed) = key.as_expression() {
                self.expression(computed);
            }
            format!("[{}]", self.b.one_line(range(key.span()))).into()
        })
    }
}
