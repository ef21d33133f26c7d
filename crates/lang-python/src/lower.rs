//! Walks one file's syntax tree, and tells a [`Builder`] what it meets.

mod classes;
mod entry_points;
mod expressions;
mod functions;
mod imports;
mod names;
mod narrowing;
mod statements;
mod strings;
mod types;

use std::ops::Range;

use ruff_python_ast::PySourceType;
use ruff_python_ast::name::Name;
use ruff_python_parser::{ParseError, parse_unchecked_source};
use ruff_text_size::Ranged;
use rustc_hash::{FxHashMap, FxHashSet};
use seamline_lang_model::{Argument, Builder, Call, DeclId, Expr, ExprId, Space, Starred, Unit};

/// What nests deeper is a gap.
const MAX_DEPTH: u32 = 400;
const MOST_GAPS: usize = 50;

struct Lowerer<'t> {
    b: Builder<'t>,
    path: &'t str,
    text: &'t str,
    scripts: &'t [&'t str],
    frame: Frame,
    /// The frames around the current one, the outermost first.
    outer: Vec<Frame>,
    /// The dotted name for which each imported name stands.
    imported: FxHashMap<Name, String>,
    /// The value and the class that each `isinstance` names, by where its arguments start.
    tested: FxHashMap<u32, (ExprId, ExprId)>,

    depth: u32,
    is_too_deep: bool,
}

/// The body of the file, of a class or of a function.
#[derive(Default)]
struct Frame {
    decl: DeclId,
    /// What imports, `def` and `class` have bound here. In a class, also its variables.
    defined: FxHashMap<Name, ExprId>,
    /// The names that are declared `global` or `nonlocal`.
    shared: FxHashSet<Name>,
    /// Of a class: its fields, and without one, the names that its methods take.
    fields: FxHashMap<Name, Option<DeclId>>,
    /// The types that tests have proved of what is no local variable, by dotted name.
    proved: Vec<(String, ExprId)>,
    yields: Vec<ExprId>,
    place: Place,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// Directly in the body.
    #[default]
    Body,
    Branch,
    /// In an `except`, where what is bound again is a substitute.
    Fallback,
}

/// `scripts` are the functions that a manifest names as commands.
pub(crate) fn file(path: &str, text: &str, scripts: &[&str]) -> Unit {
    let parsed = parse_unchecked_source(text, PySourceType::Python);
    let (frame, outer, imported, tested) = Default::default();
    let mut b = Builder::new(text);
    b.unit.starred = Starred::Public;
    let mut lowerer = Lowerer { b, path, text, scripts, frame, outer, imported, tested, depth: 0, is_too_deep: false };
    lowerer.syntax_errors(parsed.errors());
    lowerer.statements(parsed.suite());
    lowerer.b.export_all(|_, _| true);
    if lowerer.is_too_deep {
        // Dropping a tree recurses as deep as it is.
        std::mem::forget(parsed);
    }
    lowerer.b.finish(true)
}

fn span(node: &impl Ranged) -> Range<u32> {
    node.start().into()..node.end().into()
}

fn start(node: &impl Ranged) -> u32 {
    node.start().into()
}

impl Lowerer<'_> {
    /// Each takes whole lines, since the parser may have dropped any part of them.
    fn syntax_errors(&mut self, errors: &[ParseError]) {
        let (bytes, mut covered, mut count) = (self.text.as_bytes(), 0, 0);
        for error in errors {
            let from = error.location.start().to_usize().min(bytes.len().saturating_sub(1));
            let to = error.location.end().to_usize().saturating_sub(1).clamp(from, bytes.len());
            if to < covered || count == MOST_GAPS {
                continue;
            }
            count += 1;
            let first = bytes[..from].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
            let rest = bytes[to..].iter().position(|&byte| byte == b'\n').filter(|_| count < MOST_GAPS);
            let last = rest.map_or(bytes.len(), |at| to + at);
            self.b.gap(first as u32..last as u32, error.error.to_string());
            covered = last + 1;
        }
    }

    fn nested<T>(&mut self, node: &impl Ranged, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            if !std::mem::replace(&mut self.is_too_deep, true) {
                self.b.gap(start(node)..self.text.len() as u32, "the code nests too deeply");
            }
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        Some(result)
    }

    fn in_frame(&mut self, decl: DeclId, work: impl FnOnce(&mut Self)) {
        let around = std::mem::replace(&mut self.frame, Frame { decl, ..Frame::default() });
        self.outer.push(around);
        work(self);
        self.frame = self.outer.pop().unwrap_or_default();
    }

    fn is_in_class(&self) -> bool {
        self.b[self.frame.decl].kind.is_type()
    }

    fn is_in_function(&self) -> bool {
        self.b[self.frame.decl].kind.is_callable()
    }

    fn enclosing_class(&self) -> Option<DeclId> {
        let frames = self.outer.iter().chain([&self.frame]);
        frames.map(|frame| frame.decl).rfind(|&decl| self.b[decl].kind.is_type())
    }

    fn unknown(&mut self) -> ExprId {
        self.b.add(Expr::Unknown)
    }

    fn either(&mut self, values: Vec<ExprId>) -> ExprId {
        if let [only] = values[..] { only } else { self.b.add(Expr::Either(values)) }
    }

    /// One that gives no edge.
    fn hidden_member(&mut self, object: ExprId, name: &str) -> ExprId {
        self.b.add(Expr::Member { object, name: name.into(), space: Space::Both })
    }

    /// What a special method gives, where the language calls it.
    fn special(&mut self, object: ExprId, method: &str, args: &[ExprId]) -> ExprId {
        let (callee, args) = (self.hidden_member(object, method), args.iter().copied().map(Argument::from).collect());
        self.b.add(Expr::Call(Box::new(Call { callee, args, type_args: Vec::new(), is_new: false })))
    }

    /// A built-in generic type, whatever the file has bound to its name.
    fn builtin_type(&mut self, name: &str, args: Vec<ExprId>) -> ExprId {
        let base = self.b.add(Expr::Free(name.into(), Space::Both));
        self.b.add(Expr::Apply { base, args })
    }
}
