//! Walks a Kotlin file's tree once, gives each expression a type, and records what each name and call is bound to.
//!
//! It shares the world, the relations between types and the records with Java's checker. Its own are the order in
//! which scopes are searched (`levels`), the matching of arguments (`overload`), lambdas and smart casts.

mod call;
mod control;
mod declaration;
mod expression;
mod function;
mod invocation;
mod levels;
mod name;
mod overload;
mod pairing;
mod record;
mod scope;

use rustc_hash::FxHashMap;
use seamline_jvm_decl::kotlin::{self, Builtins, Inferred, Lowering, is_script};
use seamline_kotlin_syntax::{ast, parse, parse_expression};
use seamline_model::summary::FileSummary;
use seamline_model::{EdgeKind, Key, LineIndex};

use crate::body::{Bindings, Use};
use crate::ty::{ClassId, MethodId, Ty};
use crate::types::{Rules, Types};
use crate::world::{Home, LocalTypes, SourceFile, Symbol, TypeScope, World, known};
use crate::{Bound, emit, summary};
pub(crate) use pairing::{Paired, pair_members, top_level_classes};
use scope::Link;

/// Where a receiver comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// The expression before the dot.
    Written,
    /// The instance of a class around the use.
    This,
    /// The one instance of an object.
    Object,
    /// The receiver of the extension or the lambda that starts at this offset.
    Introduced(u32),
}

/// How a call's receivers and arguments reach its callee.
#[derive(Clone, Default)]
pub(crate) struct Passing {
    pub(crate) method: Option<MethodId>,
    pub(crate) dispatch: Option<Source>,
    pub(crate) extension: Option<Source>,
    /// The parameter that each argument goes to.
    pub(crate) params: Vec<usize>,
}

/// A function or a lambda that `return` can leave.
struct Exit<'a> {
    label: &'a str,
    is_function: bool,
    expected: Ty,
    results: Vec<Ty>,
}

struct Checker<'a> {
    world: &'a World<'a>,
    file: &'a SourceFile,
    builtins: &'a Builtins,
    /// Absent where only the type of an expression is wanted. What cannot bear on that is then passed over.
    lowering: Option<&'a Lowering<'a>>,
    types: Types<'a>,
    class: ClassId,
    /// The member to which edges from here belong.
    owner: Symbol,
    local_types: LocalTypes,
    /// The innermost last.
    scope: Vec<Link<'a>>,
    exits: Vec<Exit<'a>>,
    /// The subject of the innermost `when`: its path, if it has one, and its type.
    subject: (Option<Key>, Ty),
    homes: FxHashMap<&'a str, [Vec<Home<'a>>; 4]>,
    bindings: Bindings,
}

pub(crate) fn bind(
    world: &World,
    file: &SourceFile,
    kotlin: &kotlin::File,
    text: &str,
    wanted: impl FnOnce(&Bound) -> bool,
) -> (Bound, Option<FileSummary>) {
    let (tree, lines) = (parse(text, is_script(&file.source.path)), LineIndex::new(text));
    let lowering = Lowering { text, lines: &lines, builtins: &kotlin.builtins };
    let (mut bindings, types) = match file.types().first() {
        Some(&first) => {
            let mut checker = Checker::new(world, file, &kotlin.builtins, Symbol::Class(first));
            checker.lowering = Some(&lowering);
            checker.file(&tree);
            (checker.bindings, checker.types)
        }
        None => (Bindings::default(), Types::new(world, file.source.scope)),
    };
    let imports = tree.imports.iter().map(|import| import.path.first().map(|first| first.at));
    let bound = emit::emit(file, imports, &tree.unread, text, &lines, &mut bindings, types);
    let summary = wanted(&bound).then(|| FileSummary {
        types: bound.facts.clone(),
        ..summary::summarize_kotlin(world, file, &tree, text, &lines, &bindings)
    });
    (bound, summary)
}

/// The type of a member that has an expression in the place of one.
pub(crate) fn infer(world: &World, member: Symbol, source: &Inferred) -> Ty {
    let file = world[member.class()].file();
    let kotlin = file.and_then(|file| file.source.unit.kotlin.as_deref());
    let (Some(file), Some(kotlin), Some(expr)) = (file, kotlin, parse_expression(&source.text)) else {
        return Ty::Unknown;
    };
    let mut checker = Checker::new(world, file, &kotlin.builtins, member);
    checker.enter_class(member.class());
    match member {
        Symbol::Method(method) => checker.enter_method(method),
        _ => checker.declare_constructor_params(),
    }
    let ty = checker.value(&expr, &Ty::Unknown, source.is_delegate);
    checker.denotable(&ty)
}

impl<'a> Checker<'a> {
    fn new(world: &'a World<'a>, file: &'a SourceFile, builtins: &'a Builtins, owner: Symbol) -> Self {
        let mut types = Types::new(world, file.source.scope);
        types.rules = Rules::Kotlin;
        // Any name may be one that an import has replaced, or come through a class that an import names.
        types.names.extend(file.source.unit.imports.iter().flat_map(|import| import.path.split('.').map(Key::of)));
        Self {
            world,
            file,
            builtins,
            lowering: None,
            types,
            class: owner.class(),
            owner,
            local_types: LocalTypes::default(),
            scope: Vec::new(),
            exits: Vec::new(),
            subject: (None, Ty::Unknown),
            homes: FxHashMap::default(),
            bindings: Bindings::default(),
        }
    }

    fn type_scope(&self) -> TypeScope<'_> {
        TypeScope { locals: &self.local_types, ..TypeScope::body(self.class) }
    }

    /// Resolves a type that is written in a body, and records the classes that it names.
    fn written_type(&mut self, ty: &ast::Type) -> Ty {
        let (world, written) = (self.world, self.builtins.value(ty));
        self.types.note_names(&written);
        let resolved = world.resolve(&written, &self.type_scope());
        world.each_written_class(&resolved, &mut |class| {
            self.record(EdgeKind::References, Symbol::Class(class), ty.at());
        });
        resolved
    }

    fn record(&mut self, kind: EdgeKind, to: Symbol, at: u32) {
        self.bindings.uses.push(Use { kind, from: self.owner, to, at });
    }

    /// To Kotlin, primitives and `Unit` are classes like any other.
    fn boxed(&self, ty: &Ty) -> Ty {
        match ty {
            Ty::Primitive(primitive) => self.types.boxed(*primitive),
            Ty::Void => self.types.known(known::UNIT).into(),
            _ => ty.clone(),
        }
    }

    /// Without the variables that mean something only to this checker.
    fn denotable(&self, ty: &Ty) -> Ty {
        let erased = |var: &Ty| match var {
            Ty::Capture(_) => Some(
                self.types.upper_bound(var).replace(&mut |inner| (!matches!(inner, Ty::Var(_))).then_some(Ty::Unknown)),
            ),
            Ty::Infer(_) => Some(Ty::Unknown),
            _ => None,
        };
        if ty.is_class(known::UNIT) { Ty::Void } else { self.types.resolved(ty).replace(&mut { erased }) }
    }
}
